"""From what a source says and what the user asks, to one pattern in one world."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from lifeanim.errors import LifeanimError, ParseError, UsageError, excerpt
from lifeanim.life.bounded import parse_suffix, suffix_text, world_fault
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.limits import out_of_reach
from lifeanim.life.notation import parse_rule
from lifeanim.life.pattern import BasePattern
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.rule import LIFE, MAX_STATES, Rule
from lifeanim.life.rule.history import FROM_SUPER, History
from lifeanim.life.topology import PLANE, Topology
from lifeanim.sources.parsing.checks import too_far
from lifeanim.sources.parsing.parsed import ParsedSource
from lifeanim.sources.rule_files import RuleFinder, may_need_a_file, split_suffix

Board = tuple[int | None, int | None] | Literal["infinite"]  # a side of None follows the aspect
Edges = Literal["wrap", "dead"]

_KINDS: dict[Edges, Literal["T", "P"]] = {"wrap": "T", "dead": "P"}
_DEFAULT = RuleFinder()
_STATES = np.arange(MAX_STATES, dtype=np.uint8)
_SMALL_BOARD = 20  # cells, on its shorter side
_SPARSE_EDGE = 0.1  # the share of cells along the edges that are alive


@dataclass(frozen=True)
class Overrides:
    """The user's rule, board and edges, checked against each other before any source is read."""

    rule: str | Rule | None  # without its suffix
    finder: RuleFinder
    world: Topology | None  # from the rule's suffix
    size: tuple[int, int] | None  # (0, 0) is the plane
    edges: Edges | None

    @classmethod
    def of(
        cls, rule: str | Rule | None, board: Board | None, edges: Edges | None, finder: RuleFinder = _DEFAULT
    ) -> "Overrides":
        """Parse the rule's suffix, and refuse a board or edges that contradict it."""
        size = _board_size(board)
        rule, suffix = split_suffix(rule) if isinstance(rule, str) else (rule, None)
        if isinstance(rule, str) and not may_need_a_file(rule):
            rule = cls(rule, finder, None, size, edges).find_rule()
        if suffix is None:
            return cls(rule, finder, None, size, edges)
        try:
            world = parse_suffix(suffix)
        except LifeanimError as error:
            raise UsageError(f"Cannot use the rule's board {excerpt(':' + suffix)}: {error}.") from None
        if board and size != (world.width, world.height):
            raise UsageError(f"board contradicts the suffix of the rule, :{suffix}. Give one or the other.")
        if edges and world.kind != _KINDS[edges]:
            raise UsageError(f"edges contradicts the suffix of the rule, :{suffix}. Give one or the other.")
        return cls(rule, finder, world, (world.width, world.height), edges)

    def find_rule(self, definition: str = "") -> Rule | None:
        """Return the user's rule, if there is one. It may name the `definition` that came with the source."""
        if not isinstance(self.rule, str):
            return self.rule
        try:
            return replace(self.finder, definition=definition).given(self.rule)
        except ParseError:
            raise
        except LifeanimError as error:
            raise UsageError(str(error)) from None

    @property
    def states(self) -> int:
        """The number of states of the user's rule, or 2 if it cannot be known yet."""
        with suppress(LifeanimError):  # the source may define the rule; if not, `place` says so
            return (self.find_rule() or LIFE).states
        return LIFE.states


def _board_size(board: Board | None) -> tuple[int, int] | None:
    """Return the size that `board` fixes: (0, 0) for the plane, and None if the source has a say."""
    if board == "infinite":
        return 0, 0
    width, height = board or (None, None)
    return (width, height) if width and height else None


def place(parsed: ParsedSource, overrides: Overrides, label: str) -> BasePattern:
    """Return the source's cells in the rule and the world to run. `label` names it in warnings."""
    warnings = list(parsed.warnings)
    rule = overrides.find_rule(parsed.definition) or _own_rule(parsed, overrides.finder, warnings)
    own_world = _own_world(parsed, overrides)
    world = _world(own_world, overrides)
    if unsuitable := rule.world_obstacle(world):
        raise ParseError(unsuitable)
    cells = parsed.decode()
    if out_of_reach(cells.bounds):
        raise too_far()
    if cells.highest_state > 1:
        cells = _with_marks_for(rule, cells, parsed)
    if cells.highest_state >= rule.states:
        if not (parsed.rule.value and overrides.rule):
            raise _foreign_state(cells.expanded(), rule)
        before, cells = cells.population, cells.recoded(_STATES * (rule.states > _STATES))
        lost = before - cells.population
        warnings.append(f"{lost:,} cells in states that {rule.name} lacks are taken as dead.")
    if not world.is_plane:
        is_own_size = (own_world.width, own_world.height) == (world.width, world.height)
        cells = _on_board(cells, parsed, world, is_own_size)
        if parsed.is_grid and not (overrides.size or overrides.edges) and _seems_cropped(cells, world):
            warnings.append(
                f"Its cells touch all four edges of its {world.width}x{world.height} board, which wrap "
                "around. For a ship, a gun or another object, give --board infinite."
            )
    for warning in warnings:
        logging.getLogger("lifeanim").warning("%s: %s", label, warning)
    return BasePattern(cells, rule.after(parsed.odd), world, parsed.name)


