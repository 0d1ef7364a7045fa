"""What is open in the window, and the earlier moments that undo and redo go back to."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from lifeanim.errors import LifeanimError
from lifeanim.viewer.window.editing.editor import Editor
from lifeanim.viewer.window.origin import Origin
from lifeanim.viewer.window.playing.branch import Branch
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.world_player import WorldState

MOST_UNDOS = 200
MOST_CELLS = 4_000_000  # in all that can be undone: 17 bytes each


class Document(NamedTuple):
    """One thing that was opened."""

    player: Player
    editor: Editor | None  # a finished film has none
    origin: Origin | None
    values: Mapping[str, Any]  # of the parameters that were changed here

    def now(self) -> "UndoPoint":
        """Return the present, for undo to come back to."""
        return self, self.editor.player.state() if self.editor else None


UndoPoint = tuple[Document, WorldState | None]


class UndoStack:
    """Keeps moments in bounded memory."""

    def __init__(self) -> None:
        self.before: list[UndoPoint] = []
        self.after: list[UndoPoint] = []

    def remember(self, moment: UndoPoint) -> None:
        """Note the moment before a change. The latest change can always be undone, however large."""
        self.before, self.after = [*self.before, moment][-MOST_UNDOS:], []
        counted: set[Branch] = set()
        cells = 0
        for age, (_, state) in enumerate(reversed(self.before)):
            fresh = set(state.branches if state else ()) - counted
            counted |= fresh
            cells += sum(branch.cells_held for branch in fresh)
            if age and cells > MOST_CELLS:
                del self.before[:-age]
                return

    def swap(self, now: UndoPoint, forwards: bool) -> UndoPoint:
        """Return the moment to undo or redo to, and keep the present one for going the other way."""
        source, target = (self.after, self.before) if forwards else (self.before, self.after)
        if not source:
            raise LifeanimError(f"There is nothing to {'redo' if forwards else 'undo'}.")
        target.append(now)
        return source.pop()
