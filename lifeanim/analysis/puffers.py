"""Confirms puffers and rakes: a core that repeats as it moves, and leaves something behind.

Seen from its own engine, a puffer is a gun. Everything near the engine is the same after each period, and
the generations differ only at the far ends of its trails, which recede.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.collisions import will_cross, will_meet
from lifeanim.analysis.compare import CellIndex, advanced, cells_of, differences
from lifeanim.analysis.isolation import Cycle, Shape
from lifeanim.analysis.ships import ALL_SHIPS, LARGEST_SHIP, Ship, ShipFinder, Velocity, velocity_of
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells

Point = tuple[int, int]

MOST_RHYTHMS = 24  # in one period: a population may repeat sooner than the cells do
TIP_CELLS = 64  # around the engine's tip, by which it is recognised again
MOST_SHIFTS = 8  # at which the tip is found again and which are compared in full
SHORTEST_CHECK = 96  # generations over which the engine has to pull away from all that does not repeat
REPEATING_SHARE = 1 / 3  # of all cells must lie in the part that repeats
WICK_SHARE = 0.8  # of the length that repeats, which a wick spans
FLICKER = 4  # cells by which the debris may swell as it oscillates
IRREGULAR_SHARE = 1 / 4  # of the growth may differ from period to period, as junk flickers


@dataclass(frozen=True)
class Puffer:
    """A moving core."""

    cycle: Cycle
    tip: Point  # a cell at its front
    clearance: float  # from the tip to the nearest place that does not repeat
    ships: frozenset[Cycle]  # those of the ships that it emits
    is_rake: bool  # it leaves nothing else


@dataclass(frozen=True)
class _Comparison:
    """One generation, as it compares with the one a period later."""

    finder: ShipFinder
    tip: Point
    mismatch: Cells  # where it differs from that one, seen from the engine

    @property
    def clearance(self) -> float:
        """How far from the tip everything repeats."""
        return float(distances_from(self.mismatch, self.tip).min(initial=np.inf))


def find_puffer(universe: Universe, rhythm: int, origin: Box) -> Puffer | None:
    """Return the moving core of a growing world that began in `origin`, if one core makes all the growth."""
    world = universe.snapshot()
    finder, radius = ShipFinder(world, ALL_SHIPS), world.rule.radius
    tip = _farthest_from(origin, finder)
    found = tip and _cycle_at(universe, finder.objects.cells, tip, rhythm, radius)
    if not tip or not found:
        return None
    cycle, before = found[0], _Comparison(finder, tip, found[1])
    periods = max(2, -(-SHORTEST_CHECK // cycle.period))
    later = advanced(universe, periods * cycle.period)
    dx, dy = (periods * shift for shift in cycle.displacement)
    gain = later.population - universe.population
    if gain <= 0:
        return None
    mismatch = _mismatch(cells_of(later), cells_of(advanced(later, cycle.period)), cycle.displacement)
    after = _Comparison(ShipFinder(later.snapshot(), ALL_SHIPS), (tip[0] + dx, tip[1] + dy), mismatch)
    if after.clearance <= before.clearance:
        return None
    if mismatch.population - before.mismatch.population > IRREGULAR_SHARE * gain:
        return None
    core, (later_core, ships) = finder.core_and_ships()[0], after.finder.core_and_ships()
    reach = core and core.union(core.moved(dx, dy)).grown(FLICKER * radius)
    if not reach or reach.union(later_core) != reach:
        return None  # something else is on its way in another direction
    emitted, debris = _output(finder, after.finder, after.tip)
    if not _is_undisturbed(after, ships, emitted, velocity_of(cycle), radius):
        return None
    if not _has_wick(after):  # a wick makes one object of both ends, whose period is that of both
        cycle = _shortest_cycle(later, cycle, after.tip, after.clearance)
    cycles = frozenset(ship.cycle for ship in emitted)
    return Puffer(cycle, tip, before.clearance, cycles, is_rake=bool(emitted) and debris <= 0)


def _has_wick(now: _Comparison) -> bool:
    """Return whether one object reaches over most of the way from the tip to what does not repeat."""
    edges = now.finder.objects.edges
    return bool(np.hypot(*(edges[:, 2:] - edges[:, :2]).T).max() > WICK_SHARE * now.clearance)


def _is_undisturbed(
    now: _Comparison, ships: list[Ship], emitted: list[Ship], velocity: Velocity, radius: int
) -> bool:
    """Return whether no ship will come to the core, as a slide gun's do, or meet one of its streams."""
    clearance, index = now.clearance, CellIndex(now.mismatch)
    far = [ship for ship in ships if distances_from(ship.cells, now.tip).max() >= clearance]
    strays = [ship for ship in far if index.states(ship.cells.xs, ship.cells.ys).any()]
    return (
        all(_recedes(ship, now.tip, velocity) for ship in emitted + strays)
        and not will_meet(far, radius)
        and not will_cross(strays, list(set(ships) - set(strays)), velocity, radius)
    )


