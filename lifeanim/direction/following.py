"""Finds how the object under a label moves, by watching for its cells to come again."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lifeanim.direction.simulation import Simulation
from lifeanim.engines.edges import window_across_edges
from lifeanim.engines.world import World
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.render.overlays.labels import Label

LONGEST_PERIOD = 256  # generations
LONGEST_SIDE = 512  # cells, of what is followed
CONFIRMATIONS = 2  # further periods in which the cells must come again, since small shapes recur by chance
REACH = 2  # cells this near each other are one object
MOST_CANDIDATES = 4  # places that are tried in each generation, the nearest first
MOST_CHECKS = 500  # that the object is still there


class Course(NamedTuple):
    """How a label's cells move: at a steady velocity, from where they are in one generation."""

    origin: int = 0
    velocity: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))  # cells a generation
    last: int | None = None  # the last generation in which the object was seen, if it comes to an end


def find_course(label: Label, world: World, simulation: Simulation, until: int) -> Course:
    """Return the course of the object that a label is on in `world`, as far as generation `until`."""
    box = label.box or _object_at(world, label)
    if max(box[2:]) > LONGEST_SIDE:
        raise LifeanimError(
            f"follow takes an object of at most {LONGEST_SIDE} cells a side. Give a smaller box."
        )
    origin, finder = world.generation, _ShapeFinder(world, simulation, box)
    if not finder.shape.any():
        raise LifeanimError(
            f"There is no live cell there in generation {origin:,}, so there is nothing to follow. "
            "Give the place where the object is in the generation `from`."
        )
    if not (found := finder.first_return(world.copy())):
        raise LifeanimError(
            f"The cells that are there in generation {origin:,} do not come again within {LONGEST_PERIOD} "
            "generations, so they cannot be followed. Give a box around one ship, or leave out follow."
        )
    period, (dx, dy) = found
    turns = range(0, (until - origin) // period + 1)
    seen = finder.last_seen(world.copy(), period, (dx, dy), turns[:: len(turns) // MOST_CHECKS + 1][1:])
    return Course(origin, (Fraction(dx, period), Fraction(dy, period)), seen)


class _ShapeFinder:
    """Looks for the cells of one box in later generations."""

    def __init__(self, world: World, simulation: Simulation, box: Box) -> None:
        self._simulation, self._box, self._origin = simulation, box, world.generation
        self.shape = self._cells(world, box)

    def first_return(self, world: World) -> tuple[int, tuple[int, int]] | None:
        """Return the shortest period after which the cells come again, and how far they have moved."""
        pattern = self._simulation.pattern
        radius = pattern.rule.radius if pattern else 1
        for period in range(1, LONGEST_PERIOD + 1):
            world.advance(1)
            reach = min(period * radius, LONGEST_PERIOD)
            for shift in self._shifts(world, reach)[:MOST_CANDIDATES]:
                if self.last_seen(world.copy(), period, shift, range(2, 2 + CONFIRMATIONS)) is None:
                    return period, shift
        return None

    def last_seen(self, world: World, period: int, shift: tuple[int, int], turns: range) -> int | None:
        """Return the last generation before the first of these turns in which the cells are missing."""
        for turn in turns:
            before = world.generation
            world.advance(self._origin + turn * period - before)
            expected_at = self._box.moved(turn * shift[0], turn * shift[1])
            if (self._cells(world, expected_at) != self.shape).any():
                return before
        return None

    def _shifts(self, world: World, reach: int) -> list[tuple[int, int]]:
        """Return every shift of at most `reach` at which the cells are, the nearest first."""
        around = self._cells(world, self._box.grown(reach))
        ys, xs = np.indices((2 * reach + 1, 2 * reach + 1)).reshape(2, -1)
        for y, x in (*np.argwhere(self.shape), *np.argwhere(self.shape == 0)):  # live cells rule out the most
            matching = around[ys + y, xs + x] == self.shape[y, x]
            ys, xs = ys[matching], xs[matching]
            if not len(ys):
                return []
        shifts = zip((xs - reach).tolist(), (ys - reach).tolist(), strict=True)
        return sorted(shifts, key=lambda shift: math.hypot(*shift))

    def _cells(self, world: World, box: Box) -> Grid:
        """Return the states in a box, without the marks of a History rule."""
        states = window_across_edges(world, self._simulation.topology, box)
        return states & np.uint8(1) if self._simulation.scale.has_envelope else states


def _object_at(world: World, label: Label) -> Box:
    """Return the box of the cells that are joined to a label's point, or that point if there are none."""
    assert label.at
    box, before = Box(math.floor(label.at[0]), math.floor(label.at[1]), 1, 1), None
    while box != before and max(box[2:]) <= LONGEST_SIDE:
        before, around = box, box.grown(REACH)
        ys, xs = np.nonzero(world.window(around))
        if len(xs):
            found = Box.between(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
            box = found.moved(around.x, around.y)
    return box
