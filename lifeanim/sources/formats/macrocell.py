"""Macrocell (.mc), Golly's dump of a quadtree: one node a line, children first."""

import io
import re
from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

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


def _decode(text: str) -> Cells | Quadtree:
    """Return the cells that the lines of nodes describe."""
    levels, children, leaves = _read_nodes(text)
    if len(levels) == 1:
        return Cells.of()  # as Golly saves an empty world
    multistate = bool((levels == 1).any())
    if multistate and leaves.any():
        raise ParseError("It mixes two-state leaves with multi-state ones.")
    half = 1 << int(levels[-1]) - 1
    tree = Quadtree(levels, children, leaves, -half, 1 - half)
    tree = (_with_leaves_of_states(tree) if multistate else tree).pruned()
    return tree if tree.population else Cells.of()


def _read_nodes(text: str) -> tuple[NDArray[np.uint8], NDArray[np.int32], NDArray[np.uint64]]:
    """Return each node's level, children and leaf, up to the root. One of level 1 has states for children."""
    levels, children, leaves = array("B", [0]), array("i", [0] * 4), array("Q", [0])
    for number, padded in enumerate(io.BytesIO(text.encode()), 1):
        line = padded.decode().strip()
        if node := _NODE.fullmatch(line):
            level, *quarters = map(int, node.groups())
            _check_node(level, quarters, levels, number)
        elif frame := re.fullmatch(r"#FRAME\s+[0-9]+\s+([0-9]{1,9})", line):
            if (end := int(frame[1]) + 1) > len(levels):
                raise ParseError("A frame must refer to an earlier node.", number)
            del levels[end:], children[4 * end :], leaves[end:]
            break
        elif not line or line[0] == "#" or line[:4].upper() == "[M2]":
            continue
        elif _LEAF.fullmatch(line):
            level, quarters = LEAF_LEVEL, [0] * 4
        else:
            raise ParseError(f"{excerpt(line)} is neither an 8x8 leaf nor a node of five numbers.", number)
        levels.append(level)
        children.extend(quarters)
        leaves.append(0 if node else _leaf_bits(line))
    else:
        if max(levels[:-1], default=-1) >= levels[-1]:
            raise ParseError("Its last node is not the one largest. The file may be cut short.")
    return (
        np.array(levels, np.uint8),
        np.array(children, np.int32).reshape(-1, 4),
        np.array(leaves, np.uint64),
    )


def _check_node(level: int, children: list[int], levels: Sequence[int], line: int) -> None:
    """Refuse a node whose children cannot be, given the levels of the nodes before it."""
    if level > _TOP_LEVEL:
        raise too_far(line)
    if level == 1 and max(children) < 256:
        return
    if level < 2 or any(n >= len(levels) or (n and levels[n] != level - 1) for n in children):
        raise ParseError(
            "A node must refer to earlier nodes that are half as wide, or hold four states.", line
        )


def _leaf_bits(line: str) -> int:
    """Return a bit for each star in a leaf, from its top-left cell up."""
    rows = "".join([row.ljust(8, ".") for row in line.split("$", 8)[:8]])
    return int(rows[::-1].replace(".", "0").replace("*", "1"), 2)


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
