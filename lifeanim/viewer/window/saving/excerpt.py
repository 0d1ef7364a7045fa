"""The marked part of a film, at the speed at which it was watched."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from lifeanim.clips import Clip
from lifeanim.clips.clip import Info
from lifeanim.clips.timing import Timing
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.render.frame import Frame


class Excerpt(WrappedClip):
    """Some frames of another clip."""

    def __init__(self, inner: Clip, numbers: range, fps: Fraction) -> None:
        super().__init__(inner)
        self._numbers, self._fps = numbers, fps

    def wrapping(self, inner: Clip) -> Clip:
        return Excerpt(inner, self._numbers, self._fps)

    @property
    def timing(self) -> Timing:
        return Timing.of(self.options, self._fps, len(self._numbers))

    @property
    def info(self) -> Info:
        return replace(self.inner.info, chapters=(), subtitles=())

    def frames(self, first: int = 0) -> Iterator[Frame]:
        numbers = self._numbers[first:]
        return islice(self.inner.frames(numbers.start), 0, numbers.stop - numbers.start, numbers.step)
