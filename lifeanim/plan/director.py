"""Resolves a scene into a plan: how long, how framed, and in which colours."""

import logging
import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.plan import framing
from lifeanim.plan.plan import Plan, caption_text
from lifeanim.plan.survey import Survey
from lifeanim.plan.timeline import Timeline, plan_timeline
from lifeanim.render.band import Band
from lifeanim.render.camera import Camera, fitting, keyframed, tracking
from lifeanim.render.palette import Palette
from lifeanim.render.raster import Look
from lifeanim.render.theme import DEFAULT_THEME, find_theme
from lifeanim.render.view import Size, View
from lifeanim.scene import Scene

log = logging.getLogger("lifeanim")

MOVING_SIZE = (800, 600)  # of a camera that zooms, when no size is given
WIDEST_WHOLE_RUN = 200  # cells: past this, a camera that nobody chose lets escaping ships go
AXES_MARGINS = (72, 20, 28, 40)  # left, top, right and bottom, in pixels
NARROWEST_BAND, ROOMY_BAND = 60, 110  # pixels: a picture under the first is widened to the second
GRID_FROM, ASKED_GRID_FROM = 5, 2  # pixels a cell


@dataclass(frozen=True)
class Thrift:
    """What a plan gives up to make a smaller file."""

    shrink: Fraction = Fraction(1)
    smallest_cell: int = 1
    plainness: int = 0  # see Theme.plainer
    thinning: int = 1


def look_of(scene: Scene, pattern: Pattern, plainness: int = 0) -> Look:
    theme = find_theme(scene.theme or DEFAULT_THEME).plainer(plainness)
    transparent = bool(scene.transparent)
    palette = Palette(theme, pattern.rule.states, transparent, gaps=transparent and not scene.grid)
    round_cells = scene.shape == "round"
    if scene.grid:
        return Look(palette, ASKED_GRID_FROM, round_cells)
    if scene.grid is False or not theme.lined:
        return Look(palette, math.inf, round_cells)
    # Close lines crawl under a zooming camera, so there they go early and gently.
    return (
        Look(palette, 11, round_cells, grid_fade=8) if scene.zooms else Look(palette, GRID_FROM, round_cells)
    )


