"""Splits cells into objects: groups that are near enough to affect one another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells

_FORWARD = [(dx, dy) for dy in range(3) for dx in range(-2, 3) if (dy, dx) > (0, 0)]


@dataclass(frozen=True)
class Objects:
    cells: Cells
    order: NDArray[np.intp]  # the cells' numbers, object by object
    starts: NDArray[np.intp]  # where each object begins in that order, and where the last ends
    edges: NDArray[np.int64]  # for each object: left, top, right, bottom

    def box(self, number: int) -> Box:
        return Box.between(*self.edges[number].tolist())

    def part(self, number: int) -> Cells:
        members, cells = self.order[self.starts[number] : self.starts[number + 1]], self.cells
        return Cells(cells.xs[members], cells.ys[members], cells.states[members])


def split(cells: Cells, grain: int = 1) -> Objects:
    """Cells belong together if their squares of side `grain` are at most two apart."""
    xs, ys = _close_gaps(cells.xs // grain), _close_gaps(cells.ys // grain)
    stride = int(xs.max()) + 3
    keys, key_of_cell = np.unique(ys * stride + xs, return_inverse=True)
    wanted = keys + np.array([dy * stride + dx for dx, dy in _FORWARD])[:, None]
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    linked = keys[found] == wanted
    roots = _components(len(keys), np.nonzero(linked)[1], found[linked])
    labels = np.unique(roots, return_inverse=True)[1][key_of_cell]

    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    places = np.column_stack([cells.xs, cells.ys])[order]
    edges = np.hstack([np.minimum.reduceat(places, starts), np.maximum.reduceat(places, starts) + 1])
    return Objects(cells, order, np.append(starts, len(order)), edges)


def _close_gaps(values: NDArray[np.int64]) -> NDArray[np.int64]:
    """Small numbers that are near and far just where the values are."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.cumsum(np.minimum(np.diff(distinct, prepend=distinct[0]), 3))[places]


def _components(count: int, ones: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each node of a graph, the lowest node that it is joined to."""
    roots = np.arange(count)
    while len(ones):
        roots[np.maximum(ones, others)] = np.minimum(ones, others)
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        ones, others = roots[ones], roots[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return roots
