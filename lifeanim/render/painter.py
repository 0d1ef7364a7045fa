"""Runs a universe while following ages and trails, and paints views of it."""

import math

import numpy as np

from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.render.density import draw_density
from lifeanim.render.palette import BACKGROUND, Indices
from lifeanim.render.raster import Look, rasterise
from lifeanim.render.view import View


class Painter:
    """A cell's shade depends on its last `palette.memory` generations and on nothing else.

    So a jump of any length is exact: leap to that many generations before the goal, and walk the rest.
    Cells whose past was not followed count as settled.
    """

    def __init__(self, universe: Universe, look: Look, clip: Box | None = None) -> None:
        """Nothing is drawn outside `clip`, not even the grid."""
        self.universe = universe
        self.look = look
        self.clip = clip
        self._followed: Box | None = None
        self._shades: Indices = np.zeros((0, 0), np.uint8)

    def advance_to(self, generation: int, follow: Box | None) -> None:
        """`follow` holds the cells that will be painted in the next `memory` generations."""
        palette, universe = self.look.palette, self.universe
        walk = min(generation - universe.generation, palette.memory if follow else 0)
        if leap := generation - universe.generation - walk:
            universe.advance(leap)
            self._followed = None
        if not follow or not walk:
            return
        self._follow(follow)
        for _ in range(walk):
            universe.advance(1)
            states = universe.window(follow)
            if len(palette.of_state) == 2:
                self._shades = palette.next_shade.take(self._shades * 2 + states)
            else:
                aged = palette.next_shade.take(self._shades * 2 + 1)
                self._shades = np.where(states == 1, aged, palette.of_state.take(states))

    def swap(self, universe: Universe) -> None:
        """Carry on with an edited world. The cells that are as they were keep their shades."""
        if box := self._followed:
            states = universe.window(box)
            unchanged = states == self.universe.window(box)
            self._shades = np.where(unchanged, self._shades, self.look.palette.of_state.take(states))
        self.universe = universe

    def paint(self, view: View) -> Indices:
        if view.zoom < 1:
            pixels = draw_density(self.universe, view, self.look.palette)
        else:
            pixels = rasterise(self._shades_in(view.cells), view, self.look)
        if self.clip:
            fill_outside(pixels, self.clip, view, BACKGROUND, closing_line=view.zoom >= self.look.grid_from)
        return pixels

    def _follow(self, box: Box) -> None:
        self._shades, self._followed = self._shades_in(box), box

    def _shades_in(self, box: Box) -> Indices:
        known = self._followed and self._followed.overlap(box)
        if self._followed and known == box:
            return self._shades[box.slices_in(self._followed)]
        shades = self.look.palette.of_state.take(self.universe.window(box))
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
