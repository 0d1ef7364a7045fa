"""Tells the spaceships in a world from what stays behind."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from lifeanim.analysis.isolation import Cycle, Shape, cycle_of, phases
from lifeanim.analysis.objects import Objects, split
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import Rule

Velocity = tuple[Fraction, Fraction]
Searches = tuple[tuple[int, int], ...]  # for each: the grain that groups the cells, and the longest period

AT_REST: Velocity = (Fraction(0), Fraction(0))
SMALL_SHIPS: Searches = ((1, 32),)
ALL_SHIPS: Searches = ((1, 32), (4, 200), (12, 200))  # a Cordership is slow, and in parts that lie far apart
LARGEST_SHIP = 400  # cells along a side
MOST_SHIPS = 3000  # any more are taken to be part of the core


@dataclass(frozen=True)
class Ship:
    """An object that would fly on for ever if it were alone."""

    shape: Shape
    box: Box
    cycle: Cycle
    swept: Box  # what it covers over the next period, seen from a frame that moves with it

    @property
    def velocity(self) -> Velocity:
        """Cells a generation."""
        return velocity_of(self.cycle)

    @property
    def cells(self) -> Cells:
        """Its cells, where they are."""
        return Cells.from_grid(self.shape.grid, self.box.x, self.box.y)

    def leaves(self, box: Box) -> bool:
        """Return whether it is past one side of `box`, and moving away from that side."""
        dx, dy = self.cycle.displacement
        return (
            (dx > 0 and self.swept.x >= box.right)
            or (dx < 0 and self.swept.right <= box.x)
            or (dy > 0 and self.swept.y >= box.bottom)
            or (dy < 0 and self.swept.bottom <= box.y)
        )


def velocity_of(cycle: Cycle) -> Velocity:
    """Return the cells that something with this cycle moves in a generation."""
    return Fraction(cycle.displacement[0], cycle.period), Fraction(cycle.displacement[1], cycle.period)


class ShipFinder:
    """Says which objects of one generation are ships, running only those that it is asked about."""

    def __init__(self, world: BasePattern, searches: Searches) -> None:
        """Split a world, which must have cells, into objects."""
        self._rule, self._searches = world.rule, searches
        self.objects = split(world.cells.expanded(), world.rule.radius)
        self._groupings = {1: self.objects}
        self._ships: dict[int, Ship] = {}  # by object: a loose ship is several
        self._tried: set[tuple[int, int]] = set()

    def ship(self, number: int) -> Ship | None:
        """Return the ship that an object is, or is a part of."""
        cell = self.objects.members(number)[0]
        for grain, longest_period in self._searches:
            if number in self._ships:
                break
            groups = self._grouped_by(grain)
            group = int(groups.labels[cell])
            if (grain, group) not in self._tried:
                self._tried.add((grain, group))
                if ship := _as_ship(groups, group, self._rule, longest_period):
                    self._ships |= dict.fromkeys(self.objects.labels[groups.members(group)].tolist(), ship)
        return self._ships.get(number)

    def core_and_ships(self) -> tuple[Box | None, list[Ship]]:
        """Return the box around the objects that are no ships, and every ship that is not within it."""
        outermost = []
        for side, inwards in enumerate((1, 1, -1, -1)):
            edges = self.objects.edges[:, side]
            for number in np.argsort(edges * inwards, kind="stable").tolist():
                if len(self._ships) >= MOST_SHIPS or not self.ship(number):
                    outermost.append(int(edges[number]))
                    break
        return Box.between(*outermost) if outermost else None, list(dict.fromkeys(self._ships.values()))

    def _grouped_by(self, grain: int) -> Objects:
        """Return the cells in looser groups."""
        if grain not in self._groupings:
            self._groupings[grain] = split(self.objects.cells, grain * self._rule.radius)
        return self._groupings[grain]


def _as_ship(objects: Objects, number: int, rule: Rule, longest_period: int) -> Ship | None:
    """Return an object as a ship, or None if by itself it is none."""
    box = objects.box(number)
    if max(box.width, box.height) > LARGEST_SHIP:
        return None
    shape = objects.shape(number)
    cycle = cycle_of(shape, rule, longest_period)
    if cycle is None or not any(cycle.displacement):
        return None
    return Ship(shape, box, cycle, _swept(shape, rule, cycle).moved(box.x, box.y))


@lru_cache(maxsize=4096)
def _swept(shape: Shape, rule: Rule, cycle: Cycle) -> Box:
    """Return what a ship at (0, 0) covers over a period, seen from a frame that moves with it."""
    (dx, dy), period = cycle.displacement, cycle.period
    swept = Box(0, 0, 1, 1)
    for time, (box, _) in enumerate(phases(shape, rule, period)):
        # Rounded both ways, as the moving frame is between cells.
        swept = swept.union(box.moved(-dx * time // period, -dy * time // period))
        swept = swept.union(box.moved(-(dx * time // period), -(dy * time // period)))
    return swept
