"""Between patterns and HashLife's squares.

A root is centred on the origin, so that every square lies on a multiple of its side and can be one pixel.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.forest import LEAF_LEVEL, LEAF_SIDE, Squares
from lifeanim.engines.compiled.hash_cells import LEVEL
from lifeanim.engines.compiled.words import LANES, Words
from lifeanim.engines.store import Store
from lifeanim.life.cells import Cells
from lifeanim.life.quadtree import Quadtree


def plant(store: Store, cells: Cells | Quadtree) -> int:
    """The root that holds these cells."""
    if not cells.population:
        return 0
    if isinstance(cells, Quadtree) and cells.levels[-1] >= LEAF_LEVEL:
        level = int(cells.levels[-1])
        xs, ys = (
            np.array([0, 1, 0, 1]) + (cells.x - 1 >> level),
            np.array([0, 0, 1, 1]) + (cells.y - 1 >> level),
        )
        return _root(store, xs, ys, _realigned(store, cells))
    listed = cells.expanded()
    places, leaf = _distinct(np.stack([listed.xs >> LEAF_LEVEL, listed.ys >> LEAF_LEVEL], axis=1))
    words = np.zeros((len(places), LANES), np.int64)
    bit = (listed.ys & LEAF_SIDE - 1) * LEAF_SIDE + (listed.xs & LEAF_SIDE - 1)
    np.add.at(words.reshape(-1), leaf * LANES + (bit >> 6), 1 << (bit & 63))
    return _root(store, places[:, 0], places[:, 1], store.leaves(words))


def _root(store: Store, xs: Words, ys: Words, squares: Squares) -> int:
    """Join squares of one size, at positions counted in that size, until four meet at the origin."""
    xs, ys, squares = xs[squares != 0], ys[squares != 0], squares[squares != 0]
    while min(xs.min(), ys.min()) < -1 or max(xs.max(), ys.max()) > 0:
        places, parent = _distinct(np.stack([xs >> 1, ys >> 1], axis=1))
        children = np.zeros((len(places), 4), np.int32)
        children[parent, 2 * (ys & 1) + (xs & 1)] = squares
        xs, ys, squares = places[:, 0], places[:, 1], store.nodes(children)
    children = np.zeros((1, 4), np.int32)
    children[0, 2 * (ys + 1) + xs + 1] = squares
    return int(store.nodes(children)[0])


def _realigned(store: Store, tree: Quadtree) -> Squares:
    """The four squares of the root's size that a quadtree overlaps, wherever it lies.

    Each is cut out of a 2x2 block of the tree's nodes, at the same offset. So is each of its children, out
    of a block one level down. Going down finds the distinct blocks, and coming back up joins the cuts.
    """
    blocks = (len(tree.levels) - 1) * np.eye(4, dtype=np.int32)[::-1]
    parts = []
    for level in range(int(tree.levels[-1]) - 1, LEAF_LEVEL - 1, -1):
        store.check_fits(4 * len(blocks))
        grid = tree.children[blocks].reshape(-1, 2, 2, 2, 2).transpose(0, 1, 3, 2, 4).reshape(-1, 4, 4)
        x, y = -tree.x >> level & 1, -tree.y >> level & 1
        cuts = [grid[:, y + dy : y + dy + 2, x + dx : x + dx + 2] for dy in (0, 1) for dx in (0, 1)]
        blocks, part = _distinct(np.stack(cuts, axis=1).reshape(-1, 4))
        parts.append(part.reshape(-1, 4))
    nodes, block = np.unique(blocks, return_inverse=True)
    rows = _rows_of(tree, nodes)[block.reshape(-1, 4)]
    x, y = -tree.x % LEAF_SIDE, -tree.y % LEAF_SIDE
    left, right = (rows[:, side::2].reshape(-1, 2 * LEAF_SIDE)[:, y : y + LEAF_SIDE] for side in (0, 1))
    squares = store.leaves((left >> x | right << LEAF_SIDE - x).view("<i8"))
    for part in reversed(parts):
        squares = store.nodes(squares[part])
    return squares


def _rows_of(tree: Quadtree, nodes: NDArray[np.integer]) -> NDArray[np.uint32]:
    """The 32 rows of each 32x32 node."""
    leaves = tree.leaves[tree.children[tree.children[nodes]]].astype("<u8")
    by_row = leaves.view(np.uint8).reshape(-1, 2, 2, 2, 2, 8).transpose(0, 1, 3, 5, 2, 4)
    return np.ascontiguousarray(by_row).reshape(-1, 4 * LEAF_SIDE).view("<u4")


def _distinct(rows: NDArray[Any]) -> tuple[NDArray[Any], Words]:
    """`np.unique(rows, axis=0, return_inverse=True)`, in a tenth of the time."""
    order = np.lexsort(rows.T)
    rows = rows[order]
    is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    inverse = np.empty_like(order)
    inverse[order] = is_new.cumsum() - 1
    return rows[is_new], inverse


def harvest(store: Store, root: int) -> Cells | Quadtree:
    """The cells under a root."""
    if not root:
        return Cells.of()
    kept = store.reachable(np.array([root]), results=False)
    kept[0] = False
    squares = kept.nonzero()[0]
    levels = store.facts(root)[np.where(squares < store.node_count, squares, squares - len(kept)), LEVEL]
    leaves, nodes = squares[levels == LEAF_LEVEL], squares[levels > LEAF_LEVEL]
    # A leaf of ours is 16 + 4 + 1 nodes of a Quadtree, whose node 0 stands for any that is empty.
    by_row = store.forest.leaves[len(kept) - leaves].view(np.uint8).reshape(-1, 2, 2, 8, 2, 2)
    eights = np.ascontiguousarray(by_row.transpose(0, 1, 4, 2, 5, 3)).reshape(-1).view("<u8")
    sixteens = _numbered(eights != 0, 1).reshape(-1, 4)
    eights = eights[eights != 0]
    thirty_twos = _numbered(np.count_nonzero(sixteens, axis=1) > 0, 1 + len(eights)).reshape(-1, 4)
    sixteens = sixteens[sixteens.any(axis=1)]
    renamed = np.zeros(len(kept), np.int32)
    renamed[np.append(leaves, nodes)] = 1 + len(eights) + len(sixteens) + np.arange(len(squares))
    small_levels = np.repeat([3, 4, 5], [1 + len(eights), len(sixteens), len(leaves)])
    childless = np.zeros((1 + len(eights), 4), np.int32)
    children = np.concatenate([childless, sixteens, thirty_twos, renamed[store.forest.nodes[nodes, :4]]])
    bits = np.zeros(len(children), np.uint64)
    bits[1 : 1 + len(eights)] = eights
    corner = -1 << int(store.facts(root)[root, LEVEL]) - 1
    all_levels = np.append(small_levels, levels[levels > LEAF_LEVEL]).astype(np.uint8)
    return Quadtree(all_levels, children, bits, corner, corner)


def _numbered(present: NDArray[np.bool_], first: int) -> Squares:
    return np.where(present, present.cumsum() + first - 1, 0).astype(np.int32)
