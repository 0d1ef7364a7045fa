"""How a topology fills the padding: which cell of the board each cell just outside it copies."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.topology import Topology

Places = NDArray[np.int64]


def ring(width: int, height: int) -> tuple[Places, Places]:
    """The x and y of the cells that surround a board."""
    across, down = np.arange(-1, width + 1), np.arange(height)
    xs = np.concatenate([across, across, np.full(height, -1), np.full(height, width)])
    ys = np.concatenate([np.full(width + 2, -1), np.full(width + 2, height), down, down])
    return xs, ys


def joined(topology: Topology, xs: Places, ys: Places) -> tuple[Places, Places]:
    """The cells that stand for (xs, ys), which are at most one step off the board. Dead edges join nothing."""
    width, height = topology.width, topology.height
    if topology.kind == "P":
        return xs, ys
    if topology.kind == "S":
        x, y = xs.clip(0, width - 1), ys.clip(0, height - 1)
        mirrored = (x != xs) ^ (y != ys)
        return np.where(mirrored, y, x), np.where(mirrored, x, y)
    both_twisted = topology.kind == "C"
    ys, xs = _cross(ys, height, xs, width, topology.shift_x, topology.twist_x or both_twisted)
    xs, ys = _cross(xs, width, ys, height, topology.shift_y, topology.twist_y or both_twisted)
    return xs, ys % height if height else ys


def _cross(
    across: Places, side: int, along: Places, length: int, shift: int, twisted: bool
) -> tuple[Places, Places]:
    """Bring cells back over one pair of edges, which are `side` apart and `length` long."""
    if not side:
        return across, along
    laps, across = np.divmod(across, side)
    if twisted:
        # As in Golly, any shift of a twisted edge counts as 1, and only if the edge's length is even.
        mirror = length if shift and length % 2 == 0 else length - 1
        return across, np.where(laps % 2, mirror - along, along)
    return across, along + laps * shift
