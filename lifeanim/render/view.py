"""Which part of the world a picture shows."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from lifeanim.life.box import Box

Size = tuple[int, int]


@dataclass(frozen=True)
class View:
    """A window on the world: its top-left corner in cells, its pixels per cell, and its size in pixels.

    Fractions keep a view exact however far from the origin it is.
    """

    left: Fraction
    top: Fraction
    zoom: Fraction
    width: int
    height: int

    @classmethod
    def around(cls, x: Fraction, y: Fraction, zoom: Fraction, size: Size) -> "View":
        """Return the view that has (x, y) at the corner of its middle pixel."""
        return cls(x - size[0] // 2 / zoom, y - size[1] // 2 / zoom, zoom, *size)

    @classmethod
    def holding(cls, box: Box, zoom: Fraction, size: Size) -> "View":
        """Return the view that has `box` in the middle, with the box's corner on a whole pixel."""
        left = box.x - math.floor((size[0] - box.width * zoom) / 2) / zoom
        top = box.y - math.floor((size[1] - box.height * zoom) / 2) / zoom
        return cls(left, top, zoom, *size)

    @property
    def cells(self) -> Box:
        """The box of every cell that is at least partly seen."""
        right, bottom = self.cell_at(self.width, self.height)
        return Box.between(math.floor(self.left), math.floor(self.top), math.ceil(right), math.ceil(bottom))

    def cell_at(self, across: float, down: float) -> tuple[Fraction, Fraction]:
        """Return the place in the world that lies at a place in the picture."""
        return self.left + Fraction(across) / self.zoom, self.top + Fraction(down) / self.zoom

    def panned(self, across: int, down: int) -> "View":
        """Return the view moved by whole pixels, which keeps cells crisp."""
        left, top = self.cell_at(across, down)
        return replace(self, left=left, top=top)
