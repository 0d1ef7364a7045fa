"""Finds the outlines of cells, so that a patch of one colour is one shape with no seams in it."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]  # rows of x and y


def outlines(mask: NDArray[np.bool_]) -> list[Points]:
    """Return the corners of each outline of the true cells. Those of holes run the other way round."""
    padded = np.pad(mask, 1).view(np.int8)
    across_from, across_to = _edges(np.diff(padded, axis=0))
    down_from, down_to = (ends[:, ::-1] for ends in _edges(-np.diff(padded.T, axis=0)))
    # At every corner as many edges leave as arrive, so sorting both by place pairs them off.
    following = _paired(down_to, across_from)[_paired(across_to, down_from)].tolist()
    corners = np.stack([across_from, across_to], axis=1).astype(float)
    found, seen = [], bytearray(len(following))
    for edge in range(len(following)):
        loop = []
        while not seen[edge]:
            seen[edge] = True
            loop.append(edge)
            edge = following[edge]
        if loop:
            found.append(corners[loop].reshape(-1, 2))
    return found


def _edges(steps: NDArray[np.int8]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the start and the end of each run in a row. A run of 1 goes right, and one of -1 goes left."""
    starts, ends = [], []
    for direction in (1, -1):
        ys, xs = np.nonzero(np.diff(steps == direction, axis=1))
        places = np.column_stack([xs, ys])
        start, end = (places[::2], places[1::2])[::direction]
        starts.append(start)
        ends.append(end)
    return np.vstack(starts), np.vstack(ends)


def _paired(arrivals: NDArray[np.intp], departures: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return, for each edge that arrives at a corner, one that leaves from it."""
    pairs = np.empty(len(arrivals), np.intp)
    pairs[np.lexsort(arrivals.T)] = np.lexsort(departures.T)
    return pairs
