"""Puts pace, framing and layout together as a plan."""

import logging
import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from lifeanim.direction import framing, layout, taste
from lifeanim.direction.label_timing import PlannedLabel
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.style import COUNTED_GRID_CONTRAST, choose_style
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.zoom import on_blocks, reduced_zoom, size_at, usual_zoom
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.render.camera import Camera
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.overlays.counts import SMALLEST_COUNTED_CELL
from lifeanim.render.view import Size, View, pooled_side

log = logging.getLogger("lifeanim")


class Cue(NamedTuple):
    """All that one frame shows."""

    generation: Fraction  # in slow motion, the fraction is how far it is on to the next
    view: View
    labels: Mapping[int, float]  # the opacity of each that shows, by its place in `Plan.labels`
    say: str = ""  # text in place of the caption
    progress: float = 1  # through the shot, from 0 to 1


@dataclass(frozen=True)
class Plan:
    """Every choice that was made for a film, as plain data. A recipe stores it: see `recipes/plans.py`."""

    timeline: Timeline
    camera: Camera
    room: Size  # what `lay_out` shares out
    crop: Box | None  # nothing is drawn outside it
    reduction: Reduction = UNREDUCED
    outline_margin: Fraction = Fraction(0)  # cells between a label's box and its outline
    grid_contrast: Fraction = COUNTED_GRID_CONTRAST  # with counts; at 0 the grid is the theme's own
    # These follow from the options, so no recipe stores them:
    labels: tuple[PlannedLabel, ...] = ()
    sayings: tuple[str, ...] = ()  # one for each of the timeline's cues

    def cue(self, frame: int) -> Cue:
        """Return what a frame of the film shows."""
        timeline = self.timeline
        at = timeline.source_frame(frame)
        return Cue(
            timeline.fractional_generation(at),
            self.camera.view_at(at),
            {number: float(one.opacity.at(at)) for number, one in enumerate(self.labels) if at in one.frames},
            self.sayings[bisect_right(timeline.cue_ends, at)] if self.sayings else "",
            progress=at / max(timeline.source_frames - 1, 1),
        )

    def cue_for(self, generation: int, view: View) -> Cue:
        """Return what there is to show at any generation and view, in the film or not."""
        labels = {number: 1.0 for number, one in enumerate(self.labels) if one.shows_in(generation)}
        return Cue(Fraction(generation), view, labels)


def plan_shot(simulation: Simulation, reduction: Reduction = UNREDUCED) -> Plan:
    """Return the plan that shows a simulation's timeline, made smaller by `reduction`."""
    options, timeline = simulation.options, simulation.timeline
    style = choose_style(options, simulation.scale, reduction.colour_reduction)
    crop = layout.choose_crop(simulation)
    if options.size or options.zooms:
        room, camera = _camera_for_size(simulation, style, reduction)
    else:
        subject, bounded = framing.choose_subject(simulation), bool(crop)
        zoom = reduced_zoom(Fraction(options.cell or _usual_zoom(simulation, subject, bounded)), reduction)
        first = _view_for_subject(simulation, subject, style, zoom, bounded)
        room, camera = (first.width, first.height), framing.camera_within(simulation, first)
        if first.left < subject.x and timeline.loop and not (crop or camera.moves):
            crop = subject  # it was widened for its text, but a gun repeats only this far
    timeline = _in_whole_blocks(options, timeline, camera.view_at(0).zoom)
    keeps_duration = options.duration or options.keyframes or options.cues or options.speed
    slowest = Fraction(0) if keeps_duration else options.fps or taste.DEFAULT_FPS
    return Plan(timeline.thinned(reduction.frame_stride, slowest), camera, room, crop, reduction)


