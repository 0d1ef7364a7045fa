"""Cells to pixels, below one pixel a cell."""

import math

import numpy as np
from PIL import Image

from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.render.cells.envelope import Envelope
from lifeanim.render.colours.palette import BACKGROUND, DENSITY_LEVELS, Indices, Palette
from lifeanim.render.view import View, pooled_side

FAINTEST = 0.36  # the ink of a block with one cell in it, however large: a lone glider stays visible
FULL_DENSITY = 0.5  # the share of live cells at which a block has full ink
ENVELOPE_THRESHOLD = 64  # of 255: a pixel with more of the envelope in it is tinted
MOST_COLOURED_CELLS = 4096 * 4096  # in view: with more, states of many colours are drawn by density too


def draw_distant(world: World, view: View, palette: Palette) -> Indices:
    """Return the pixels of a view: by how many cells each holds, or by their colours where those matter."""
    if not palette.scale.is_sparse or (palette.colour_is_state and view.cells.area <= MOST_COLOURED_CELLS):
        return _draw_colours(world, view, palette)
    return _draw_density(world, view, palette)


def draw_envelope(pixels: Indices, envelope: Envelope, view: View, palette: Palette) -> None:
    """Tint the empty pixels that hold a cell which has lived."""
    _tint(pixels, envelope, envelope.box, view, palette)


def draw_history_marks(pixels: Indices, world: World, view: View, palette: Palette) -> None:
    """Tint the empty pixels that hold a mark of a History rule, unless too many cells are in view."""
    if view.cells.area <= MOST_COLOURED_CELLS:
        _tint(pixels, world, view.cells, view, palette)


def _tint(pixels: Indices, source: Envelope | World, box: Box, view: View, palette: Palette) -> None:
    """Give the envelope's colour to the empty pixels that hold any cell which a source has in a box."""
    side = pooled_side(view.zoom)
    blocks = _blocks(view, side)
    cells = Box(*(along * side for along in blocks))
    if not (part := box.overlap(cells)):
        return
    ys, xs = np.nonzero(source.window(part))
    ever = np.zeros((blocks.height, blocks.width), np.uint8)
    ever[(ys + (part.y - cells.y)) // side, (xs + (part.x - cells.x)) // side] = 255
    tinted = np.asarray(_resampled(Image.fromarray(ever), blocks, side, view)) > ENVELOPE_THRESHOLD
    pixels[tinted & (pixels == BACKGROUND)] = palette.envelope


def _draw_density(world: World, view: View, palette: Palette) -> Indices:
    """Pool cells into square blocks about a pixel wide, and resample their ink onto the pixels."""
    side = pooled_side(view.zoom)
    blocks = _blocks(view, side)
    counts = world.pooled(blocks, side.bit_length() - 1).ravel()
    occupied = np.flatnonzero(counts > 0)
    thickness = np.sqrt(np.minimum(counts[occupied] / np.float32(side * side * FULL_DENSITY), 1))
    ink = np.zeros(len(counts), np.uint8)
    ink[occupied] = 255 * (FAINTEST + (1 - FAINTEST) * thickness)

    image = _resampled(Image.fromarray(ink.reshape(blocks.height, blocks.width)), blocks, side, view)
    # Resampling can spread a lone block over four pixels, so the faintest inks are lifted.
    shares = np.linspace(0, 1, 256)
    levels = np.rint(np.maximum(shares, np.sqrt(shares * FAINTEST)) * DENSITY_LEVELS).astype(int).tolist()
    return np.array(image.point([palette.densest - DENSITY_LEVELS + n if n else BACKGROUND for n in levels]))


def _draw_colours(world: World, view: View, palette: Palette) -> Indices:
    """Average the colours of the cells in each pixel, and take the nearest entry of the palette."""
    cells = _blocks(view, 1)
    image = Image.fromarray(palette.of_state.take(world.window(cells)))
    image.putpalette(palette.flattened.tobytes())
    return palette.nearest(np.asarray(_resampled(image.convert("RGB"), cells, 1, view)))


def _blocks(view: View, side: int) -> Box:
    """Return the squares of this many cells that a view touches, and one more all round."""
    right, bottom = (math.ceil(edge / side) for edge in view.cell_at(view.width, view.height))
    return Box.between(math.floor(view.left / side), math.floor(view.top / side), right, bottom).grown(1)


def _resampled(image: Image.Image, blocks: Box, side: int, view: View) -> Image.Image:
    """Return the view's pixels from an image that has one for each block."""

    def place(across: int, down: int) -> tuple[float, float]:
        x, y = view.cell_at(across, down)
        return float(x / side - blocks.x), float(y / side - blocks.y)

    size = width, height = view.width, view.height
    if view.hexagonal:
        corners = (*place(0, 0), *place(0, height), *place(width, height), *place(width, 0))
        return image.transform(size, Image.Transform.QUAD, corners, Image.Resampling.BILINEAR)
    return image.resize(size, Image.Resampling.BILINEAR, (*place(0, 0), *place(width, height)))
