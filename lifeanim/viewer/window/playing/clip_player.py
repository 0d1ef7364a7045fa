"""Plays any clip, such as a film of several shots, which can be watched but not edited."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from lifeanim.clips import Clip
from lifeanim.clips.clip import Cursor
from lifeanim.errors import UsageError
from lifeanim.render.frame import RgbaFrame, rgba_of, subject_of
from lifeanim.render.view import Size
from lifeanim.viewer.artist import resized
from lifeanim.viewer.window.background import Waiter
from lifeanim.viewer.window.playing.player import Displayed, Player
from lifeanim.viewer.window.playing.positions import Position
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
        number, room, reader = self.position.frame, self.size, self._reader
        self._reader = None  # a job that fails or is cancelled keeps it, and it may be in any state
        if not reader or reader.room != room:
            reader = self._waiter.run("Fitting the film to the window", lambda _: _Reader(self.clip, room))
        self.picture = self._waiter.run(f"Going to frame {number:,}", lambda _: reader.at(number))
        self._reader, self._drawn_for = reader, (self.position, room)


class _Reader:
    """Gives a clip's frames by number, as large as fits a room unless that is hardly larger than its own."""

    def __init__(self, clip: Clip, room: Size) -> None:
        scale = min(map(Fraction, room, clip.size))
        width, height = (max(round(side * scale), 1) for side in clip.size)
        self.room, self._size = room, clip.size if 1 <= scale < WORTH_ENLARGING else (width, height)
        with suppress(UsageError):  # drawing it anew is sharper and quicker, but its text may not fit
            if self._size != clip.size and (redrawn := clip.fitted(self._size)).timing == clip.timing:
                clip = redrawn
        self._clip, self._cursor, self._number = clip, Cursor(clip), 0

    def at(self, number: int) -> Displayed:
        """Return a frame, and where any world lies in it."""
        if number > self._number + NEARBY_FRAMES:
            self._cursor = Cursor(self._clip)
        frame, self._number = self._cursor.at(number), number
        subject, scale = subject_of(frame), Fraction(self._size[0], self._clip.size[0])
        if self._clip.size != self._size:
            frame = RgbaFrame(frame.generation, resized(rgba_of(frame), self._size))
        if not (subject and subject.cell_area):
            return Displayed(Position(number), frame)
        x, y, width, height = (math.floor(side * scale) for side in subject.cell_area)
        view = replace(subject.camera_view, zoom=subject.camera_view.zoom * scale, width=width, height=height)
        left, top = ((room - side) // 2 for room, side in zip(self.room, self._size, strict=True))
        return Displayed(Position(number), frame, None, view, (left + x, top + y), subject.crop)