def _shortest_cycle(universe: Universe, cycle: Cycle, tip: Point, clearance: float) -> Cycle:
    """Return the shortest part of a cycle after which all within `clearance` of the tip is the same.

    The population's rhythm can be longer than the core's, since it also counts the phases of the debris.
    """
    now, later, (dx, dy) = universe.snapshot(), universe.copy(), cycle.displacement
    whole = math.gcd(cycle.period // now.rule.phase_count, dx, dy)
    for parts in (parts for parts in range(whole, 1, -1) if whole % parts == 0):
        part = Cycle(cycle.period // parts, (dx // parts, dy // parts))
        later.advance(universe.generation + part.period - later.generation)
        mismatch = _mismatch(now.cells.expanded(), cells_of(later), part.displacement)
        if (distances_from(mismatch, tip) >= clearance).all():
            return part
    return cycle


def _farthest_from(origin: Box, finder: ShipFinder) -> Point | None:
    """Return the cell that is farthest from the middle of `origin`, ships aside."""
    cells = finder.objects.cells
    distances = distances_from(cells, middle(origin))
    by_distance = np.argsort(-distances, kind="stable")
    firsts = np.sort(np.unique(finder.objects.labels[by_distance], return_index=True)[1])
    for cell in by_distance[firsts].tolist():
        if not finder.ship(int(finder.objects.labels[cell])):
            return int(cells.xs[cell]), int(cells.ys[cell])
    return None


def _cycle_at(
    universe: Universe, cells: Cells, tip: Point, rhythm: int, radius: int
) -> tuple[Cycle, Cells] | None:
    """Return the cycle after which most of the world has moved along with its tip, and what has not."""
    distances = distances_from(cells, tip)
    nearest = np.argsort(distances, kind="stable")[:TIP_CELLS]
    around = Cells(cells.xs[nearest] - tip[0], cells.ys[nearest] - tip[1], cells.states[nearest])
    later = universe.copy()
    for period in range(rhythm, min(MOST_RHYTHMS * rhythm, universe.generation) + 1, rhythm):
        later.advance(rhythm)
        then = cells_of(later)
        shifts = _shifts_of(around, tip, then, period * radius)
        if (0, 0) in shifts:
            return None  # the tip is debris, which the engine has yet to outrun
        mismatches = {shift: _mismatch(cells, then, shift) for shift in shifts[:MOST_SHIFTS]}
        for shift, mismatch in sorted(mismatches.items(), key=lambda item: item[1].population):
            # If the period is only that of the engine's tip, the exhaust is out of step.
            if mismatch.population and _front_repeats(distances, distances_from(mismatch, tip)):
                return Cycle(period, shift), mismatch
    return None


def _front_repeats(distances: NDArray[np.float64], unlike: NDArray[np.float64]) -> bool:
    """Return whether enough of the cells are nearer to the tip than any mismatch is."""
    return bool((distances < unlike.min()).mean() >= REPEATING_SHARE)


def _shifts_of(around: Cells, tip: Point, cells: Cells, reach: int) -> list[Point]:
    """Return the moves of up to `reach` that bring the cells around a tip onto some of `cells`."""
    near = cells.where(cells.inside(Box(*tip, 1, 1).grown(reach)))
    if not near.population:
        return []
    index, xs, ys = CellIndex(cells), near.xs, near.ys
    for x, y, state in zip(around.xs, around.ys, around.states, strict=True):
        fits = index.states(xs + x, ys + y) == state
        xs, ys = xs[fits], ys[fits]
        if not len(xs):
            break
    return list(zip((xs - tip[0]).tolist(), (ys - tip[1]).tolist(), strict=True))


def _mismatch(cells: Cells, later: Cells, shift: Point) -> Cells:
    """Return the places of `cells` at which `later` is not the same, moved by `shift`."""
    return differences(cells, later.moved(-shift[0], -shift[1]))


def _output(before: ShipFinder, after: ShipFinder, tip: Point) -> tuple[list[Ship], int]:
    """Return a far example of each kind of ship that has been added, and the number of other cells added."""
    counts: Counter[Shape] = Counter()
    debris, examples = 0, {}
    for finder, sign in ((before, -1), (after, 1)):
        objects = finder.objects
        for number in np.argsort(np.hypot(*(objects.edges[:, :2] - tip).T)).tolist():
            if max(objects.box(number)[2:]) > LARGEST_SHIP:
                debris += sign * len(objects.members(number))
                continue
            shape = objects.shape(number)
            counts[shape] += sign
            examples[shape] = finder, number
    ships = []
    for shape, (finder, number) in examples.items():
        if not counts[shape]:
            continue
        if not (ship := finder.ship(number)):
            debris += counts[shape] * len(finder.objects.members(number))
        elif counts[shape] > 0:
            ships.append(ship)
    return ships, debris


def _recedes(ship: Ship, tip: Point, velocity: Velocity) -> bool:
    """Return whether a ship is coming no closer to a tip that moves with this velocity."""
    (x, y), (vx, vy) = middle(ship.box), ship.velocity
    return (x - tip[0]) * (vx - velocity[0]) + (y - tip[1]) * (vy - velocity[1]) >= 0


def middle(box: Box) -> Point:
    """Return the cell in the middle of a box."""
    return box.x + box.width // 2, box.y + box.height // 2


def distances_from(cells: Cells, point: Point) -> NDArray[np.float64]:
    """Return each cell's distance from a point."""
    return np.hypot(cells.xs - point[0], cells.ys - point[1])
