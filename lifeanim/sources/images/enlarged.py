"""Recognising a picture of a grid, in which each cell is a square of many pixels."""

import numpy as np
from numpy.typing import NDArray

_EDGE_CONTRAST = 24  # of 255: less than a pale grid line has, and more than JPEG's ripples
_FEWEST_EDGES = 5  # across and down together; fewer would fit some grid by chance
_FEWEST_CELLS = 3  # along a side
_SMALLEST_BLURRED_CELL = 6  # pixels; smaller cells must have exact edges, since near misses are everywhere
_LINE_SHARE = 1 / 8  # how far into a cell a grid line, or the blur of an edge, may reach
_MOST_CELLS = 1024  # along a side, where edges are not exact


def find_grid(shades: NDArray[np.uint8]) -> tuple[int, int] | None:
    """Return the columns and rows of the coarsest square grid that has all the image's edges on its lines."""
    height, width = shades.shape
    xs, ys = _edges(shades), _edges(shades.T)
    if len(xs) + len(ys) < _FEWEST_EDGES:
        return None
    exact = int(np.gcd.reduce([*xs, *ys, width, height]))
    if exact > 1 and min(width, height) >= _FEWEST_CELLS * exact:
        return width // exact, height // exact
    for columns in range(_FEWEST_CELLS, min(width // _SMALLEST_BLURRED_CELL, _MOST_CELLS) + 1):
        pitch = width / columns
        rows, reach = round(height / pitch), max(1, pitch * _LINE_SHARE)
        is_square = rows >= _FEWEST_CELLS and abs(height / rows - pitch) < pitch / 50
        if is_square and _lines_met(xs, pitch, reach) + _lines_met(ys, height / rows, reach) >= _FEWEST_EDGES:
            return columns, rows
    return None


def _edges(shades: NDArray[np.uint8]) -> NDArray[np.intp]:
    """Return each x at which some pixel differs clearly from the one on its left."""
    left, right = shades[:, :-1], shades[:, 1:]
    steps = np.maximum(left, right) - np.minimum(left, right)
    return np.flatnonzero(steps.max(axis=0) > _EDGE_CONTRAST) + 1


def _lines_met(edges: NDArray[np.intp], pitch: float, reach: float) -> float:
    """Count the grid lines that have an edge within `reach`. One edge elsewhere gives minus infinity."""
    lines = np.round(edges / pitch)
    return len(np.unique(lines)) if (abs(edges - lines * pitch) <= reach).all() else -np.inf
