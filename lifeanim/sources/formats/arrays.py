"""Grids of states and lists of x, y pairs as arrays, nested lists and sets, or in a .npy file."""

import io
import math
import warnings
from collections.abc import Set
from tokenize import TokenError

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.sources.parsing.checks import check_area, check_population, too_far
from lifeanim.sources.parsing.parsed import ParsedSource, ReadOptions

NPY_MAGIC = b"\x93NUMPY"
_WHITE = 255  # masks and thresholded images hold it where a grid holds 1


def read(source: object, options: ReadOptions) -> ParsedSource:
    """Read a grid of states. Two columns that are no grid under the rule are x, y pairs."""
    try:
        array = np.asarray(source)
    except (TypeError, ValueError):
        raise ParseError("Its rows must be lists of 0 and 1, all of one length.") from None
    _check_layout(array.shape, array.dtype)
    if options.states <= _WHITE and array.max() == _WHITE and ((array == 0) | (array == _WHITE)).all():
        array = array == _WHITE
    if array.shape[1] == 2 and _holds_coordinates(array, options.states):
        return read_pairs(array).warning(
            "Its values are not all cells, so its rows are read as x, y pairs. Give a set to say so."
        )
    with np.errstate(invalid="ignore"):
        grid = array.astype(np.uint8, order="C")
    if (wrong := grid != array).any():
        y, x = divmod(int(wrong.argmax()), grid.shape[1])
        raise ParseError(
            f"The value {array[y, x]} at x={x}, y={y} is not a cell. Use 0 for dead and 1 for alive."
        )
    check_population(int(np.count_nonzero(grid)))
    if could_be_pairs(grid):
        return ParsedSource.of_grid(grid).warning(
            "It is read as a grid with two columns. If its rows are x, y pairs, give them as a set."
        )
    return ParsedSource.of_grid(grid)


def read_set(cells: Set[object]) -> ParsedSource:
    """Read a set of (x, y)."""
    try:
        pairs = np.array(list(cells)) if cells else np.empty((0, 2), np.int64)
    except ValueError:  # tuples of several lengths
        pairs = np.empty(0)
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iuf":
        raise ParseError("Each member must be an (x, y) of whole numbers, within the limit on coordinates.")
    return read_pairs(pairs)


def read_pairs(pairs: NDArray[np.number]) -> ParsedSource:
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


def _holds_coordinates(array: NDArray[np.number], states: int) -> bool:
    """Return whether the values are whole numbers, and some are not among the rule's states."""
    return bool((array.min() < 0 or array.max() >= states) and (array == np.floor(array)).all())


def read_npy(data: bytes, options: ReadOptions) -> ParsedSource:
    """Read a .npy file. Its header is checked first, since np.load would allocate whatever it claims."""
    file, npy = io.BytesIO(data), np.lib.format
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file)[0] == 1 else npy.read_array_header_2_0
        with warnings.catch_warnings(action="ignore"):
            shape, fortran_order, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, TokenError, RecursionError, LookupError):
        raise ParseError("The .npy header is damaged.") from None
    _check_layout(shape, dtype)
    if len(data) - file.tell() < math.prod(shape) * dtype.itemsize:
        raise ParseError("The .npy file is cut short.")
    values = np.frombuffer(data, dtype, math.prod(shape), file.tell())
    return read(values.reshape(shape, order="F" if fortran_order else "C"), options)


def _check_layout(shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> None:
    """Refuse an array that is not a table of numbers, or is too large."""
    if len(shape) != 2 or min(shape) < 0:
        raise ParseError(f"A grid needs two dimensions, rows and columns, but its shape is {shape}.")
    if dtype.kind not in "biuf":
        raise ParseError(f"A grid holds the numbers 0 and 1, but this one holds {dtype.name}.")
    check_area(shape[1], shape[0])
