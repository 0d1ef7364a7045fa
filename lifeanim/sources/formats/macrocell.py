"""Macrocell (.mc), Golly's dump of a quadtree: one node a line, children first."""

import io
import re
from array import array
from functools import lru_cache

import numpy as np

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.life.quadtree import LEAF_LEVEL, Quadtree, packed_leaves
from lifeanim.sources.parsing.checks import too_far
from lifeanim.sources.parsing.comments import comment, is_odd
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name

_TOP_LEVEL = MAX_COORDINATE.bit_length()
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$*")
_NODE = re.compile(r"\s+".join(["([0-9]{1,9})"] * 5))


def read(text: str) -> ParsedSource:
    """Read a macrocell file, of two states or of many. A timeline gives its first frame."""
    generation = comment(text, r"#FRAMES +[0-9]+ ").value or comment(text, "#G").value
    return ParsedSource(
        lambda: _decode(text),
        name=tidy_name(comment(text, r"#N\b").value),
        rule=comment(text, "#R"),
        odd=is_odd(generation),
        origin="middle",
    )


class _Nodes:
    """The nodes read so far, numbered from 1 as in the file. One of level 1 has four states for children."""

    def __init__(self) -> None:
        self.levels, self.children, self.leaves = array("B", [0]), array("i", [0] * 4), array("Q", [0])
        self.populations = array("d", [0])

    def add_leaf(self, line: str) -> None:
        """Add the 8x8 leaf that a line of dots and stars draws."""
        bits = sum(_row_bits(row) << 8 * y for y, row in enumerate(line.split("$", 8)[:8]))
        self._add(LEAF_LEVEL, [0] * 4, bits, bits.bit_count())

    def add_node(self, level: int, children: list[int], line: int) -> None:
        """Add a node, and refuse one whose children cannot be."""
        if level > _TOP_LEVEL:
            raise too_far(line)
        if level == 1 and max(children) < 256:
            self._add(level, children, 0, 4 - children.count(0))
            return
        if level < 2 or any(n >= len(self.levels) or (n and self.levels[n] != level - 1) for n in children):
            raise ParseError(
                "A node must refer to earlier nodes that are half as wide, or hold four states.", line
            )
        counts = [self.populations[n] for n in children]
        self._add(
            level, [n if count else 0 for n, count in zip(children, counts, strict=True)], 0, sum(counts)
        )

    def keep_up_to(self, last: int) -> None:
        """Drop the nodes after one."""
        del self.levels[last + 1 :], self.leaves[last + 1 :], self.populations[last + 1 :]
        del self.children[4 * last + 4 :]

    def _add(self, level: int, children: list[int], bits: int, population: float) -> None:
        """Add a node or a leaf."""
        self.levels.append(level)
        self.children.extend(children)
        self.leaves.append(bits)
        self.populations.append(population)


@lru_cache(maxsize=512)
def _row_bits(row: str) -> int:
    """Return a bit for each star in a row of a leaf."""
    return sum(1 << x for x, cell in enumerate(row) if cell == "*")


def _decode(text: str) -> Cells | Quadtree:
    """Return the cells that the lines of nodes describe."""
    nodes, root = _Nodes(), None
    for number, padded in enumerate(io.BytesIO(text.encode()), 1):
        line = padded.decode().strip()
        if frame := re.fullmatch(r"#FRAME\s+[0-9]+\s+([0-9]{1,9})", line):
            if (root := int(frame[1])) >= len(nodes.levels):
                raise ParseError("A frame must refer to an earlier node.", number)
            nodes.keep_up_to(root)
            break
        if not line or line[0] == "#" or line[:4].upper() == "[M2]":
            continue
        if node := _NODE.fullmatch(line):
            level, *children = map(int, node.groups())
            nodes.add_node(level, children, number)
        elif _LEAF.fullmatch(line):
            nodes.add_leaf(line)
        else:
            raise ParseError(f"{excerpt(line)} is neither an 8x8 leaf nor a node of five numbers.", number)
    levels, leaves = np.array(nodes.levels, np.uint8), np.array(nodes.leaves, np.uint64)
    if len(levels) == 1:
        return Cells.of()  # as Golly saves an empty world
    if root is None and levels[:-1].max() >= levels[-1]:
        raise ParseError("Its last node is not the one largest. The file may be cut short.")
    multistate = bool((levels == 1).any())
    if multistate and leaves.any():
        raise ParseError("It mixes two-state leaves with multi-state ones.")
    if not nodes.populations[-1]:
        return Cells.of()
    half = 1 << nodes.levels[-1] - 1
    tree = Quadtree(levels, np.array(nodes.children, np.int32).reshape(-1, 4), leaves, -half, 1 - half)
    return _with_leaves_of_states(tree) if multistate else tree


def _with_leaves_of_states(tree: Quadtree) -> Quadtree:
    """Return a proper quadtree for one that goes down to nodes of four states, by making those 8x8 leaves."""
    levels, children = tree.levels, tree.children
    while levels[-1] < LEAF_LEVEL:  # so small a root becomes the top-left corner of a leaf
        children = np.vstack([children, np.array([len(levels) - 1, 0, 0, 0], np.int32)])
        levels = np.append(levels, levels[-1] + np.uint8(1))
    kept = np.append(0, np.flatnonzero(levels >= LEAF_LEVEL))
    renamed = np.zeros(len(levels), np.int32)
    renamed[kept] = np.arange(len(kept))
    levels, is_leaf = levels[kept], levels[kept] == LEAF_LEVEL
    # Each level's corner is a bit of y and a bit of x.
    states = children.astype(np.uint8)[children[children[kept[is_leaf]]]].reshape(-1, 2, 2, 2, 2, 2, 2)
    grids = np.zeros((len(kept), 8, 8), np.uint8)
    grids[is_leaf] = states.transpose(0, 1, 3, 5, 2, 4, 6).reshape(-1, 8, 8)
    return Quadtree(levels, renamed[children[kept]], packed_leaves(grids), tree.x, tree.y)
