"""A pattern: cells, with the rule and the world they live in."""

from dataclasses import dataclass

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.rule import LIFE, Rule
from lifeanim.life.topology import PLANE, Topology


@dataclass(frozen=True)
class Pattern:
    """Immutable. On a board, cells are in the board's coordinates and all lie on it."""

    cells: Cells | Quadtree
    rule: Rule = LIFE
    topology: Topology = PLANE
    name: str | None = None

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self.cells.population

    @property
    def bounds(self) -> Box | None:
        """(x, y, width, height) around the cells, or None if there are none."""
        return self.cells.bounds
