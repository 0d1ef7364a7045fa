"""Cells to pixels, as hexagons, at one pixel a cell or more."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.render.colours.palette import BACKGROUND, LEVELS, Indices, Palette
from lifeanim.render.view import ROW_PITCH, Size, View

SMALLEST_OUTLINED = 4  # pixels a cell: below this a gap between hexagons would only dim them
WIDTHS_A_GAP = 14  # the gap is a pixel, or a cell's width over this


def draw_hexagons(shades: Indices, view: View, palette: Palette, lined: bool, crop: Box | None) -> Indices:
    """Return the pixels of `shades`, which covers `view.cells`. If `lined`, gaps have the grid's colour."""
    cells = view.cells
    places, coverage = hexagon_coverage(view)
    pixels = shades.take(places, mode="clip")
    if view.zoom < SMALLEST_OUTLINED:
        return pixels
    gaps = np.full(shades.shape, palette.grid if lined and not crop else BACKGROUND, np.uint8)
    if lined and crop and (inside := crop.overlap(cells)):
        gaps[inside.slices_in(cells)] = palette.grid
    return palette.blend(gaps.take(places, mode="clip"), pixels, coverage)


def hexagon_coverage(view: View, scale: float = 1) -> tuple[NDArray[np.int32], Indices]:
    """Return the flat index of the cell under each pixel, and how many eighths its hexagon covers."""
    cells, zoom = view.cells, float(view.zoom)
    corner = float(view.left - cells.x), float(view.top - cells.y)
    places, depths, coverage = _hexagons(corner, zoom, (view.width, view.height), cells.width)
    return places, coverage if scale == 1 else _eighths(depths - (1 - scale) * hexagon_width(zoom) / 2)


def hexagon_width(zoom: float) -> float:
    """Return the pixels across a hexagon, without the gap beside it."""
    return zoom - max(1, zoom / WIDTHS_A_GAP)


def _eighths(depths: NDArray[np.floating]) -> Indices:
    """Return how much a shape covers of pixels whose centres are this far inside it."""
    return np.rint(np.clip(depths + 0.5, 0, 1) * LEVELS).astype(np.uint8)


@lru_cache(maxsize=1)
def _hexagons(
    corner: tuple[float, float], zoom: float, size: Size, row_length: int
) -> tuple[NDArray[np.int32], NDArray[np.floating], Indices]:
    """Return each pixel's cell, how far inside that cell's hexagon it is, and its coverage."""
    rows_down = (np.arange(size[1])[:, None] + 0.5) / (zoom * float(ROW_PITCH))
    y = corner[1] + rows_down - 0.5  # whole numbers are the centres of cells
    across = ((np.arange(size[0]) + 0.5) / zoom).astype(np.float32)
    candidates = []
    for row in (np.floor(y), np.floor(y) + 1):
        x = across + (corner[0] - 0.5 + (rows_down - (y - row)) / 2).astype(np.float32)
        column = np.rint(x)
        aside = np.abs(x - column)
        # This is a half all along the hexagon's edge.
        distance = np.maximum(aside, aside / 2 + (np.abs(y - row) * 0.75).astype(np.float32))
        candidates.append((row.astype(np.int32) * row_length + column.astype(np.int32), distance))
    (upper, to_upper), (lower, to_lower) = candidates
    inside = (0.5 - np.minimum(to_upper, to_lower)) * zoom - (zoom - hexagon_width(zoom)) / 2
    return np.where(to_upper <= to_lower, upper, lower), inside, _eighths(inside)
