"""All of the window's state, and the actions that involve more than one part of it."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from lifeanim.clips import Clip, Shot
from lifeanim.clips.order import in_order
from lifeanim.errors import LifeanimError, printable
from lifeanim.life.rule import Rule
from lifeanim.life.topology import PLANE, Topology
from lifeanim.models.files import names_model
from lifeanim.opening import open_clip
from lifeanim.sources import draw_seed
from lifeanim.viewer.window.background import Cancelled, Job, Waiter
from lifeanim.viewer.window.editing.editor import DoesNotFit, Editor
from lifeanim.viewer.window.editing.shapes import Cell
from lifeanim.viewer.window.editing.stamp import Stamp
from lifeanim.viewer.window.editing.undo import UndoStack
from lifeanim.viewer.window.notice import Notice, Offer
from lifeanim.viewer.window.parameters import SEED, parameters_in, with_values
from lifeanim.viewer.window.picker import Picker
from lifeanim.viewer.window.playing.branch import Branch
from lifeanim.viewer.window.playing.clip_player import ClipPlayer
from lifeanim.viewer.window.playing.model_player import ModelPlayer
from lifeanim.viewer.window.playing.pattern_player import PatternPlayer
from lifeanim.viewer.window.playing.player import Player, Position
from lifeanim.viewer.window.playing.world_player import WorldState
from lifeanim.viewer.window.saving.cue import cue_for
from lifeanim.viewer.window.saving.films import Origin
from lifeanim.viewer.window.saving.saver import Saver
from lifeanim.viewer.window.toolkits import Toolkit
from lifeanim.viewer.window.watcher import Watcher

FIRST_HINT = "Draw with the left button, erase with the right, then press Enter. ? lists the keys."
_KEPT_ON_OPENING = ("theme", "grid", "shape")


class Document(NamedTuple):
    """One thing that was opened."""

    player: Player
    editor: Editor | None
    origin: Origin | None
    values: Mapping[str, Any]  # of the parameters that were changed here


class UndoPoint(NamedTuple):
    """What undo goes back to."""

    document: Document
    state: WorldState | None


class Session:
    """Holds what is open, what can be undone, and what the user is being told. It needs no screen."""

    def __init__(
        self, clip: Clip, toolkit: Toolkit, announce: Callable[[str], None], origin: Origin | None = None
    ) -> None:
        """Open a clip. `announce` is given each line for the terminal."""
        self.toolkit, self.waiter, self.saver = toolkit, Waiter(), Saver(announce)
        self.picker: Picker | None = None
        self.is_helping = False
        self.text_size = 0  # notches above the size that suits the window
        self.is_closed = False
        self.warnings: deque[str] = deque(maxlen=3)  # that other threads have logged, yet to be shown
        self._undo_stack = UndoStack[UndoPoint](lambda moment: moment.state.branches if moment.state else ())
        self._saved: Branch | None = None
        self._planning: Job[Clip] | None = None
        self._switch_to(self._document(clip, origin, {}))
        self.notice = None if self.player.running else Notice(FIRST_HINT)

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
    def rule_editor(self) -> Editor:
        """The editor of what is open, which must be a pattern."""
        if self.editor.player.has_own_rule:
            raise LifeanimError("A model has its own rule and its own board.")
        return self.editor

    @property
    def parameters(self) -> dict[str, Any]:
        """The values that there are controls for."""
        return parameters_in(self.player.clip)

    def say(self, text: str, offer: Offer | None = None) -> None:
        """Show a notice."""
        self.notice = Notice(text, offer)

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Turn an error into a notice."""
        try:
            yield
        except Cancelled:
            self.say("Cancelled.")
        except DoesNotFit as error:
            self.notice = Notice(str(error), self._plane_offer, is_error=True)
        except (LifeanimError, MemoryError) as error:
            self.notice = Notice(str(error) or "Out of memory.", is_error=True)

    def refresh(self) -> None:
        """Bring the player's picture up to date with all that has been done."""
        with self.showing_errors():
            try:
                if self.document.editor:
                    self.document.editor.apply_strokes()
                self.player.refresh()
            except BaseException:
                self.player.give_up()
                raise

    def await_plan(self, planning: Job[Clip]) -> None:
        """Play what is open as a stand-in, until a job has planned the real shot."""
        assert isinstance(self.player, PatternPlayer)
        self._planning = planning
        self.player.run_without_a_plan()

    def poll(self) -> bool:
        """Report a finished export, reload a saved file, or drop an old notice. Return whether it did any."""
        before = self.notice
        with self.showing_errors():
            if outcome := self.saver.take_outcome():
                self.say(outcome)
        if planned := self._planning and self._planning.wait(0):
            with self.showing_errors():
                self._adopt_plan()
        if self.warnings and not (self.notice and self.notice.is_error):
            self.say(self.warnings.popleft())
        if self._watcher.changed():
            self._reload()
        if self.notice and self.notice.has_expired:
            self.notice = None
        return bool(planned) or self.notice is not before

    def open(self, source: str | None) -> None:
        """Open a source in place of what is open. A pattern keeps the look of the one before it."""
        if source:
            keeps_look = isinstance(self.player, PatternPlayer) and not names_model(source)
            given = self.editor.player.options.given() if keeps_look else {}
            origin = Origin(source, {name: given[name] for name in given if name in _KEPT_ON_OPENING})
            self._replace_document(f"Opening {source}", lambda: open_clip(source, origin.options), origin, {})

    def set_parameter(self, name: str, value: object) -> None:
        """Start the model again with one value changed. If it fails, the run that is open stays."""
        older, values = self.player, {**self.document.values, name: value}

        def prepare(player: Player) -> None:
            player.keep_view_of(older)
            player.running = True

        origin = self.document.origin
        self._replace_document("Starting again", lambda: older.clip, origin, values, prepare)

    def start_anew(self) -> None:
        """Start again from a new seed: a model's, or that of a soup, which is then named."""
        if SEED in self.parameters:
            self.set_parameter(SEED, draw_seed())
        else:
            self.say(f"{self.editor.new_soup(seed := draw_seed())} --seed {seed}")

    def undo(self, forwards: bool = False) -> None:
        """Undo the last change, or redo one."""
        document, state = self._undo_stack.swap(self._now(), forwards)
        if document is not self.document:
            self.player.close()
            self._switch_to(document)
        if document.editor and state:
            document.editor.player.restore(state)

    def can_undo(self, forwards: bool = False) -> bool:
        """Return whether there is anything to undo, or to redo."""
        return bool(self._undo_stack.after if forwards else self._undo_stack.before)

    def take_stamp(self, stamp: Stamp) -> None:
        """Take a pattern in hand, and warn at once if it does not suit this world."""
        editor = self.editor
        editor.stamp, editor.player.selection = stamp, None
        editor.check_stamp_fits()
        editor.make_room_for_stamp()
        if (
            (rule := stamp.rule)
            and rule.name != editor.player.world.rule.name
            and not editor.player.has_own_rule
        ):
            self.say(
                f"This pattern is for {rule.name}.", Offer("Use its rule", lambda: self.change_rule(rule))
            )

    def put_stamp(self, cell: Cell) -> None:
        """Put the stamp down, and offer the plane to one that a board would destroy."""
        editor = self.editor
        editor.put_stamp(cell)
        if editor.stamp and editor.stamp.grows and not editor.player.world.topology.is_plane:
            self.say("On a board, this will run into its own output.", self._plane_offer)

    def paste(self) -> None:
        """Take the pattern on the clipboard in hand."""
        text, rule = self.toolkit.clipboard(), self.editor.player.world.rule
        self.take_stamp(self.waiter.run("Reading the clipboard", lambda _: Stamp.of_text(text, rule)))

    def copy(self, cut: bool = False) -> None:
        """Put the selection on the clipboard as RLE, or the whole world if nothing is selected."""
        editor = self.editor
        self.toolkit.set_clipboard(editor.as_rle())
        what = "the selection" if self.player.selection else "every cell"
        if cut:
            editor.delete_selection()
        self.say(f"{'Cut' if cut else 'Copied'} {what} as RLE.")

    def change_rule(self, rule: Rule) -> None:
        """Change the rule, and say what that has cost."""
        lost = self.rule_editor.change_rule(rule)
        self.say(f"The rule is now {rule.name}.{_loss(lost, 'in states that it lacks')}")

    def change_world(self, world: Topology) -> None:
        """Change the board, and say what that has cost."""
        lost = self.rule_editor.change_world(world)
        name = "the endless plane" if world.is_plane else f"a board of {world.width}x{world.height}"
        self.say(f"The world is now {name}.{_loss(lost, 'off the board')}")

    def copy_cue(self) -> None:
        """Put a cue for what is on screen on the clipboard."""
        self.toolkit.set_clipboard((cue := cue_for(self.player)) + "\n")
        self.say(f"Copied {cue}")

    def save(self) -> None:
        """Write the present generation as RLE, or a model's as an array."""
        player = self.editor.player
        self.say(f"Saved {self.saver.save(player)}.")
        self._saved = player.branch

    def export(self, name: str, size: str | None = None) -> None:
        """Begin to write what is on screen as a film. The name may be a folder or a suffix alone."""
        origin, editor = self.document.origin, self.document.editor
        is_as_opened = origin and self.player.clip.contents.files and not self.document.values
        self.saver.start_export(self.player, name, size, origin if is_as_opened else None)
        if isinstance(self.player, PatternPlayer) and editor:
            self._saved = editor.player.branch

    def close(self) -> None:
        """End the session, and save any drawing that would be lost."""
        if not self.is_closed:
            self.is_closed = True
            self.player.close()
            if self.waiter.job:
                self.waiter.job.cancel()
            self._rescue_drawing()

    @property
    def _plane_offer(self) -> Offer | None:
        """The offer to leave the board."""
        offer = Offer("Switch to the plane", lambda: self.change_world(PLANE))
        return None if self.editor.player.has_own_rule else offer

    def _document(self, clip: Clip, origin: Origin | None, values: Mapping[str, Any]) -> Document:
        """Return the player and the editor for a clip. Planning it may take long."""
        if not isinstance(clip, Shot) or clip.options.order in ("reverse", "bounce"):
            return Document(ClipPlayer(in_order(clip), self.waiter), None, origin, values)
        player = (PatternPlayer if clip.simulation.pattern else ModelPlayer)(clip, self.waiter)
        player.before_removing_edits = self._keep_for_undo
        return Document(player, Editor(player, self._undoable), origin, values)

    def _switch_to(self, document: Document) -> None:
        """Show a document, and watch its files."""
        self.document, clip = document, document.player.clip
        self._watcher = Watcher(clip.contents.files if document.origin else ())
        name = clip.contents.files[0].name if clip.contents.files else clip.contents.name
        self.toolkit.set_title(f"{printable(name)} - lifeanim" if name else "lifeanim")

    def _adopt_plan(self) -> None:
        """Go on from the same generation with the planned shot, unless the user has taken over by now."""
        planning, self._planning = self._planning, None
        if self.can_undo() or self.can_undo(forwards=True) or self.picker:
            return
        assert planning
        clip, editor, old = planning.result(), self.editor, self.player
        if not (
            isinstance(old, PatternPlayer) and old.is_as_opened and editor.tool == "draw" and not editor.stamp
        ):
            return
        self._switch_to(self._document(clip, self.document.origin, {}))
        self.player.go_to(Position(self.player.position_of(old.generation).frame))
        old.close()

    def _replace_document(
        self,
        label: str,
        opened: Callable[[], Clip],
        origin: Origin | None,
        values: Mapping[str, Any],
        prepare: Callable[[Player], None] = lambda _: None,
    ) -> None:
        """Open a clip in the background. Once it has a picture, show it, as a change that can be undone."""
        document = self.waiter.run(
            label, lambda _: self._document(with_values(opened(), values), origin, values)
        )
        try:
            document.player.size = self.player.size
            prepare(document.player)
            document.player.refresh()
        except BaseException:
            document.player.close()
            raise
        rescued = self._rescue_drawing()
        with self._undoable():
            self.player.close()
            self._switch_to(document)
        self.notice, self.picker = Notice(rescued) if rescued else None, None

    def _reload(self) -> None:
        """Open the file again at the same moment. If that fails, say why until it is saved again."""
        older, origin, values = self.player, self.document.origin, self.document.values
        assert origin
        seed = {SEED: older.clip.options.seed} if self.parameters else {}

        def prepare(player: Player) -> None:
            player.keep_view_of(older)
            if not (isinstance(older, ModelPlayer) and older.running):  # which would have to run that far
                player.carry_on_from(older)

        opened = partial(open_clip, origin.source, {**origin.options, **seed}, trust=origin.trust)
        try:
            self._replace_document(f"Opening {origin.source}", opened, origin, values, prepare)
        except Cancelled:
            self.say("Cancelled.")
        except (LifeanimError, MemoryError) as error:
            self.notice = Notice(str(error) or "Out of memory.", is_error=True, is_lasting=True)
        else:
            self.notice = self.notice or Notice(f"Reloaded {origin.source}.")

    def _rescue_drawing(self) -> str | None:
        """Save the cells as they were last edited, unless they are saved already. Return a sentence on it."""
        if not self.document.editor:
            return None
        player = self.document.editor.player
        if (
            not player.branch.drawn
            or player.branch is self._saved
            or not player.branch.series()["population"][0]
        ):
            return None
        self._saved = player.branch
        return self.saver.rescue(player)

    def _now(self) -> UndoPoint:
        """Return the present, for undo to come back to."""
        editor = self.document.editor
        return UndoPoint(self.document, editor.player.state() if editor else None)

    def _keep_for_undo(self) -> None:
        """Make the removal of later edits, which is about to happen, a change that can be undone."""
        self._undo_stack.remember(self._now())
        self.say("Going back has removed a later edit.", Offer("Undo", self.undo))

    @contextmanager
    def _undoable(self) -> Iterator[None]:
        """Make what is done within one step of undo, unless it fails."""
        before = self._now()
        yield
        self._undo_stack.remember(before)


def _loss(cells: int, where: str) -> str:
    """Return a sentence on the cells that a change has removed, if there were any."""
    return f" Cells {where} were removed: {cells:,}. Undo brings them back." if cells else ""
