"""Chooses what the camera holds, and how it moves."""

from fractions import Fraction
from functools import reduce

from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.direction import taste
from lifeanim.direction.fitting import fitting_camera
from lifeanim.direction.survey import Survey, Velocity
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.zoom import margin_for, zoom_to_fill
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.box import Box
from lifeanim.options import Scene
from lifeanim.render.camera import Camera, FixedCamera, KeyframeCamera, TrackingCamera
from lifeanim.render.view import Size, View

SHIP_SEARCH = DEFAULT_LIMIT // 10  # generations in which `camera track` looks for a ship


def tracks(scene: Scene, timeline: Timeline) -> bool:
    """Return whether the camera moves with a ship."""
    return scene.camera == "track" or bool(timeline.loop and any(timeline.loop.displacement))


def choose_subject(scene: Scene, survey: Survey, timeline: Timeline) -> Box:
    """Return the cells that a camera of one zoom has to hold, margin included."""
    if tracks(scene, timeline):
        box = survey.extent(timeline, _ship_velocity(survey, timeline))
        return box.grown(margin_for(box) + taste.TRACKING_MARGIN)
    if exact := scene.view or survey.pattern.topology.board:
        return exact
    if timeline.loop and timeline.loop.subject:
        return timeline.loop.subject
    box = survey.extent(timeline)
    if not scene.camera and timeline.source_frames > 1 and max(box[2:]) > taste.WIDEST_WHOLE_RUN:
        action = reduce(Box.union, survey.actions(timeline))
        box = action.grown(margin_for(action)).overlap(box) or box
    return box.grown(margin_for(box))


def choose_crop(scene: Scene, survey: Survey) -> Box | None:
    """Return the box outside which nothing is drawn: the board, the user's view, or what they share."""
    board = survey.pattern.topology.board
    return (board and scene.view and board.overlap(scene.view)) or scene.view or board


def view_in_size(scene: Scene, survey: Survey, subject: Box, picture: Size) -> View:
    """Return the view that has the subject in the middle of a picture whose size was given."""
    cell, whole = scene.cell, scene.view or survey.pattern.topology.board
    if whole and cell and (whole.width * cell > picture[0] or whole.height * cell > picture[1]):
        raise UsageError(
            f"{whole.width}x{whole.height} cells at cell {cell} do not fit in size. "
            "Leave out cell or size, or give a smaller view."
        )
    return View.holding(subject, Fraction(cell or zoom_to_fill(subject, picture)), picture)


def steady_camera(scene: Scene, survey: Survey, timeline: Timeline, first: View) -> Camera:
    """Return a camera of one zoom that starts on the view `first`."""
    if tracks(scene, timeline):
        return TrackingCamera(first, _ship_velocity(survey, timeline))
    return FixedCamera(first)


def zooming_camera(
    scene: Scene, survey: Survey, timeline: Timeline, picture: Size, scale: Fraction
) -> Camera:
    """Return the `fit` camera, or that of the user's keyframes with their zooms times `scale`."""
    if scene.keyframes:
        return KeyframeCamera(scene.keyframes, timeline.fps, picture, scale)
    return fitting_camera(survey.actions(timeline), timeline.source_frames, float(timeline.fps), picture)


def _ship_velocity(survey: Survey, timeline: Timeline) -> Velocity:
    """Return the cells that the ship moves in a source frame."""
    known = timeline.loop or survey.ending(SHIP_SEARCH)
    if not known.period or not known.displacement or not any(known.displacement):
        raise LifeanimError(
            "camera track follows a spaceship on the plane, and this is none. Try camera fit."
        )
    pace = timeline.step / known.period
    return known.displacement[0] * pace, known.displacement[1] * pace
