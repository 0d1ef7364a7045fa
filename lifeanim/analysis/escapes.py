"""Confirms guns and ash: a core that repeats in place, and ships that leave it for good."""

from dataclasses import dataclass

from lifeanim.analysis.collisions import will_cross, will_meet
from lifeanim.analysis.compare import advanced, contents
from lifeanim.analysis.ships import ALL_SHIPS, AT_REST, SMALL_SHIPS, Searches, Ship, ShipFinder
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box


@dataclass(frozen=True)
class Escape:
    """A core that repeats in place, and the ships that have left it."""

    period: int
    core: Box | None  # None if there are only ships
    ships: list[Ship]


def find_escape(universe: Universe, rhythm: int, emitting: bool) -> Escape | None:
    """Return the core and the ships of a world whose population has this rhythm, if it is a gun or ash."""
    tried = []
    for searches in (SMALL_SHIPS, ALL_SHIPS):
        core, ships = ShipFinder(universe.snapshot(), searches).core_and_ships()
        is_new = ships and core not in tried
        if is_new and (escape := _confirmed(universe, core, ships, rhythm, emitting, searches)):
            return escape
        tried.append(core)
    return None


def _confirmed(
    universe: Universe, core: Box | None, ships: list[Ship], rhythm: int, emitting: bool, searches: Searches
) -> Escape | None:
    """Return the escape if the core repeats, and nothing will ever disturb it or the ships."""
    radius = universe.snapshot().rule.radius
    if will_meet(ships, radius):
        return None
    if core is None:
        diverge = len({ship.velocity for ship in ships}) > 1
        return Escape(rhythm, None, ships) if diverge and not emitting else None
    watched = core.grown(2 * radius)
    period = _period_within(universe, watched, rhythm, emitting)
    if not period:
        return None
    # Twice more, in which whatever lies just outside would have shown itself.
    kept, later, fleets = contents(universe, watched), advanced(universe, period), []
    for _ in range(2):
        later.advance(period)
        if contents(later, watched) != kept:
            return None
        rest, fleet = ShipFinder(later.snapshot(), searches).core_and_ships()
        if not rest or watched.union(rest) != watched:
            return None
        fleets.append(fleet)
    outside = [ship for ship in fleets[-1] if not ship.swept.overlap(watched)]
    if (later.population > universe.population) != emitting or will_meet(fleets[-1], radius):
        return None
    # A ship that is just where another was a period ago belongs to a stream.
    earlier = set(fleets[0])
    streams, others = [s for s in fleets[-1] if s in earlier], [s for s in outside if s not in earlier]
    if not all(ship.leaves(watched) for ship in outside) or will_cross(others, streams, AT_REST, radius):
        return None
    escaped = [ship for ship in ships if not ship.swept.overlap(core)]
    return Escape(_shortest_period(universe, watched, period), core, escaped)


def _period_within(universe: Universe, box: Box, rhythm: int, emitting: bool) -> int | None:
    """Return the first multiple of `rhythm` after which a box holds the same cells."""
    later, kept = universe.copy(), contents(universe, box)
    gain = None if emitting else 0
    for period in range(rhythm, universe.generation + 1, rhythm):
        before = later.population
        later.advance(rhythm)
        if gain is not None and later.population != before + gain:
            return None
        gain = later.population - before
        if contents(later, box) == kept:
            return period
    return None


def _shortest_period(universe: Universe, box: Box, period: int) -> int:
    """Return the least divisor of a box's period that is one too.

    The population's rhythm can be longer than the core's, since it also counts the phases of the ships.
    """
    later, kept = universe.copy(), contents(universe, box)
    phase_count = universe.snapshot().rule.phase_count
    for divisor in range(phase_count, period // 2 + 1, phase_count):
        if period % divisor == 0:
            later.advance(universe.generation + divisor - later.generation)
            if contents(later, box) == kept:
                return divisor
    return period
