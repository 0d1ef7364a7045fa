"""Cells to pixels, below one pixel a cell: brightness follows how many cells a pixel holds."""

import math

import numpy as np
from PIL import Image

from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.render.palette import BACKGROUND, DENSITY_LEVELS, Indices, Palette
from lifeanim.render.view import View

FAINTEST = 0.36  # the ink of a block with one cell in it, however large: a lone glider stays visible
FULL_DENSITY = 0.5


def draw_density(world: World, view: View, palette: Palette) -> Indices:
    """Pool into square blocks about a pixel wide, then resample their ink onto the pixels."""
    shift = round(-math.log2(view.zoom))
    side = 1 << shift
    left, top = view.left / side, view.top / side
    right, bottom = (edge / side for edge in view.cell_at(view.width, view.height))
    blocks = Box.between(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)).grown(1)

    counts = world.pooled(blocks, shift).ravel()
    occupied = np.flatnonzero(counts > 0)
    thickness = np.sqrt(np.minimum(counts[occupied] / np.float32(side * side * FULL_DENSITY), 1))
    ink = np.zeros(len(counts), np.uint8)
    ink[occupied] = 255 * (FAINTEST + (1 - FAINTEST) * thickness)

    seen = (float(left - blocks.x), float(top - blocks.y), float(right - blocks.x), float(bottom - blocks.y))
    image = Image.fromarray(ink.reshape(blocks.height, blocks.width))
    image = image.resize((view.width, view.height), Image.Resampling.BILINEAR, seen)
    # Resampling can spread a lone block over four pixels, so the faintest inks are lifted.
    shares = np.linspace(0, 1, 256)
    levels = np.rint(np.maximum(shares, np.sqrt(shares * FAINTEST)) * DENSITY_LEVELS).astype(int).tolist()
    return np.array(image.point([palette.densest - DENSITY_LEVELS + n if n else BACKGROUND for n in levels]))
