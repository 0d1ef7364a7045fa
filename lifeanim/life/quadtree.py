"""Two-state cells as a quadtree that shares its repeated parts, as a macrocell file holds them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_CELLS

LEAF_LEVEL = 3


@dataclass(frozen=True, eq=False)
class Quadtree:
    """Node i is a square of side `2 ** levels[i]`. Node 0 is empty at any level, and the last is the root.

    A leaf is 8x8, with cell (x, y) in bit `8 * y + x` of `leaves[i]`. Any other node has four
    `children[i]` (NW, NE, SW, SE), one level down, which come before it. The root's top-left is (x, y).
    """

    levels: NDArray[np.uint8]
    children: NDArray[np.int32]
    leaves: NDArray[np.uint64]
    x: int
    y: int

    @cached_property
    def population(self) -> int:
        counts = np.bitwise_count(self.leaves).astype(object)
        for level in range(LEAF_LEVEL + 1, int(self.levels[-1]) + 1):
            nodes = np.flatnonzero(self.levels == level)
            counts[nodes] = counts[self.children[nodes]].sum(axis=1)
        return int(counts[-1])

    @cached_property
    def bounds(self) -> Box | None:
        if not self.population:
            return None
        side = 1 << int(self.levels[-1])
        bits = _leaf_grids(self.leaves)
        columns, rows = bits.max(axis=1), bits.max(axis=2)
        return Box.between(
            self.x + self._margin(columns, (0, 1, 0, 1)),
            self.y + self._margin(rows, (0, 0, 1, 1)),
            self.x + side - self._margin(columns[:, ::-1], (1, 0, 1, 0)),
            self.y + side - self._margin(rows[:, ::-1], (1, 1, 0, 0)),
        )

    def _margin(self, leaf_lines: NDArray[np.bool_], far_children: tuple[int, ...]) -> int:
        """The number of empty lines along one side of the root."""
        empty = 1 << 62
        margins = np.where(leaf_lines.any(axis=1), leaf_lines.argmax(axis=1), empty)
        for level in range(LEAF_LEVEL + 1, int(self.levels[-1]) + 1):
            nodes = np.flatnonzero(self.levels == level)
            offered = margins[self.children[nodes]] + (np.array(far_children, np.int64) << (level - 1))
            margins[nodes] = np.minimum(offered.min(axis=1), empty)
        return int(margins[-1])

    def moved(self, dx: int, dy: int) -> "Quadtree":
        return replace(self, x=self.x + dx, y=self.y + dy)

    def expanded(self) -> Cells:
        if self.population > MAX_CELLS:
            raise LifeanimError(
                f"This needs a list of the pattern's {self.population:,} cells, "
                f"and the limit is {MAX_CELLS:,}."
            )
        nodes, xs, ys = np.array([len(self.levels) - 1]), np.array([self.x]), np.array([self.y])
        for level in range(int(self.levels[-1]), LEAF_LEVEL, -1):
            children = self.children[nodes]
            parent, corner = np.nonzero(children)
            nodes = children[parent, corner]
            xs, ys = xs[parent] + (corner % 2 << level - 1), ys[parent] + (corner // 2 << level - 1)
        leaf, y, x = np.nonzero(_leaf_grids(self.leaves[nodes]))
        return Cells.of(xs[leaf] + x, ys[leaf] + y)


def _leaf_grids(leaves: NDArray[np.uint64]) -> NDArray[np.bool_]:
    bits = np.unpackbits(leaves.astype("<u8").view(np.uint8), bitorder="little")
    return bits.reshape(-1, 8, 8).view(np.bool_)
