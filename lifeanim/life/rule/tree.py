"""The @TREE section of a rule file: a decision tree that asks for one cell's state at each level."""

import re

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.cells import Grid
from lifeanim.life.rule.base import MAX_STATES
from lifeanim.life.rule.sections import NE, NW, SE, SW, C, E, N, Place, RuleLine, S, W, settings

_PLACES = {"4": (N, W, E, S, C), "8": (NW, NE, SW, SE, N, W, E, S, C)}  # in the order that they are asked
_MOST_NODES = 10**8


class RuleTree:
    """A rule tree. Each node has a child for each state, and the children of the lowest are next states."""

    def __init__(self, section: list[RuleLine]) -> None:
        (states, neighbours, count), lines = settings(section, ("num_states", "num_neighbors", "num_nodes"))
        self.states = states.integer(states.text, "num_states", 2, MAX_STATES)
        self.places: tuple[Place, ...] = _PLACES[neighbours.choice(neighbours.text, "num_neighbors", _PLACES)]
        if count.integer(count.text, "num_nodes", 1, _MOST_NODES) != len(lines):
            raise count.fault(f"num_nodes is {count.text}, but {len(lines):,} nodes follow.")
        depths, self._children = np.zeros(len(lines), np.int32), np.zeros((len(lines), self.states), np.int32)
        node = re.compile(rf"[0-9](?:\s+[0-9]{{1,9}}){{{self.states}}}", re.ASCII)
        for number, line in enumerate(lines):
            if not node.fullmatch(line.text):
                raise line.fault(f"A node must be its depth and {self.states} more numbers.")
            depth, *children = map(int, line.text.split())
            depths[number], self._children[number] = depth, children
        self._check(lines, depths)

    def next_states(self, neighbourhoods: Grid) -> Grid:
        """Return the next state of each neighbourhood, given as states indexed [place, neighbourhood]."""
        nodes = np.full(neighbourhoods.shape[1], len(self._children) - 1)
        for states in neighbourhoods:
            nodes = self._children.take(nodes * self.states + states)
        return nodes.astype(np.uint8)

    def _check(self, lines: list[RuleLine], depths: NDArray[np.int32]) -> None:
        """Refuse a tree in which a walk from the root might not end at a state."""
        children, lowest = self._children, depths == 1
        earlier = children < np.arange(len(lines))[:, None]
        one_down = earlier & (depths[children * earlier] == depths[:, None] - 1)
        sound = np.where(lowest, children.max(axis=1) < self.states, one_down.all(axis=1))
        if not sound.all():
            first = int(sound.argmin())
            wanted = f"states below {self.states}" if lowest[first] else "earlier nodes, one level down"
            raise lines[first].fault(f"A node of depth {depths[first]} must list {wanted}.")
        if depths[-1] != len(self.places):
            raise lines[-1].fault(f"The last node is the root, and must have depth {len(self.places)}.")
