"""Looks at the parts of a pattern: which are ships, which stay, and which a long step would freeze."""

from itertools import product

import numpy as np

from lifeanim.analysis.action import COMMON_SHIPS
from lifeanim.analysis.compare import CellIndex, advanced, cells_of, differences, missing_from
from lifeanim.analysis.isolation import Cycle
from lifeanim.analysis.objects import split
from lifeanim.analysis.ships import Ship, ShipFinder
from lifeanim.engines.universe import Universe
from lifeanim.life.cells import Cells, overlaid

LARGEST_COMMON_SHIP = 20  # cells
MOMENTS = 5  # spread over a period, at which a part must be caught in the same phase to count as frozen


def ships_in(universe: Universe) -> list[Ship]:
    """Return every common ship in a world."""
    if not universe.population:
        return []
    finder = ShipFinder(universe.snapshot(), COMMON_SHIPS)
    return [ship for number in range(len(finder.objects)) if (ship := finder.ship(number))]


def arranged_cells(universe: Universe) -> Cells:
    """Return the cells that are in ships, or in objects that are still or blink."""
    if not universe.population:
        return cells_of(universe)
    finder = ShipFinder(universe.snapshot(), COMMON_SHIPS)
    objects, cells = finder.objects, finder.objects.cells
    changed, index = differences(cells, cells_of(advanced(universe, 2))), CellIndex(cells)
    beside = [index.numbers(changed.xs + dx, changed.ys + dy) for dx, dy in product((-1, 0, 1), repeat=2)]
    changing = np.unique(objects.labels[np.setdiff1d(beside, -1)])
    small = changing[np.bincount(objects.labels)[changing] <= LARGEST_COMMON_SHIP]
    ships = [number for number in small.tolist() if finder.ship(number)]
    return cells.where(~np.isin(objects.labels, np.setdiff1d(changing, ships)))


def lost_cells(universe: Universe, cycle: Cycle, turns: int) -> Cells:
    """Return the cells of a world that are not there again after some turns of a cycle."""
    dx, dy = cycle.shift_at(turns * cycle.period)
    return missing_from(
        cells_of(universe), cells_of(advanced(universe, turns * cycle.period)).moved(-dx, -dy)
    )


def has_whole_object(some: Cells, cells: Cells) -> bool:
    """Return whether some object of `cells` lies wholly in `some`."""
    if not (some.population and cells.population):
        return False
    objects = split(cells)
    is_spared = CellIndex(some).numbers(objects.cells.xs, objects.cells.ys) < 0
    return len(np.unique(objects.labels[is_spared])) < len(objects)


def freezes(universe: Universe, period: int, step: int) -> bool:
    """Return whether some part that moves would look the same in every frame, at this step."""
    first, frames = cells_of(universe), period // step
    moving = differences(first, cells_of(advanced(universe, 1)))
    world, seen_to_move = universe.copy(), []
    for frame in sorted({1, *(frames * moment // MOMENTS for moment in range(1, MOMENTS))}):
        world.advance(universe.generation + frame * step - world.generation)
        seen_to_move.append(differences(first, cells_of(world)))
    seen = overlaid(*seen_to_move)
    unseen = moving.where(CellIndex(seen).numbers(moving.xs, moving.ys) < 0) if seen.population else moving
    return has_whole_object(unseen, overlaid(moving, seen))
