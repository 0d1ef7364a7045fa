"""Converts between patterns and HashLife's squares.

A root is centred on the origin, so that every square lies on a multiple of its side and can be one pixel.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.forest import (
    BIT_LEAF_LEVEL,
    BIT_LEAF_SIDE,
    BYTE_LEAF_LEVEL,
    BYTE_LEAF_SIDE,
    Squares,
)
from lifeanim.engines.compiled.hash_cells import LEVEL
from lifeanim.engines.compiled.words import LANES, Words
from lifeanim.engines.hashlife.store import Store
from lifeanim.life.cells import Cells
from lifeanim.life.quadtree import Quadtree, packed_leaves


def root_of(store: Store, cells: Cells | Quadtree) -> int:
    """Return the root that holds these cells."""
    if not cells.population:
        return 0
    if isinstance(cells, Quadtree) and cells.levels[-1] >= store.leaf_level:
        level = int(cells.levels[-1])
        xs = np.array([0, 1, 0, 1]) + (cells.x - 1 >> level)
        ys = np.array([0, 0, 1, 1]) + (cells.y - 1 >> level)
        return _root(store, xs, ys, _realigned(store, cells))
    listed, side = cells.expanded(), 1 << store.leaf_level
    places, leaf = _distinct(np.stack([listed.xs >> store.leaf_level, listed.ys >> store.leaf_level], axis=1))
    words = np.zeros((len(places), LANES), np.int64)
    cell = (listed.ys & side - 1) * side + (listed.xs & side - 1)
    if store.leaf_level == BYTE_LEAF_LEVEL:
        words.view(np.uint8)[leaf, cell] = listed.states
    else:
        np.add.at(words.reshape(-1), leaf * LANES + (cell >> 6), 1 << (cell & 63))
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
    """Return the four squares of the root's size that a quadtree overlaps, wherever it lies.

    Each is cut out of a 2x2 block of the tree's nodes, at the same offset. So is each of its children, out
    of a block one level down. Going down finds the distinct blocks, and coming back up joins the cuts.
    """
    blocks = (len(tree.levels) - 1) * np.eye(4, dtype=np.int32)[::-1]
    parts = []
    for level in range(int(tree.levels[-1]) - 1, store.leaf_level - 1, -1):
        store.check_fits(4 * len(blocks))
        grid = tree.children[blocks].reshape(-1, 2, 2, 2, 2).transpose(0, 1, 3, 2, 4).reshape(-1, 4, 4)
        x, y = -tree.x >> level & 1, -tree.y >> level & 1
        cuts = [grid[:, y + dy : y + dy + 2, x + dx : x + dx + 2] for dy in (0, 1) for dx in (0, 1)]
        blocks, part = _distinct(np.stack(cuts, axis=1).reshape(-1, 4))
        parts.append(part.reshape(-1, 4))
    squares = store.leaves((_cut_bytes if store.leaf_level == BYTE_LEAF_LEVEL else _cut_bits)(tree, blocks))
    for part in reversed(parts):
        squares = store.nodes(squares[part])
    return squares


def _cut_bytes(tree: Quadtree, blocks: NDArray[np.integer]) -> Words:
    """Return the words of the leaf of bytes that lies across each 2x2 block of a tree's 8x8 nodes."""
    side = BYTE_LEAF_SIDE
    grids = tree.leaf_grids(blocks).reshape(-1, 2, 2, side, side).transpose(0, 1, 3, 2, 4)
    x, y, words = -tree.x % side, -tree.y % side, np.zeros((len(blocks), LANES, side), np.uint8)
    words[:, :side] = grids.reshape(-1, 2 * side, 2 * side)[:, y : y + side, x : x + side]
    return words.view("<i8")[:, :, 0]


def _cut_bits(tree: Quadtree, blocks: NDArray[np.integer]) -> Words:
    """Return the words of the leaf of bits that lies across each 2x2 block of a tree's 32x32 nodes."""
    nodes, block = np.unique(blocks, return_inverse=True)
    rows, side = _rows_of(tree, nodes)[block.reshape(-1, 4)], BIT_LEAF_SIDE
    x, y = -tree.x % side, -tree.y % side
    left, right = (rows[:, half::2].reshape(-1, 2 * side)[:, y : y + side] for half in (0, 1))
    return (left >> x | right << side - x).view("<i8")


