"""Runs a world while following ages and trails, and paints views of it."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.render.cells.distant import draw_distant, draw_envelope, draw_history_marks
from lifeanim.render.cells.envelope import Envelope, check_envelope_length
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import NEWBORN, Indices
from lifeanim.render.drawing import draw_cells
from lifeanim.render.picture import ShadedCells
from lifeanim.render.view import View

MOTION_BORDER = 5  # steps from a change, through live cells that touch: enough to cross a common still life


class Painter:
    """Gives each cell its shade, which depends on its last `palette.history_length` generations at most.

    So a jump of any length is exact: leap to that many generations before the goal, and walk the rest.
    Cells whose past was not followed count as settled.
    """

    def __init__(
        self, world: World, style: RasterStyle, crop: Box | None = None, envelope: Envelope | None = None
    ) -> None:
        """Start on a world. Nothing is drawn outside `crop`. An `envelope` is kept up to date, and drawn."""
        self.world, self.style, self.crop, self._envelope = world, style, crop, envelope
        self._followed: Box | None = None
        self._shades: Indices = np.zeros((0, 0), np.uint8)
        self._next: World | None = None  # the world one generation on, once that has been needed
        self._extend_envelope()

    def advance_to(self, generation: int, follow: Box | None) -> None:
        """Advance the world, keeping track of the ages and trails in `follow`.

        That box holds the cells that will be painted in the next `history_length` generations.
        """
        palette, world = self.style.palette, self.world
        self._next = None
        if self._envelope:
            check_envelope_length(generation)
        walk = min(generation - world.generation, palette.history_length if follow else 0)
        if leap := generation - world.generation - walk:
            for stride in [1] * leap if self._envelope else [leap]:
                world.advance(stride)
                self._extend_envelope()
            self._followed = None
        if not follow or not walk:
            return
        follow = follow.grown(MOTION_BORDER if palette.theme.shows_motion else 0)
        self._shades, self._followed = self._remembered(follow), follow
        for _ in range(walk):
            world.advance(1)
            self._extend_envelope()
            self._shades = palette.next_shades(self._shades, world.window(follow))

    def swap(self, world: World) -> None:
        """Carry on with an edited world. The cells that are as they were keep their shades."""
        if self.style.palette.theme.shows_motion:
            self._followed = None  # so that what was drawn shows whether it is going to move
        elif box := self._followed:
            states = world.window(box)
            unchanged = states == self.world.window(box)
            self._shades = np.where(unchanged, self._shades, self.style.palette.of_state.take(states))
        self.world, self._next = world, None
        self._extend_envelope()

    def shades(self, box: Box) -> Indices:
        """Return the palette index of each cell in a box."""
        palette = self.style.palette
        shades = self._with_motion(box) if palette.theme.shows_motion else self._remembered(box)
        if self._envelope:
            has_lived = self._envelope.window(box) & (shades == palette.of_state[0])
            shades = np.where(has_lived, palette.envelope, shades)
        return shades

    def cells(self, view: View) -> ShadedCells:
        """Return the cells of a view."""
        if view.zoom >= 1:
            return ShadedCells(self.shades(view.cells), view, self.style, self.crop)
        pixels = draw_distant(self.world, view, self.style.palette)
        if self._envelope:
            draw_envelope(pixels, self._envelope, view, self.style.palette)
        elif self.style.palette.envelope:  # a History rule keeps its own
            draw_history_marks(pixels, self.world, view, self.style.palette)
        return ShadedCells(pixels, view, self.style, self.crop)

    def paint(self, view: View) -> Indices:
        """Return the pixels of a view."""
        return draw_cells(self.cells(view))

    @property
    def next_world(self) -> World:
        """The world one generation on, or as it is if its run ends here."""
        if self._next is None:
            self._next = self.world.copy()
            self._next.advance(1)
        return self._next

    def _extend_envelope(self) -> None:
        """Add this generation to the envelope, if there is one."""
        if self._envelope:
            self._envelope.add(self.world)

    def _remembered(self, box: Box) -> Indices:
        """Return the shades that were followed in a box, and settled ones for the rest of it."""
        known = self._followed and self._followed.overlap(box)
        if self._followed and known == box:
            return self._shades[box.slices_in(self._followed)]
        shades = self.style.palette.of_state.take(self.world.window(box))
        if self._followed and known:
            shades[known.slices_in(box)] = self._shades[known.slices_in(self._followed)]
        return shades

    def _with_motion(self, box: Box) -> Indices:
        """Return the shades in a box, with whatever takes part in a change as newborn."""
        palette = self.style.palette
        wide = box.grown(MOTION_BORDER)
        shades = self._remembered(wide)
        changed = palette.has_just_changed(shades)
        known = self._followed and self._followed.overlap(wide)
        if known != wide:  # with no past to go by, as in the first frame, the coming change serves
            coming = self._about_to_change(wide)
            if known:
                coming[known.slices_in(wide)] = False
            changed |= coming
        settled = shades == palette.ages
        moving = _moving_cells(changed, settled | (shades == NEWBORN)) & settled[box.slices_in(wide)]
        return shades[box.slices_in(wide)] - moving.view(np.uint8) * np.uint8(palette.ages - NEWBORN)

    def _about_to_change(self, box: Box) -> NDArray[np.bool_]:
        """Return which cells of a box will be born or die in the next generation."""
        return (self.world.window(box) == 1) != (self.next_world.window(box) == 1)


def _moving_cells(changed: NDArray[np.bool_], alive: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return the live cells that are joined to a birth or a death, inside a border of `MOTION_BORDER`."""
    moving = changed
    for distance in range(1, MOTION_BORDER + 1):
        moving = moving[:-2] | moving[1:-1] | moving[2:]
        moving = moving[:, :-2] | moving[:, 1:-1] | moving[:, 2:]
        moving &= alive[distance:-distance, distance:-distance]
    return moving
