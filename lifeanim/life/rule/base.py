"""What every family of rules offers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.cells import Cells, Grid
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.topology import Topology

MAX_STATES = 256

Colour = tuple[int, int, int]
Lattice = Literal["square", "hex"]
StateMeaning = Literal["life", "dying", "history", "distinct"]


class Rule(ABC):
    """An immutable rule of a cellular automaton. Rules pickle, and compare and hash by content."""

    name: str  # as the header of an RLE file spells it
    states: int  # cells hold 0 to `states - 1`, and 0 is empty space
    radius: int = 1  # how many cells away a neighbour can be
    lattice: Lattice = "square"  # a hexagon's neighbours are all but those to the NE and the SW
    phase_count: int = 1  # generations after which the same cells mean the same world: 2 if space flashes
    odd: bool = False  # the cells at hand are an odd generation of a rule with two phases
    counted_bits: int = 0xFF  # a cell counts towards population and bounds if its state has one of these
    fills_empty_space: bool = False  # a cell with no neighbours is born, so the world must be finite
    colours: Mapping[int, Colour] = MappingProxyType({})  # its own, by state. Any may be missing, even 0.
    state_names: Mapping[int, str] = MappingProxyType({})  # for a legend. Any may be missing.
    definition: str | None = None  # the text of a rule file that reads back as it, if its name is not enough

    @abstractmethod
    def step(self, padded: Grid) -> Grid:
        """Return the next generation of the cells inside a padding that is `radius` cells wide."""

    @property
    @abstractmethod
    def cell_cost(self) -> float:
        """Roughly how many nanoseconds `step` takes for each cell."""

    @cached_property
    def state_meaning(self) -> StateMeaning:
        """What the states stand for, which decides how they are drawn.

        life: 0 is dead and 1 is alive.
        dying: 1 is alive, and a cell that dies goes through 2, 3, ... back to 0.
        history: odd states are alive, and even ones are dead cells that carry a mark.
        distinct: each state is a different thing, in no order.
        """
        return "life" if self.states == 2 else "dying"

    def after(self, generations: int) -> "Rule":
        """Return the rule for carrying on from the cells of a later generation."""
        return self

    def counted(self, cells: Cells | Quadtree) -> Cells | Quadtree:
        """Return the cells that count towards population and bounds."""
        if self.counted_bits == 0xFF:
            return cells
        return cells.recoded(np.arange(MAX_STATES, dtype=np.uint8) & np.uint8(self.counted_bits))

    def neighbour_counts(self, padded: Grid) -> NDArray[np.integer] | None:
        """Return how many live neighbours each cell inside the padding has, or None if none are counted."""
        return None

    def world_obstacle(self, topology: Topology) -> str | None:
        """Return a sentence on why the rule cannot run in a world, or None if it can."""
        if self.fills_empty_space and not topology.board:
            return f"{self.name} brings empty space to life. Give it a board, such as 100x100."
        return None
