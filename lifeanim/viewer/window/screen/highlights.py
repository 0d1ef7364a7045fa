"""Tints cells of the picture: where a stamp would land, and the selection."""

from fractions import Fraction

import numpy as np
from PIL import Image, ImageDraw

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.drawing import draw_cells
from lifeanim.render.frame import Pixels
from lifeanim.render.picture import ShadedCells
from lifeanim.render.view import View
from lifeanim.viewer.window.screen.panel import paste

GHOST_OPACITY, SELECTION_OPACITY = 0.6, 0.16


def draw_ghost(pixels: Pixels, cells: Cells, view: View, style: RasterStyle, colour: Colour) -> None:
    """Show cells that are not in the world yet. `pixels` are the RGBA of the view."""
    seen = cells.where(cells.inside(view.cells))
    if view.zoom >= 1:
        shades = (seen.window(view.cells) > 0) * np.uint8(style.palette.text)
        covered = draw_cells(ShadedCells(shades, view, RasterStyle(style.palette))) > 0
    else:
        xs, ys = view.centres(seen.xs - view.cells.x, seen.ys - view.cells.y, 0).astype(np.intp).T
        inside = (xs >= 0) & (xs < view.width) & (ys >= 0) & (ys < view.height)
        covered = np.zeros((view.height, view.width), bool)
        covered[ys[inside], xs[inside]] = True
    paste(pixels, colour, Image.fromarray(covered * np.uint8(255 * GHOST_OPACITY)))


def draw_selection(pixels: Pixels, box: Box, view: View, colour: Colour, stroke: int) -> None:
    """Shade a box of cells, and draw its outline."""
    if not (seen := box.overlap(view.cells.grown(2 + int(2 * stroke / view.zoom)))):
        return
    corners = ((seen.x, seen.y), (seen.right, seen.y), (seen.right, seen.bottom), (seen.x, seen.bottom))
    places = (view.pixel_at(Fraction(x), Fraction(y)) for x, y in corners)
    points = [(float(across), float(down)) for across, down in places]
    mask = Image.new("L", (view.width, view.height))
    ImageDraw.Draw(mask).polygon(points, round(255 * SELECTION_OPACITY))
    ImageDraw.Draw(mask).line([*points, *points[:2]], 255, stroke)
    paste(pixels, colour, mask)
