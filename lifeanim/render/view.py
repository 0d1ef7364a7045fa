"""Which part of the world a picture shows."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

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
    hexagonal: ClassVar[bool] = False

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

    def pixel_at(self, x: Fraction, y: Fraction) -> tuple[Fraction, Fraction]:
        """Return the place in the picture of a place in the world. A cell's centre is half a cell in."""
        return (x - self.left) * self.zoom, (y - self.top) * self.zoom

    def edges_of(self, box: Box) -> tuple[int, int, int, int]:
        """Return the left, top, right and bottom of a box of square cells, each to the nearest pixel."""
        left, top = self.pixel_at(Fraction(box.x), Fraction(box.y))
        right, bottom = self.pixel_at(Fraction(box.right), Fraction(box.bottom))
        return round(left), round(top), round(right), round(bottom)

    def centres(self, xs: NDArray[Any], ys: NDArray[Any], line: float) -> NDArray[np.float64]:
        """Return the x and y in the picture of the middles of cells, counted from the corner of `cells`.

        Grid lines of width `line` take the first pixels of a square, which moves its middle.
        """
        x, y = (side + Fraction(1, 2) for side in self.cells[:2])
        places = (x, y), (x + 1, y), (x, y + 1)
        first, right, below = np.array([self.pixel_at(*place) for place in places], float)
        first_middle = first if self.hexagonal else first + line / 2
        return first_middle + np.outer(xs, right - first) + np.outer(ys, below - first)

    def cell_under(self, across: int, down: int) -> tuple[int, int]:
        """Return the cell that a pixel shows."""
        x, y = self.cell_at(across, down)
        return math.floor(x), math.floor(y)

    def panned(self, across: int, down: int) -> "View":
        """Return the view moved by whole pixels, which keeps cells crisp."""
        left, top = self.cell_at(across, down)
        return replace(self, left=left, top=top)


# From one row of hexagons to the next, in cell widths. It is 1% over the true ratio, and keeps views exact.
ROW_PITCH = Fraction(7, 8)


class HexView(View):
    """A view of hexagons: each row lies half a cell left of the one above. `zoom` is a cell's width."""

    hexagonal = True

    @classmethod
    def around(cls, x: Fraction, y: Fraction, zoom: Fraction, size: Size) -> "HexView":
        across, down = cls(Fraction(0), Fraction(0), zoom, *size).cell_at(size[0] // 2, size[1] // 2)
        return cls(x - across, y - down, zoom, *size)

    @classmethod
    def holding(cls, box: Box, zoom: Fraction, size: Size) -> "HexView":
        return cls.around(box.x + Fraction(box.width, 2), box.y + Fraction(box.height, 2), zoom, size)

    @property
    def cells(self) -> Box:
        return super().cells.grown(1)  # a hexagon's points reach past its square

    def cell_at(self, across: float, down: float) -> tuple[Fraction, Fraction]:
        rows = Fraction(down) / (self.zoom * ROW_PITCH)
        return self.left + Fraction(across) / self.zoom + rows / 2, self.top + rows

    def pixel_at(self, x: Fraction, y: Fraction) -> tuple[Fraction, Fraction]:
        rows = y - self.top
        return (x - self.left - rows / 2) * self.zoom, rows * self.zoom * ROW_PITCH

    def cell_under(self, across: int, down: int) -> tuple[int, int]:
        half = Fraction(1, 2)
        x, y = self.cell_at(across + half, down + half)  # type: ignore[arg-type]

        def distance(cell: tuple[int, int]) -> Fraction:
            below = y - cell[1] - half
            return (x - cell[0] - half - below / 2) ** 2 + below**2 * 3 / 4

        near = Box(math.floor(x), math.floor(y), 1, 1).grown(1)
        return min(product(range(near.x, near.right), range(near.y, near.bottom)), key=distance)


def pooled_side(zoom: Fraction) -> int:
    """Return the side of the blocks in which cells are pooled at a zoom: 1 if they are not."""
    return 1 << round(-math.log2(zoom)) if zoom < 1 else 1
