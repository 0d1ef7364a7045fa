"""Macrocell (.mc), Golly's dump of a quadtree: one node a line, children first."""

import io
import re
from array import array
from functools import lru_cache

import numpy as np

from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.life.quadtree import LEAF_LEVEL, Quadtree
from lifeanim.sources.checks import ParseError, check_population, excerpt, too_far
from lifeanim.sources.comments import comment, is_odd
from lifeanim.sources.parsed import ParsedSource, tidy_name

_TOP_LEVEL = MAX_COORDINATE.bit_length()
_LEAF = re.compile(r"(?:[.*]{0,8}\$){0,7}[.*]{0,8}\$*")
_NODE = re.compile(r"\s+".join(["([0-9]{1,9})"] * 5))


def read(text: str) -> ParsedSource:
    return ParsedSource(
        lambda: _decode(text),
        name=tidy_name(comment(text, r"#N\b").value),
        rule=comment(text, "#R"),
        odd=is_odd(comment(text, "#G").value),
        origin="middle",
    )


class _Nodes:
    """Numbered from 1 as in the file. A node of level 1 has four states in place of children."""

    def __init__(self) -> None:
        self.levels, self.children, self.leaves = array("B", [0]), array("i", [0] * 4), array("Q", [0])
        self.populations = array("d", [0])

    def add_leaf(self, line: str) -> None:
        bits = sum(_row_bits(row) << 8 * y for y, row in enumerate(line.split("$", 8)[:8]))
        self._add(LEAF_LEVEL, [0] * 4, bits, bits.bit_count())

    def add_node(self, level: int, children: list[int], line: int) -> None:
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

    def _add(self, level: int, children: list[int], bits: int, population: float) -> None:
        self.levels.append(level)
        self.children.extend(children)
        self.leaves.append(bits)
        self.populations.append(population)


@lru_cache(maxsize=512)
def _row_bits(row: str) -> int:
    return sum(1 << x for x, cell in enumerate(row) if cell == "*")


def _decode(text: str) -> Cells | Quadtree:
    nodes = _Nodes()
    for number, padded in enumerate(io.BytesIO(text.encode()), 1):
        line = padded.decode().strip()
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
    if levels[:-1].max() >= levels[-1]:
        raise ParseError("Its last node is not the one largest. The file may be cut short.")
    multistate = bool((levels == 1).any())
    if multistate and leaves.any():
        raise ParseError("It mixes two-state leaves with multi-state ones.")
    if not nodes.populations[-1]:
        return Cells.of()
    half = 1 << nodes.levels[-1] - 1
    tree = Quadtree(levels, np.array(nodes.children, np.int32).reshape(-1, 4), leaves, -half, 1 - half)
    if not multistate:
        return tree
    check_population(nodes.populations[-1])
    return _expanded_states(tree)


def _expanded_states(tree: Quadtree) -> Cells:
    """One level at a time, until the children are states."""
    nodes, xs, ys = np.array([len(tree.levels) - 1]), np.array([tree.x]), np.array([tree.y])
    for level in range(int(tree.levels[-1]), 0, -1):
        children = tree.children[nodes]
        parent, corner = np.nonzero(children)
        nodes = children[parent, corner]
        xs, ys = xs[parent] + (corner % 2 << level - 1), ys[parent] + (corner // 2 << level - 1)
    return Cells.of(xs, ys, nodes)