def warn_if_hard_to_see(simulation: Simulation, plan: Plan) -> None:
    """Warn of what was asked for but will not show: the grid, the counts, smoothing or any motion."""
    options = simulation.options
    if options.smooth and plan.timeline.pace is None and plan.timeline.step >= 1:
        log.warning("smooth does nothing at this pace. Give a step below 1, such as 1/8.")
    if plan.camera.zooms:
        return
    zoom, frames = plan.camera.view_at(0).zoom, plan.timeline.source_frames
    if options.grid and zoom < taste.ASKED_GRID_FROM:
        log.warning("The grid is not drawn: it needs at least %d pixels a cell.", taste.ASKED_GRID_FROM)
    if options.counts and zoom < SMALLEST_COUNTED_CELL:
        log.warning(
            "counts are not drawn: they need %d pixels a cell. Raise cell, or give a view.",
            SMALLEST_COUNTED_CELL,
        )
    has_default_pace = simulation.pattern and not (options.step or options.cues)
    if has_default_pace and frames > 1 and plan.timeline.elapsed(frames) * zoom < 1:
        log.warning(
            "A pixel is %s cells wide, so little will move. Try a long step, or a view.",
            f"{round(1 / zoom):,}",
        )


def _in_whole_blocks(options: Options, timeline: Timeline, zoom: Fraction) -> Timeline:
    """Return a loop of enough turns for its ship to be pooled into the same blocks again at the seam."""
    loop, side = timeline.loop, pooled_side(zoom)
    if not loop or options.frames:
        return timeline
    frames = (side // math.gcd(side, *loop.displacement) * loop.period / timeline.step).numerator
    frames *= max(1, round(timeline.source_frames / frames))
    return replace(timeline, source_frames=frames) if frames <= taste.LONGEST_AT_GIVEN_STEP else timeline


def _camera_for_size(simulation: Simulation, style: RasterStyle, reduction: Reduction) -> tuple[Size, Camera]:
    """Return the room and the camera where the picture's size comes first, and the zoom follows from it."""
    options = simulation.options
    if options.size:
        room, scale = layout.with_margins(options, options.size, sign=-1), Fraction(1)
    else:
        width, height = (2 * round(side * reduction.scale / 2) for side in taste.ZOOMING_SIZE)
        room, scale = (width, height), reduction.scale
    picture = layout.lay_out(simulation, style.palette, room).cell_area[2:]
    if options.zooms:
        return room, framing.zooming_camera(simulation, picture, scale)
    return room, framing.camera_within(simulation, framing.view_in_size(simulation, picture))


def _usual_zoom(simulation: Simulation, subject: Box, bounded: bool) -> Fraction:
    """Return the pixels per cell when neither cell nor size is given."""
    zoom = usual_zoom(subject, bounded, simulation.timeline.genre == "growth")
    if simulation.options.counts:
        return max(zoom, Fraction(min(taste.COUNTED_CELL, taste.ROOMY_SIDE // max(subject[2:]))))
    if bounded and simulation.has_margin and zoom > 2:  # the bars add to its height
        return min(zoom, Fraction(max(taste.USUAL_SIDE * taste.BOARD_SHARE // subject.height, 2)))
    return zoom


def _view_for_subject(
    simulation: Simulation, subject: Box, style: RasterStyle, zoom: Fraction, bounded: bool
) -> View:
    """Return the first view where the zoom comes first, and the picture's size follows from it."""
    subject = subject if bounded else on_blocks(subject, zoom)
    closing_line = 1 if zoom >= style.grid_from and not bounded else 0
    width, height = (side + closing_line for side in size_at(subject, zoom))
    options = simulation.options
    margin = 2 * layout.board_margin(simulation, (width, height)) if bounded else 0
    shortest = taste.SHORTEST_SIDE if bounded and not options.cell else 0  # a board or a view can be thin
    has_own_legend = simulation.has_margin and not simulation.shared_bars
    narrowest = taste.NARROWEST_WITH_LEGEND if has_own_legend else shortest
    widened = max(layout.width_for_text(options, width + margin), narrowest)
    heightened = max(height + margin, shortest)
    view = View(Fraction(subject.x), Fraction(subject.y), zoom, widened, heightened)
    return view.panned((width - widened) // 2, (height - heightened) // 2)
