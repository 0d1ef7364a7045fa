"""Plays any clip, such as a film of several shots, which can be watched but not edited."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from lifeanim.clips import Clip
from lifeanim.errors import UsageError
from lifeanim.render.frame import Frame, RgbaFrame, rgba_of, subject_of
from lifeanim.render.view import Size
from lifeanim.viewer.artist import resized
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.playing.player import Displayed, Player, Position
from lifeanim.viewer.window.playing.viewport import size_within

NEARBY_FRAMES = 8  # it is quicker to draw this many and drop them than to start the clip anew
WORTH_ENLARGING = 1.2  # times


class ClipPlayer(Player):
    """Shows a clip's own frames, scaled to the room that there is."""

    unit = "frame"

    def __init__(self, clip: Clip, waiter: Waiter) -> None:
        super().__init__(clip, waiter, clip.timing.fps)
        self.looping, self.chapters = clip.info.loops, clip.info.chapters
        self._reader: _Reader | None = None
        self._drawn_for: tuple[Position, Size] | None = None
        self._end_at(clip.timing.frame_count - 1)

    def best_size(self, largest: Size) -> Size:
        """Return the clip's own size, or the largest of its shape that fits."""
        return size_within(self.clip.size, largest)

    def refresh(self) -> None:
        """Draw the frame at the position."""
        if self._drawn_for == (self.position, self.size):
            return
        number, size = self.position.frame, self.size
        reader = self._reader if self._reader and self._reader.room == size else _Reader(self.clip, size)
        self._reader = None  # a job that fails or is cancelled keeps it, and it may be in any state
        self.picture = self._waiter.run(f"Going to frame {number:,}", lambda job: reader.at(number, job))
        self._reader, self._drawn_for = reader, (self.position, size)


class _Reader:
    """Gives a clip's frames by number, at a size that fits a room."""

    _frames: Iterator[Frame]
    _frame: Frame

    def __init__(self, clip: Clip, room: Size) -> None:
        self._clip, self.room = clip, room
        self.number = -1  # of the last frame given

    def at(self, number: int, job: Job[Any]) -> Displayed:
        """Return a frame, and where any world lies in it."""
        if not 0 <= self.number <= number <= self.number + NEARBY_FRAMES:
            self._frames, self.number = self._redrawn.frames(number), number - 1
        for frame in islice(self._frames, number - self.number):
            self._frame, self.number = frame, self.number + 1
            job.report(self.number, number)
        frame, subject, scale = (
            self._frame,
            subject_of(self._frame),
            Fraction(self._size[0], self._redrawn.size[0]),
        )
        if self._redrawn.size != self._size:
            frame = RgbaFrame(frame.generation, resized(rgba_of(frame), self._size))
        if not (subject and subject.cell_area):
            return Displayed(Position(number), frame)
        x, y, width, height = (math.floor(side * scale) for side in subject.cell_area)
        view = replace(subject.camera_view, zoom=subject.camera_view.zoom * scale, width=width, height=height)
        left, top = ((room - side) // 2 for room, side in zip(self.room, self._size, strict=True))
        return Displayed(Position(number), frame, None, view, (left + x, top + y), subject.crop)

    @cached_property
    def _size(self) -> Size:
        """The largest size of the clip's shape that fits, unless that is hardly larger than its own."""
        width, height = self._clip.size
        scale = min(Fraction(self.room[0], width), Fraction(self.room[1], height))
        if 1 <= scale < WORTH_ENLARGING:
            return width, height
        return max(round(width * scale), 1), max(round(height * scale), 1)

    @cached_property
    def _redrawn(self) -> Clip:
        """The clip drawn anew at that size, which is sharper and quicker than scaling, if it can be."""
        clip = self._clip
        if self._size != clip.size:
            with suppress(UsageError):  # its text may not fit
                if (redrawn := clip.fitted(self._size)).timing == clip.timing:
                    return redrawn
        return clip
