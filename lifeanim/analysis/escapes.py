"""Confirms guns and ash: worlds that never come back whole, because ships leave them."""

from lifeanim.analysis.objects import split
from lifeanim.analysis.repeats import contents
from lifeanim.analysis.ships import Ship, core_and_ships, never_meet
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box

MOST_CELLS_TO_SPLIT = 1_000_000
SHIP_SEARCHES = ((1, 32), (4, 200))  # grain and longest period: small ships, then loose and slow ones


def period_behind_ships(universe: Universe, rhythm: int, emitting: bool) -> int | None:
    """The period of a core that repeats in place, if all else is ships that will never meet anything."""
    if universe.population > MOST_CELLS_TO_SPLIT:
        return None
    for grain, longest_period in SHIP_SEARCHES:
        core, ships = _core_and_ships(universe, grain, longest_period)
        if not ships or not never_meet(ships):
            continue
        if core is None:
            fleets = {ship.velocity for ship in ships}
            return rhythm if len(fleets) > 1 and not emitting else None
        if period := _period_within(universe, core.grown(2), rhythm, emitting, grain, longest_period):
            return period
    return None


def _period_within(
    universe: Universe, core: Box, rhythm: int, emitting: bool, grain: int, longest_period: int
) -> int | None:
    later = universe.copy()
    kept, population = contents(universe, core), universe.population
    for period in range(rhythm, universe.generation + 1, rhythm):
        later.advance(rhythm)
        if not emitting and later.population != population:
            return None
        if contents(later, core) != kept:
            continue
        # Twice more, in which whatever lies just outside would have shown itself.
        for _ in range(2):
            later.advance(period)
            rest, ships = _core_and_ships(later, grain, longest_period)
            if contents(later, core) != kept or not rest or core.union(rest) != core:
                return None
        gained = later.population - population
        outside = [ship for ship in ships if not ship.swept.overlap(core)]
        if (gained > 0) == emitting and all(ship.leaves(core) for ship in outside) and never_meet(ships):
            return period
        return None
    return None


def _core_and_ships(universe: Universe, grain: int, longest_period: int) -> tuple[Box | None, list[Ship]]:
    now = universe.snapshot()
    if not now.population:
        return None, []
    return core_and_ships(split(now.cells.expanded(), grain), now.rule, longest_period)
