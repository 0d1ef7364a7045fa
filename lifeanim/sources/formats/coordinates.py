"""Lists of the x and y of live cells, and telling them from grids with two columns."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.sources.parsing.checks import check_population, too_far
from lifeanim.sources.parsing.parsed import ParsedSource


def read(pairs: NDArray[np.number]) -> ParsedSource:
    """Return the cells at an array of x, y pairs, on the plane."""
    check_population(len(pairs))
    if (wrong := pairs != np.floor(pairs)).any():
        raise ParseError(f"The coordinate {pairs[wrong][0]} is not a whole number.")
    if pairs.size and max(pairs.max().item(), -pairs.min().item()) > MAX_COORDINATE:
        raise too_far()
    cells = Cells.of(pairs[:, 0], pairs[:, 1])
    repeats = len(pairs) - cells.population
    warning = f"It is read as x, y pairs, though {repeats:,} of them repeat. A grid holds only 0 and 1."
    return ParsedSource(lambda: cells, warnings=(warning,) if repeats else ())


def could_be_pairs(grid: NDArray[np.number]) -> bool:
    """Return whether a grid would also do as a list of cells: it has two columns, and no row repeats."""
    return grid.shape[1] == 2 and len(np.unique(grid, axis=0)) == len(grid)
