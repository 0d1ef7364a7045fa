"""Watches a box that goes along with a gun or a puffer, while streams flow out through its sides.

Such a box is given as it lies at generation 0, and moves by the core's displacement in each period.
"""

from collections.abc import Iterator

from lifeanim.analysis.compare import advanced, cells_of, contents, missing_from
from lifeanim.analysis.isolation import Cycle
from lifeanim.analysis.puffers import Puffer, distances_from
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box

DEBRIS = Cycle(120, (0, 0))  # the period of every common oscillator divides this one
PHASES = 40  # of a period that are looked at
LONGEST_LEAP = 1_000_000  # generations, in waiting for a box to repeat


def engine_box(universe: Universe, puffer: Puffer, longest: int) -> Box:
    """Return the box that holds all of a puffer but its exhaust, up to `longest` cells from its tip.

    The exhaust is whatever is found again after the period of debris, or of one of the emitted ships.
    """
    dx, dy = puffer.cycle.shift_at(universe.generation)
    tip = puffer.tip[0] - dx, puffer.tip[1] - dy
    box = Box(*tip, 1, 1)
    futures = {cycle: advanced(universe, cycle.period) for cycle in (DEBRIS, *puffer.ships)}
    for now in _phases(universe, puffer.cycle):
        dx, dy = puffer.cycle.shift_at(now.generation)
        cells = cells_of(now)
        cells = cells.where(
            distances_from(cells, (tip[0] + dx, tip[1] + dy)) < min(puffer.clearance, longest)
        )
        for cycle, future in futures.items():
            future.advance(now.generation + cycle.period - future.generation)
            cells = missing_from(cells, cells_of(future).moved(*(-shift for shift in cycle.displacement)))
        box = box.union(cells.moved(-dx, -dy).bounds)
    return box


def occupied_part(universe: Universe, box: Box, cycle: Cycle) -> Box | None:
    """Return the part of a box that has any cells in it during the next period."""
    occupied = None
    for now in _phases(universe, cycle):
        dx, dy = cycle.shift_at(now.generation)
        cells = cells_of(now).moved(-dx, -dy)
        if bounds := cells.where(cells.inside(box)).bounds:
            occupied = bounds.union(occupied)
    return occupied


def run_until_steady(universe: Universe, box: Box, cycle: Cycle) -> bool:
    """Advance by whole periods until a box that holds the core repeats, and return whether it came to that.

    By then streams have crossed the box, and strays have left it.
    """
    leap = cycle.period
    while leap <= LONGEST_LEAP:
        here = box.moved(*cycle.shift_at(universe.generation))
        later = contents(advanced(universe, cycle.period), here.moved(*cycle.displacement))
        if later == contents(universe, here):
            return True
        universe.advance(leap)
        # Leaps lengthen, so that a wide box takes few of them.
        leap += (leap // (4 * cycle.period) + (universe.generation > 8 * cycle.period)) * cycle.period
    return False


def _phases(universe: Universe, cycle: Cycle) -> Iterator[Universe]:
    """Yield a copy of a universe at generations spread over the next period."""
    now, stride = universe.copy(), -(-cycle.period // PHASES)
    for _ in range(0, cycle.period, stride):
        yield now
        now.advance(stride)
