"""A number that changes from frame to frame."""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

Knot = tuple[int, int]  # a frame, and the value there


@dataclass(frozen=True)
class Track:
    """A function of the frame: straight from each knot to the next, and level before and after them all."""

    frames: tuple[int, ...]  # rising
    values: tuple[int, ...]

    @classmethod
    def through(cls, knots: Iterable[Knot]) -> "Track":
        """Return the track through some knots, and keep only those at which it bends."""
        kept: list[Knot] = []
        for frame, value in knots:
            if kept and frame <= kept[-1][0]:
                continue
            if len(kept) > 1:
                (x0, y0), (x1, y1) = kept[-2:]
                if (y1 - y0) * (frame - x1) == (value - y1) * (x1 - x0):
                    kept.pop()
            kept.append((frame, value))
        return cls(*zip(*kept, strict=True))

    @classmethod
    def counting(cls, samples: Iterable[tuple[int, float | Fraction]]) -> "Track":
        """Return a track that is whole at the first sample of each whole number, and even in between.

        Where two samples are equal it stands still, at the whole number. It ends at one too.
        """
        knots: list[Knot] = []
        before = 0
        value_before: float | Fraction = -1
        for frame, value in samples:
            whole, whole_before = math.floor(value), math.floor(value_before)
            if knots and whole > whole_before + 1:
                knots.append((before, whole_before))
            if whole > whole_before or value == value_before:
                knots.append((frame, whole))
            before, value_before = frame, value
        return cls.through(knots)

    def at(self, frame: int) -> Fraction | int:
        """Return the value at a frame."""
        after = bisect_right(self.frames, frame)
        if after in (0, len(self.frames)):
            return self.values[max(after - 1, 0)]
        (x0, x1), (y0, y1) = self.frames[after - 1 : after + 1], self.values[after - 1 : after + 1]
        return y0 + Fraction((y1 - y0) * (frame - x0), x1 - x0)
