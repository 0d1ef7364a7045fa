"""HashLife's memory: a forest that grows up to a cap, and is then cleared of what is no longer needed."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled import hash_cells
from lifeanim.engines.compiled.forest import (
    FULL,
    LEAVES,
    LEVELS,
    NODES,
    PARTIAL,
    PARTIAL_STEP,
    UNKNOWN,
    Forest,
    Squares,
    add_leaves,
    add_nodes,
    has_room,
    index,
    rehash,
)
from lifeanim.engines.compiled.words import LANES, Words, zeroed_words
from lifeanim.life.limits import OutOfRoom

_BYTES_A_SQUARE = 160  # a node, half a leaf, two slots and the facts
_FIRST_CAPACITY, _FIRST_SLOTS = 2**12, 2**14
_SQUARES_A_CALL = 2**19


class Store:
    """Owns a forest's arrays. Its facts count the cells whose state has one of the `counted` bits."""

    forest: Forest

    def __init__(self, memory: int, leaf_level: int, counted: int) -> None:
        self.memory, self.leaf_level, self.counted = memory, leaf_level, counted
        self._most = memory // _BYTES_A_SQUARE
        self._state = np.zeros(4, np.int64)
        self._adopt(np.zeros((1, 8), np.int32), np.zeros((1, LANES), np.int64), 0)

    @property
    def node_count(self) -> int:
        """The number of nodes."""
        return self._counts[0]

    def facts(self, root: int) -> Words:
        """Return the facts, filled in under a root. Most squares are only intermediate, and need none."""
        if root and not self._facts[root, hash_cells.LEVEL]:
            hash_cells.fill_facts(
                self.forest, self._facts, root, self.counted, np.empty(4 * LEVELS, np.int64)
            )
        return self._facts

    def leaves(self, words: Words) -> Squares:
        """Return the squares with these cells."""
        added = np.empty(len(words), np.int32)
        for first, end in _chunks(0, len(words)):
            self._reserve(end - first)
            add_leaves(self.forest, np.ascontiguousarray(words[first:end]), added[first:end])
        return added

    def nodes(self, children: NDArray[np.integer]) -> Squares:
        """Return the squares with these children."""
        added = np.empty(len(children), np.int32)
        for first, end in _chunks(0, len(children)):
            self._reserve(end - first)
            add_nodes(self.forest, np.ascontiguousarray(children[first:end], np.int32), added[first:end])
        return added

    def check_fits(self, count: int) -> None:
        """Refuse more squares than the memory can ever hold."""
        if count > self._most:
            raise self._out_of_room()

    def has_room(self, count: int) -> bool:
        """Return whether that many more squares fit in the arrays as they are."""
        return has_room.py_func(self.forest, count)  # type: ignore[attr-defined]

    def make_room(self, roots: Words, count: int) -> Words:
        """Grow, or at the cap drop what `roots` do not need. Return the roots' new numbers."""
        if self._grow(count):
            return roots
        # Results are worth keeping, but not if they would bring on the next collection at once.
        kept = self.reachable(roots, results=True)
        if self._capacity_for(kept) > self._most // 2:
            kept = self.reachable(roots, results=False)
            if self._capacity_for(kept) > self._most * 3 // 4:
                raise self._out_of_room()
        return self.take(self, kept, self._most)[roots].astype(np.int64)

    def reachable(self, roots: Words, results: bool) -> NDArray[np.bool_]:
        """Return a flag for each square that the roots lead to, indexed by square as the facts are."""
        seen = np.zeros(sum(self._counts) - 1, np.bool_)
        seen[0] = True
        frontier: NDArray[np.integer] = roots
        while len(frontier):
            frontier = np.sort(frontier[~seen[frontier]])
            seen[frontier] = True
            nodes = frontier[np.diff(frontier.clip(0), prepend=0) > 0]
            frontier = self.forest.nodes[nodes, : FULL + results].ravel()
            frontier = frontier[frontier != UNKNOWN]
        return seen

    def take(self, source: "Store", kept: NDArray[np.bool_], capacity: int = 0) -> Squares:
        """Hold just the `kept` squares of a store, in order. Return their new numbers, by the old ones."""
        count = source._counts[0]
        old_nodes = kept[:count].nonzero()[0]
        old_leaves = np.append(0, kept[: count - 1 : -1].nonzero()[0] + 1)
        renamed = np.full(len(kept), UNKNOWN, np.int32)
        renamed[old_nodes], renamed[-old_leaves] = np.arange(len(old_nodes)), -np.arange(len(old_leaves))
        nodes = source.forest.nodes[old_nodes]
        for column in range(PARTIAL + 1):
            squares = nodes[:, column]
            known = squares != UNKNOWN
            nodes[:, column] = np.where(known, renamed[squares * known], UNKNOWN)
        nodes.view(np.int64)[nodes[:, PARTIAL] == UNKNOWN, PARTIAL_STEP] = 0
        capacity = max(capacity, 2 * source._capacity_for(kept))
        self._state[:] = source._state
        self._adopt(nodes, source.forest.leaves[old_leaves], capacity)
        return renamed

    @property
    def _counts(self) -> tuple[int, int]:
        """The numbers of nodes and of leaves, each with its empty one."""
        return int(self.forest.state[NODES]), int(self.forest.state[LEAVES])

    def _capacity_for(self, kept: NDArray[np.bool_]) -> int:
        """Return the least capacity that holds the `kept` squares."""
        return int(max(np.count_nonzero(kept), 2 * np.count_nonzero(kept[self._counts[0] :])))

    def _reserve(self, count: int) -> None:
        """Grow until that many more squares fit."""
        while not self.has_room(count):
            if not self._grow(count):
                raise self._out_of_room()

    def _grow(self, count: int) -> bool:
        """Enlarge whichever array lacks room for that many more squares. Return False at the cap."""
        (nodes, leaves), forest = self._counts, self.forest
        if 2 * (nodes + leaves + count) > len(forest.slots):
            # Every page of a hash table gets touched, so it grows only as it must.
            self.forest = forest._replace(slots=np.zeros(4 * len(forest.slots), np.int64))
            rehash(forest.slots, self.forest.slots)
        elif len(forest.nodes) < self._most:
            # In large strides: each one copies every square, and untouched memory costs nothing.
            self._allocate(forest.nodes[:nodes], forest.leaves[:leaves], forest.slots, 16 * len(forest.nodes))
        else:
            return False
        return True

    def _adopt(self, nodes: Squares, leaves: Words, capacity: int) -> None:
        """Make a new forest of these squares, with a new hash table."""
        slots = _FIRST_SLOTS
        while slots < 3 * (len(nodes) + len(leaves)):
            slots *= 4
        self._allocate(nodes, leaves, np.zeros(slots, np.int64), capacity)
        for first, end in _chunks(1 - len(leaves), len(nodes)):
            index(self.forest, first, end)

    def _allocate(self, nodes: Squares, leaves: Words, slots: Words, capacity: int) -> None:
        """Make a forest of these squares and their hash table, with room for `capacity` squares."""
        capacity = min(max(capacity, _FIRST_CAPACITY), self._most)
        wide_nodes = zeroed_words(capacity * 4).reshape(-1, 4)
        forest = Forest(
            leaf_level=self.leaf_level,
            nodes=wide_nodes.view(np.int32),
            wide_nodes=wide_nodes,
            leaves=zeroed_words(capacity // 2 * LANES).reshape(-1, LANES),
            slots=slots,
            state=self._state,
        )
        forest.nodes[: len(nodes)], forest.leaves[: len(leaves)] = nodes, leaves
        forest.state[NODES], forest.state[LEAVES] = len(nodes), len(leaves)
        self.forest, self._facts = forest, np.zeros((capacity, 6), np.int64)

    def _out_of_room(self) -> OutOfRoom:
        """Return the error for a pattern that does not fit."""
        return OutOfRoom(
            f"The pattern is too irregular for HashLife's {self.memory / 2**20:,.0f} MiB of memory. "
            "Try the tiles engine, or stop at an earlier generation."
        )


def _chunks(first: int, end: int) -> list[tuple[int, int]]:
    """Return a range in pieces, between which Python can see a Ctrl-C."""
    return [(start, min(start + _SQUARES_A_CALL, end)) for start in range(first, end, _SQUARES_A_CALL)]
