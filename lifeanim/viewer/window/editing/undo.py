"""The moments that undo and redo go back to."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from lifeanim.errors import LifeanimError
from lifeanim.viewer.window.playing.branch import Branch

UndoPoint = TypeVar("UndoPoint")

MOST_UNDOS = 200
MOST_CELLS = 4_000_000  # in all that can be undone: 17 bytes each


class UndoStack(Generic[UndoPoint]):
    """Keeps moments in bounded memory. `branches_of` gives the branches that a moment keeps alive."""

    def __init__(self, branches_of: Callable[[UndoPoint], Iterable[Branch]]) -> None:
        self._branches_of = branches_of
        self.before: list[UndoPoint] = []
        self.after: list[UndoPoint] = []

    def remember(self, moment: UndoPoint) -> None:
        """Note the moment before a change. The latest change can always be undone, however large."""
        self.before, self.after = [*self.before, moment][-MOST_UNDOS:], []
        counted: set[Branch] = set()
        cells = 0
        for place in reversed(range(len(self.before))):
            fresh = set(self._branches_of(self.before[place])) - counted
            counted |= fresh
            cells += sum(branch.cells_held for branch in fresh)
            if cells > MOST_CELLS and place < len(self.before) - 1:
                del self.before[: place + 1]
                return

    def swap(self, now: UndoPoint, forwards: bool) -> UndoPoint:
        """Return the moment to undo or redo to, and keep the present one for going the other way."""
        source, target = (self.after, self.before) if forwards else (self.before, self.after)
        if not source:
            raise LifeanimError(f"There is nothing to {'redo' if forwards else 'undo'}.")
        target.append(now)
        return source.pop()
