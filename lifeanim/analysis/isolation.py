"""Runs a group of cells by itself on the plane, to see whether it comes back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifeanim.engines import launch
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import Rule

SHORT_RUN = 32  # generations: up to here numpy is quicker than starting any other engine


class Shape(NamedTuple):
    """A group of cells without its place, in a form that can be the key of a cache."""

    states: bytes  # of the box around the cells, in reading order
    width: int

    @classmethod
    def of(cls, grid: Grid) -> "Shape":
        """Return the shape of a grid that has no empty margin."""
        return cls(grid.tobytes(), grid.shape[1])

    @property
    def grid(self) -> Grid:
        """The states, indexed [y, x]."""
        return np.frombuffer(self.states, np.uint8).reshape(-1, self.width)


@dataclass(frozen=True)
class Cycle:
    """After how many generations some cells are back, and how far they have then moved."""

    period: int
    displacement: tuple[int, int]

    def shift_at(self, generation: int) -> tuple[int, int]:
        """Return how far they have moved by a generation, to within a cell."""
        dx, dy = self.displacement
        return dx * generation // self.period, dy * generation // self.period


@lru_cache(maxsize=8192)
def cycle_of(shape: Shape, rule: Rule, longest_period: int) -> Cycle | None:
    """Return the cycle of a shape that is left alone, or None if it is not back within `longest_period`."""
    grid = shape.grid
    ahead = _alone(shape, rule, longest_period)
    behind, population = ahead.copy(), ahead.population
    while (done := ahead.generation) < longest_period and ahead.population:
        populations = ahead.populations(min(max(done, 2), longest_period - done))
        for period in (done + 1 + np.flatnonzero(populations == population)).tolist():
            behind.advance(period - behind.generation)
            box = behind.bounds
            if period % rule.phase_count or box is None or (box.height, box.width) != grid.shape:
                continue
            if np.array_equal(behind.window(box), grid):
                return Cycle(period, (box.x, box.y))
    return None


def phases(shape: Shape, rule: Rule, count: int) -> Iterator[tuple[Box, Grid]]:
    """Yield the box and the states of a shape's first `count` generations, stopping if it dies."""
    universe = _alone(shape, rule, count)
    while universe.generation < count and (box := universe.bounds):
        yield box, universe.window(box)
        universe.advance(1)


def _alone(shape: Shape, rule: Rule, generations: int) -> Universe:
    """Start a universe that holds only the shape, with its top-left corner at (0, 0)."""
    return launch(
        BasePattern(Cells.from_grid(shape.grid), rule), "padded" if generations <= SHORT_RUN else None
    )
