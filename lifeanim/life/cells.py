"""The cells that are not dead, as a list of coordinates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeanim.life.box import Box

Grid = NDArray[np.uint8]  # states, indexed [y, x]; 0 is empty


@dataclass(frozen=True, eq=False)
class Cells:
    """Distinct cells in reading order. `Cells.of` establishes that order; the constructor trusts it."""

    xs: NDArray[np.int64]
    ys: NDArray[np.int64]
    states: NDArray[np.uint8]

    @classmethod
    def of(cls, xs: ArrayLike = (), ys: ArrayLike = (), states: ArrayLike = 1) -> "Cells":
        """Return cells given in any order. The last mention of a cell wins, and state 0 removes it."""
        x, y = np.asarray(xs, np.int64), np.asarray(ys, np.int64)
        in_order = ((y[1:] > y[:-1]) | ((y[1:] == y[:-1]) & (x[1:] >= x[:-1]))).all()
        order = slice(None) if in_order else np.lexsort((x, y))
        x, y, state = x[order], y[order], np.broadcast_to(np.asarray(states, np.uint8), x.shape)[order]
        keep = state != 0
        keep[:-1] &= (x[1:] != x[:-1]) | (y[1:] != y[:-1])
        return cls(x[keep], y[keep], state[keep])

    @classmethod
    def from_grid(cls, grid: Grid, x: int = 0, y: int = 0) -> "Cells":
        """Return the cells of an array whose top-left cell is at (x, y)."""
        places = np.flatnonzero(grid != 0)
        ys, xs = np.divmod(places, max(grid.shape[1], 1))
        return cls(xs + x, ys + y, grid.ravel()[places])

    @property
    def population(self) -> int:
        """The number of cells."""
        return len(self.xs)

    @property
    def highest_state(self) -> int:
        """The highest state of any cell, or 0 if there are none."""
        return int(self.states.max(initial=0))

    @cached_property
    def bounds(self) -> Box | None:
        """The smallest box around the cells, or None if there are none."""
        if not self.population:
            return None
        return Box.between(int(self.xs.min()), int(self.ys[0]), int(self.xs.max()) + 1, int(self.ys[-1]) + 1)

    def moved(self, dx: int, dy: int) -> "Cells":
        """Return the same cells, shifted right by `dx` and down by `dy`."""
        return Cells(self.xs + dx, self.ys + dy, self.states)

    def recoded(self, new_states: NDArray[np.uint8]) -> "Cells":
        """Return the cells with each state s replaced by `new_states[s]`, less those that become 0."""
        states = new_states.take(self.states)
        return Cells(self.xs, self.ys, states).where(states != 0)

    def where(self, chosen: NDArray[np.bool_]) -> "Cells":
        """Return the cells for which `chosen` is true."""
        return Cells(self.xs[chosen], self.ys[chosen], self.states[chosen])

    def inside(self, box: Box) -> NDArray[np.bool_]:
        """Return, for each cell, whether it lies in a box."""
        return (self.xs >= box.x) & (self.xs < box.right) & (self.ys >= box.y) & (self.ys < box.bottom)

    def window(self, box: Box) -> Grid:
        """Return a new array of the states in a box."""
        seen = self.where(self.inside(box))
        grid = np.zeros((box.height, box.width), np.uint8)
        grid[seen.ys - box.y, seen.xs - box.x] = seen.states
        return grid

    def expanded(self) -> "Cells":
        """Return the cells as a list, which they are already. A `Quadtree` has the same method."""
        return self

    def __eq__(self, other: object) -> bool:
        """Return whether the same cells are in the same states."""
        return (
            isinstance(other, Cells)
            and np.array_equal(self.xs, other.xs)
            and np.array_equal(self.ys, other.ys)
            and np.array_equal(self.states, other.states)
        )


def overlaid(*layers: Cells) -> Cells:
    """Return the cells of all layers, where each hides those before it. State 0 erases."""
    columns = zip(*((cells.xs, cells.ys, cells.states) for cells in layers), strict=True)
    return Cells.of(*map(np.concatenate, columns))
