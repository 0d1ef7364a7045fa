"""Arrays and nested lists of cell states, in memory or in a .npy file."""

import io
import math
import warnings
from tokenize import TokenError

import numpy as np

from lifeanim.sources.checks import ParseError, check_area, check_population
from lifeanim.sources.parsed import ParsedSource

NPY_MAGIC = b"\x93NUMPY"


def read(source: object) -> ParsedSource:
    try:
        array = np.asarray(source)
    except (TypeError, ValueError):
        raise ParseError("Its rows must be lists of 0 and 1, all of one length.") from None
    _check_layout(array.shape, array.dtype)
    with np.errstate(invalid="ignore"):
        grid = array.astype(np.uint8, order="C")
    if (wrong := grid != array).any():
        y, x = divmod(int(wrong.argmax()), grid.shape[1])
        raise ParseError(
            f"The value {array[y, x]} at x={x}, y={y} is not a cell. Use 0 for dead and 1 for alive."
        )
    check_population(int(np.count_nonzero(grid)))
    return ParsedSource.of_grid(grid)


def read_npy(data: bytes) -> ParsedSource:
    """The header is checked first, since np.load would allocate whatever it claims."""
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
    return read(values.reshape(shape, order="F" if fortran_order else "C"))


def _check_layout(shape: tuple[int, ...], dtype: np.dtype[np.generic]) -> None:
    if len(shape) != 2 or min(shape) < 0:
        raise ParseError(f"A grid needs two dimensions, rows and columns, but its shape is {shape}.")
    if dtype.kind not in "biuf":
        raise ParseError(f"A grid holds the numbers 0 and 1, but this one holds {dtype.name}.")
    check_area(shape[1], shape[0])
