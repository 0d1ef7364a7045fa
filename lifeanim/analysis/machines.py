"""Looks inside a pattern that repeats or moves: what it starts as, where its engine is, what a step hides."""

from lifeanim.analysis.action import COMMON_SHIPS
from lifeanim.analysis.compare import advanced, cells_of, differences, missing_from
from lifeanim.analysis.isolation import Cycle
from lifeanim.analysis.puffers import Puffer, distances_from
from lifeanim.analysis.ships import Ship, ShipFinder
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells

DEBRIS = Cycle(120, (0, 0))  # the period of every common oscillator divides this one
MOMENTS = 5  # spread over a period, at which a part must be caught in the same phase to count as frozen


def ships_in(universe: Universe) -> list[Ship]:
    """Return every common ship in a world."""
    if not universe.population:
        return []
    finder = ShipFinder(universe.snapshot(), COMMON_SHIPS)
    return [ship for number in range(len(finder.objects)) if (ship := finder.ship(number))]


def lost_cells(universe: Universe, cycle: Cycle, turns: int) -> Cells:
    """Return the cells of a world that are not there again after some turns of a cycle."""
    dx, dy = (turns * shift for shift in cycle.displacement)
    later = cells_of(advanced(universe, turns * cycle.period))
    return missing_from(cells_of(universe), later.moved(-dx, -dy))


def engine_box(universe: Universe, puffer: Puffer, phases: int, longest: int) -> Box:
    """Return the box that moves with a puffer and holds all but its exhaust, up to `longest` from its tip.

    The exhaust is whatever is found again after the period of debris, or of one of the emitted ships.
    """
    (dx, dy), period = puffer.cycle.displacement, puffer.cycle.period
    now, box = universe.copy(), Box(*puffer.tip, 1, 1)
    futures = {cycle: advanced(universe, cycle.period) for cycle in (DEBRIS, *puffer.ships)}
    for time in range(0, period, -(-period // phases)):
        leap = universe.generation + time - now.generation
        now.advance(leap)
        flown = dx * time // period, dy * time // period
        cells = cells_of(now)
        tip = puffer.tip[0] + flown[0], puffer.tip[1] + flown[1]
        cells = cells.where(distances_from(cells, tip) < min(puffer.clearance, longest))
        for cycle, future in futures.items():
            future.advance(leap)
            cells = missing_from(
                cells, cells_of(future).moved(-cycle.displacement[0], -cycle.displacement[1])
            )
        box = box.union(cells.moved(-flown[0], -flown[1]).bounds)
    return box


def freezes(universe: Universe, period: int, step: int) -> bool:
    """Return whether some small oscillator would be in the same phase in every frame, at this step."""
    world, frames = universe.copy(), period // step
    frozen: Cells | None = None
    # Frames that are next to each other and frames that are far apart, so that no passing ship is at all.
    for frame in sorted({0, 1, *(frames * moment // MOMENTS for moment in range(MOMENTS))}):
        world.advance(universe.generation + frame * step - world.generation)
        changing = differences(cells_of(world), cells_of(advanced(world, 1)))
        frozen = changing if frozen is None else missing_from(frozen, missing_from(frozen, changing))
        if not frozen.population:
            return False
    return True
