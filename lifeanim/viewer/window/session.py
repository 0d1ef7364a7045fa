"""Holds the document that is open, and replaces it: by opening, reloading, restarting or undoing."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from lifeanim.clips import Clip, Shot
from lifeanim.clips.order import in_order
from lifeanim.errors import LifeanimError, printable
from lifeanim.models.files import names_model
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.document import Document, UndoStack
from lifeanim.viewer.window.editing.editor import Editor
from lifeanim.viewer.window.notice import Notice, Notifier, Offer
from lifeanim.viewer.window.origin import Origin, Watcher
from lifeanim.viewer.window.parameters import SEED, parameters_in, with_values
from lifeanim.viewer.window.picker import Picker
from lifeanim.viewer.window.playing.clip_player import ClipPlayer
from lifeanim.viewer.window.playing.model_player import ModelPlayer
from lifeanim.viewer.window.playing.pattern_player import PatternPlayer
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.positions import Position
from lifeanim.viewer.window.saving.saver import Saver
from lifeanim.viewer.window.toolkits import Toolkit

FIRST_HINT = "Draw with the left button, erase with the right, then press Enter. ? lists the keys."
_KEPT_ON_OPENING = ("theme", "grid", "shape")


class Session:
    """The open document, and the parts of the window that outlast it. It needs no screen."""

    def __init__(
        self, clip: Clip, toolkit: Toolkit, announce: Callable[[str], None], origin: Origin | None = None
    ) -> None:
        """Open a clip. `announce` is given each line for the terminal."""
        self.toolkit, self.waiter, self.saver = toolkit, Waiter(), Saver(announce)
        self.notices, self.undo_stack = Notifier(), UndoStack()
        self.picker: Picker | None = None
        self.is_helping = self.is_closed = False
        self.text_size = 0  # notches above the size that suits the window
        self.planning: Job[Clip] | None = None  # of the shot that what is open stands in for
        self._switch_to(self._document(clip, origin, {}))
        if not self.player.running:
            self.notices.say(FIRST_HINT)

    @property
    def player(self) -> Player:
        """The player of what is open."""
        return self.document.player

    @property
    def editor(self) -> Editor:
        """The editor of what is open, which must be a single world."""
        if not self.document.editor:
            raise LifeanimError(
                "This is a finished film. Only a single pattern or model can be edited or reframed here."
            )
        return self.document.editor

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that there are controls for."""
        return parameters_in(self.player.clip)

    def refresh(self) -> None:
        """Bring the player's picture up to date with all that has been done."""
        with self.notices.showing_errors():
            try:
                if self.document.editor:
                    self.document.editor.apply_strokes()
                self.player.refresh()
            except BaseException:
                self.player.give_up()
                raise

    def await_plan(self, planning: Job[Clip]) -> None:
        """Play what is open as a stand-in, until a job has planned the real shot or the user takes over."""
        assert isinstance(self.player, PatternPlayer)
        self.planning = planning
        self.player.run_without_a_plan()

    def poll(self) -> bool:
        """Take in what has happened in the background, or to the files. Return whether anything changed."""
        before = self.notices.current, self.player
        with self.notices.showing_errors():
            if outcome := self.saver.take_outcome():
                self.notices.say(outcome)
            if (planning := self.planning) and planning.wait(0):
                self.planning = None
                self._adopt_plan(planning.result())
        self.notices.poll()
        if self.document.origin and self._watcher.changed():
            with self.notices.showing_errors(is_lasting=True):
                self._reload(self.document.origin)
        return before != (self.notices.current, self.player)

    def open(self, source: str | None) -> None:
        """Open a source in place of what is open. A pattern keeps the look of the one before it."""
        if source:
            keeps_look = isinstance(self.player, PatternPlayer) and not names_model(source)
            given = self.editor.player.options.given() if keeps_look else {}
            origin = Origin(source, {name: given[name] for name in given if name in _KEPT_ON_OPENING})
            with self._replacing(f"Opening {source}", origin.open, origin, {}) as player:
                player.size = self.player.size

    def set_parameter(self, name: str, value: object) -> None:
        """Start the model again with one value changed. If it fails, the run that is open stays."""
        older, _, origin, values = self.document
        with self._replacing("Starting again", lambda: older.clip, origin, {**values, name: value}) as player:
            player.keep_view_of(older)
            player.running = True

    def undo(self, forwards: bool = False) -> None:
        """Undo the last change, or redo one."""
        document, state = self.undo_stack.swap(self.document.now(), forwards)
        if document is not self.document:
            self.player.close()
            self._switch_to(document)
        if state:
            self.editor.player.restore(state)

    def close(self) -> None:
        """End the session, and save any drawing that would be lost."""
        if not self.is_closed:
            self.is_closed = True
            self.player.close()
            if self.waiter.job:
                self.waiter.job.cancel()
            self.saver.rescue(self.player)

    def _document(self, clip: Clip, origin: Origin | None, values: Mapping[str, Any]) -> Document:
        """Return the player and the editor for a clip. Planning it may take long."""
        clip = in_order(with_values(clip, values))
        if not isinstance(clip, Shot):
            return Document(ClipPlayer(clip, self.waiter), None, origin, values)
        player = (PatternPlayer if clip.simulation.pattern else ModelPlayer)(clip, self.waiter)
        player.before_removing_edits = self._keep_for_undo
        return Document(player, Editor(player, self.notices, self._undoable), origin, values)

    def _switch_to(self, document: Document) -> None:
        """Show a document, and watch its files."""
        self.document, contents = document, document.player.clip.contents
        self._watcher = Watcher(contents.files)
        self.planning = None
        name = contents.files[0].name if contents.files else contents.name
        self.toolkit.set_title(f"{printable(name)} - lifeanim" if name else "lifeanim")

    def _adopt_plan(self, planned: Clip) -> None:
        """Go on from the same generation with the planned shot."""
        stand_in = self.editor.player
        self._switch_to(self._document(planned, self.document.origin, {}))
        self.player.go_to(Position(self.player.position_of(stand_in.generation).frame))
        stand_in.close()

    def _reload(self, origin: Origin) -> None:
        """Open the file again at the same moment."""
        older, values = self.player, self.document.values
        opened = partial(origin.open, **({SEED: older.clip.options.seed} if self.parameters else {}))
        with self._replacing(f"Opening {origin.source}", opened, origin, values) as player:
            player.keep_view_of(older)
            if not (isinstance(older, ModelPlayer) and older.running):  # which would have to run that far
                player.carry_on_from(older)
        self.notices.current = self.notices.current or Notice(f"Reloaded {origin.source}.")

    @contextmanager
    def _replacing(
        self, label: str, opened: Callable[[], Clip], origin: Origin | None, values: Mapping[str, Any]
    ) -> Iterator[Player]:
        """Open a clip, and yield its player to be set up. Once that has a picture, switch to it, undoably."""
        document = self.waiter.run(label, lambda _: self._document(opened(), origin, values))
        try:
            yield document.player
            document.player.refresh()
        except BaseException:
            document.player.close()
            raise
        rescued = self.saver.rescue(self.player)
        with self._undoable():
            self.player.close()
            self._switch_to(document)
        self.notices.current, self.picker = Notice(rescued) if rescued else None, None

    def _keep_for_undo(self) -> None:
        """Make the removal of later edits, which is about to happen, a change that can be undone."""
        self.undo_stack.remember(self.document.now())
        self.notices.say("Going back has removed a later edit.", Offer("Undo", self.undo))

    @contextmanager
    def _undoable(self) -> Iterator[None]:
        """Make what is done within one step of undo, unless it fails."""
        before = self.document.now()
        yield
        self.undo_stack.remember(before)