class Director:
    """Keeps what it has surveyed, so that further plans of the same scene come cheap."""

    def __init__(self, scene: Scene, pattern: Pattern) -> None:
        self.scene, self.pattern = scene.with_preset(), pattern
        self._cautioned = False

    @cached_property
    def timeline(self) -> Timeline:
        return plan_timeline(self.scene, self.pattern, look_of(self.scene, self.pattern).palette.memory)

    @cached_property
    def _survey(self) -> Survey:
        return Survey(self.pattern, self.timeline, self.scene.engine)

    def plan(self, thrift: Thrift = Thrift()) -> Plan:
        scene, board = self.scene, self.pattern.topology.board
        look = look_of(scene, self.pattern, thrift.plainness)
        left, top, right, bottom = AXES_MARGINS if scene.axes else (0, 0, 0, 0)

        zoom = None
        if scene.size:
            room = (scene.size[0] - left - right, scene.size[1] - top - bottom)
        elif scene.zooms:
            room = (
                2 * round(MOVING_SIZE[0] * thrift.shrink / 2),
                2 * round(MOVING_SIZE[1] * thrift.shrink / 2),
            )
        else:
            zoom = _shrunk(Fraction(scene.cell or framing.usual_zoom(self._subject)), thrift)
            room = framing.size_at(self._subject, zoom)
            if zoom >= look.grid_from and not (scene.view or board):
                room = (room[0] + 1, room[1] + 1)  # for the line that closes the grid
        spare = 0
        if (scene.caption or scene.graph) and zoom and room[0] < NARROWEST_BAND:
            spare, room = ROOMY_BAND - room[0], (ROOMY_BAND, room[1])
        framing.check_size(room)
        band = self._band(room, look) if min(room) > 0 else None
        band_height = band.height if band else 0
        picture = (room[0], room[1] - band_height) if scene.size else room
        if scene.size and (2 * picture[0] < scene.size[0] or 2 * picture[1] < scene.size[1]):
            raise UsageError(
                f"At size {scene.size[0]}x{scene.size[1]}, the caption, graph or axes would take more room "
                "than the cells. Raise size."
            )
        size = (picture[0] + left + right, picture[1] + band_height + top + bottom)
        framing.check_size(size)

        if scene.zooms:
            camera = self._zooming_camera(picture, thrift)
        else:
            camera = self._steady_camera(picture, zoom, spare)
            self._caution(camera(0).zoom)
        timeline = self.timeline.thinned(thrift.thinning, bool(scene.duration or scene.keyframes))
        clip = (board and scene.view and board.overlap(scene.view)) or scene.view or board
        if spare and not (clip or self._tracks):
            clip = self._subject  # a gun repeats only this far
        return Plan(scene, self.pattern, timeline, camera, look, clip, band, size)

    def _caution(self, zoom: Fraction) -> None:
        """Of what will disappoint, once."""
        if self._cautioned:
            return
        self._cautioned, timeline = True, self.timeline
        if self.scene.grid and zoom < ASKED_GRID_FROM:
            log.warning("The grid is not drawn: it needs at least %d pixels a cell.", ASKED_GRID_FROM)
        if timeline.beats > 1 and not self.scene.step and timeline.elapsed(timeline.beats) * zoom < 1:
            log.warning(
                "A pixel is %s cells wide, so little will move. Try a long step, or a view.",
                f"{round(1 / zoom):,}",
            )

    @cached_property
    def _tracks(self) -> bool:
        loop = self.timeline.loop
        return self.scene.camera == "track" or bool(loop and any(loop.displacement))

    @cached_property
    def _subject(self) -> Box:
        """What a camera of fixed zoom has to hold."""
        if self._tracks:
            box = self._survey.tracked_extent
            return box.grown(framing.margin_for(box) + 2)
        if exact := self.scene.view or self.pattern.topology.board:
            return exact
        if self.timeline.loop and self.timeline.loop.subject:
            return self.timeline.loop.subject
        box = self._survey.extent
        if not self.scene.camera and self.timeline.beats > 1 and max(box[2:]) > WIDEST_WHOLE_RUN:
            action = self._survey.action_extent
            box = action.grown(framing.margin_for(action)).overlap(box) or box
        return box.grown(framing.margin_for(box))

    def _steady_camera(self, picture: Size, zoom: Fraction | None, spare: int) -> Camera:
        """`spare` pixels of the width are only there for the band's sake."""
        subject, cell = self._subject, self.scene.cell
        if zoom:
            first = View(Fraction(subject.x), Fraction(subject.y), zoom, *picture).panned(-spare // 2, 0)
        else:
            first = View.holding(subject, Fraction(cell or framing.zoom_to_fill(subject, picture)), picture)
            whole = self.scene.view or self.pattern.topology.board
            if whole and cell and (whole.width * cell > picture[0] or whole.height * cell > picture[1]):
                raise UsageError(
                    f"{whole.width}x{whole.height} cells at cell {cell} do not fit in size. "
                    "Leave out cell or size, or give a smaller view."
                )
        return tracking(first, self._survey.cells_per_beat) if self._tracks else lambda beat: first

    def _zooming_camera(self, picture: Size, thrift: Thrift) -> Camera:
        if keys := self.scene.keyframes:
            return keyframed(
                keys, self.timeline.fps, picture, Fraction(1) if self.scene.size else thrift.shrink
            )
        return fitting(self._survey.actions, self.timeline.beats, float(self.timeline.fps), picture)

    def _band(self, room: Size, look: Look) -> Band | None:
        scene, timeline = self.scene, self.timeline
        if not scene.caption and not scene.graph:
            return None
        most = int(self._survey.populations.max()) if "{population}" in (scene.caption or "") else 0
        longest = caption_text(scene, self.pattern, timeline.generation(timeline.beats - 1), most)
        return Band(room, look.palette, longest, self._survey.populations if scene.graph else None)


def _shrunk(zoom: Fraction, thrift: Thrift) -> Fraction:
    """Cells that were whole pixels stay so."""
    if zoom < 1:
        return zoom * thrift.shrink
    return min(zoom, Fraction(max(math.floor(zoom * thrift.shrink), thrift.smallest_cell)))
