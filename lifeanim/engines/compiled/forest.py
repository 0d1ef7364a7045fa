"""The arrays of HashLife, and how a square of cells is found or added in them.

Every distinct square is held once, and named by a number: 0 is empty at any size, -n is leaf n, and n is
a node with four children. A child is always older than its parent.

Under a Life-like rule of two states a leaf is 32x32 bits, and each of its words is two rows, the upper one
in its low half. Under any other rule it is 8x8 bytes, a row to a word, and its other words are 0.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.jit import entry, inner
from lifeanim.engines.compiled.words import LANES, Rows, Words, load, merged, store, summed, widened

Squares = NDArray[np.int32]

BIT_LEAF_LEVEL, BYTE_LEAF_LEVEL = 5, 3
BIT_LEAF_SIDE, BYTE_LEAF_SIDE = 1 << BIT_LEAF_LEVEL, 1 << BYTE_LEAF_LEVEL
LEVELS = 64  # a square of level n has side 2 ** n
UNKNOWN = 2**31 - 1
FULL, PARTIAL = 4, 5  # `nodes`, after NW, NE, SW and SE: the result of a full step, and of a shorter one
PARTIAL_STEP = 3  # `wide_nodes`: how long the shorter one was
NODES, LEAVES, DEPTH, WORK = range(4)  # `state`

_SALTS = np.full(LANES, 0x2545F4914F6CDD1D).cumprod()


class Forest(NamedTuple):
    """Every square that a HashLife universe holds."""

    leaf_level: int
    nodes: Squares  # [node, column], 32 bytes a node
    wide_nodes: Words  # the same memory
    leaves: Words  # [leaf, word]
    slots: Words  # a hash table: the high half of a square's hash, and the square in the low half
    state: Words


@inner
def _mixed(word: int) -> int:
    """Return 32 bits that depend on every bit of a word."""
    return (word ^ (word >> 32 & 0xFFFFFFFF)) * 0x61C8864680B583EB >> 32


@inner
def node_hash(nw: int, ne: int, sw: int, se: int) -> int:
    """Return the hash of the node with these children."""
    return _mixed(((nw << 32) + ne) * 0x2545F4914F6CDD1D + ((sw << 32) + se) * 0x5851F42D4C957F2D)


@inner
def _leaf_hash(cells: Rows) -> int:
    """Return the hash of a leaf."""
    # A product carries bits only upwards, so they are folded down on either side of it.
    product = (cells ^ cells >> 29) * load(_SALTS, 0)
    return _mixed(summed(product ^ product >> 31))


@inner
def join(forest: Forest, nw: int, ne: int, sw: int, se: int) -> int:
    """Return the node with these children. The caller makes sure that there is room."""
    if not nw | ne | sw | se:
        return 0
    nodes, slots = forest.nodes, forest.slots
    slot = tag = node_hash(nw, ne, sw, se)
    while slots[slot & len(slots) - 1]:
        found = slots[slot & len(slots) - 1]
        node = found << 32 >> 32
        if found >> 32 == tag and node > 0:
            differs = nodes[node, 0] ^ nw | nodes[node, 1] ^ ne | nodes[node, 2] ^ sw | nodes[node, 3] ^ se
            if not differs:
                return node
        slot += 1
    node = forest.state[NODES]
    forest.state[NODES] += 1
    slots[slot & len(slots) - 1] = tag << 32 | node
    nodes[node, 0], nodes[node, 1], nodes[node, 2], nodes[node, 3] = nw, ne, sw, se
    nodes[node, FULL] = UNKNOWN
    return node


@inner
def leaf(forest: Forest, cells: Rows) -> int:
    """Return the leaf with these cells. The caller makes sure that there is room."""
    if not merged(cells):
        return 0
    slots = forest.slots
    slot = tag = _leaf_hash(cells)
    while slots[slot & len(slots) - 1]:
        found = slots[slot & len(slots) - 1]
        square = found << 32 >> 32
        if found >> 32 == tag and square < 0 and not merged(leaf_cells(forest, square) ^ cells):
            return square
        slot += 1
    square = -forest.state[LEAVES]
    forest.state[LEAVES] += 1
    slots[slot & len(slots) - 1] = tag << 32 | (square & 0xFFFFFFFF)
    store(forest.leaves, -square * LANES, cells)
    return square


@inner
def leaf_cells(forest: Forest, square: int) -> Rows:
    """Return the words of a leaf."""
    return load(forest.leaves, -square * LANES)


@entry
def add_nodes(forest: Forest, children: Squares, added: Squares) -> None:
    """Fill `added` with the node for each four children."""
    for n in range(len(added)):
        nw, ne = widened(children[n, 0]), widened(children[n, 1])
        added[n] = join(forest, nw, ne, widened(children[n, 2]), widened(children[n, 3]))


@entry
def add_leaves(forest: Forest, words: Words, added: Squares) -> None:
    """Fill `added` with the leaf for each row of words."""
    for n in range(len(added)):
        added[n] = leaf(forest, load(words, n * LANES))


@inner
def has_room(forest: Forest, count: int) -> bool:
    """Return whether that many more squares fit in the arrays, and leave the hash table half empty."""
    leaves = forest.state[LEAVES] + count
    squares = forest.state[NODES] + leaves
    return squares <= min(len(forest.nodes), len(forest.slots) // 2) and leaves <= len(forest.leaves)


@entry
def rehash(old: Words, slots: Words) -> None:
    """Copy a hash table's entries into a larger one. They go nearly in order, which memory is quick at."""
    for n in range(len(old)):
        if old[n]:
            slot = old[n] >> 32
            while slots[slot & len(slots) - 1]:
                slot += 1
            slots[slot & len(slots) - 1] = old[n]


@entry
def index(forest: Forest, first: int, end: int) -> None:
    """Enter a range of squares in the hash table."""
    nodes, slots = forest.nodes, forest.slots
    for square in range(first, end):
        if square > 0:
            nw, ne = widened(nodes[square, 0]), widened(nodes[square, 1])
            slot = tag = node_hash(nw, ne, widened(nodes[square, 2]), widened(nodes[square, 3]))
        else:
            slot = tag = _leaf_hash(leaf_cells(forest, square))
        while slots[slot & len(slots) - 1]:
            slot += 1
        slots[slot & len(slots) - 1] = (tag << 32 | (square & 0xFFFFFFFF)) if square else 0
