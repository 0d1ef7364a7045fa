"""The changes that a user can make to the world. Places are cells."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, Literal

from lifeanim import sources
from lifeanim.errors import LifeanimError
from lifeanim.life.bounded import check_world
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, overlaid
from lifeanim.life.limits import REACH
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import Rule
from lifeanim.life.rule.base import Lattice
from lifeanim.life.topology import PLANE, Topology
from lifeanim.viewer.window.editing import shapes
from lifeanim.viewer.window.editing.shapes import Cell
from lifeanim.viewer.window.editing.stamp import Stamp
from lifeanim.viewer.window.notice import ErrorWithOffer, Notifier, Offer
from lifeanim.viewer.window.playing.world_player import WorldPlayer

Tool = Literal["draw", "erase", "select", "pan"]
Undoable = Callable[[], AbstractContextManager[None]]  # what is done within it is undone together

LARGEST_SOUP = 512  # cells along a side, on the plane
LARGEST_NEW_BOARD = 2048  # cells along a side, of a board that is sized by the view


class Editor:
    """Holds the tool and the stamp, and makes each change as one step of undo."""

    def __init__(self, player: WorldPlayer[Any], notices: Notifier, undoable: Undoable) -> None:
        """Start with the pencil."""
        self.player, self._say, self._undoable = player, notices.say, undoable
        self.tool: Tool = "draw" if player.is_editable else "pan"
        self.stamp: Stamp | None = None
        self._state = 1
        self._strokes: list[Cells] = []  # drawn, but not yet in the world
        self._is_new_stroke = False
        self._last_board: Topology | None = None

    @property
    def state(self) -> int:
        """The state that the pencil draws."""
        return self._state if self._state < self.player.world.rule.states else 1

    def take_tool(self, tool: Tool) -> None:
        """Change the tool, which puts any stamp away."""
        self.tool, self.stamp = tool, None
        if tool in ("draw", "erase"):
            self.player.selection = None

    def take_state(self, state: int) -> None:
        """Take the pencil, to draw a state with."""
        self._state = state
        self.take_tool("draw")

    def begin_stroke(self) -> None:
        """Make what is drawn from here to the next stroke one step of undo."""
        self._is_new_stroke = True

    def draw(self, start: Cell, end: Cell, erase: bool) -> None:
        """Draw the part of a line that is in the world. A drag's lines are gathered into one edit a frame."""
        cells = shapes.line(start, end, 0 if erase else self.state, self.player.view.hexagonal)
        cells = cells.where(cells.inside(self._extent))
        if cells.population:
            self._strokes.append(cells)

    def apply_strokes(self) -> None:
        """Put the lines that were drawn into the world."""
        if strokes := self._strokes:
            is_new, self._is_new_stroke, self._strokes = self._is_new_stroke, False, []
            self._change_cells(lambda cells: overlaid(cells, *strokes), is_own_step=is_new)

    def clear(self) -> None:
        """Remove every cell, and pause."""
        self._begin_again(Cells.of())
        self.player.running = False

    def new_soup(self, seed: int) -> None:
        """Fill the board, or the middle of the view, with random cells, and say how to get them again."""
        box = self.player.world.topology.board
        if not box:
            seen = self.player.view.cells.overlap(self._extent) or Box(0, 0, 1, 1)
            side = max(min(min(seen.width, seen.height) * 2 // 3, LARGEST_SOUP), 1)
            box = _centred(seen, side, side)
        source, options = f"soup:{box.width}x{box.height}", self.player.options.world()
        soup = sources.load(source, seed=seed, density=options["density"], symmetry=options["symmetry"])
        self._begin_again(soup.cells.expanded().moved(box.x, box.y))
        self._say(f"{source} --seed {seed}")

    def take_stamp(self, stamp: Stamp) -> None:
        """Take a pattern in hand, and warn at once if it does not suit this world."""
        self.stamp, self.player.selection, rule = stamp, None, stamp.rule
        self._check_fits(stamp)
        self._make_room_for_stamp()
        if rule and rule.name != self.player.world.rule.name and not self.player.has_own_rule:
            offer = Offer("Use its rule", lambda: self.change_rule(rule))
            self._say(f"This pattern is for {rule.name}.", offer)

    def put_stamp(self, stamp: Stamp, cell: Cell) -> None:
        """Put a stamp's middle on a cell, and offer the plane to one that a board would destroy."""
        self._check_fits(stamp)
        if stamp.cells.highest_state >= self.player.world.rule.states:
            raise LifeanimError(f"This world lacks some of the states of {stamp.name}. Change the rule.")
        landed = self._on_the_board(self.wrapped(stamp.centred_on(cell)))
        self._change_cells(lambda cells: overlaid(cells, landed))
        if stamp.grows and not self.player.world.topology.is_plane:
            self._say("On a board, this will run into its own output.", self._plane_offer)

    def wrapped(self, cells: Cells) -> Cells:
        """Return cells brought round the edges of a plain torus, and in any other world as they are."""
        world = self.player.world.topology
        if not (world.board and world == Topology("T", world.width, world.height)):
            return cells
        return Cells.of(cells.xs % world.width, cells.ys % world.height, cells.states)

    def select(self, box: Box | None) -> None:
        """Select the part of a box that is in the world."""
        self.tool, self.stamp, self.player.selection = "select", None, box and box.overlap(self._extent)

    def select_all(self) -> None:
        """Pause, and select the box around the cells."""
        self.player.running = False
        self.select(self.player.pattern().cells.bounds)
        if not self.player.selection:
            raise LifeanimError("There are no cells to select.")

    def selected_cells(self) -> Cells:
        """Return the cells in the selection."""
        cells = self.player.pattern().cells.expanded()
        return cells.where(cells.inside(self._selected_box))

    def as_rle(self) -> str:
        """Return the selection as RLE, or the whole world if nothing is selected."""
        pattern = self.player.pattern()
        if self.player.selection:
            cells = self.selected_cells()
            box = cells.bounds or self.player.selection
            pattern = BasePattern(cells.moved(-box.x, -box.y), pattern.rule)
        if not pattern.cells.population:
            raise LifeanimError("There are no cells to copy.")
        return sources.rle.dumps(pattern)

    def delete_selection(self) -> None:
        """Remove the cells in the selection."""
        self._replace_selection(Cells.of(), self._selected_box)

    def move_selection(self, across: int, down: int) -> None:
        """Move the selection and its cells."""
        box = self._selected_box.moved(across, down)
        self._replace_selection(self.selected_cells().moved(across, down), box)

    def transform(self, change: Callable[[Cells, Lattice], Cells]) -> None:
        """Turn or mirror the stamp, or else the selection about its middle."""
        lattice = self.player.world.rule.lattice
        if self.stamp:
            self.stamp = replace(self.stamp, cells=change(self.stamp.cells, lattice))
            return
        before = self._selected_box
        outline = change(shapes.corners(before), lattice).bounds
        assert outline
        after = _centred(before, outline.width, outline.height)
        cells = change(self.selected_cells(), lattice).moved(after.x - outline.x, after.y - outline.y)
        self._replace_selection(cells, after)

    def changeable_world(self) -> BasePattern:
        """Return a pattern with the present rule and board, or refuse if they cannot be changed."""
        if self.player.has_own_rule:
            raise LifeanimError("A model has its own rule and its own board.")
        return self.player.world

    def change_rule(self, rule: Rule) -> None:
        """Run the cells under another rule from here on."""
        cells = self.player.pattern().cells
        if cells.highest_state >= rule.states:
            cells = (listed := cells.expanded()).where(listed.states < rule.states)
        self._change_world(f"The rule is now {rule.name}.", "in states that it lacks", cells=cells, rule=rule)

    def other_world(self) -> Topology:
        """Return the plane if this is a board, and else the last board or one as large as the view."""
        if not self.changeable_world().topology.is_plane:
            return PLANE
        seen = self.player.view.cells
        width, height = min(seen.width, LARGEST_NEW_BOARD), min(seen.height, LARGEST_NEW_BOARD)
        return self._last_board or Topology("T", width, height)

    def change_board(self, world: Topology) -> None:
        """Move to a board, laid around the middle of the view, or to the plane."""
        check_world(world)
        before, old = self.player.pattern().cells, self.player.world.topology
        cells, board = before, world.board
        if not world.is_plane:
            middle = self.player.view.cells if old.is_plane else old.extent(self.player.view.cells)
            place = _centred(middle, world.width, world.height)
            if before.bounds and board and world.holds(before.bounds) and world == self._last_board:
                place = board  # back to where they were
            moved = before.expanded().moved(-place.x if world.width else 0, -place.y if world.height else 0)
            cells = moved.where(moved.inside(world.extent(REACH)))
        name = "the endless plane" if world.is_plane else f"a board of {world.width}x{world.height}"
        self._change_world(f"The world is now {name}.", "off the board", cells=cells, topology=world)
        self._last_board, self.player.selection = old if old.board else self._last_board, None
        if world.is_plane:
            self.player.viewport.hold()
            self._make_room_for_stamp()
        else:
            self.player.fit()

    @property
    def _extent(self) -> Box:
        """Every cell that there is."""
        return self.player.world.topology.extent(REACH)

    @property
    def _selected_box(self) -> Box:
        """The selection, which must exist."""
        if not self.player.selection:
            raise LifeanimError("Nothing is selected. Take the Select tool (V), and drag a box.")
        return self.player.selection

    @property
    def _plane_offer(self) -> Offer | None:
        """The offer to leave the board."""
        offer = Offer("Switch to the plane", lambda: self.change_board(PLANE))
        return None if self.player.has_own_rule else offer

    def _check_fits(self, stamp: Stamp) -> None:
        """Refuse a stamp that is larger than the board."""
        box, world = stamp.bounds, self.player.world.topology
        if not world.holds(Box(0, 0, box.width, box.height)):
            board = f"{world.width or 'endless'}x{world.height or 'endless'} board"
            text = f"At {box.width:,}x{box.height:,} cells, {stamp.name} does not fit on this {board}."
            raise ErrorWithOffer(text, self._plane_offer)

    def _make_room_for_stamp(self) -> None:
        """Zoom out on the plane, if the stamp is too large to be seen whole."""
        if self.stamp and not self.player.world.topology.board:
            (_, _, width, height), seen = self.stamp.bounds, self.player.view.cells
            if width > seen.width or height > seen.height:
                self.player.viewport.fit(_centred(seen, width * 5 // 4, height * 5 // 4))

    def _on_the_board(self, cells: Cells) -> Cells:
        """Return cells that are to be put in the world, and refuse if any would be lost."""
        if lost := int((~cells.inside(self._extent)).sum()):
            text = f"There, {lost:,} of the {cells.population:,} cells would be off the board."
            raise ErrorWithOffer(text, self._plane_offer)
        return cells

    def _replace_selection(self, new: Cells, box: Box) -> None:
        """Put other cells in place of the selected ones, and select their box."""
        old, new = self._selected_box, self._on_the_board(new)
        self._change_cells(lambda cells: overlaid(cells.where(~cells.inside(old)), new))
        self.select(box)

    def _change_cells(self, change: Callable[[Cells], Cells], is_own_step: bool = True) -> None:
        """Edit the cells, which then no longer go by the pattern's name."""
        with self._undoable() if is_own_step else nullcontext():
            self.player.edit(lambda old: replace(old, cells=change(old.cells.expanded()), name=None), True)

    def _change_world(self, outcome: str, where_lost: str, **fields: Any) -> None:
        """Change the pattern's rule or its board along with its cells, and say what that has cost."""
        lost = self.player.pattern().population - fields["cells"].population
        with self._undoable():
            self.player.edit(lambda pattern: replace(pattern, **fields))
        loss = f" Cells {where_lost} were removed: {lost:,}. Undo brings them back."
        self._say(outcome + loss if lost else outcome)

    def _begin_again(self, cells: Cells) -> None:
        """Start from generation 0 with other cells."""
        with self._undoable():
            self.player.begin_again(replace(self.player.world, cells=cells, name=None))
        self.player.selection = None


def _centred(around: Box, width: int, height: int) -> Box:
    """Return a box of this size in the middle of another. Four turns of a selection bring it back."""
    left, top = (
        spare // 2 if spare > 0 else -(-spare // 2)
        for spare in (around.width - width, around.height - height)
    )
    return Box(around.x + left, around.y + top, width, height)
