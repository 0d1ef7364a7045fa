"""What every player does: play, pause, jump, and loop between two marks."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, NamedTuple

from lifeanim.clips import Clip
from lifeanim.clips.clip import Chapter
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.render.frame import Frame
from lifeanim.render.view import Size, View
from lifeanim.viewer.window.background import Waiter
from lifeanim.viewer.window.playing.positions import Position

SHORTEST_TIMELINE = 300  # frames, of what has no end
PAGES_A_TIMELINE = 10
SPEEDS = [*map(Fraction, (0.25, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 250, 500, 1000, 2500, 10_000))]


class Displayed(NamedTuple):
    """What a player shows at one position."""

    position: Position
    frame: Frame
    main_value: Any = None  # the population, or the number that a model's timeline shows
    view: View | None = None  # if it shows one world
    corner: tuple[int, int] = (0, 0)  # of that view, in the room for the picture
    crop: Box | None = None  # the board, or the part of the world that a film is cut to


class Player(ABC):
    """Moves along a timeline of frames. Moving is instant; `refresh` does the work of catching up."""

    unit: str  # what the timeline counts, in the singular

    def __init__(self, clip: Clip, waiter: Waiter, fps: Fraction) -> None:
        self.clip, self.fps, self._waiter = clip, fps, waiter
        self.position = Position(0)
        self.mark_in: Position | None = None
        self.mark_out: Position | None = None
        self.running, self.looping = True, False
        self.end = SHORTEST_TIMELINE  # the last frame on the timeline, which grows to hold the position
        self._end_before_jump = self.end
        self.final: int | None = None  # the last frame that exists, if that is known
        self.pause_at: int | None = None  # the end of a film of a given length
        self.size: Size = (1, 1)  # of the room for the picture
        self.picture: Displayed | None = None  # as of the last refresh
        self.chapters: tuple[Chapter, ...] = ()  # its shots and cues
        self.selection: Box | None = None

    @abstractmethod
    def best_size(self, largest: Size) -> Size:
        """Return the room for the picture that a new window should have."""

    @abstractmethod
    def refresh(self) -> None:
        """Bring `picture` up to date."""

    def number_at(self, position: Position) -> int:
        """Return the number that the user knows a position by, in `unit`s."""
        return position.frame

    def position_of(self, number: int) -> Position:
        """Return the position that has a number."""
        return Position(number)

    @property
    def first(self) -> Position:
        """The earliest position that can be marked."""
        return Position(0)

    @property
    def marked(self) -> tuple[Position, Position] | None:
        """The first and last position of the marked range, if either mark is set."""
        if not (self.mark_in or self.mark_out):
            return None
        return self.mark_in or self.first, self.mark_out or Position(self.end)

    def chapter_at(self, frame: int) -> Chapter | None:
        """Return the shot or the cue that a frame is in."""
        return next((one for one in reversed(self.chapters) if one.frame <= frame), None)

    def within_the_film(self, frame: int) -> int:
        """Return a frame, or the last one if there is no such frame."""
        return frame if self.final is None else min(frame, self.final)

    def play(self, frames: int) -> None:
        """Move on by some frames, going round a loop or pausing at a film's end."""
        now, goal = self.position, self.position.frame + frames
        first, last = self.marked or (self.first, Position(self.end))
        stops = [at for at in (self.pause_at, self.final) if at is not None and now.frame < at <= goal]
        if self.looping and goal > last.frame:
            past = (goal - last.frame - 1) % (last.frame - first.frame + 1) if now.frame <= last.frame else 0
            self.go_to(first._replace(frame=first.frame + past))
        elif stops and not self.looping:
            self.running = False
            self.go_to(Position(min(stops)))
        elif now.frame == self.final:
            self.go_to(self.first)
        else:
            self.go_to(now._replace(frame=goal))

    def go_to(self, position: Position) -> None:
        """Move to a position, or to the nearest that exists."""
        if position.frame < 0 or (self.final is not None and position.frame > self.final):
            position = Position(0 if position.frame < 0 else self.final or 0)
        self.position = position
        if position.frame > self.end:
            self._end_before_jump = self.end
            self.end = self.within_the_film(max(2 * self.end, position.frame * 5 // 4))

    def jump(self, position: Position) -> None:
        """Pause, and move to a position."""
        self.running = False
        self.go_to(position)

    def step(self, forwards: bool) -> None:
        """Pause, and move by one frame."""
        self.running = False
        if self.position.frame == self.final if forwards else self.position <= Position(0):
            raise LifeanimError(f"This is the {'end' if forwards else 'start'}.")
        self.go_to(self._neighbour(forwards))

    def page(self, forwards: bool) -> None:
        """Jump to the next shot or cue, or if there are none, by a part of the timeline."""
        now, stride = self.position.frame, max(self.end // PAGES_A_TIMELINE, 1)
        starts = [one.frame for one in self.chapters if (one.frame > now if forwards else one.frame < now)]
        if len(self.chapters) > 1 and starts:
            self.jump(Position(starts[0 if forwards else -1]))
        else:
            self.jump(Position(now + (stride if forwards else -stride)))

    def give_up(self) -> None:
        """Pause, and go back to the position that is on screen, after a refresh that did not finish."""
        self.running = False
        if self.picture:
            if self.position.frame > self._end_before_jump >= self.picture.position.frame:
                self.end = self._end_before_jump
            self.position = self.picture.position

    def change_speed(self, faster: bool) -> None:
        """Go to the next of the usual speeds."""
        beyond = [speed for speed in SPEEDS if (speed > self.fps if faster else speed < self.fps)]
        self.fps = beyond[0 if faster else -1] if beyond else self.fps

    def set_mark(self, out: bool, position: Position | None = None) -> None:
        """Put down one mark. It removes the other if they would cross, and an out mark starts the loop."""
        position = max(position or self.position, self.first)
        if out:
            self.mark_out, self.looping = position, True
            self.mark_in = self.mark_in if self.mark_in and self.mark_in <= position else None
        else:
            self.mark_in = position
            self.mark_out = self.mark_out if self.mark_out and self.mark_out >= position else None

    def drag_mark(self, out: bool, position: Position) -> None:
        """Move one mark, as far as the other."""
        first, last = self.marked or (position, position)
        if out:
            self.mark_out = max(position, first)
        else:
            self.mark_in = max(min(position, last), self.first)

    def clear_marks(self) -> None:
        """Remove both marks, and stop looping."""
        self.mark_in = self.mark_out = None
        self.looping = False

    def zoom_timeline(self, closer: bool) -> None:
        """Halve or double the frames on the timeline, keeping the position and the marks on it."""
        needed = max(place.frame for place in (self.position, self.mark_in, self.mark_out) if place)
        self.end = self.within_the_film(max(self.end // 2 if closer else self.end * 2, needed, 10))

    def carry_on_from(self, older: "Player") -> None:
        """Take the position and the marks of the player of an earlier version of the same file."""
        if type(older) is type(self):
            self.go_to(older.position)
            for out, mark in enumerate((older.mark_in, older.mark_out)):
                if mark and self.within_the_film(mark.frame) == mark.frame:
                    self.set_mark(bool(out), mark)
                    self.end = max(self.end, mark.frame)
            self.looping = older.looping

    def keep_view_of(self, older: "Player") -> None:
        """Take the size of the player that this one replaces, and whether it plays."""
        self.size, self.running = older.size, older.running

    def close(self) -> None:
        """Stop any work that goes on in the background."""
        self.running = False

    def _neighbour(self, forwards: bool) -> Position:
        """Return the position one step away."""
        return Position(self.position.frame + (1 if forwards else -1))

    def _end_at(self, final: int) -> None:
        """Note the last frame that exists."""
        self.final = self.end = final
        self.mark_in = self.mark_in and min(self.mark_in, Position(final))
        self.mark_out = self.mark_out and min(self.mark_out, Position(final))
