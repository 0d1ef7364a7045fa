"""Finds where in a world things are happening, which is what a camera should hold."""

from collections import Counter, defaultdict
from functools import reduce
from typing import NamedTuple

from lifeanim.analysis.isolation import Cycle
from lifeanim.analysis.ships import Searches, Ship, ShipFinder
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.marks import without_marks

COMMON_SHIPS: Searches = ((1, 4),)
MOST_CELLS = 200_000  # above this, the action is taken to be everything
# Ships in this many lanes, with this many in each, fill an area as a breeder's do. No gun's or rake's do.
FEWEST_LANES, FEWEST_IN_A_LANE = 6, 3


class Action(NamedTuple):
    """Where things are happening in one generation."""

    core: Box | None  # around all that is no ship, or None if there are only ships
    box: Box | None  # around that and the ships that are not leaving it

    def union(self, other: "Action") -> "Action":
        """Return where things are happening in either generation."""
        return Action(*(own.union(its) if own else its for own, its in zip(self, other, strict=True)))


def find_action(universe: Universe) -> Action:
    """Return where things are happening. Ships that fill an area count as part of the core."""
    world = universe.snapshot() if 0 < universe.population <= MOST_CELLS else None
    # Wires, loops and ants have no ships, and are slow to search.
    if not world or world.rule.state_meaning == "distinct":
        return Action(universe.bounds, universe.bounds)
    core, ships = ShipFinder(without_marks(world), COMMON_SHIPS).core_and_ships()
    if core is None:
        return Action(None, universe.bounds)
    core = reduce(Box.union, (ship.box for ship in _filling_an_area(ships)), core)
    return Action(core, reduce(Box.union, (ship.swept for ship in ships if not ship.leaves(core)), core))


def _filling_an_area(ships: list[Ship]) -> list[Ship]:
    """Return the ships of every fleet that has many streams side by side."""
    fleets: dict[Cycle, list[Ship]] = defaultdict(list)
    for ship in ships:
        fleets[ship.cycle].append(ship)
    filling = []
    for cycle, fleet in fleets.items():
        dx, dy = cycle.displacement
        lane_width = max(fleet[0].swept[2:]) * (abs(dx) + abs(dy))
        lanes = Counter((ship.box.x * dy - ship.box.y * dx) // lane_width for ship in fleet)
        if sum(count >= FEWEST_IN_A_LANE for count in lanes.values()) >= FEWEST_LANES:
            filling += fleet
    return filling
