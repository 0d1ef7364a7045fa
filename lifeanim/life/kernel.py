"""One generation in numpy: the reference for every engine.

Surround the board with one ring of cells, the padding. Every cell's neighbour in a given direction is
then the same slice of the padded array, so whole boards add up with no loop over cells.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Grid


def evolve(board: ArrayLike) -> NDArray[np.generic]:
    """Return one generation of Life on a torus: a 2-D array of 0 and 1 gives a new one of the same dtype.

    >>> evolve([[0, 0, 0, 0], [1, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]])[:, 1]
    array([1, 1, 1, 0])
    """
    cells = _checked(board)
    padded = np.pad(cells.astype(np.uint8), 1, mode="wrap")
    return life(padded).astype(cells.dtype)


def life(padded: Grid) -> NDArray[np.bool_]:
    """Return which cells inside the padding are alive after one generation of Life."""
    # Three neighbours give life, and two keep it: 2 | 1 is 3.
    alive: NDArray[np.bool_] = (neighbours(padded) | padded[1:-1, 1:-1]) == 3
    return alive


def neighbours(padded: Grid) -> Grid:
    """Return the sum of the eight cells around each cell inside the padding."""
    # Add three rows, then three columns of the result: five operations in place of seven.
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    return columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - padded[1:-1, 1:-1]


def _checked(board: ArrayLike) -> NDArray[np.generic]:
    """Return the board as an array, and refuse anything but a rectangle of 0 and 1."""
    if hasattr(board, "topology"):  # a Pattern, whose module imports this one
        raise LifeanimError(
            "evolve takes an array, not a Pattern. For the next generation of a Pattern, "
            "use `pattern.after(1)`."
        )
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
