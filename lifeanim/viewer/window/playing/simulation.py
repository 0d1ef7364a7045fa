"""Takes a run to any generation. This is the slow part of playing, and is done in the background."""

import math
from typing import Any, cast

import numpy as np

from lifeanim.engines import Universe, launch
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.render.cells.envelope import MAX_ENVELOPE_CELLS, Envelope, check_envelope_length
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import BACKGROUND, LEVELS, Indices
from lifeanim.render.drawing import fill_outside
from lifeanim.render.painter import Painter
from lifeanim.render.view import View
from lifeanim.viewer.window.background import Job
from lifeanim.viewer.window.playing.run import Run

CHECKPOINT_EVERY = 64  # frames
FIRST_LEG = 4  # checkpoints' worth of a long jump. Each leg is twice the last, which suits HashLife.


class Simulation:
    """A running universe and its painter, which are launched anew whenever they cannot go forwards."""

    painter: Painter

    def __init__(self, engine: str | None, step: int, with_envelope: bool) -> None:
        """Launch nothing yet. `step` is about how many generations lie between two frames."""
        self._engine, self._spacing, self._with_envelope = engine, CHECKPOINT_EVERY * step, with_envelope
        self._envelope: Envelope | None = None
        self._run: Run | None = None
        self._launched_at = 0

    @property
    def generation(self) -> int:
        """The generation that the universe is at, as the window counts."""
        return self._launched_at + self.painter.world.generation

    @property
    def universe(self) -> Universe:
        """The painter's world."""
        return cast(Universe, self.painter.world)

    def reach(self, run: Run, generation: int, style: RasterStyle, view: View, job: Job[Any]) -> None:
        """Go to a generation, with the ages, the trails and any envelope of the cells in view."""
        trails_begin = generation - style.palette.history_length
        # A checkpoint holds no envelope, which therefore has to be found from the start.
        known, pattern = run.checkpoint_before(run.generation if self._with_envelope else trails_begin)
        same_run = run is self._run and style.palette is self.painter.style.palette
        if self._with_envelope:
            check_envelope_length(generation - run.generation)
            same_run &= bool(self._envelope and _holds(self._envelope.box, _watched(view, pattern, 0)))
        if not (same_run and known <= self.generation <= generation):
            self._run, self._launched_at = run, known
            if self._with_envelope:
                self._envelope = Envelope(
                    _watched(view, pattern, max(view.cells[2:]) // 2),
                    lambda states: states & pattern.rule.counted_bits != 0,
                )
            universe = launch(pattern, self._engine)
            self.painter = Painter(universe, style, pattern.topology.board, self._envelope)
        self.painter.style = style
        self._leap(run, trails_begin - self._spacing, job)  # its last checkpoint makes stepping back quick
        if generation > self.generation:
            self.painter.advance_to(generation - self._launched_at, view.cells if view.zoom >= 1 else None)
        run.note(generation, self.universe, self._spacing)

    def carry_on_with(self, edited: Run) -> None:
        """Change to a run that was just drawn on this one, keeping the ages of the other cells."""
        self.painter.swap(launch(edited.pattern, self._engine))
        self._run, self._launched_at = edited, edited.generation
        self._envelope = None  # an envelope begins anew at an edit, as it will in an export

    def paint(self, view: View) -> Indices:
        """Return a view's pixels.

        What lies off a board is shaded, or an empty one with no grid would have no edge to see.
        """
        painter = self.painter
        pixels, palette = painter.paint(view), painter.style.palette
        if painter.crop and not view.hexagonal:
            (shade,) = palette.blend(BACKGROUND, palette.grid, np.array([LEVELS * 3 // 4]))
            fill_outside(pixels, painter.crop, view, shade)
        return pixels

    def _leap(self, run: Run, goal: int, job: Job[Any]) -> None:
        """Advance in legs, between which the job reports and can be stopped."""
        start, leg = self.generation, FIRST_LEG * self._spacing
        while (left := goal - self.generation) > 0:
            job.report(self.generation - start, goal - start)
            self.painter.advance_to(self.painter.world.generation + min(leg, left), None)
            run.note(self.generation, self.universe, self._spacing)
            leg *= 2


def _watched(view: View, pattern: Pattern, margin: int) -> Box:
    """Return the cells to keep an envelope of: those within a margin of the view, up to the limit."""
    box, side = view.cells.grown(margin), math.isqrt(MAX_ENVELOPE_CELLS)
    box = (pattern.topology.board and pattern.topology.board.overlap(box)) or box
    width, height = min(box.width, side), min(box.height, side)
    return Box(box.x + (box.width - width) // 2, box.y + (box.height - height) // 2, width, height)


def _holds(outer: Box, inner: Box) -> bool:
    """Return whether one box lies within another."""
    return outer.union(inner) == outer
