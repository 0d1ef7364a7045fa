"""The moments that undo and redo go back to."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from lifeanim.errors import LifeanimError
from lifeanim.viewer.window.playing.run import Run

Moment = TypeVar("Moment")

MOST_UNDOS = 200
MOST_CELLS = 4_000_000  # in all that can be undone: 17 bytes each


class UndoStack(Generic[Moment]):
    """Keeps moments in bounded memory. `runs_of` gives the runs that a moment keeps alive."""

    def __init__(self, runs_of: Callable[[Moment], Iterable[Run]]) -> None:
        self._runs_of = runs_of
        self.before: list[Moment] = []
        self.after: list[Moment] = []

    def remember(self, moment: Moment) -> None:
        """Note the moment before a change. The latest change can always be undone, however large."""
        self.before, self.after = [*self.before, moment][-MOST_UNDOS:], []
        counted: set[Run] = set()
        cells = 0
        for place in reversed(range(len(self.before))):
            fresh = set(self._runs_of(self.before[place])) - counted
            counted |= fresh
            cells += sum(run.cells_held for run in fresh)
            if cells > MOST_CELLS and place < len(self.before) - 1:
                del self.before[: place + 1]
                return

    def swap(self, now: Moment, forwards: bool) -> Moment:
        """Return the moment to undo or redo to, and keep the present one for going the other way."""
        source, target = (self.after, self.before) if forwards else (self.before, self.after)
        if not source:
            raise LifeanimError(f"There is nothing to {'redo' if forwards else 'undo'}.")
        target.append(now)
        return source.pop()
