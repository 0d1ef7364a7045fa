"""Cells as a quadtree that shares its repeated parts, as a macrocell file holds them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.limits import check_listable

LEAF_LEVEL = 3


@dataclass(frozen=True, eq=False)
class Quadtree:
    """Node i is a square of side `2 ** levels[i]`. Node 0 is empty at any level, and the last is the root.

    A leaf is 8x8. With two states, cell (x, y) is bit `8 * y + x` of `leaves[i]`; with more, it is byte x
    of `leaves[i, y]`. Any other node has four `children[i]` (NW, NE, SW, SE), one level down, which come
    before it. An empty child is always node 0. The root's top-left is (x, y).
    """

    levels: NDArray[np.uint8]
    children: NDArray[np.int32]
    leaves: NDArray[np.uint64]
    x: int
    y: int

    @cached_property
    def population(self) -> int:
        """The number of cells that are not in state 0."""
        two_states = self.leaves.ndim == 1
        in_leaves = np.bitwise_count(self.leaves) if two_states else (self.leaf_grids() > 0).sum(axis=(1, 2))
        counts = in_leaves.astype(object)
        for _, nodes in self._branches():
            counts[nodes] = counts[self.children[nodes]].sum(axis=1)
        return int(counts[-1])

    @cached_property
    def bounds(self) -> Box | None:
        """The smallest box around the cells, or None if there are none."""
        if not self.population:
            return None
        side = 1 << int(self.levels[-1])
        grids = self.leaf_grids()
        columns, rows = grids.max(axis=1) > 0, grids.max(axis=2) > 0
        return Box.between(
            self.x + self._margin(columns, (0, 1, 0, 1)),
            self.y + self._margin(rows, (0, 0, 1, 1)),
            self.x + side - self._margin(columns[:, ::-1], (1, 0, 1, 0)),
            self.y + side - self._margin(rows[:, ::-1], (1, 1, 0, 0)),
        )

    @property
    def highest_state(self) -> int:
        """The highest state in any leaf."""
        return int(self.leaves.any() if self.leaves.ndim == 1 else self.leaf_grids().max())

    def leaf_grids(self, nodes: NDArray[np.integer] | slice = slice(None)) -> Grid:
        """Return the states in some leaves, or in all, indexed [leaf, y, x]."""
        packed = self.leaves[nodes].astype("<u8", copy=False).view(np.uint8)
        states = np.unpackbits(packed, bitorder="little") if self.leaves.ndim == 1 else packed
        return states.reshape(-1, 8, 8)

    def moved(self, dx: int, dy: int) -> "Quadtree":
        """Return the same cells, shifted right by `dx` and down by `dy`."""
        return replace(self, x=self.x + dx, y=self.y + dy)

    def recoded(self, new_states: NDArray[np.uint8]) -> "Quadtree":
        """Return the tree with each state s replaced by `new_states[s]`. State 0 must stay 0."""
        return replace(self, leaves=packed_leaves(new_states.take(self.leaf_grids()))).pruned()

    def pruned(self) -> "Quadtree":
        """Return the tree with node 0 in place of each child that holds no cell."""
        occupied, children = self.leaves.reshape(len(self.levels), -1).max(axis=1) != 0, self.children.copy()
        for _, nodes in self._branches():
            children[nodes] *= occupied[children[nodes]]
            occupied[nodes] = children[nodes].any(axis=1)
        return replace(self, children=children)

    def expanded(self) -> Cells:
        """Return the cells as a list."""
        check_listable(self.population)
        nodes, xs, ys = np.array([len(self.levels) - 1]), np.array([self.x]), np.array([self.y])
        for level in range(int(self.levels[-1]), LEAF_LEVEL, -1):
            children = self.children[nodes]
            parent, corner = np.nonzero(children)
            nodes = children[parent, corner]
            xs, ys = xs[parent] + (corner % 2 << level - 1), ys[parent] + (corner // 2 << level - 1)
        grids = self.leaf_grids(nodes)
        leaf, y, x = np.nonzero(grids != 0)
        return Cells.of(xs[leaf] + x, ys[leaf] + y, grids[leaf, y, x])

    def _branches(self) -> list[tuple[int, NDArray[np.intp]]]:
        """Return each level above the leaves, lowest first, with its nodes."""
        levels = range(LEAF_LEVEL + 1, int(self.levels[-1]) + 1)
        return [(level, np.flatnonzero(self.levels == level)) for level in levels]

    def _margin(self, leaf_lines: NDArray[np.bool_], far_children: tuple[int, ...]) -> int:
        """Return the number of empty lines along one side of the root."""
        empty = 1 << 62
        margins = np.where(leaf_lines.any(axis=1), leaf_lines.argmax(axis=1), empty)
        for level, nodes in self._branches():
            offered = margins[self.children[nodes]] + (np.array(far_children, np.int64) << (level - 1))
            margins[nodes] = np.minimum(offered.min(axis=1), empty)
        return int(margins[-1])


def packed_leaves(grids: Grid) -> NDArray[np.uint64]:
    """Return a quadtree's `leaves` for states indexed [node, y, x]: bits if they will do, and else bytes."""
    if grids.max() > 1:
        return np.ascontiguousarray(grids).reshape(-1, 64).view("<u8")
    return np.packbits(grids, bitorder="little").view("<u8")
