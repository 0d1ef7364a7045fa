"""Chooses what the camera holds, and how it moves."""

import math
from fractions import Fraction
from functools import partial, reduce

from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.analysis.ships import AT_REST, Velocity
from lifeanim.direction import taste
from lifeanim.direction.cues import cued_camera
from lifeanim.direction.fitting import fitting_camera
from lifeanim.direction.genre import has_room_to_grow, is_small_part
from lifeanim.direction.layout import board_margin
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.stages import staged_camera
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.zoom import margin_for, without_sliver, zoom_to_fill
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.render.camera import Camera, FixedCamera, KeyframeCamera, TrackingCamera
from lifeanim.render.view import Size, View
from lifeanim.sources.depictions import is_lettering

MOST_SAMPLES = 200  # generations at which a cue's cells are measured
SHIP_SEARCH = DEFAULT_LIMIT // 10  # generations in which `camera track` looks for a ship


def tracks(options: Options, timeline: Timeline) -> bool:
    """Return whether the camera moves with a ship."""
    return options.camera == "track" or bool(timeline.loop and any(timeline.loop.displacement))


def choose_subject(simulation: Simulation) -> Box:
    """Return the cells that a camera has to hold at its widest, margin included."""
    options, loop, pattern = simulation.options, simulation.timeline.loop, simulation.pattern
    if tracks(options, simulation.timeline):
        if loop and loop.subject:
            return loop.subject
        box = simulation.extent(_ship_velocity(simulation))
        return without_sliver(options, box.grown(margin_for(box) + taste.TRACKING_MARGIN))
    if options.view:
        return options.view
    if board := simulation.topology.board:
        if not _may_show_part(simulation):
            return board
        box = simulation.extent(AT_REST)
        part = without_sliver(options, box.grown(margin_for(box))).overlap(board)
        return part if part and is_small_part(box, board) else board
    if words := _lettering_to_fill(simulation):
        return words.grown(margin_for(words))
    if loop and loop.subject:
        return loop.subject
    if _follows_story(simulation):
        box = reduce(Box.union, _story_boxes(simulation))
    else:
        box = _whole_run(simulation)
    if pattern and pattern.rule.state_meaning == "history":
        box = box.union(pattern.cells.bounds)  # with its marks, which are not live cells
    return without_sliver(options, box.grown(margin_for(box)))


