"""From what a source says and what the user asks, to one pattern in one world."""

import logging
from dataclasses import dataclass, replace
from typing import Literal

from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.bounded import check_world, parse_suffix, suffix_text
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.notation import is_life_history, parse_rule
from lifeanim.life.pattern import Pattern
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.rule import LIFE, Rule
from lifeanim.life.topology import PLANE, Topology
from lifeanim.sources.checks import ParseError, check_reach, excerpt
from lifeanim.sources.parsed import ParsedSource

Board = tuple[int | None, int | None] | Literal["infinite"]  # a side of None follows the aspect
Edges = Literal["wrap", "dead"]


@dataclass(frozen=True)
class Overrides:
    """The user's rule, board and edges, checked against each other before any source is read."""

    rule: Rule | None
    history: bool
    world: Topology | None  # from the rule's suffix
    size: tuple[int, int] | None  # (0, 0) is the plane
    edges: Edges | None

    @classmethod
    def of(cls, rule: str | None, board: Board | None, edges: Edges | None) -> "Overrides":
        """Parse the rule, and refuse a board or edges that contradict its suffix."""
        size = _board_size(board)
        if rule is None:
            return cls(None, False, None, size, edges)
        try:
            parsed, world = parse_rule(rule)
        except LifeanimError as error:
            raise UsageError(str(error)) from None
        if world and board and size != (world.width, world.height):
            raise UsageError(f"board contradicts the suffix of the rule {rule}. Give one or the other.")
        if world and edges and world.kind != _KINDS[edges]:
            raise UsageError(f"edges contradicts the suffix of the rule {rule}. Give one or the other.")
        return cls(
            parsed, is_life_history(rule), world, (world.width, world.height) if world else size, edges
        )


_KINDS: dict[Edges, Literal["T", "P"]] = {"wrap": "T", "dead": "P"}


def _board_size(board: Board | None) -> tuple[int, int] | None:
    """Return the size that `board` fixes: (0, 0) for the plane, and None if the source has a say."""
    if board == "infinite":
        return 0, 0
    width, height = board or (None, None)
    return (width, height) if width and height else None


def _checked(world: Topology) -> Topology:
    """Return the world, unless it is one that cannot be run."""
    try:
        check_world(world)
    except LifeanimError as error:
        raise UsageError(f"Cannot use this board: {error}.") from None
    return world


def place(parsed: ParsedSource, overrides: Overrides, label: str) -> Pattern:
    """Return the source's cells in the rule and the world to run. `label` names it in warnings."""
    rule, own_world = _rule_and_own_world(parsed, overrides)
    world = _world(own_world, overrides)
    cells = parsed.decode()
    check_reach(cells.bounds)
    warnings = list(parsed.warnings)
    if isinstance(cells, Cells) and cells.states.max(initial=0) > 1:
        if is_life_history(parsed.rule.value) if parsed.rule.value else overrides.history:
            cells = cells.where(cells.states % 2 == 1)
            cells = replace(cells, states=cells.states % 2)
        elif (foreign := cells.states >= rule.states).any():
            if not (parsed.rule.value and overrides.rule):
                raise _foreign_state(cells.where(foreign), rule)
            warnings.append(f"{foreign.sum():,} cells in states that {rule.name} lacks are taken as dead.")
            cells = cells.where(~foreign)
    if not world.is_plane:
        at_home = (own_world.width, own_world.height) == (world.width, world.height)
        cells = _on_board(cells, parsed, world, at_home)
    for warning in warnings:
        logging.getLogger("lifeanim").warning("%s: %s", label, warning)
    return Pattern(cells, rule.after(parsed.odd), world, parsed.name)


def _rule_and_own_world(parsed: ParsedSource, overrides: Overrides) -> tuple[Rule, Topology]:
    """Return the rule to run, and the world that the source names.

    The part of the source's rule that the user overrides need not be one that we can run.
    """
    (spelling, _, suffix), line = parsed.rule.value.partition(":"), parsed.rule.line
    try:
        rule = overrides.rule or (parse_rule(spelling)[0] if parsed.rule.value else LIFE)
    except LifeanimError as error:
        raise ParseError(f"{error} To run the cells under another rule, give that rule.", line) from None
    try:
        return rule, parse_suffix(suffix) if suffix else parsed.world or PLANE
    except LifeanimError as error:
        if overrides.size:
            return rule, PLANE
        raise ParseError(
            f"Cannot use the board {excerpt(':' + suffix)}: {error}. Give another board.", line
        ) from None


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
    return _checked(world)


def _foreign_state(cells: Cells, rule: Rule) -> ParseError:
    """Return the error for cells in states that the rule lacks."""
    return ParseError(
        f"The cell at x={cells.xs[0]}, y={cells.ys[0]} has state {cells.states[0]}, but {rule.name} has only "
        f"0 to {rule.states - 1}. Give the rule that it was made for, or use 0 for dead and 1 for alive."
    )


def _on_board(cells: Cells | Quadtree, parsed: ParsedSource, world: Topology, at_home: bool) -> Cells:
    """Return the cells moved to their place on a board.

    `at_home` is whether the board is as large as the source's own, so that its positions hold.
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
    if at_home and parsed.origin != "free":
        dx, dy = (world.width // 2, world.height // 2) if parsed.origin == "middle" else (0, 0)
        if not world.holds(bounds.moved(dx, dy)):
            raise ParseError(f"Its position puts cells outside its own board ({suffix_text(world)}).")
    else:
        frame = parsed.frame
        if frame and frame.area > 0 and _fits(frame, world):
            dx, dy = _centring(frame, world)
        elif frame and at_home and world.kind != "T":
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
    """Tell whether a box of this size fits on the board."""
    return world.holds(Box(0, 0, box.width, box.height))