def _rows_of(tree: Quadtree, nodes: NDArray[np.integer]) -> NDArray[np.uint32]:
    """Return the 32 rows of each 32x32 node of a tree of two states."""
    leaves = tree.leaves[tree.children[tree.children[nodes]]].astype("<u8")
    by_row = leaves.view(np.uint8).reshape(-1, 2, 2, 2, 2, 8).transpose(0, 1, 3, 5, 2, 4)
    return np.ascontiguousarray(by_row).reshape(-1, 4 * BIT_LEAF_SIDE).view("<u4")


def _distinct(rows: NDArray[Any]) -> tuple[NDArray[Any], Words]:
    """Return `np.unique(rows, axis=0, return_inverse=True)`, in a tenth of the time."""
    order = np.lexsort(rows.T)
    rows = rows[order]
    is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    inverse = np.empty_like(order)
    inverse[order] = is_new.cumsum() - 1
    return rows[is_new], inverse


def cells_under(store: Store, root: int) -> Cells | Quadtree:
    """Return the cells under a root."""
    if not root:
        return Cells.of()
    kept = store.reachable(np.array([root]), results=False)
    kept[0] = False
    squares = kept.nonzero()[0]
    levels = store.facts(root)[np.where(squares < store.node_count, squares, squares - len(kept)), LEVEL]
    leaves, nodes = squares[levels == store.leaf_level], squares[levels > store.leaf_level]
    as_subtrees = _bit_subtrees if store.leaf_level == BIT_LEAF_LEVEL else _byte_subtrees
    low_levels, low_children, cells = as_subtrees(store.forest.leaves[len(kept) - leaves])
    renamed = np.zeros(len(kept), np.int32)
    renamed[np.append(leaves, nodes)] = len(low_levels) - len(leaves) + np.arange(len(squares))
    children = np.concatenate([low_children, renamed[store.forest.nodes[nodes, :4]]])
    all_cells = np.zeros((len(children), *cells.shape[1:]), np.uint64)
    all_cells[1 : 1 + len(cells)] = cells
    corner = -1 << int(store.facts(root)[root, LEVEL]) - 1
    all_levels = np.append(low_levels, levels[levels > store.leaf_level]).astype(np.uint8)
    return Quadtree(all_levels, children, all_cells, corner, corner)


def _byte_subtrees(words: Words) -> tuple[Words, Squares, NDArray[np.uint64]]:
    """Return the levels and children of a quadtree's first nodes, and its leaves, for our leaves of bytes."""
    cells = packed_leaves(words.view(np.uint8).reshape(-1, LANES, BYTE_LEAF_SIDE)[:, :BYTE_LEAF_SIDE])
    return np.full(1 + len(words), BYTE_LEAF_LEVEL), np.zeros((1 + len(words), 4), np.int32), cells


def _bit_subtrees(words: Words) -> tuple[Words, Squares, NDArray[np.uint64]]:
    """Return the same for our leaves of bits, each of which is up to 16 + 4 + 1 nodes. Ours come last."""
    by_row = words.view(np.uint8).reshape(-1, 2, 2, 8, 2, 2)
    eights = np.ascontiguousarray(by_row.transpose(0, 1, 4, 2, 5, 3)).reshape(-1).view("<u8")
    sixteens = _numbered(eights != 0, 1).reshape(-1, 4)
    eights = eights[eights != 0]
    thirty_twos = _numbered(np.count_nonzero(sixteens, axis=1) > 0, 1 + len(eights)).reshape(-1, 4)
    sixteens = sixteens[sixteens.any(axis=1)]
    levels = np.repeat([3, 4, 5], [1 + len(eights), len(sixteens), len(words)])
    return levels, np.concatenate([np.zeros((1 + len(eights), 4), np.int32), sixteens, thirty_twos]), eights


def _numbered(present: NDArray[np.bool_], first: int) -> Squares:
    """Return the numbers from `first` on where a node is present, and 0 for the empty ones."""
    return np.where(present, present.cumsum() + first - 1, 0).astype(np.int32)
