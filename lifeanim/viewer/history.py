"""What the editor remembers, in bounded memory: the way back through time, and the states before edits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from lifeanim.life.pattern import Pattern

MOST_MARKS = 256
MOST_UNDOS = 200
MOST_CELLS = 2_000_000  # in one past, and again in all that can be undone: 17 bytes each


class Mark(NamedTuple):
    """The world at one beat. Any later beat is found by running on from the mark before it."""

    beat: int
    generation: int
    pattern: Pattern
    drawn: bool = False  # it does not follow from the marks before it


@dataclass(frozen=True)
class Past:
    start: Mark
    marks: tuple[Mark, ...]  # the latest ones, in order

    @classmethod
    def beginning(cls, pattern: Pattern) -> "Past":
        start = Mark(0, 0, pattern, drawn=True)
        return cls(start, (start,))

    def including(self, mark: Mark) -> "Past":
        """What is drawn before the first step becomes the start."""
        marks = [*(older for older in self.marks if older.beat < mark.beat), mark][-MOST_MARKS:]
        cells = _cells(marks)
        while len(marks) > 1 and cells > MOST_CELLS:
            cells -= marks.pop(0).pattern.population
        return Past(self.start if mark.beat else mark, tuple(marks))

    def up_to(self, beat: int) -> "Past":
        return replace(self, marks=tuple(mark for mark in self.marks if mark.beat <= beat) or (self.start,))

    def mark_before(self, generation: int) -> Mark:
        """The mark to run on from, so as to pass through `generation` if nothing was drawn since."""
        usable = (mark for mark in reversed(self.marks) if mark.drawn or mark.generation <= generation)
        return next(usable, self.marks[0])


class Moment(NamedTuple):
    past: Past
    beat: int
    first_generation: int  # the one shown at beat 0


class Undoing:
    def __init__(self) -> None:
        self._before: list[Moment] = []
        self._after: list[Moment] = []

    def remember(self, now: Moment) -> None:
        """Call before a change. The latest change can always be undone, however large the world."""
        self._before, self._after = [*self._before, now][-MOST_UNDOS:], []
        seen: set[int] = set()
        cells = 0
        for place in reversed(range(len(self._before))):
            past = self._before[place].past
            fresh = {id(mark): mark for mark in (past.start, *past.marks) if id(mark) not in seen}
            seen |= fresh.keys()
            cells += _cells(fresh.values())
            if cells > MOST_CELLS and place < len(self._before) - 1:
                del self._before[: place + 1]
                return

    def undo(self, now: Moment) -> Moment | None:
        return _swap(self._before, self._after, now)

    def redo(self, now: Moment) -> Moment | None:
        return _swap(self._after, self._before, now)


def _swap(source: list[Moment], target: list[Moment], now: Moment) -> Moment | None:
    if not source:
        return None
    target.append(now)
    return source.pop()


def _cells(marks: Iterable[Mark]) -> int:
    return sum(mark.pattern.population for mark in marks)
