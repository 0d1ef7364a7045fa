"""A pattern: cells, with the rule and the world they live in."""

import operator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, overlaid
from lifeanim.life.limits import (
    MAX_BOARD_CELLS,
    MAX_CELLS,
    check_listable,
    check_reach,
)
from lifeanim.life.notation import rule_text
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.rule import LIFE, Rule
from lifeanim.life.topology import PLANE, Topology


@dataclass(frozen=True, eq=False, repr=False)
class BasePattern:
    """Cells, with the rule and the world that they live in. The public `Pattern` can also run itself.

    It is immutable. On a board, cells are in the board's coordinates and all lie on it.
    """

    cells: Cells | Quadtree
    rule: Rule = LIFE
    topology: Topology = PLANE
    name: str | None = None
    is_of_image: bool = False  # so a recipe must not hold more of it than its film shows

    @property
    def population(self) -> int:
        """The number of cells that are not dead. The marks of a History rule do not count."""
        return self._counted.population

    @property
    def bounds(self) -> Box | None:
        """The (x, y, width, height) around the cells, or None if there are none."""
        return self._counted.bounds

    def to_array(self, *, marks: bool = False) -> NDArray[Any]:
        """Return a new array, indexed [y, x], of the board or else the box around the cells.

        It holds states as uint8, or the values of your own simulation. Under a History rule it holds
        1 for each live cell, unless `marks` asks for the states.
        """
        cells = self.cells if marks else self._counted
        box = self.topology.extent(cells.bounds or Box(0, 0, 0, 0))
        if box.area > MAX_BOARD_CELLS:
            raise LifeanimError(
                f"An array of {box.width}x{box.height} is past the limit of {MAX_BOARD_CELLS:,} cells."
            )
        return cells.expanded().window(box)

    def moved(self, dx: int, dy: int) -> Self:
        """Return it shifted right by `dx` and down by `dy`. Only on a plain torus may cells cross an edge."""
        try:
            dx, dy = operator.index(dx), operator.index(dy)
        except TypeError:
            raise UsageError(f"A pattern moves by whole numbers of cells, not by ({dx!r}, {dy!r}).") from None
        world, bounds = self.topology, self.cells.bounds
        if bounds is None:
            return self
        wraps = world == Topology("T", world.width, world.height)
        if wraps:
            dx, dy = dx % world.width if world.width else dx, dy % world.height if world.height else dy
        elif not world.holds(bounds.moved(dx, dy)):
            raise LifeanimError(f"Moving by ({dx}, {dy}) takes cells off the board.")
        check_reach(bounds.moved(dx, dy))
        if not wraps:
            return replace(self, cells=self.cells.moved(dx, dy))
        cells = self.cells.expanded().moved(dx, dy)
        xs = cells.xs % world.width if world.width else cells.xs
        ys = cells.ys % world.height if world.height else cells.ys
        return replace(self, cells=Cells.of(xs, ys, cells.states))

    def flipped(self, direction: Literal["horizontal", "vertical"] = "horizontal") -> Self:
        """Return it mirrored within its board or its box. `horizontal` swaps left and right."""
        if direction not in ("horizontal", "vertical"):
            raise UsageError(f"direction must be 'horizontal' or 'vertical', not {direction!r}.")
        cells, box = self.cells.expanded(), self._frame()
        xs = box.x + box.right - 1 - cells.xs if direction == "horizontal" else cells.xs
        ys = box.y + box.bottom - 1 - cells.ys if direction == "vertical" else cells.ys
        return replace(self, cells=Cells.of(xs, ys, cells.states))

    def rotated(self, degrees: int = 90) -> Self:
        """Return it turned clockwise by a multiple of 90. Its box keeps its corner; a board turns with it."""
        if not isinstance(degrees, int | float | np.integer) or degrees % 90:
            raise UsageError(f"A pattern turns by a multiple of 90 degrees, not by {degrees!r}.")
        match degrees % 360:
            case 90:
                return self._transposed().flipped("horizontal")
            case 180:
                return self.flipped("horizontal").flipped("vertical")
            case 270:
                return self._transposed().flipped("vertical")
        return self

    def __or__(self, other: "BasePattern") -> Self:
        """Return the cells of both, each where it is. They must share a rule and a world."""
        if not isinstance(other, BasePattern):
            return NotImplemented
        if (self.rule, self.topology) != (other.rule, other.topology):
            raise LifeanimError(
                f"Cannot combine patterns under {rule_text(self.rule, self.topology)} and "
                f"{rule_text(other.rule, other.topology)}. Load them with one rule and one board."
            )
        check_listable(self.cells.population + other.cells.population)
        cells = overlaid(self.cells.expanded(), other.cells.expanded())
        return replace(self, cells=cells, name=None, is_of_image=self.is_of_image or other.is_of_image)

    def __eq__(self, other: object) -> bool:
        """Compare names, rules, worlds and cells, whether those are held as a list or as a quadtree."""
        if not isinstance(other, BasePattern):
            return NotImplemented
        return self._summary() == other._summary() and _same_cells(self.cells, other.cells)

    def __hash__(self) -> int:
        return hash(self._summary())

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        box = "in {2}x{3} at ({0}, {1}), ".format(*self.bounds) if self.bounds else ""
        cells = f"{self.population:,} cell{'s' * (self.population != 1)}{' ' if box else ', '}"
        return f"<Pattern{name}: {cells}{box}{rule_text(self.rule, self.topology)}>"

    @cached_property
    def _counted(self) -> Cells | Quadtree:
        """The cells without any that are only marks."""
        return self.rule.counted(self.cells)

    def _summary(self) -> tuple[object, ...]:
        """Return the fields that equality compares before it compares cells."""
        return self.name, self.rule, self.topology, self.population, self.bounds

    def _frame(self) -> Box:
        """Return the board, or else the box around the cells."""
        return self.topology.extent(self.cells.bounds or Box(0, 0, 0, 0))

    def _transposed(self) -> Self:
        """Return it mirrored along its diagonal."""
        cells, box, old = self.cells.expanded(), self._frame(), self.topology
        world = Topology(old.kind, old.height, old.width, old.shift_y, old.shift_x, old.twist_y, old.twist_x)
        x, y = (box.x, box.y) if world.is_plane else (box.y, box.x)
        check_reach(Box(x, y, box.height, box.width))
        return replace(
            self, cells=Cells.of(cells.ys - box.y + x, cells.xs - box.x + y, cells.states), topology=world
        )


def _same_cells(a: Cells | Quadtree, b: Cells | Quadtree) -> bool:
    """Return whether cells are equal. Quadtrees too large to expand are so only if they are built alike."""
    if isinstance(a, Quadtree) and isinstance(b, Quadtree):
        alike = np.array_equal(a.children, b.children) and np.array_equal(a.leaves, b.leaves)
        if alike or a.population > MAX_CELLS:
            return alike
    return a.expanded() == b.expanded()
