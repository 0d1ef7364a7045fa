"""The one function that draws a world: for a film, a sheet and the window."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from lifeanim.clips.filming.labelling import Labels
from lifeanim.direction.layout import Layout
from lifeanim.direction.plan import Cue
from lifeanim.direction.simulation import Simulation
from lifeanim.render.cells import growth
from lifeanim.render.colours.palette import Indices
from lifeanim.render.colours.values import OwnColours
from lifeanim.render.drawing import draw_indexed, with_own_colours
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, Subject
from lifeanim.render.overlays.bars import Moment
from lifeanim.render.overlays.counts import CELLS_CHANGE, eased
from lifeanim.render.overlays.marks import Mark, RoundedBox
from lifeanim.render.painter import Painter
from lifeanim.render.picture import Picture, ShadedCells
from lifeanim.render.view import View

OUTLINE_OPACITY = 0.25  # of the line around a board that has the page's colour


class Drawing(NamedTuple):
    """One frame, which can become pixels or the shapes of a vector file."""

    cells: Picture
    own_colours: Pixels | None  # for the cells in view, if their values are colours
    layout: Layout
    moment: Moment

    def picture(self) -> Picture:
        """Return what the frame is made of."""
        cells = self.cells
        if self.own_colours is not None:
            cells = Picture(cells.size, cells.palette, self._coloured(draw_indexed(cells), 0))
        return self.layout.picture(cells, self.moment)

    def frame(self, generation: int, subject: Subject | None = None) -> Frame:
        """Return the frame's pixels."""
        pixels = self.layout.pixels(draw_indexed(self.cells), self.moment)
        if self.own_colours is not None:
            return RgbaFrame(generation, self._coloured(pixels, self.layout.cell_area.y), subject)
        return Frame(generation, pixels, self.cells.palette.rgba, subject)

    def _coloured(self, pixels: Indices, top: int) -> Pixels:
        """Return the RGBA of some pixels, of which those from `top` on show the cells."""
        assert self.own_colours is not None
        stand_in = self.cells.palette.entry_for(OwnColours.STAND_IN)
        return with_own_colours(pixels, top, stand_in, self.own_colours, self.cells)


@dataclass(frozen=True, eq=False)
class Drawer:
    """Draws the worlds of one simulation in one layout."""

    simulation: Simulation
    layout: Layout
    labels: Labels | None = None
    outlines_any_board: bool = False  # and not only one that is set on a page

    def draw(
        self, painter: Painter, cue: Cue, ahead: Painter | None = None, all_values: bool = False
    ) -> Drawing:
        """Return a painter's world as a cue shows it.

        With a painter that is one generation `ahead`, the cue's fraction of a generation is drawn too.
        """
        simulation, view, world, options = self.simulation, cue.view, painter.world, self.simulation.options
        ahead = None if simulation.scrolls_after(world.generation) else ahead
        phase = float(cue.generation % 1) if ahead else 0
        has_text = all_values or self.labels or options.title or options.caption or cue.say
        values = simulation.text_values(world, int(cue.generation)) if has_text else {}
        cells = self._between(painter, ahead, view, phase) if ahead else painter.cells(view)
        fills, labels = self.labels.marks(cue, values) if self.labels else ([], [])
        own_marks = simulation.marks(painter, view, ahead, phase)
        marks = (*self._outlines(painter, view), *fills, *own_marks, *labels)
        return Drawing(
            Picture((view.width, view.height), painter.style.palette, cells, marks),
            simulation.own_colours(world, view.cells),
            self.layout,
            Moment(values, float(cue.generation) + (options.count_from or 0), cue.progress, cue.say),
        )

    def _between(self, now: Painter, ahead: Painter, view: View, phase: float) -> ShadedCells:
        """Return the cells at a share of the way to the next generation."""
        share = eased(phase, CELLS_CHANGE if self.simulation.options.counts else (0, 1))
        if share in (0, 1):
            return (ahead if share else now).cells(view)
        before, after = now.cells(view), ahead.cells(view)
        if view.zoom < growth.SMALLEST_GROWING_CELL:
            return growth.faded(before, after, share)
        was, will_be = (self.simulation.are_alive(one.world.window(view.cells)) for one in (now, ahead))
        return growth.between(before, after, will_be & ~was, was & ~will_be, share)

    def _outlines(self, painter: Painter, view: View) -> list[Mark]:
        """Return a line around each board whose edge would be lost against the page."""
        palette, crop = painter.style.palette, painter.crop
        is_wanted = self.outlines_any_board or self.simulation.has_margin
        if not (crop and is_wanted and palette.scale.meets_the_page) or view.hexagonal:
            return []
        marks: list[Mark] = []
        for box in (self.simulation.field_boxes or {"": crop}).values():
            left, top, right, bottom = view.edges_of(box)
            left, right = (min(max(x, -2), view.width + 2) for x in (left, right))
            top, bottom = (min(max(y, -2), view.height + 2) for y in (top, bottom))
            edge = RoundedBox(left - 1, top - 1, right - left + 2, 1, 0, palette.text, OUTLINE_OPACITY)
            side = replace(edge, y=top, width=1, height=bottom - top)
            marks += [edge, replace(edge, y=bottom), side, replace(side, x=right)]
        return marks
