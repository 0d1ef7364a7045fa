"""Cells to pixels, at one pixel a cell or more.

The two axes are stretched in turn. Most rows of pixels are copies of a row of cells; only those that
straddle two cells, or touch a grid line, are blended. At a whole zoom on whole pixels none is.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.colours.palette import BACKGROUND, LEVELS, Indices, Palette
from lifeanim.render.view import View

SMALLEST_ROUND_CELL = 4
DISC_RADIUS = 0.47  # of the room between grid lines


@dataclass(frozen=True)
class RasterStyle:
    """How cells are drawn: their colours, their shape and their grid."""

    palette: Palette
    grid_from: float = math.inf  # the zoom from which there are lines; they fade in from one less
    round_cells: bool = False
    grid_fade: float = 1  # over how much zoom

    def draws_plain_squares(self, zoom: Fraction) -> bool:
        """Return whether each cell is a square of one colour at this zoom."""
        return zoom <= self.grid_from - 1 and not self.round_cells

    def draws_discs(self, zoom: Fraction) -> bool:
        """Return whether cells are round at this zoom."""
        return self.round_cells and zoom >= SMALLEST_ROUND_CELL

    def line_opacity(self, zoom: Fraction) -> float:
        """Return how strongly the grid shows at this zoom, from 0 to 1."""
        return min(max((float(zoom) - self.grid_from + 1) / self.grid_fade, 0), 1)

    def line_width(self, zoom: Fraction) -> float:
        """Return the pixels that the grid takes from the top and the left of each cell."""
        return _line_width(float(zoom)) * self.line_opacity(zoom)


class _Axis(NamedTuple):
    """Where the cells fall along one side of the picture."""

    offset: float  # pixels of the first cell that lie outside
    zoom: float
    length: int

    def cell_edges(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Return, for each pixel, the cell that it starts in, and how many pixels into that cell."""
        cells, into = np.divmod(np.arange(self.length) + self.offset, self.zoom)
        return cells.astype(np.intp), into


class _Share(NamedTuple):
    """The rows that something covers, and by how many eighths."""

    rows: NDArray[np.intp]
    levels: NDArray[np.intp]

    @classmethod
    def of(cls, coverage: NDArray[np.float64]) -> "_Share":
        """Return the rows that have any coverage, which runs from 0 to 1."""
        levels = np.rint(coverage * LEVELS).astype(np.intp)
        rows = np.flatnonzero(levels > 0)
        return cls(rows, levels[rows, None])


def rasterise(shades: Indices, view: View, style: RasterStyle) -> Indices:
    """Return the pixels of `shades`, which covers `view.cells`."""
    zoom = float(view.zoom)
    across = _Axis(float(view.left % 1 * view.zoom), zoom, view.width)
    down = _Axis(float(view.top % 1 * view.zoom), zoom, view.height)
    opacity, palette = style.line_opacity(view.zoom), style.palette
    if style.draws_discs(view.zoom):
        columns, rows, discs = _discs(across, down, style.line_width(view.zoom))
        squares = shades.take(columns, axis=1, mode="clip").take(rows, axis=0, mode="clip")
        pixels = palette.blend(BACKGROUND, squares, discs)
        _draw_grid_lines(pixels.T, across, opacity, palette)
    elif not opacity and not _cell_shares(across)[1].rows.size:
        # No column is blended, so spare the transposing.
        pixels = _stretched(shades.take(_cell_shares(across)[0], axis=1, mode="clip"), down, palette)
    else:
        wide = _stretched(shades.T, across, palette)
        _draw_grid_lines(wide, across, opacity, palette)
        pixels = _stretched(wide.T, down, palette)
    _draw_grid_lines(pixels, down, opacity, palette)
    return pixels


def _stretched(shades: Indices, axis: _Axis, palette: Palette) -> Indices:
    """Return rows of cells as rows of pixels."""
    cells, straddling = _cell_shares(axis)
    shades = np.ascontiguousarray(shades)
    pixels = shades.take(cells, axis=0, mode="clip")
    if len(straddling.rows):
        following = shades.take(cells[straddling.rows] + 1, axis=0, mode="clip")
        pixels[straddling.rows] = palette.blend(pixels[straddling.rows], following, straddling.levels)
    return pixels


def _draw_grid_lines(pixels: Indices, axis: _Axis, opacity: float, palette: Palette) -> None:
    """Draw the grid's lines along one axis."""
    if not opacity:
        return
    lines = _line_shares(axis, opacity)
    if (lines.levels == LEVELS).all():
        pixels[lines.rows] = palette.grid
    else:
        pixels[lines.rows] = palette.blend(pixels[lines.rows], palette.grid, lines.levels)


@lru_cache(maxsize=4)
def _cell_shares(axis: _Axis) -> tuple[NDArray[np.intp], _Share]:
    """Return the cell of each pixel, and the pixels that the next cell shares."""
    cells, into = axis.cell_edges()
    return cells, _Share.of(into + 1 - axis.zoom)


@lru_cache(maxsize=4)
def _line_shares(axis: _Axis, opacity: float) -> _Share:
    """Return the pixels that grid lines cover. A line lies along the first pixels of each cell."""
    _, into = axis.cell_edges()
    own, following = np.clip(_line_width(axis.zoom) - into, 0, 1), np.clip(into + 1 - axis.zoom, 0, 1)
    return _Share.of(np.minimum(own + following, 1) * opacity)


def _line_width(zoom: float) -> float:
    """Return a grid line's width, which is whole at a whole zoom and continuous between.

    It is one pixel up to a cell of 31, and one more for each 20 after that.
    """
    whole = math.floor(zoom)
    thin, thick = (max(1, (side + 8) // 20) for side in (whole, whole + 1))
    return thin + (thick - thin) * (zoom - whole)


@lru_cache(maxsize=1)
def _discs(across: _Axis, down: _Axis, line: float) -> tuple[NDArray[np.intp], NDArray[np.intp], Indices]:
    """Return the cell under each column and row, and how much of each pixel that cell's disc covers."""
    radius = (across.zoom - line) * DISC_RADIUS
    cells, squares = [], []
    for axis in (across, down):
        cell, into = axis._replace(offset=axis.offset + 0.5).cell_edges()
        cells.append(cell)
        squares.append(((into - (axis.zoom + line) / 2) ** 2).astype(np.float32))
    coverage = np.clip(radius + 0.5 - np.sqrt(squares[0] + squares[1][:, None]), 0, 1)
    return cells[0], cells[1], np.rint(coverage * LEVELS).astype(np.uint8)
