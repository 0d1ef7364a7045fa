"""One generation in numpy: the reference for every engine.

Surround the board with one ring of cells, the padding. Every cell's neighbour in a given direction is
then the same slice of the padded array, so whole boards add up with no loop over cells.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Grid
from lifeanim.life.rule import LIFE, counts_of


def evolve(board: ArrayLike) -> NDArray[np.generic]:
    """One generation of Life on a torus: a 2-D array of 0 and 1 gives a new one of the same dtype."""
    cells = _checked(board)
    padded = np.pad(cells.astype(np.uint8), 1, mode="wrap")
    return _life(padded).astype(cells.dtype)


def _life(padded: Grid) -> NDArray[np.bool_]:
    # Three neighbours give life, and two keep it: 2 | 1 is 3.
    alive: NDArray[np.bool_] = (_neighbours(padded) | padded[1:-1, 1:-1]) == 3
    return alive


def _neighbours(padded: Grid) -> Grid:
    """Add three rows, then three columns of the result: five operations in place of seven."""
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    return columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - padded[1:-1, 1:-1]


def next_states(padded: Grid, table: bytes, states: int) -> Grid:
    """The inside of a padded board, one generation on, under any rule."""
    if states == 2:
        return _living(padded, table).view(np.uint8)
    cells = padded[1:-1, 1:-1]
    alive = _living((padded == 1).view(np.uint8), table) & (cells <= 1)
    ageing = (cells != 0) & (cells != states - 1) & ~alive
    return (cells + np.uint8(1)) * ageing + alive


def _living(padded: Grid, table: bytes) -> NDArray[np.bool_]:
    if table == LIFE.table:
        return _life(padded)
    if counts := counts_of(table):
        births, survivals = counts
        case = _neighbours(padded) + 9 * padded[1:-1, 1:-1]
        alive = np.zeros(case.shape, np.bool_)
        for wanted in (*births, *(9 + count for count in survivals)):
            alive |= case == wanted
        return alive
    rows = (4 * padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]).astype(np.uint16)
    return np.frombuffer(table, np.bool_).take(64 * rows[:-2] + 8 * rows[1:-1] + rows[2:])


def _checked(board: ArrayLike) -> NDArray[np.generic]:
    try:
        cells = np.asarray(board)
    except ValueError as error:
        raise LifeanimError("A board must be a 2-D array, with rows of one length.") from error
    if cells.ndim != 2 or not cells.size:
        raise LifeanimError(
            f"A board must be a 2-D array with at least one cell, not of shape {cells.shape}."
        )
    if cells.dtype.kind not in "biuf" or ((cells != 0) & (cells != 1)).any():
        raise LifeanimError("A board must hold only the numbers 0 and 1. Try `board > 0`.")
    return cells
