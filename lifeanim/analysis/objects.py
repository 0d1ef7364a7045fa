"""Splits cells into objects: groups that are near enough to affect one another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.isolation import Shape
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells


@dataclass(frozen=True)
class Objects:
    """Some cells, in numbered groups."""

    cells: Cells
    labels: NDArray[np.intp]  # for each cell, the number of its object
    order: NDArray[np.intp]  # the cells' numbers, object by object
    starts: NDArray[np.intp]  # where each object begins in that order, and where the last ends
    edges: NDArray[np.int64]  # for each object: left, top, right, bottom

    def __len__(self) -> int:
        """Return the number of objects."""
        return len(self.edges)

    def box(self, number: int) -> Box:
        """Return the box around an object."""
        return Box.between(*self.edges[number].tolist())

    def members(self, number: int) -> NDArray[np.intp]:
        """Return the numbers of an object's cells, in reading order."""
        return self.order[self.starts[number] : self.starts[number + 1]]

    def shape(self, number: int) -> Shape:
        """Return an object's shape."""
        box, members = self.box(number), self.members(number)
        states = np.zeros(box.area, np.uint8)
        states[self._places[members]] = self.cells.states[members]
        return Shape(states.tobytes(), box.width)

    @cached_property
    def _places(self) -> NDArray[np.int64]:
        """For each cell, its place in its object's box, in reading order."""
        left, top, right, _ = self.edges[self.labels].T
        return (self.cells.ys - top) * (right - left) + self.cells.xs - left


def split(cells: Cells, grain: int = 1, reach: int = 2) -> Objects:
    """Group cells whose squares of side `grain` are at most `reach` apart. There must be a cell.

    With a rule's radius as the grain, cells of different objects have no neighbour in common.
    """
    xs, ys = _close_gaps(cells.xs // grain, reach), _close_gaps(cells.ys // grain, reach)
    stride = int(xs.max()) + 2 * reach + 1
    keys = ys * stride + xs  # rising, unless the grain has put rows together
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    # Squares that are within reach along a row are one run, so only runs are left to be joined.
    starts_run = np.diff(keys, prepend=keys[0] - stride) > reach
    firsts, lasts = keys[starts_run], keys[np.roll(starts_run, -1)]
    below = np.arange(1, reach + 1)[:, None] * stride
    begins = np.searchsorted(lasts, firsts + below - reach).ravel()
    counts = np.searchsorted(firsts, lasts + below + reach, side="right").ravel() - begins
    uppers = np.repeat(np.tile(np.arange(len(firsts)), reach), counts)
    lowers = np.arange(len(uppers)) + np.repeat(begins - (counts.cumsum() - counts), counts)
    groups = np.empty_like(order)
    groups[order] = components(len(firsts), uppers, lowers)[starts_run.cumsum() - 1]
    return grouped(cells, groups)


def grouped(cells: Cells, groups: NDArray[np.intp]) -> Objects:
    """Return the objects that cells form when those with the same number in `groups` belong together."""
    order = np.argsort(groups, kind="stable")
    starts_object = np.diff(groups[order], prepend=-1) != 0
    starts, labels = np.flatnonzero(starts_object), np.empty_like(order)
    labels[order] = starts_object.cumsum() - 1
    xs, ys = cells.xs[order], cells.ys[order]
    lows, highs = ([side.reduceat(axis, starts) for axis in (xs, ys)] for side in (np.minimum, np.maximum))
    edges = np.column_stack([*lows, *(high + 1 for high in highs)])
    return Objects(cells, labels, order, np.append(starts, len(order)), edges)


def components(count: int, ones: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return, for each node of a graph whose edges join `ones` to `others`, the lowest node it reaches."""
    roots = np.arange(count)
    while len(ones):
        roots[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        ones, others = roots[ones], roots[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return roots


def _close_gaps(values: NDArray[np.int64], reach: int) -> NDArray[np.int64]:
    """Return small numbers that are within `reach` of each other just where the values are."""
    lowest = int(values.min())
    if int(values.max()) - lowest < 2**30:
        return values - lowest
    distinct, places = np.unique(values, return_inverse=True)
    return np.cumsum(np.minimum(np.diff(distinct, prepend=distinct[0]), reach + 1))[places]