def view_in_size(simulation: Simulation, picture: Size) -> View:
    """Return the view that has the subject in the middle of a picture whose size was given."""
    subject = choose_subject(simulation)
    cell, whole = simulation.options.cell, simulation.options.view or simulation.topology.board
    if whole and cell and (whole.width * cell > picture[0] or whole.height * cell > picture[1]):
        raise UsageError(
            f"{whole.width}x{whole.height} cells at cell {cell} do not fit in size. "
            "Leave out cell or size, or give a smaller view."
        )
    margin = 2 * board_margin(simulation, picture) if whole else 0
    room = max(picture[0] - margin, picture[0] // 2), max(picture[1] - margin, picture[1] // 2)
    return View.holding(subject, Fraction(cell or zoom_to_fill(subject, room)), picture)


def camera_within(simulation: Simulation, widest: View) -> Camera:
    """Return a camera that keeps the view of the whole subject, tracks with it, or comes closer at times."""
    options, timeline = simulation.options, simulation.timeline
    if tracks(options, timeline):
        return TrackingCamera(widest, _ship_velocity(simulation))
    if options.cell or widest.zoom >= taste.WIDENS_UNDER or not _follows_story(simulation):
        return FixedCamera(widest)
    boxes, last = _story_boxes(simulation), timeline.source_frames - 1
    # A frame between two samples takes both.
    places = (frame * (len(boxes) - 1) / max(last, 1) for frame in range(last + 1))
    each = [boxes[math.floor(place)].union(boxes[math.ceil(place)]) for place in places]
    return staged_camera(each, widest, timeline.fps, may_close_in=timeline.genre == "reaction")


def zooming_camera(simulation: Simulation, picture: Size, scale: Fraction) -> Camera:
    """Return the `fit` camera, the cues', or that of the user's keyframes with their zooms times `scale`."""
    options, timeline = simulation.options, simulation.timeline
    if options.has_cued_views:
        return cued_camera(options, timeline, picture, partial(_subject_during, simulation))
    if options.keyframes:
        return KeyframeCamera(options.keyframes, timeline.fps, picture, scale)
    return fitting_camera(_action_boxes(simulation), timeline.source_frames, float(timeline.fps), picture)


def _subject_during(simulation: Simulation, frames: range) -> Box:
    """Return the cells to hold during some source frames, and the one before."""
    if board := simulation.topology.board:
        return board
    first, last = (simulation.timeline.generation(max(frame, 0)) for frame in (frames.start - 1, frames[-1]))
    count = min(last - first, len(frames), MOST_SAMPLES) + 1
    part = Timeline(first, Fraction(last - first, max(count - 1, 1)), count, simulation.timeline.fps)
    return choose_subject(simulation.under(simulation.options, part))


def _whole_run(simulation: Simulation) -> Box:
    """Return the box around every frame's cells, but for ships that would make the picture too wide."""
    box, first, timeline = simulation.extent(AT_REST), _first_bounds(simulation), simulation.timeline
    is_small = max(box[2:]) <= taste.WIDEST_WHOLE_RUN
    if is_small or simulation.options.camera or timeline.loop or timeline.source_frames == 1:
        return box
    if timeline.genre == "endless" and max(box[2:]) > taste.LONGEST_SIDE:
        action = reduce(Box.union, _story_boxes(simulation))  # such as a machine without its long tape
    elif first and first.union(box) == first:
        return box  # nothing has escaped
    else:
        action = reduce(Box.union, _action_boxes(simulation))
    return action.grown(margin_for(action)).overlap(box) or box


def _lettering_to_fill(simulation: Simulation) -> Box | None:
    """Return the box of words that are to fill a given size, however far their debris spreads."""
    options = simulation.options
    if options.camera or options.cell or options.start or options.has_cued_views or simulation.topology.board:
        return None
    return _first_bounds(simulation) if options.size and is_lettering(simulation.source) else None


def _follows_story(simulation: Simulation) -> bool:
    """Return whether the camera is free to hold only where things happen, as they unfold."""
    if simulation.topology.board and not _may_show_part(simulation):
        return False
    is_free = not (simulation.options.camera or simulation.options.view or _lettering_to_fill(simulation))
    return is_free and simulation.timeline.genre in ("reaction", "methuselah", "growth")


def _may_show_part(simulation: Simulation) -> bool:
    """Return whether the camera need not hold the whole board: it has only a seed, and no option chose it."""
    options = simulation.options
    is_chosen = options.board or options.cell or options.camera or not simulation.timeline.genre
    return not is_chosen and has_room_to_grow(_first_bounds(simulation), simulation.topology.board)


def _first_bounds(simulation: Simulation) -> Box | None:
    """Return the box around the cells of generation 0."""
    return simulation.pattern.bounds if simulation.pattern else simulation.topology.board


def _action_boxes(simulation: Simulation) -> list[Box]:
    """Return the box around all but the escaping ships, at evenly spread frames."""
    return [action.box for action in simulation.actions() if action.box]


def _story_boxes(simulation: Simulation) -> list[Box]:
    """Return the boxes of the action, without the ships that are still far from where things happen."""
    actions = simulation.actions()
    cores = [action.core for action in actions if action.core]
    if not cores:
        return _action_boxes(simulation)
    site = reduce(Box.union, cores)
    near = site.grown(max(taste.LONGEST_APPROACH, max(site[2:])))
    return [(action.core and action.box.overlap(near)) or action.box for action in actions if action.box]


def _ship_velocity(simulation: Simulation) -> Velocity:
    """Return the cells that the ship moves in a source frame."""
    known = simulation.timeline.loop or simulation.ending(SHIP_SEARCH)
    if not known.period or not known.displacement or not any(known.displacement):
        raise LifeanimError(
            "camera track follows a spaceship on the plane, and this is none. Try camera fit."
        )
    pace = simulation.timeline.step / known.period
    return known.displacement[0] * pace, known.displacement[1] * pace
