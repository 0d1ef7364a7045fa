"""Cuts a cluster that repeats into the smallest parts that each go on just the same alone.

So a traffic light is four blinkers, while a beacon stays whole. The first guess is that cells belong together
if they ever touch. Wherever a part then goes wrong alone, it is joined to the cells that made the difference.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.compare import CellIndex, differences
from lifeanim.analysis.isolation import Cycle, Shape, cycle_of, phases
from lifeanim.analysis.objects import grouped, split
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, overlaid
from lifeanim.life.rule import Rule

Mask = NDArray[np.bool_]


def separate(shape: Shape, rule: Rule, cycle: Cycle) -> list[tuple[Shape, Cycle]]:
    """Return the objects of a shape that has this cycle, each with its own."""
    cluster = _Cluster(shape, rule, cycle.period)
    groups = split(cluster.envelope, rule.radius, reach=1).labels  # for each cell of the envelope
    while len(parts := grouped(cluster.history[0], first_groups := groups[cluster.places[0]])) > 1:
        objects, regrouped = [], groups
        for number, group in enumerate(np.unique(first_groups)):
            part, own = parts.shape(number), groups == group
            needed = cluster.missed_by(part, parts.box(number), own)
            if needed is None and (its_cycle := cycle_of(part, rule, cycle.period)):
                objects.append((part, its_cycle))
                continue
            # A spark dies just the same alone, and goes with whatever is nearest.
            joining = regrouped[own | (cluster.nearest_to(own) if needed is None else needed)]
            regrouped = np.where(np.isin(regrouped, joining), joining.min(), regrouped)
        if len(objects) == len(parts):
            return objects
        if np.array_equal(regrouped, groups):
            break
        groups = regrouped
    return [(shape, cycle)]


class _Cluster:
    """A shape over one period."""

    def __init__(self, shape: Shape, rule: Rule, period: int) -> None:
        """Run the shape."""
        self._rule = rule
        self.history = _history(shape, rule, period)
        self.envelope = overlaid(*self.history)  # every cell that it ever has
        index = CellIndex(self.envelope)
        self.places = [index.numbers(phase.xs, phase.ys) for phase in self.history]  # in the envelope

    def missed_by(self, part: Shape, box: Box, own: Mask) -> Mask | None:
        """Return the cells of the envelope around where a part first goes wrong alone, if it does."""
        for time, alone in enumerate(_history(part, self._rule, len(self.history) - 1)):
            wrong = differences(alone.moved(box.x, box.y), self.history[time].where(own[self.places[time]]))
            if wrong.population:
                around = Box(int(wrong.xs[0]), int(wrong.ys[0]), 1, 1).grown(self._rule.radius)
                missed = np.zeros_like(own)
                missed[self.places[time - 1]] = self.history[time - 1].inside(around)
                return missed
        return None

    def nearest_to(self, own: Mask) -> Mask:
        """Return the other cell of the envelope that is nearest to the middle of some."""
        xs, ys = self.envelope.xs, self.envelope.ys
        distances = np.where(own, np.inf, np.hypot(xs - xs[own].mean(), ys - ys[own].mean()))
        return np.arange(len(own)) == distances.argmin()


@lru_cache(maxsize=64)  # most parts are blocks, blinkers and the like
def _history(shape: Shape, rule: Rule, generations: int) -> list[Cells]:
    """Return the cells of a shape that is left alone, from generation 0 to `generations`."""
    history = [Cells.from_grid(grid, box.x, box.y) for box, grid in phases(shape, rule, generations + 1)]
    return history + [Cells.of()] * (generations + 1 - len(history))
