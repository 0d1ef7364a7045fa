"""Rows of dots and stars, as plaintext and Life 1.05 files draw them."""

import re

import numpy as np
from numpy.typing import NDArray

from lifeanim.sources.faults import Fault, check_population, line_at

ALIVE = "O*oX"
_STRAY = re.compile(rf"[^.{ALIVE}\s]|(?<=\S)[^\S\n]++(?=\S)")


def live_places(picture: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The column and the line, both from 0, of each live cell. Blanks around a row do not count."""
    if stray := _STRAY.search(picture):
        found = "A space inside a row" if stray[0].isspace() else repr(stray[0])
        raise Fault(
            f"{found} is not a cell. Use . for dead, and O or * for alive.", line_at(picture, stray.start())
        )
    check_population(sum(map(picture.count, ALIVE)))
    codes = np.frombuffer(re.sub(r"[^\S\n]++", "", picture).encode(), np.uint8)
    line_starts = np.concatenate(([0], np.flatnonzero(codes == ord("\n")) + 1))
    places = np.flatnonzero((codes != ord(".")) & (codes != ord("\n")))
    lines = np.searchsorted(line_starts, places, side="right") - 1
    return places - line_starts[lines], lines
