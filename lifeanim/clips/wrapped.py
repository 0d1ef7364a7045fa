"""The base of clips that change the frames of another clip."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lifeanim.clips.clip import Clip, Contents, Info
from lifeanim.clips.timing import Timing
from lifeanim.direction.reduction import Reduction
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.render.frame import Frame
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size


class WrappedClip(Clip):
    """Takes all but its pixels from an inner clip. A subclass gives `frames` and `wrapping`."""

    follows_from_options = False  # if so, the inner clip's recipe makes this wrapper again too

    def __init__(self, inner: Clip) -> None:
        self.inner = inner

    @abstractmethod
    def wrapping(self, inner: Clip) -> Clip:
        """Return the same wrapper around another clip."""

    @property
    def options(self) -> Options:
        return self.inner.options

    @property
    def contents(self) -> Contents:
        return self.inner.contents

    @property
    def size(self) -> Size:
        return self.inner.size

    @property
    def timing(self) -> Timing:
        return self.inner.timing

    @property
    def info(self) -> Info:
        """The inner clip's, less what new pixels may make untrue."""
        return replace(self.inner.info, cell_area=Box(0, 0, *self.size), palette=None, block_size=1)

    def with_options(self, options: Mapping[str, Any]) -> Clip:
        return self.wrapping(self.inner.with_options(options))

    def with_defaults(self, options: Mapping[str, Any]) -> Clip:
        return self.wrapping(self.inner.with_defaults(options))

    def reduced(self, reduction: Reduction) -> Clip:
        return self.rewrapped(self.inner.reduced(reduction))

    def still(self, beside_film: bool) -> Clip:
        return self.rewrapped(self.inner.still(beside_film))

    def rewrapped(self, inner: Clip) -> Clip:
        """Return this very clip if the inner one is unchanged, so that outputs can share its run."""
        return self if inner is self.inner else self.wrapping(inner)


class LastFrame(WrappedClip):
    """A clip that begins where another ends, for a still of that."""

    follows_from_options = True

    def wrapping(self, inner: Clip) -> Clip:
        return LastFrame(inner)

    def frames(self, first: int = 0) -> Iterator[Frame]:
        return self.inner.frames(self.inner.timing.frame_count - 1)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        return self.inner.pictures([self.inner.timing.frame_count - 1] * len(numbers))
