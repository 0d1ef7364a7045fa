"""Takes a world to any generation. This is the slow part of playing, and is done in the background."""

import math
from fractions import Fraction
from typing import Any

from lifeanim.direction.simulation import Simulation
from lifeanim.life.box import Box
from lifeanim.render.cells.envelope import MAX_ENVELOPE_CELLS, Envelope, check_envelope_length
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.painter import Painter
from lifeanim.render.view import View
from lifeanim.viewer.window.background import Job
from lifeanim.viewer.window.playing.branch import Branch

CHECKPOINT_EVERY = 64  # frames
FIRST_LEG = 4  # checkpoints' worth of a long jump. Each leg is twice the last, which suits HashLife.


class Runner:
    """A running world and its painter, which are launched anew whenever they cannot go forwards."""

    painter: Painter

    def __init__(self, step: Fraction) -> None:
        """Launch nothing yet. `step` is about how many generations lie between two frames."""
        self.edit: Branch | None = None  # just drawn on this world, so the other cells keep their ages
        self._spacing = CHECKPOINT_EVERY * math.ceil(step or 1)
        self._envelope: Envelope | None = None
        self._branch: Branch | None = None
        self._launched_at = 0

    @property
    def generation(self) -> int:
        """The generation that the world is at, as the window counts."""
        return self._launched_at + self.painter.world.generation

    def reach(
        self,
        branch: Branch,
        generation: int,
        simulation: Simulation,
        style: RasterStyle,
        view: View,
        job: Job[Any],
    ) -> Painter:
        """Go to a generation, with the ages, the trails and any envelope of the cells in view."""
        trails_begin, board = generation - style.palette.history_length, simulation.topology.board
        has_envelope = simulation.options.envelope  # which no checkpoint holds, so it is found from the start
        latest = branch.generation if has_envelope else trails_begin
        known, launch = branch.launcher_before(latest, simulation)
        goes_on = bool(self._branch) and style.palette is self.painter.style.palette
        if goes_on and branch is self.edit and known == self.generation and not has_envelope:
            self.painter.swap(launch())
            self._branch, self._launched_at = branch, known
        self.edit = None
        if has_envelope:
            check_envelope_length(generation - branch.generation)
            kept = self._envelope.box if self._envelope else None
            goes_on &= _envelope_box(view, board, 0).union(kept) == kept
        if not (goes_on and branch is self._branch and known <= self.generation <= generation):
            self._branch, self._launched_at = branch, known
            if has_envelope:
                box = _envelope_box(view, board, max(view.cells[2:]) // 2)
                self._envelope = Envelope(box, simulation.are_alive)
            self.painter = Painter(launch(), style, board, self._envelope)
        painter = self.painter
        painter.style, start, leg = style, self.generation, FIRST_LEG * self._spacing
        goal = trails_begin - self._spacing  # the last checkpoint makes stepping back quick
        while (left := goal - self.generation) > 0:  # in legs, between which the job can be stopped
            job.report(self.generation - start, goal - start)
            painter.advance_to(painter.world.generation + min(leg, left), None)
            branch.note(self.generation, painter.world, simulation, self._spacing)
            leg *= 2
        if generation > self.generation:
            painter.advance_to(generation - self._launched_at, view.cells if view.zoom >= 1 else None)
        branch.note(generation, painter.world, simulation, self._spacing)
        return painter


def _envelope_box(view: View, board: Box | None, margin: int) -> Box:
    """Return the cells to keep an envelope of: those within a margin of the view, up to the limit."""
    box, side = view.cells.grown(margin), math.isqrt(MAX_ENVELOPE_CELLS)
    box = (board and board.overlap(box)) or box
    width, height = min(box.width, side), min(box.height, side)
    return Box(box.x + (box.width - width) // 2, box.y + (box.height - height) // 2, width, height)
