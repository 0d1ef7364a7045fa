"""When each frame of a film is on screen. Nothing else knows what `pause` and `hold` do."""

import math
from fractions import Fraction
from typing import NamedTuple

from lifeanim.options import Options


class Timing(NamedTuple):
    """Frames at an even rate, of which the first and the last may stay longer. Times are in seconds."""

    fps: Fraction
    frame_count: int = 1
    pause: Fraction = Fraction(0)
    hold: Fraction = Fraction(0)

    @classmethod
    def of(cls, options: Options, fps: Fraction, frame_count: int) -> "Timing":
        """Return the timing of some frames, with the options' pause and hold."""
        return cls(fps, frame_count, options.pause or Fraction(0), options.hold or Fraction(0))

    @property
    def seconds(self) -> Fraction:
        """The time that one play takes."""
        return self.end_of(self.frame_count - 1)

    def start_of(self, frame: int) -> Fraction:
        """Return the time at which a frame appears."""
        return frame / self.fps + self.pause if frame else Fraction(0)

    def end_of(self, frame: int) -> Fraction:
        """Return the time at which a frame goes."""
        return self.start_of(frame + 1) + (self.hold if frame == self.frame_count - 1 else 0)

    def frame_at(self, time: Fraction, looping: bool = False) -> int:
        """Return the frame on screen at a time. Past the end it is the last, unless the film loops."""
        frame = math.floor(((time % self.seconds if looping else time) - self.pause) * self.fps)
        return min(max(frame, 0), self.frame_count - 1)

    def length_at(self, fps: Fraction) -> int:
        """Return the frames that one play takes at an even rate."""
        return max(1, round(self.seconds * fps))

    def repeats(self, frame: int) -> int:
        """Return how many times a frame is written to a video, whose players expect one rate throughout."""
        paused = round(self.pause * self.fps) if frame == 0 else 0
        held = round(self.hold * self.fps) if frame == self.frame_count - 1 else 0
        return 1 + paused + held
