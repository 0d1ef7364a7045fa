"""Rows of symbols, as plaintext, Life 1.05 and drawings have them."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from lifeanim.sources.parsing.checks import SEVERAL_PATTERNS, check_population, check_rows

ALIVE = "O*oX"  # beside dots, in the formats of Life programs
MAY_BE_SEVERAL = "Its blank lines may part several patterns, but all rows are read as one. Save one alone."


def rows_of(picture: str) -> list[str]:
    """Return each line, without the blanks around it."""
    check_rows(picture)
    return [line.strip() for line in picture.split("\n")]


def places_of(rows: list[str], symbols: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the column and the row, both from 0, of each of these symbols, in reading order."""
    drawn = "".join(rows)
    check_population(sum(map(drawn.count, symbols)))
    encoding, dtype = ("ascii", "u1") if drawn.isascii() else ("utf-32-le", "<u4")
    is_found = np.isin(np.frombuffer(drawn.encode(encoding), dtype), list(map(ord, symbols)), kind="sort")
    places, starts = np.flatnonzero(is_found), np.cumsum([0, *map(len, rows)])
    ys = np.repeat(np.arange(len(rows)), np.diff(np.searchsorted(places, starts)))
    return places - starts[ys], ys


def first_pattern(widths: list[int], skips_blank_rows: bool) -> tuple[int, list[str]]:
    """Return the row at which the first pattern ends, and a warning if there is, or may be, another.

    Empty rows part patterns if they leave full rectangles. Where a format skips such rows, rectangles of one
    width are one pattern, unless they also have one height, as the generations of a board have.
    """
    parts = [tuple(part) for is_drawn, part in groupby(widths, bool) if is_drawn]
    if len(parts) < 2 or any(len(part) < 2 or min(part) < max(part) for part in parts):
        return len(widths), []
    if skips_blank_rows and len({part[0] for part in parts}) == 1 < len(set(parts)):
        return len(widths), [MAY_BE_SEVERAL]
    return widths.index(parts[0][0]) + len(parts[0]), [SEVERAL_PATTERNS]
