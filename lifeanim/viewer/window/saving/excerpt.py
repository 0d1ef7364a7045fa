"""The marked part of a film, at the speed at which it was watched."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from lifeanim.clips import Clip
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.render.frame import Frame, Pixels
from lifeanim.render.view import Size


class Excerpt(WrappedClip):
    """Some frames of another clip."""

    def __init__(self, inner: Clip, numbers: range, fps: Fraction) -> None:
        super().__init__(inner)
        self._numbers, self._fps = numbers, fps

    def around(self, inner: Clip) -> Clip:
        return Excerpt(inner, self._numbers, self._fps)

    @property
    def size(self) -> Size:
        return self.inner.size

    @property
    def palette(self) -> Pixels | None:
        return self.inner.palette

    @property
    def fps(self) -> Fraction:
        return self._fps

    @property
    def frame_count(self) -> int | None:
        return len(self._numbers)

    def frames(self) -> Iterator[Frame]:
        numbers = self._numbers
        return islice(self.inner.frames(), numbers.start, numbers.stop, numbers.step)
