"""Rows of dots and stars, as plaintext and Life 1.05 files draw them."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError
from lifeanim.sources.parsing.checks import check_population, check_rows, first_stray, line_at

ALIVE = "O*oX"


def rows_of(picture: str) -> list[str]:
    """Return each line, without the blanks around it."""
    check_rows(picture)
    return [line.strip() for line in picture.split("\n")]


def live_places(rows: list[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the column and the row, both from 0, of each live cell, in reading order."""
    picture = "\n".join(rows)
    if stray := first_stray(picture, f".{ALIVE}\n"):
        found = "A space inside a row" if stray[0].isspace() else repr(stray[0])
        raise ParseError(
            f"{found} is not a cell. Use . for dead, and O or * for alive.", line_at(picture, stray.start())
        )
    check_population(len(picture) - picture.count(".") - (len(rows) - 1))
    codes = np.frombuffer(picture.encode(), np.uint8)
    places = np.flatnonzero((codes != ord(".")) & (codes != ord("\n")))
    row_starts = np.cumsum([0, *(len(row) + 1 for row in rows)])
    ys = np.repeat(np.arange(len(rows)), np.diff(np.searchsorted(places, row_starts)))
    return places - row_starts[ys], ys
