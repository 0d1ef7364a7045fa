"""Draws words of cells into a picture, at any zoom."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from lifeanim.engines.compiled.jit import inner
from lifeanim.engines.compiled.words import bit_count, lowest_bit
from lifeanim.life.box import Box

_FAR = 2**61  # so that a region's sides fit in machine words
_WIDEST_SHIFT = 62  # such a block covers a whole quadrant, as any larger one does


class BlockRegion(NamedTuple):
    """The cells to draw. Cell (x, y) adds to pixel `((x >> shift) - column, (y >> shift) - row)`."""

    left: int
    top: int
    right: int
    bottom: int
    shift: int
    column: int
    row: int


def region_of(blocks: Box, shift: int) -> BlockRegion | None:
    """Return the region of some blocks of side `2 ** shift`, or None if they can hold no cell."""
    x, y, width, height = map(int, blocks)
    shift = min(int(shift), _WIDEST_SHIFT)
    left, right = max(x << shift, -_FAR), min(x + width << shift, _FAR)
    top, bottom = max(y << shift, -_FAR), min(y + height << shift, _FAR)
    return BlockRegion(left, top, right, bottom, shift, x, y) if left < right and top < bottom else None


@inner
def low_bits(count: int) -> int:
    """Return a word with its first `count` bits set, for any count."""
    return -1 if count >= 64 else (1 << max(count, 0)) - 1


@inner
def paint(picture: NDArray[Any], region: BlockRegion, word: int, x: int, y: int, weight: int) -> None:
    """Add `weight` for each cell of a word that starts at (x, y) and holds only cells in the region."""
    line, block = (y >> region.shift) - region.row, low_bits(1 << region.shift)
    while word:
        first = lowest_bit(word) >> region.shift << region.shift
        cells = word & (block << first)
        picture[line, (x + first >> region.shift) - region.column] += weight * bit_count(cells)
        word ^= cells
