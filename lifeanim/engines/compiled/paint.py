"""Drawing words of cells into a picture, at any zoom."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from lifeanim.engines.compiled.jit import inner
from lifeanim.engines.compiled.words import bit_count, lowest_bit


class View(NamedTuple):
    """The cells to draw. Cell (x, y) adds to pixel `((x >> shift) - column, (y >> shift) - row)`."""

    left: int
    top: int
    right: int
    bottom: int
    shift: int
    column: int
    row: int


@inner
def low_bits(count: int) -> int:
    """Return a word with its first `count` bits set, for any count."""
    return -1 if count >= 64 else (1 << max(count, 0)) - 1


@inner
def paint(picture: NDArray[Any], view: View, word: int, x: int, y: int, weight: int) -> None:
    """Add `weight` for each cell of a word that starts at (x, y) and holds only cells in view."""
    line, block = (y >> view.shift) - view.row, low_bits(1 << view.shift)
    while word:
        first = lowest_bit(word) >> view.shift << view.shift
        cells = word & (block << first)
        picture[line, (x + first >> view.shift) - view.column] += weight * bit_count(cells)
        word ^= cells
