"""Keeps play to the clock, however long a frame takes to draw."""

import math
from fractions import Fraction

LONGEST_WAIT = 0.25  # seconds: even a paused window looks up this often, for news and for Ctrl-C
SLACK = 3  # source_frames that play may lag, to be made up by quick frames instead of dropped
LONGEST_WORK = 0.1  # seconds of simulation between two frames, if frames can be that small


class Clock:
    """Counts source_frames from the moment that play began, so that late frames add no drift."""

    def __init__(self) -> None:
        self._fps: Fraction | None = None
        self._began, self._source_frames = 0.0, 0
        self._most = 1

    def due(self, now: float, fps: Fraction | None) -> int:
        """The source_frames to play now, with `fps` None while paused. More than one drops frames."""
        if fps != self._fps:
            self._fps, self._began, self._source_frames = fps, now, 0
        if not fps:
            return 0
        owed = math.floor((now - self._began) * fps) - self._source_frames
        owed = min(owed, max(owed - SLACK, 1))
        self._source_frames += owed  # what cannot be played in time is forgiven
        return min(owed, self._most, math.ceil(fps * LONGEST_WAIT))

    def played(self, source_frames: int, seconds: float) -> None:
        self._most = max(1, min(int(source_frames * LONGEST_WORK / max(seconds, 1e-6)), 16 * self._most))

    def wait(self, now: float) -> float:
        """Seconds until the next source_frame."""
        if not self._fps:
            return LONGEST_WAIT
        return min(max(self._began + (self._source_frames + 1) / self._fps - now, 0), LONGEST_WAIT)
