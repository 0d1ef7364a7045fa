"""How a topology fills the padding: which cell of the board each cell just outside it copies."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.world import World
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.life.topology import Topology

Places = NDArray[np.int64]

MAX_JOINED_EDGE = 2**20


def ring(topology: Topology, width: int, height: int) -> tuple[Places, Places]:
    """Return the x and y of the cells just off a board, edge by edge. An infinite side is as given."""
    if max(width if topology.height else 0, height if topology.width else 0) > MAX_JOINED_EDGE:
        raise LifeanimError(
            f"A board whose edges join can be at most {MAX_JOINED_EDGE:,} cells along a side."
        )
    corner = 1 if topology.width else 0
    across = np.arange(-corner, width + corner) if topology.height else np.arange(0)
    down = np.arange(height if topology.width else 0)
    xs = np.concatenate([across, across, np.full_like(down, -1), np.full_like(down, width)])
    ys = np.concatenate([np.full_like(across, -1), np.full_like(across, height), down, down])
    return xs, ys


def joined(topology: Topology, xs: Places, ys: Places) -> tuple[Places, Places]:
    """Return the cells of the board that the cells of its ring copy. It is not for dead edges."""
    width, height = topology.width, topology.height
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
        # Any shift of a twisted edge counts as 1. bgolly shifts this way; Golly's help draws the other.
        mirror = length - 1 - bool(shift)
        return across, np.where(laps % 2, mirror - along, along)
    return across, along + laps * shift


def window_across_edges(world: World, topology: Topology, box: Box) -> Grid:
    """Return the states in a box. Off a board whose edges join, they are those beyond the join."""
    states = world.window(box)
    if topology.kind == "P" or topology.holds(box):
        return states
    on_board = topology.extent(box)
    off_board = np.ones(states.shape, bool)
    if inside := on_board.overlap(box):
        off_board[inside.slices_in(box)] = False
    rows, columns = np.nonzero(off_board)
    xs, ys = joined(topology, columns + box.x, rows + box.y)
    states[off_board] = world.window(on_board)[ys - on_board.y, xs - on_board.x]
    return states
