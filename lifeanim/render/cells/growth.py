"""The `smooth` option: between two generations, cells that are born grow, and those that die shrink."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.cells.hexagons import hexagon_coverage
from lifeanim.render.cells.raster import DISC_RADIUS, RasterStyle
from lifeanim.render.colours.palette import BACKGROUND, LEVELS, Indices
from lifeanim.render.picture import Growth, ShadedCells
from lifeanim.render.view import View

Mask = NDArray[np.bool_]
SMALLEST_GROWING_CELL = 3  # pixels: a smaller cell has no room to grow, and fades in instead


def between(before: ShadedCells, after: ShadedCells, born: Mask, dying: Mask, share: float) -> ShadedCells:
    """Return cells that are `share` of the way from one generation to the next. The rest change colour."""
    shades = faded(before, after, share).shades
    shades[born], shades[dying] = before.shades[born], after.shades[dying]
    growths = Growth(after.shades * born, share), Growth(before.shades * dying, 1 - share)
    return replace(before, shades=shades, growths=growths)


def faded(before: ShadedCells, after: ShadedCells, share: float) -> ShadedCells:
    """Return cells whose colours are `share` of the way from one generation's to the next."""
    level = np.array(round(share * LEVELS))
    return replace(before, shades=before.style.palette.blend(before.shades, after.shades, level))


def draw_growth(pixels: Indices, growth: Growth, view: View, style: RasterStyle) -> None:
    """Draw cells that are smaller than their places, each in the middle of its place."""
    if view.hexagonal:
        places, levels = hexagon_coverage(view, growth.scale)
        _lay_over(pixels, growth.shades.take(places, mode="clip"), levels, style)
        return
    zoom, line = float(view.zoom), style.line_width(view.zoom)
    columns, across = _from_centres(float(view.left % 1), zoom, line, view.width)
    rows, down = _from_centres(float(view.top % 1), zoom, line, view.height)
    side = (zoom - line) * growth.scale
    shades = growth.shades.take(columns, axis=1, mode="clip")
    busy = np.flatnonzero(growth.shades.any(axis=1).take(rows, mode="clip") & (down < side / 2 + 0.5))
    if style.draws_discs(view.zoom):
        strip, over = pixels[busy], shades.take(rows[busy], axis=0, mode="clip")
        coverage = np.clip(side * DISC_RADIUS + 0.5 - np.hypot(across, down[busy, None]), 0, min(side, 1))
        _lay_over(strip, over, np.rint(coverage * LEVELS).astype(np.uint8), style)
        pixels[busy] = strip
        return
    # Most rows of pixels repeat the row above, so only the first of each run is worked out.
    wide, tall = (np.clip(side / 2 + 0.5 - away, 0, min(side, 1)) for away in (across, down[busy]))
    strip, fresh = pixels[busy], np.ones(len(busy), bool)
    fresh[1:] = (np.diff(rows[busy]) != 0) | (np.diff(tall) != 0) | (strip[1:] != strip[:-1]).any(axis=1)
    strip, over = strip[fresh], shades.take(rows[busy[fresh]], axis=0, mode="clip")
    _lay_over(strip, over, np.rint(tall[fresh, None] * wide * LEVELS).astype(np.uint8), style)
    pixels[busy] = strip[np.cumsum(fresh) - 1]


def _from_centres(
    hidden: float, zoom: float, line: float, length: int
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Return the cell of each pixel along one side, and how far the pixel is from that cell's middle."""
    cells, into = np.divmod(np.arange(length) + hidden * zoom + 0.5, zoom)
    return cells.astype(np.intp), np.abs(into - (zoom + line) / 2).astype(np.float32)


def _lay_over(pixels: Indices, shades: Indices, levels: Indices, style: RasterStyle) -> None:
    """Blend shades over pixels, wherever they are not the background."""
    inked = (shades != BACKGROUND) & (levels > 0)
    pixels[inked] = style.palette.blend(pixels[inked], shades[inked], levels[inked])
