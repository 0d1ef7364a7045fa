"""Plays one clip on the clock of another."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from lifeanim.clips.clip import Clip
from lifeanim.render.frame import Frame


class Track:
    """A clip at another frame rate, with its pause and hold as frames. Frames repeat or drop, unblended."""

    def __init__(self, clip: Clip, fps: Fraction) -> None:
        self.clip, self._fps = clip, fps
        self._pause, self._hold = clip.scene.pause or 0, clip.scene.hold or 0
        self._count = clip.frame_count  # a stream's is learnt when it ends

    @property
    def seconds(self) -> Fraction | None:
        """The time that one play takes, or None until that is known."""
        return None if self._count is None else self._pause + self._count / self.clip.fps + self._hold

    @property
    def length(self) -> int | None:
        """The frames that one play takes, or None until that is known."""
        return None if self.seconds is None else max(1, round(self.seconds * self._fps))

    def has_ended(self, tick: int) -> bool:
        """Return whether one play is over by a frame that `frames` has just yielded."""
        return self.length is not None and tick >= self.length

    def frames(self, first: int = 0, looping: bool = False) -> Iterator[Frame]:
        """Yield a frame for each tick from `first`, for ever: in a loop, or else staying on the last."""
        frames: Iterator[Frame] | None = None
        number = 0  # of the next frame that `frames` gives
        for tick in count(first):
            wanted = self.frame_at(tick, looping)
            if frames is None or wanted < number - 1:
                number = 0 if self._count is None else wanted
                frames = self.clip.frames_from(number)
            while number <= wanted and (following := next(frames, None)):
                frame, number = following, number + 1
            if number <= wanted and self._count is None:
                self._count = number
            yield frame

    def frame_at(self, tick: int, looping: bool) -> int:
        """Return which of the clip's frames is on screen at a tick."""
        time = tick / self._fps
        if looping and self.seconds:
            time %= self.seconds
        number = max(math.floor((time - self._pause) * self.clip.fps), 0)
        return number if self._count is None else min(number, self._count - 1)
