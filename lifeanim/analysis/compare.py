"""Compares the cells of one generation with those of another."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, overlaid

MOST_WINDOW_CELLS = 1 << 22  # past this, comparing lists of cells is cheaper than comparing windows


def cells_of(universe: Universe) -> Cells:
    """Return a universe's cells as a list."""
    return universe.snapshot().cells.expanded()


def advanced(universe: Universe, generations: int) -> Universe:
    """Return a copy of a universe, some generations on."""
    later = universe.copy()
    later.advance(generations)
    return later


def contents(universe: Universe, box: Box) -> bytes | Cells:
    """Return a value that is equal for two boxes of one size just when they hold the same cells."""
    if box.area <= MOST_WINDOW_CELLS:
        return universe.window(box).tobytes()
    cells = cells_of(universe)
    return cells.where(cells.inside(box)).moved(-box.x, -box.y)


class CellIndex:
    """Looks up many places at once in a list of cells, which must not be empty."""

    def __init__(self, cells: Cells) -> None:
        """Index the cells. Complex numbers sort in reading order, and cannot overflow as y * w + x can."""
        self._states, self._x, self._y = cells.states, cells.xs[0], cells.ys[0]
        self._keys = self._key(cells.xs, cells.ys)

    def numbers(self, xs: NDArray[np.int64], ys: NDArray[np.int64]) -> NDArray[np.intp]:
        """Return the position in the list of the cell at each place, or -1 where there is none."""
        wanted = self._key(xs, ys)
        found = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        return np.where(self._keys[found] == wanted, found, -1)

    def states(self, xs: NDArray[np.int64], ys: NDArray[np.int64]) -> NDArray[np.uint8]:
        """Return the state at each place."""
        numbers = self.numbers(xs, ys)
        return self._states[numbers] * (numbers >= 0)

    def _key(self, xs: NDArray[np.int64], ys: NDArray[np.int64]) -> NDArray[np.complex128]:
        """Return places as complex numbers."""
        return (ys - self._y) + 1j * (xs - self._x)


def missing_from(cells: Cells, others: Cells) -> Cells:
    """Return those of `cells` that `others` lacks, or has in another state."""
    if not others.population:
        return cells
    return cells.where(CellIndex(others).states(cells.xs, cells.ys) != cells.states)


def differences(cells: Cells, others: Cells) -> Cells:
    """Return the places at which two lists of cells differ."""
    return overlaid(missing_from(cells, others), missing_from(others, cells))
