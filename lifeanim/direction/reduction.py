"""The ways to make a film smaller, from the least missed to the most."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Reduction:
    """What a film gives up to make a smaller file."""

    shrink: Fraction = Fraction(1)  # the share of its zoom that it keeps
    smallest_cell: int = 1  # pixels: it shrinks no further
    colour_reduction: int = 0  # see Theme.plainer
    frame_stride: int = 1  # it keeps about one frame in this many
    extra_crf: int = 0  # how much harder a video is compressed


UNREDUCED = Reduction()
_QUARTER = Fraction(1, 4)
LADDER = (
    UNREDUCED,
    Reduction(extra_crf=4),
    Reduction(3 * _QUARTER, 5, extra_crf=4),
    Reduction(2 * _QUARTER, 5, extra_crf=6),
    Reduction(2 * _QUARTER, 5, 1, extra_crf=6),
    Reduction(2 * _QUARTER, 4, 1, extra_crf=8),
    Reduction(2 * _QUARTER, 4, 2, extra_crf=8),
    Reduction(Fraction(2, 5), 3, 2, extra_crf=8),
    Reduction(Fraction(1, 3), 2, 2, extra_crf=10),
    Reduction(_QUARTER, 2, 2, extra_crf=10),
    Reduction(_QUARTER, 2, 2, 2, extra_crf=10),
    Reduction(_QUARTER, 2, 2, 3, extra_crf=12),
    *(Reduction(Fraction(1, 6), 1, 2, stride, extra_crf=12) for stride in (3, 4, 6, 9, 13, 20, 30, 50, 100)),
)
