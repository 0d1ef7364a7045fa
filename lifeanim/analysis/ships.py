"""Tells the spaceships that are leaving from what stays behind."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

import numpy as np

from lifeanim.analysis.objects import Objects, split
from lifeanim.engines import launch
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import Pattern
from lifeanim.life.rule import Rule

LARGEST_SHIP = 200  # cells along a side
MOST_SHIPS = 3000  # any more are taken to be part of the core
MOST_CELLS_TO_FRAME = 20_000  # above this, the action is taken to be everything


@dataclass(frozen=True)
class Ship:
    swept: Box  # what it covers over the next period, seen from a frame that moves with it
    velocity: tuple[Fraction, Fraction]

    def leaves(self, box: Box) -> bool:
        """Whether it is past one side of `box`, and moving away from that side."""
        vx, vy = self.velocity
        return (
            (vx > 0 and self.swept.x >= box.right)
            or (vx < 0 and self.swept.right <= box.x)
            or (vy > 0 and self.swept.y >= box.bottom)
            or (vy < 0 and self.swept.bottom <= box.y)
        )


def action_box(universe: Universe) -> Box | None:
    """The box around everything but the ships that are leaving."""
    if not 0 < universe.population <= MOST_CELLS_TO_FRAME:
        return universe.bounds
    now = universe.snapshot()
    core, ships = core_and_ships(split(now.cells.expanded()), now.rule, longest_period=4)
    if core is None:
        return universe.bounds
    action = core
    for ship in ships:
        if not ship.leaves(core):
            action = action.union(ship.swept)
    return action


def core_and_ships(objects: Objects, rule: Rule, longest_period: int) -> tuple[Box | None, list[Ship]]:
    """The box around the objects that are no ships, and the ships that are not within it."""
    ships: dict[int, Ship] = {}
    outermost: list[int] = []
    for side, inwards in enumerate((1, 1, -1, -1)):
        for number in np.argsort(objects.edges[:, side] * inwards, kind="stable").tolist():
            ship = ships.get(number) or _as_ship(objects, number, rule, longest_period)
            if ship is None or len(ships) >= MOST_SHIPS:
                outermost.append(int(objects.edges[number, side]))
                break
            ships[number] = ship
    return Box.between(*outermost) if outermost else None, list(ships.values())


def never_meet(ships: list[Ship]) -> bool:
    """Whether no two ships of different velocities will ever come near enough to interact."""
    origin = ships[0].swept if ships else Box(0, 0, 0, 0)
    fleets = []
    for velocity, fleet in groupby(sorted(ships, key=lambda s: s.velocity), key=lambda s: s.velocity):
        near = [ship.swept.moved(-origin.x, -origin.y).grown(1) for ship in fleet]
        fleets.append(
            (np.array(velocity, float), np.array([[(b.x, b.y), (b.right, b.bottom)] for b in near], float))
        )
    for index, (velocity, boxes) in enumerate(fleets):
        for other_velocity, others in fleets[:index]:
            closing = velocity - other_velocity
            closing[closing == 0] = 1e-30  # then an overlap on that axis lasts for ever, or never comes
            for low, high in boxes:
                times = np.stack([others[:, 0] - high, others[:, 1] - low]) / closing
                first, last = times.min(axis=0).max(axis=1), times.max(axis=0).min(axis=1)
                if (last >= np.maximum(first, 0)).any():
                    return False
    return True


def _as_ship(objects: Objects, number: int, rule: Rule, longest_period: int) -> Ship | None:
    box = objects.box(number)
    if max(box.width, box.height) > LARGEST_SHIP:
        return None
    ship = _flown(objects.part(number).window(box).tobytes(), box.width, rule, longest_period)
    return ship and Ship(ship.swept.moved(box.x, box.y), ship.velocity)


@lru_cache(maxsize=4096)
def _flown(shape: bytes, width: int, rule: Rule, longest_period: int) -> Ship | None:
    """Runs a shape by itself, to see whether it comes back elsewhere."""
    grid = np.frombuffer(shape, np.uint8).reshape(-1, width)
    alone = launch(Pattern(Cells.from_grid(grid), rule), "padded")
    path = [Box(0, 0, width, len(grid))]
    for period in range(1, longest_period + 1):
        alone.advance(1)
        if (box := alone.bounds) is None:
            return None
        if box[2:] == path[0][2:] and rule.after(period) == rule and np.array_equal(alone.window(box), grid):
            if box == path[0]:
                return None
            swept = path[0]
            for time, passed in enumerate(path):
                # Rounded both ways, as the moving frame is between cells.
                swept = swept.union(passed.moved(-box.x * time // period, -box.y * time // period))
                swept = swept.union(passed.moved(-(box.x * time // period), -(box.y * time // period)))
            return Ship(swept, (Fraction(box.x, period), Fraction(box.y, period)))
        path.append(box)
    return None
