"""Counts the objects that a pattern ends as.

The ships that have left are taken away first. What stays is cut into clusters, whose cells never have a
neighbour in common with those of another. Each cluster is then separated into objects, and those are named.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.apgcodes import name_of
from lifeanim.analysis.compare import CellIndex, cells_of, missing_from
from lifeanim.analysis.ending import DEFAULT_LIMIT, GROWING_KINDS, Findings, Progress, examine
from lifeanim.analysis.isolation import SHORT_RUN, Shape, cycle_of
from lifeanim.analysis.objects import Objects, grouped, split
from lifeanim.analysis.separation import separate
from lifeanim.engines import launch
from lifeanim.engines.edges import joined
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, overlaid
from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import Rule
from lifeanim.life.topology import Topology

UNNAMED = "other"  # what lasts only on its board: it leans on a dead edge, or reaches round the world
WIDEST_OVERHANG = 64  # cells by which an object may reach over an edge that is joined to another
MOST_MOMENTS = 4  # at which a board is counted, should a ship be brushing past something


def count_objects(
    pattern: BasePattern,
    limit: int = DEFAULT_LIMIT,
    engine: str | None = None,
    progress: Progress | None = None,
) -> Counter[str]:
    """Return the objects that a pattern ends as, commonest first, by catalogue name or else by apgcode."""
    findings = examine(pattern, limit, engine, progress=progress)
    objects = objects_in(findings)
    if objects is not None:
        return objects
    subject = pattern.name or "the pattern"
    if findings.ending.kind == "unknown":
        raise LifeanimError(
            f"There is nothing to count: {subject} was not seen to settle within "
            f"{findings.universe.generation:,} generations. Raise limit, or put it on a board."
        )
    raise LifeanimError(
        f"There is no last count: {subject} ends as a {findings.ending.kind}, and adds objects for ever. "
        "Try identify, or put it on a board."
    )


def objects_in(findings: Findings) -> Counter[str] | None:
    """Return the census of an ending that has been found, or None if it is unknown or grows for ever."""
    ending = findings.ending
    if ending.kind == "empty":
        return Counter()
    if ending.period is None or ending.kind in GROWING_KINDS:
        return None
    world = findings.universe.snapshot()
    if ending.kind == "spaceship" and world.topology.is_plane:
        names = list(_names(Shape.of(world.to_array()), world.rule, ending.period))
    elif escape := findings.escape:
        names = [name for s in escape.ships for name in _names(s.shape, world.rule, s.cycle.period)]
        names += _names_in_place(_without(world, [ship.cells for ship in escape.ships]), ending.period) or ()
    else:
        names = _names_on_board(world, ending.period)
    return Counter(dict(sorted(Counter(names).items(), key=lambda item: (-item[1], item[0]))))


def _names_on_board(world: BasePattern, period: int) -> list[str]:
    """Return the names of the objects in a world that repeats, in which ships may be going round."""
    rule, topology = world.rule, world.topology
    if topology.is_plane or (topology.board and period * rule.radius < min(topology.width, topology.height)):
        return _names_in_place(world, period) or [UNNAMED]
    universe = launch(world)
    for _ in range(MOST_MOMENTS):
        now, ships = universe.snapshot(), []
        names: list[str] = []
        cells = now.cells.expanded()
        for shape, members in _clusters(cells, cells, now):
            cycle = shape and cycle_of(shape, now.rule, SHORT_RUN)
            if shape and cycle and any(cycle.displacement):
                ships.append(Cells(cells.xs[members], cells.ys[members], cells.states[members]))
                names += _names(shape, now.rule, cycle.period)
        rest = _names_in_place(_without(now, ships), period)
        if rest is not None and UNNAMED not in rest:
            break
        universe.advance(period // MOST_MOMENTS + 1)
    return names + rest if rest is not None else _names_in_place(world, period) or [UNNAMED]


def _without(world: BasePattern, ships: list[Cells]) -> BasePattern:
    """Return a world without some of its cells."""
    return replace(world, cells=missing_from(world.cells.expanded(), overlaid(*ships))) if ships else world


def _names_in_place(world: BasePattern, period: int) -> list[str] | None:
    """Return the names of the objects in a world, or None if it is not back in place within `period`."""
    cells = envelope = world.cells.expanded()
    if not cells.population:
        return []
    universe = launch(world)
    for generation in range(1, period + 1):
        universe.advance(1)
        phase = cells_of(universe)
        if phase == cells and generation % world.rule.phase_count == 0:
            return [
                name
                for shape, _ in _clusters(cells, envelope, world)
                for name in (_names(shape, world.rule, generation) if shape else [UNNAMED])
            ]
        envelope = overlaid(envelope, phase)
    return None


def _clusters(
    cells: Cells, envelope: Cells, world: BasePattern
) -> Iterator[tuple[Shape | None, NDArray[np.intp]]]:
    """Yield the shape of `cells` in each cluster of `envelope`, and their numbers.

    A cluster that lies across a joined edge is yielded once and whole. The shape is None if it has no end.
    """
    unfolded, sources, limits = _unfolded(envelope, world.topology)
    clusters = split(unfolded, world.rule.radius)
    numbers = CellIndex(cells).numbers(envelope.xs, envelope.ys)[sources]
    alive = numbers >= 0
    now = Cells(unfolded.xs[alive], unfolded.ys[alive], cells.states[numbers[alive]])
    objects, numbers = grouped(now, clusters.labels[alive]), numbers[alive]
    whole = _within(clusters, limits, 3 * world.rule.radius)[np.unique(clusters.labels[alive])]
    seen = np.zeros(cells.population, bool)
    for number in np.argsort(~whole, kind="stable").tolist():
        members = numbers[objects.members(number)]
        if not seen[members[0]]:
            seen[members] = True
            fits = whole[number] and objects.box(number).area <= MAX_BOARD_CELLS
            yield objects.shape(number) if fits else None, members


def _unfolded(cells: Cells, topology: Topology) -> tuple[Cells, NDArray[np.intp], Box | None]:
    """Return the cells with copies beyond the joined edges, the original of each, and the box they fill."""
    if topology.kind in "PS" or not cells.bounds:
        return cells, np.arange(cells.population), None
    board = topology.extent(cells.bounds)
    margin = min(max(board[2:]), WIDEST_OVERHANG) // 2 + 8
    box = board.grown(margin)
    outside = np.ones((box.height, box.width), bool)
    outside[board.slices_in(box)] = False
    ys, xs = np.nonzero(outside)
    xs, ys = xs + box.x, ys + box.y
    index = CellIndex(cells)
    copied = index.numbers(*joined(topology, xs, ys)) >= 0
    unfolded = overlaid(cells, Cells.of(xs[copied], ys[copied]))
    return unfolded, index.numbers(*joined(topology, unfolded.xs, unfolded.ys)), box


def _within(objects: Objects, box: Box | None, margin: int) -> NDArray[np.bool_]:
    """Return, for each object, whether it keeps a margin from the edges of a box, if there is one."""
    if box is None:
        return np.ones(len(objects), bool)
    inner, (left, top, right, bottom) = box.grown(-margin), objects.edges.T
    return (left >= inner.x) & (top >= inner.y) & (right <= inner.right) & (bottom <= inner.bottom)


@lru_cache(maxsize=8192)
def _names(shape: Shape, rule: Rule, longest_period: int) -> tuple[str, ...]:
    """Return the names of the objects in a cluster."""
    if cycle := cycle_of(shape, rule, longest_period):
        return tuple(name_of(part, rule, its_cycle) for part, its_cycle in separate(shape, rule, cycle))
    is_wall = not BasePattern(Cells.from_grid(shape.grid), rule).population
    return () if is_wall else (UNNAMED,)
