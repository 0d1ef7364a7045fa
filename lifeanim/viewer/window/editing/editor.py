"""The changes that a user can make to the world. Places are cells."""

from collections.abc import Callable
from contextlib import AbstractContextManager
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
from lifeanim.viewer.window.playing.world_player import WorldPlayer

Tool = Literal["draw", "erase", "select", "pan"]

LARGEST_SOUP = 512  # cells along a side, on the plane
LARGEST_NEW_BOARD = 2048  # cells along a side, of a board that is sized by the view


class DoesNotFit(LifeanimError):
    """Cells would land off the board. They would fit on the plane."""


class Editor:
    """Holds the tool, the stamp and the selection, and makes each change as one step of undo."""

    def __init__(
        self, player: WorldPlayer[Any], undoable: Callable[[], AbstractContextManager[None]]
    ) -> None:
        """Start with the pencil. What is done within `undoable()` is undone together."""
        self.player, self._undoable = player, undoable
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
        self.apply_strokes()
        self._is_new_stroke = True

    def draw(self, start: Cell, end: Cell, erase: bool) -> None:
        """Draw the part of a line that is in the world. A drag's lines are gathered into one edit a frame."""
        cells = shapes.line(start, end, 0 if erase else self.state, self.player.view.hexagonal)
        cells = cells.where(cells.inside(self._extent))
        if cells.population:
            self._strokes.append(cells)

    def apply_strokes(self) -> None:
        """Put the lines that were drawn into the world."""
        strokes, self._strokes = self._strokes, []
        if strokes and self._is_new_stroke:
            self._is_new_stroke = False
            with self._undoable():
                self._change_cells(lambda cells: overlaid(cells, *strokes))
        elif strokes:
            self._change_cells(lambda cells: overlaid(cells, *strokes))

    def clear(self) -> None:
        """Remove every cell, and pause."""
        self._begin_again(Cells.of())
        self.player.running = False

    def new_soup(self, seed: int) -> str:
        """Fill the board, or the middle of the view, with random cells. Return the soup as a source."""
        box = self.player.world.topology.board
        if not box:
            seen = self.player.view.cells.overlap(self._extent) or Box(0, 0, 1, 1)
            side = max(min(min(seen.width, seen.height) * 2 // 3, LARGEST_SOUP), 1)
            box = _centred(seen, side, side)
        source, options = f"soup:{box.width}x{box.height}", self.player.options.world()
        soup = sources.load(source, seed=seed, density=options["density"], symmetry=options["symmetry"])
        self._begin_again(soup.cells.expanded().moved(box.x, box.y))
        return source

    def check_stamp_fits(self) -> None:
        """Refuse a stamp that is larger than the board."""
        assert self.stamp
        box, world = self.stamp.bounds, self.player.world.topology
        if not world.holds(Box(0, 0, box.width, box.height)):
            raise DoesNotFit(
                f"At {box.width:,}x{box.height:,} cells, {self.stamp.name} does not fit on this "
                f"{world.width or 'endless'}x{world.height or 'endless'} board."
            )

    def make_room_for_stamp(self) -> None:
        """Zoom out on the plane, if the stamp is too large to be seen whole."""
        box, seen = self.stamp and self.stamp.bounds, self.player.view.cells
        if (
            box
            and (box.width > seen.width or box.height > seen.height)
            and not self.player.world.topology.board
        ):
            self.player.viewport.fit(_centred(seen, box.width * 5 // 4, box.height * 5 // 4))

    def put_stamp(self, cell: Cell) -> None:
        """Put the stamp down with its middle on a cell."""
        assert self.stamp
        self.check_stamp_fits()
        rule = self.player.world.rule
        if self.stamp.cells.highest_state >= rule.states:
            raise LifeanimError(f"This world lacks some of the states of {self.stamp.name}. Change the rule.")
        landed = self._landed(self.stamp.centred_on(cell))
        with self._undoable():
            self._change_cells(lambda cells: overlaid(cells, landed))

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
            self.stamp = self.stamp.with_cells(change(self.stamp.cells, lattice))
            return
        before = self._selected_box
        outline = change(shapes.corners(before), lattice).bounds
        assert outline
        after = _centred(before, outline.width, outline.height)
        cells = change(self.selected_cells(), lattice).moved(after.x - outline.x, after.y - outline.y)
        self._replace_selection(cells, after)

    def change_rule(self, rule: Rule) -> int:
        """Run the cells under another rule from here on. Return how many it has no state for."""
        before = self.player.pattern().cells
        cells = before
        if before.highest_state >= rule.states:
            cells = (listed := before.expanded()).where(listed.states < rule.states)
        with self._undoable():
            self.player.edit(lambda pattern: replace(pattern, cells=cells, rule=rule))
        return before.population - cells.population

    def other_world(self) -> Topology:
        """Return the plane if this is a board, and else the last board or one as large as the view."""
        if not self.player.world.topology.is_plane:
            return PLANE
        seen = self.player.view.cells
        width, height = min(seen.width, LARGEST_NEW_BOARD), min(seen.height, LARGEST_NEW_BOARD)
        return self._last_board or Topology("T", width, height)

    def change_world(self, world: Topology) -> int:
        """Move to a board, laid around the middle of the view, or to the plane. Return the cells lost."""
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
        with self._undoable():
            self.player.edit(lambda pattern: replace(pattern, cells=cells, topology=world))
        self._last_board, self.player.selection = old if old.board else self._last_board, None
        if world.is_plane:
            self.player.viewport.hold(self.player.position.frame)
            self.make_room_for_stamp()
        else:
            self.player.fit()
        return before.population - cells.population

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

    def _landed(self, cells: Cells) -> Cells:
        """Return cells as they land in the world, and refuse if any would be lost."""
        cells = self.wrapped(cells)
        if lost := int((~cells.inside(self._extent)).sum()):
            raise DoesNotFit(f"There, {lost:,} of the {cells.population:,} cells would be off the board.")
        return cells

    def _replace_selection(self, new: Cells, box: Box) -> None:
        """Put other cells in place of the selected ones, and select their box."""
        old = self._selected_box
        if not new.inside(self._extent).all():
            raise DoesNotFit("That would take cells off the board.")
        with self._undoable():
            self._change_cells(lambda cells: overlaid(cells.where(~cells.inside(old)), new))
        self.select(box)

    def _change_cells(self, change: Callable[[Cells], Cells]) -> None:
        """Edit the cells, which then no longer go by the pattern's name."""
        self.player.edit(
            lambda old: replace(old, cells=change(old.cells.expanded()), name=None), by_hand=True
        )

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
