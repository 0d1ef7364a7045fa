"""The base of clips that change the pixels of another clip, frame for frame."""

from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from lifeanim.clips.clip import Clip
from lifeanim.direction.reduction import Reduction
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene


class WrappedClip(Clip):
    """Takes its timing, its options and its reductions from an inner clip.

    A subclass gives `size`, `frames` and `around`.
    """

    def __init__(self, inner: Clip) -> None:
        self.inner = inner

    @abstractmethod
    def around(self, inner: Clip) -> Clip:
        """Return the same wrapping of another clip."""

    @property
    def scene(self) -> Scene:
        return self.inner.scene

    @property
    def fps(self) -> Fraction:
        return self.inner.fps

    @property
    def frame_count(self) -> int | None:
        return self.inner.frame_count

    @property
    def name(self) -> str | None:
        return self.inner.name

    @property
    def loops(self) -> bool:
        return self.inner.loops

    @property
    def source_files(self) -> tuple[Path, ...]:
        return self.inner.source_files

    @property
    def reduction(self) -> Reduction:
        return self.inner.reduction

    def with_options(self, options: Mapping[str, Any]) -> Clip:
        return self.around(self.inner.with_options(options))

    def check(self) -> None:
        self.inner.check()

    def inheriting(self, options: Mapping[str, Any]) -> Clip:
        return self.around(self.inner.inheriting(options))

    def reduced(self, reduction: Reduction) -> Clip:
        return self._rewrapped(self.inner.reduced(reduction))

    def changes_from(self, full: Clip) -> list[str]:
        assert isinstance(full, WrappedClip)
        return self.inner.changes_from(full.inner)

    def still(self, beside_film: bool) -> Clip:
        return self._rewrapped(self.inner.still(beside_film))

    def first_pattern(self) -> Pattern:
        return self.inner.first_pattern()

    def _rewrapped(self, inner: Clip) -> Clip:
        """Return this very clip if the inner one is unchanged, so that outputs can share its run."""
        return self if inner is self.inner else self.around(inner)