def _seems_cropped(cells: Cells, world: Topology) -> bool:
    """Return whether cells reach each edge of a board, but not as those of a large random board do."""
    if cells.bounds != world.board:
        return False
    on_edge = np.isin(cells.xs, (0, world.width - 1)) | np.isin(cells.ys, (0, world.height - 1))
    is_sparse = on_edge.sum() < _SPARSE_EDGE * 2 * (world.width + world.height)
    return min(world.width, world.height) <= _SMALL_BOARD or bool(is_sparse)


def _own_rule(parsed: ParsedSource, finder: RuleFinder, warnings: list[str]) -> Rule:
    """Return the rule that the source names or defines, and add to `warnings` if those differ."""
    finder = replace(finder, definition=parsed.definition)
    name = (parsed.rule.value or finder.defined_name or LIFE.name).partition(":")[0].strip()
    try:
        rule = finder.named(name)
    except ParseError:
        raise
    except LifeanimError as error:
        raise ParseError(
            f"{error} To run the cells under another rule, give that rule.", parsed.rule.line
        ) from None
    if finder.defined_name and not finder.defines(name):
        warnings.append(
            f"Its header names {rule.name}, so the rule {excerpt(finder.defined_name)} in it is ignored."
        )
    return rule


def _own_world(parsed: ParsedSource, overrides: Overrides) -> Topology:
    """Return the world that the source names. It need not be one that runs, if the user gives another."""
    suffix = parsed.rule.value.partition(":")[2]
    try:
        return parse_suffix(suffix) if suffix else parsed.world or PLANE
    except LifeanimError as error:
        if overrides.size:
            return PLANE
        raise ParseError(
            f"Cannot use the board {excerpt(':' + suffix)}: {error}. Give another board.", parsed.rule.line
        ) from None


def _with_marks_for(rule: Rule, cells: Cells | Quadtree, parsed: ParsedSource) -> Cells | Quadtree:
    """Return the cells of a History or Super source in the states that a rule has. Others are left alone."""
    own_rule = rule
    if parsed.rule.value:
        try:
            own_rule = parse_rule(parsed.rule.value.partition(":")[0])[0]
        except LifeanimError:
            return cells
    if not isinstance(own_rule, History) or rule.state_meaning == "distinct":
        return cells
    return cells.recoded(FROM_SUPER if isinstance(rule, History) else _STATES % 2)


def _world(own: Topology, overrides: Overrides) -> Topology:
    """Return the source's own world, changed as the user asks."""
    world = overrides.world or own
    if overrides.size not in (None, (world.width, world.height)):
        width, height = overrides.size or (0, 0)
        edges_from = Topology("T") if own.is_plane else own
        world = replace(edges_from, width=width, height=height, shift_x=0, shift_y=0) if width else PLANE
    if overrides.edges:
        if world.is_plane:
            raise UsageError("edges needs a board, and this world is infinite. Give a board, such as 64x48.")
        if world.kind != _KINDS[overrides.edges]:
            world = Topology(_KINDS[overrides.edges], world.width, world.height)
    if fault := world_fault(world):
        raise UsageError(f"Cannot use this board: {fault}.")
    return world


def _foreign_state(cells: Cells, rule: Rule) -> ParseError:
    """Return the error for cells in states that the rule lacks."""
    cells = cells.where(cells.states >= rule.states)
    return ParseError(
        f"The cell at x={cells.xs[0]}, y={cells.ys[0]} has state {cells.states[0]}, but {rule.name} has only "
        f"0 to {rule.states - 1}. Give the rule that it was made for, or use 0 for dead and 1 for alive."
    )


def _on_board(cells: Cells | Quadtree, parsed: ParsedSource, world: Topology, is_own_size: bool) -> Cells:
    """Return the cells moved to their place on a board.

    `is_own_size` is whether the board is as large as the source's own, so that its positions hold.
    """
    bounds = cells.bounds
    if bounds is None:
        return cells.expanded()
    size = f"{world.width or 'infinite'}x{world.height or 'infinite'}"
    if not _fits(bounds, world):
        raise ParseError(
            f"The pattern is {bounds.width}x{bounds.height}, larger than the {size} board. "
            "Give a larger board, or an infinite one."
        )
    if is_own_size and parsed.origin != "free":
        dx, dy = (world.width // 2, world.height // 2) if parsed.origin == "middle" else (0, 0)
        if not world.holds(bounds.moved(dx, dy)):
            raise ParseError(f"Its position puts cells outside its own board ({suffix_text(world)}).")
    else:
        frame = parsed.frame
        if frame and frame.area > 0 and _fits(frame, world):
            dx, dy = _centring(frame, world)
        elif frame and is_own_size and world.kind != "T":
            # Golly's place when a header's size is of no use. Off a torus it alters the outcome.
            dx, dy = 0, 0
        else:
            dx, dy = _centring(bounds, world)
        if not world.holds(bounds.moved(dx, dy)):  # a header that claims too little
            dx, dy = _centring(bounds, world)
    return (cells.moved(dx, dy) if dx or dy else cells).expanded()


def _centring(box: Box, world: Topology) -> tuple[int, int]:
    """Return the move that centres a box, rounded as in Golly. Nothing moves along an infinite side."""
    return (
        world.width // 2 - box.width // 2 - box.x if world.width else 0,
        world.height // 2 - box.height // 2 - box.y if world.height else 0,
    )


def _fits(box: Box, world: Topology) -> bool:
    """Return whether a box of this size fits on the board."""
    return world.holds(Box(0, 0, box.width, box.height))
