"""History rules, such as LifeHistory: a Life-like rule whose cells also carry marks."""

from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np

from lifeanim.life.cells import Grid
from lifeanim.life.rule.base import Lattice, Rule
from lifeanim.life.rule.lifelike import LIFE, LifeLike

EMPTY, ALIVE, ENVELOPE, MARKED_ALIVE, MARKED_DEAD, START, WALL = range(7)
_NAMES = ("empty", "alive", "envelope", "marked alive", "marked dead", "start", "wall")

# Golly's Super rules have more kinds of mark. Each becomes the plain mark, on a live cell or a dead one.
FROM_SUPER = np.array([*range(WALL + 1), *[MARKED_ALIVE, MARKED_DEAD] * 125][:256], np.uint8)

# The next state of each state, if the cell is to be dead and if it is to be alive.
_IF_DEAD = (EMPTY, ENVELOPE, ENVELOPE, MARKED_DEAD, MARKED_DEAD, MARKED_DEAD, WALL)
_IF_ALIVE = (ALIVE, ALIVE, ALIVE, MARKED_ALIVE, MARKED_ALIVE, START, WALL)
_MARKING = np.column_stack([_IF_DEAD, _IF_ALIVE]).astype(np.uint8)
_NOT_MARKING = np.array([[EMPTY, ALIVE]] * WALL + [[WALL, WALL]], np.uint8)


@dataclass(frozen=True)
class History(Rule):
    """A two-state rule, in which odd states are alive and a cell that dies leaves a mark.

    Only a wall changes what lives: it is never born, and live cells next to it die.
    """

    base: LifeLike
    leaves_marks: bool = True
    states = WALL + 1
    state_meaning = "history"
    state_names = MappingProxyType(dict(enumerate(_NAMES)))
    counted_bits = 1

    @cached_property
    def name(self) -> str:  # type: ignore[override]
        """The base rule's name with History after it."""
        return ("Life" if self.base == LIFE else self.base.name) + "History"

    @cached_property
    def lattice(self) -> Lattice:  # type: ignore[override]
        """The base rule's lattice."""
        return self.base.lattice

    @property
    def cell_cost(self) -> float:
        """The cost of the base rule and of one look-up."""
        return self.base.cell_cost + 2

    def step(self, padded: Grid) -> Grid:
        """Return the next generation inside the padding."""
        cells, living = padded[1:-1, 1:-1], self.base.step(padded & np.uint8(1))
        if (walls := padded == WALL).any():
            living &= ~cells | (self.base.neighbour_counts(walls.view(np.uint8)) == 0)
        return (_MARKING if self.leaves_marks else _NOT_MARKING).take(2 * cells + living)

    def neighbour_counts(self, padded: Grid) -> Grid | None:
        """Return the number of neighbours in odd states."""
        return self.base.neighbour_counts(padded & np.uint8(1))
