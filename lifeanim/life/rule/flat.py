"""Padded slices of an array taken as one long row, on which numpy is about twice as quick.

A neighbour is then a fixed number of places away. Each slice also runs through the padding at the end of
each row, where the results mean nothing and are dropped.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Flat:
    """The layout of an array whose padding is `radius` cells wide."""

    def __init__(self, shape: tuple[int, ...], radius: int) -> None:
        self.stride, self._radius = shape[1], radius
        self._inside = shape[0] - 2 * radius, shape[1] - 2 * radius
        self.length = (self._inside[0] - 1) * self.stride + self._inside[1]

    def neighbours(self, flat: NDArray[Any], dx: int, dy: int) -> NDArray[Any]:
        """Return the cell at (dx, dy) from each cell, from the first inside the padding to the last."""
        start = (self._radius + dy) * self.stride + self._radius + dx
        return flat[start : start + self.length]

    def grid(self, results: NDArray[Any]) -> NDArray[Any]:
        """Return a 2-D view of the results for the cells inside the padding."""
        size = results.itemsize
        return np.ndarray(self._inside, results.dtype, results, strides=(self.stride * size, size))
