"""Runs a world while following ages and trails, and paints views of it."""

import math
from typing import Generic, TypeVar

import numpy as np

from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.render.density import draw_density
from lifeanim.render.palette import BACKGROUND, Indices
from lifeanim.render.raster import RasterStyle, rasterise
from lifeanim.render.view import View

AnyWorld = TypeVar("AnyWorld", bound=World)


class Painter(Generic[AnyWorld]):
    """A cell's shade depends on its last `palette.history_length` generations and on nothing else.

    So a jump of any length is exact: leap to that many generations before the goal, and walk the rest.
    Cells whose past was not followed count as settled.
    """

    def __init__(self, world: AnyWorld, style: RasterStyle, crop: Box | None = None) -> None:
        """Nothing is drawn outside `crop`, not even the grid."""
        self.world = world
        self.style = style
        self.crop = crop
        self._followed: Box | None = None
        self._shades: Indices = np.zeros((0, 0), np.uint8)

    def advance_to(self, generation: int, follow: Box | None) -> None:
        """`follow` holds the cells that will be painted in the next `history_length` generations."""
        palette, world = self.style.palette, self.world
        walk = min(generation - world.generation, palette.history_length if follow else 0)
        if leap := generation - world.generation - walk:
            world.advance(leap)
            self._followed = None
        if not follow or not walk:
            return
        self._follow(follow)
        for _ in range(walk):
            world.advance(1)
            states = world.window(follow)
            if len(palette.of_state) == 2:
                self._shades = palette.next_shade.take(self._shades * 2 + states)
            else:
                aged = palette.next_shade.take(self._shades * 2 + 1)
                self._shades = np.where(states == 1, aged, palette.of_state.take(states))

    def swap(self, world: AnyWorld) -> None:
        """Carry on with an edited world. The cells that are as they were keep their shades."""
        if box := self._followed:
            states = world.window(box)
            unchanged = states == self.world.window(box)
            self._shades = np.where(unchanged, self._shades, self.style.palette.of_state.take(states))
        self.world = world

    def paint(self, view: View) -> Indices:
        if view.zoom < 1:
            pixels = draw_density(self.world, view, self.style.palette)
        else:
            pixels = rasterise(self._shades_in(view.cells), view, self.style)
        if self.crop:
            fill_outside(pixels, self.crop, view, BACKGROUND, closing_line=view.zoom >= self.style.grid_from)
        return pixels

    def _follow(self, box: Box) -> None:
        self._shades, self._followed = self._shades_in(box), box

    def _shades_in(self, box: Box) -> Indices:
        known = self._followed and self._followed.overlap(box)
        if self._followed and known == box:
            return self._shades[box.slices_in(self._followed)]
        shades = self.style.palette.of_state.take(self.world.window(box))
        if self._followed and known:
            shades[known.slices_in(box)] = self._shades[known.slices_in(self._followed)]
        return shades


def fill_outside(pixels: Indices, box: Box, view: View, index: int, closing_line: bool = False) -> None:
    """`closing_line` spares one more pixel to the right and below."""
    for lines, first, last in (
        (pixels, box.y - view.top, box.bottom - view.top),
        (pixels.T, box.x - view.left, box.right - view.left),
    ):
        lines[: max(math.floor(first * view.zoom), 0)] = index
        lines[max(math.ceil(last * view.zoom) + closing_line, 0) :] = index
