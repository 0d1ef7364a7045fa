"""The shape of a world: how large it is, and how its edges join."""

from dataclasses import dataclass
from typing import Literal

from lifeanim.life.box import Box


@dataclass(frozen=True)
class Topology:
    """Golly's bounded grids, with the top-left cell at (0, 0). A side of 0 is infinite.

    `kind` is Golly's letter: P dead edges, T torus, K Klein bottle, C cross-surface, S sphere.
    `shift_x` and `twist_x` are what Golly writes after the width, and apply where top meets bottom;
    `shift_y` and `twist_y` follow the height. Only a Klein bottle sets a twist.
    """

    kind: Literal["P", "T", "K", "C", "S"] = "P"
    width: int = 0
    height: int = 0
    shift_x: int = 0
    shift_y: int = 0
    twist_x: bool = False
    twist_y: bool = False

    @property
    def is_plane(self) -> bool:
        """Whether both sides are infinite."""
        return not self.width and not self.height

    @property
    def board(self) -> Box | None:
        """Every cell of the world, if it is finite both ways."""
        return Box(0, 0, self.width, self.height) if self.width and self.height else None

    def extent(self, otherwise: Box) -> Box:
        """Return the world along a finite side, and `otherwise` along an infinite one."""
        x, width = (0, self.width) if self.width else (otherwise.x, otherwise.width)
        y, height = (0, self.height) if self.height else (otherwise.y, otherwise.height)
        return Box(x, y, width, height)

    def holds(self, box: Box) -> bool:
        """Return whether every cell of the box is in the world."""
        across = not self.width or (box.x >= 0 and box.right <= self.width)
        return across and (not self.height or (box.y >= 0 and box.bottom <= self.height))


PLANE = Topology()
