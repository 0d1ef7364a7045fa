"""Tints cells of the picture: where a stamp would land, and the selection."""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.render.cells.hexagons import draw_hexagons
from lifeanim.render.cells.raster import RasterStyle, rasterise
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.frame import Pixels
from lifeanim.render.view import ROW_PITCH, View

GHOST_OPACITY, SELECTION_OPACITY = 0.6, 0.16


def draw_ghost(pixels: Pixels, cells: Cells, view: View, style: RasterStyle, colour: Colour) -> None:
    """Show cells that are not in the world yet. `pixels` are the RGBA of the view."""
    seen = cells.where(cells.inside(view.cells))
    if view.zoom >= 1:
        shades = (seen.window(view.cells) > 0) * np.uint8(style.palette.text)
        if view.hexagonal:
            covered = draw_hexagons(shades, view, style.palette, lined=False, crop=None) > 0
        else:
            covered = rasterise(shades, view, RasterStyle(style.palette)) > 0
    else:
        covered = _pixels_with_cells(seen, view)
    _tint(pixels, covered, colour, GHOST_OPACITY)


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
    image = Image.fromarray(pixels).copy()
    image.paste((*colour, 255), None, mask)
    pixels[:] = np.asarray(image)


def _pixels_with_cells(cells: Cells, view: View) -> NDArray[np.bool_]:
    """Return which pixels of a distant view hold any of these cells."""
    xs, ys = (cells.xs - view.cells.x) * float(view.zoom), (cells.ys - view.cells.y) * float(view.zoom)
    if view.hexagonal:
        xs, ys = xs - ys / 2, ys * float(ROW_PITCH)
    inside = (xs >= 0) & (xs < view.width) & (ys < view.height)
    covered = np.zeros((view.height, view.width), bool)
    covered[ys[inside].astype(np.intp), xs[inside].astype(np.intp)] = True
    return covered


def _tint(pixels: Pixels, covered: NDArray[np.bool_], colour: Colour, opacity: float) -> None:
    """Mix a colour into some pixels."""
    under = pixels[covered]
    pixels[covered] = under + (np.array((*colour, 255), np.float32) - under) * opacity
