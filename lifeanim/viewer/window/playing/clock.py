"""Keeps play to the clock, however long a frame takes to draw."""

import math
from fractions import Fraction

LONGEST_WAIT = 0.2  # seconds: even a paused window looks up this often, for saved files and for Ctrl-C
SLACK = 3  # frames that play may lag, to be made up by quick frames instead of dropped
LONGEST_WORK = 0.1  # seconds of simulation between two pictures, if it can be cut that small


class Clock:
    """Counts frames from the moment that play began, so that late ones add no drift."""

    def __init__(self) -> None:
        self._fps: Fraction | None = None
        self._began, self._frames = 0.0, 0
        self._most = 1  # frames that fit in LONGEST_WORK

    def due(self, now: float, fps: Fraction | None) -> int:
        """Return the frames to play now, of which only the last is shown. `fps` is None while paused."""
        if fps != self._fps:
            self._fps, self._began, self._frames = fps, now, 0
        if not fps:
            return 0
        owed = math.floor((now - self._began) * fps) - self._frames
        owed = min(owed, max(owed - SLACK, 1))
        self._frames += owed  # what cannot be played in time is dropped
        return min(owed, self._most, math.ceil(fps * LONGEST_WAIT))

    def played(self, frames: int, seconds: float) -> None:
        """Note how long some frames took, so as to ask no more of a slow world than it can do."""
        self._most = max(1, min(int(frames * LONGEST_WORK / max(seconds, 1e-6)), 16 * self._most))

    def wait(self, now: float) -> float:
        """Return the seconds until the next frame."""
        if not self._fps:
            return LONGEST_WAIT
        return min(max(self._began + (self._frames + 1) / self._fps - now, 0), LONGEST_WAIT)
