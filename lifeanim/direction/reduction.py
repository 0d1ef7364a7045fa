"""The ways to make a film smaller, from the least missed to the most."""

from dataclasses import dataclass
from fractions import Fraction

NOMINAL_CELL = 8  # pixels: a pooled or zooming picture shrinks as far as one with such cells would


@dataclass(frozen=True)
class Reduction:
    """What a film gives up to make a smaller file."""

    shrink: Fraction = Fraction(1)  # the share of its zoom that it keeps
    smallest_cell: int = 1  # pixels: it shrinks no further
    colour_reduction: int = 0  # see Theme.with_fewer_colours
    frame_stride: int = 1  # it keeps about one frame in this many
    extra_crf: int = 0  # how much harder a video is compressed

    @property
    def scale(self) -> Fraction:
        """The share of its side that a picture keeps if it has no one whole size of cell to stop at."""
        return max(self.shrink, min(Fraction(self.smallest_cell, NOMINAL_CELL), Fraction(1)))


UNREDUCED = Reduction()
_TO_THE_SMALLEST = Fraction(1, 24)
# Legibility goes last: cells keep 4 pixels until most frames are gone, and 2 until few are left.
LADDER = (
    Reduction(extra_crf=4),
    Reduction(Fraction(3, 4), 6, extra_crf=4),
    Reduction(Fraction(1, 2), 6, extra_crf=6),
    Reduction(Fraction(1, 2), 6, 1, extra_crf=6),
    Reduction(Fraction(1, 3), 5, 1, extra_crf=6),
    Reduction(Fraction(1, 4), 4, 1, extra_crf=8),
    *(Reduction(_TO_THE_SMALLEST, 4, 2, stride, extra_crf=8) for stride in (1, 2, 3, 4)),
    *(Reduction(_TO_THE_SMALLEST, 3, 2, stride, extra_crf=10) for stride in (4, 5, 6, 8)),
    *(Reduction(_TO_THE_SMALLEST, 2, 2, stride, extra_crf=10) for stride in (8, 10, 13, 16, 20)),
    *(Reduction(_TO_THE_SMALLEST, 1, 2, stride, extra_crf=12) for stride in (20, 30, 50, 100)),
)
EVERY_CELL = tuple(Reduction(Fraction(share, 48), 4) for share in range(47, 0, -1))  # down to 4 pixels
