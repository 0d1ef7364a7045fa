"""What the editor remembers, in bounded memory: the way back through time, and the states before edits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from lifeanim.life.pattern import Pattern

MOST_CHECKPOINTS = 256
MOST_UNDOS = 200
MOST_CELLS = 2_000_000  # in one past, and again in all that can be undone: 17 bytes each


class Checkpoint(NamedTuple):
    """The world at one source frame. Any later one is found by running on from the checkpoint before it."""

    source_frame: int
    generation: int
    pattern: Pattern
    drawn: bool = False  # it does not follow from the checkpoints before it


@dataclass(frozen=True)
class History:
    start: Checkpoint
    checkpoints: tuple[Checkpoint, ...]  # the latest ones, in order

    @classmethod
    def beginning(cls, pattern: Pattern) -> "History":
        start = Checkpoint(0, 0, pattern, drawn=True)
        return cls(start, (start,))

    def including(self, checkpoint: Checkpoint) -> "History":
        """What is drawn before the first step becomes the start."""
        checkpoints = [
            *(older for older in self.checkpoints if older.source_frame < checkpoint.source_frame),
            checkpoint,
        ][-MOST_CHECKPOINTS:]
        cells = _cells(checkpoints)
        while len(checkpoints) > 1 and cells > MOST_CELLS:
            cells -= checkpoints.pop(0).pattern.population
        return History(self.start if checkpoint.source_frame else checkpoint, tuple(checkpoints))

    def up_to(self, source_frame: int) -> "History":
        return replace(
            self,
            checkpoints=tuple(
                checkpoint for checkpoint in self.checkpoints if checkpoint.source_frame <= source_frame
            )
            or (self.start,),
        )

    def checkpoint_before(self, generation: int) -> Checkpoint:
        """The checkpoint to run on from, so as to pass through `generation` if nothing was drawn since."""
        usable = (
            checkpoint
            for checkpoint in reversed(self.checkpoints)
            if checkpoint.drawn or checkpoint.generation <= generation
        )
        return next(usable, self.checkpoints[0])


class Moment(NamedTuple):
    past: History
    source_frame: int
    first_generation: int  # the one shown at source_frame 0


class UndoStack:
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
            fresh = {
                id(checkpoint): checkpoint
                for checkpoint in (past.start, *past.checkpoints)
                if id(checkpoint) not in seen
            }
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


def _cells(checkpoints: Iterable[Checkpoint]) -> int:
    return sum(checkpoint.pattern.population for checkpoint in checkpoints)
