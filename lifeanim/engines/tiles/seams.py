"""A topology's padding as rectangles to copy between tiles."""

from functools import lru_cache

import numpy as np

from lifeanim.engines.compiled.field import TILE_HEIGHT, TILE_WIDTH
from lifeanim.engines.compiled.words import Words
from lifeanim.engines.edges import joined, ring
from lifeanim.life.topology import Topology


def wraps_whole_tiles(topology: Topology) -> bool:
    """Return whether a world is a plain torus of whole tiles, which needs no seams."""
    misfit = topology.width % TILE_WIDTH or topology.height % TILE_HEIGHT
    return topology.kind == "T" and not (misfit or topology.shift_x or topology.shift_y)


@lru_cache(maxsize=8)
def seams_of(topology: Topology) -> Words:
    """Return a field's `seams`. Along an infinite side every tile is alike, so tile 0 stands for all."""
    if topology.kind == "P" or topology.is_plane or wraps_whole_tiles(topology):
        return np.zeros((0, 8), np.int64)
    xs, ys = ring(topology, topology.width or TILE_WIDTH, topology.height or TILE_HEIGHT)
    source_xs, source_ys = joined(topology, xs, ys)
    (tile_x, bit), (tile_y, row) = np.divmod(source_xs, TILE_WIDTH), np.divmod(source_ys, TILE_HEIGHT)
    (to_x, to_bit), (to_y, to_row) = np.divmod(xs, TILE_WIDTH), np.divmod(ys, TILE_HEIGHT)
    keys = (tile_y << 32) + tile_x
    offsets = np.stack([to_x - tile_x, to_y - tile_y, to_row - row, to_bit - bit])
    # The ring comes edge by edge, so a run of cells that share an offset is a rectangle.
    differs = (np.diff(keys) != 0) | np.diff(offsets).any(axis=0) | (abs(np.diff(xs)) + abs(np.diff(ys)) != 1)
    starts = np.flatnonzero(np.append(True, differs))
    top, bottom = np.minimum.reduceat(row, starts), np.maximum.reduceat(row, starts) + 1
    bits = np.bitwise_or.reduceat(1 << to_bit, starts)
    seams = np.column_stack([keys[starts], top, bottom, bits, *offsets[:, starts]])
    return np.ascontiguousarray(seams[keys[starts].argsort()])
