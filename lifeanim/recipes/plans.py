"""A plan as JSON data and back, so that a recipe remakes its film whatever later releases would choose."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from lifeanim.direction.layout import check_size
from lifeanim.direction.pacing import check_limits
from lifeanim.direction.plan import Plan
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.direction.timeline import Loop, Timeline
from lifeanim.direction.track import Track
from lifeanim.life.limits import MAX_COORDINATE, MAX_GENERATION
from lifeanim.options import Options, compound, parsers
from lifeanim.options.limits import MAX_CELL, MAX_FRAMES, MAX_SIDE
from lifeanim.recipes.format import Data, packed, unpacked
from lifeanim.render.camera import Camera, FixedCamera, KeyframeCamera, PathCamera, TrackingCamera
from lifeanim.render.view import Size, View

SMALLEST_ZOOM = 2.0**-62

_generation = parsers.whole(0, MAX_GENERATION)
_frame_count = parsers.whole(1, MAX_FRAMES)
_whole_coordinate = parsers.whole(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
_coordinate = parsers.number(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
_zoom = parsers.number(SMALLEST_ZOOM, MAX_SIDE)
_share = parsers.number(1e-6, 1)
_fps = parsers.number(1e-4, 1000)  # dropping frames may take it below any that can be asked for
_small = parsers.whole(0, MAX_CELL)
_REDUCTION: dict[str, parsers.Parser] = {
    "shrink": _share,
    "smallest_cell": _small,
    "colour_reduction": _small,
    "frame_stride": _frame_count,
    "extra_crf": _small,
}


def plan_to_data(plan: Plan) -> dict[str, Any]:
    """Return a plan as JSON data. What is None is left out."""
    timeline, loop = plan.timeline, plan.timeline.loop
    data = {
        "start": timeline.start,
        "step": timeline.step,
        "frames": timeline.source_frames,
        "fps": timeline.fps,
        "last": timeline.last,
        "frames_kept": timeline.frames_kept,
        "pace": timeline.pace and track_to_data(timeline.pace),
        "loop": loop and {"period": loop.period, "displacement": loop.displacement, "lead": loop.lead},
        "camera": _camera_to_data(plan.camera, with_keys=bool(timeline.cue_ends)),
        "cue_ends": timeline.cue_ends or None,
        "outline_margin": plan.outline_margin or None,
        "grid_contrast": plan.grid_contrast,
        "room": plan.room,
        "crop": plan.crop,
    }
    if plan.reduction != UNREDUCED:
        data["reduction"] = {name: getattr(plan.reduction, name) for name in _REDUCTION}
    return parsers.plain(data)


def plan_from_data(data: Data, options: Options) -> Plan:
    """Return the plan in a recipe. Data that is damaged raises ValueError, KeyError or TypeError."""
    timeline = _timeline(data)
    check_limits(timeline)
    reduction = {name: _REDUCTION[name](value) for name, value in data.get("reduction", {}).items()}
    ends = list(timeline.cue_ends)
    if len(ends) != len(options.cues or ()) or ends != sorted({*ends}):
        raise ValueError
    if ends and ends[-1] != timeline.source_frames:
        raise ValueError
    return Plan(
        timeline,
        _camera(data["camera"], options),
        _size(data["room"]),
        _optional(parsers.box, data.get("crop")),
        Reduction(**reduction),
        outline_margin=parsers.number(0, 1)(data.get("outline_margin", 0)),
        grid_contrast=parsers.number(0, 1)(data.get("grid_contrast", 0)),
    )


def track_to_data(track: Track) -> str:
    """Return a track as text: the steps between its frames, and then those between its values."""
    return packed(np.diff([track.frames, track.values], prepend=0).astype("<u8").tobytes())


def _track(text: str) -> Track:
    """Read a track."""
    steps = np.frombuffer(unpacked(text, 16 * MAX_FRAMES), "<u8").reshape(2, -1).tolist()
    return Track.through(zip(*map(accumulate, steps), strict=True))


def _camera_to_data(camera: Camera, with_keys: bool) -> dict[str, Any]:
    """Return a camera as JSON data. The user's own keyframes are among the options already."""
    match camera:
        case FixedCamera(view):
            return _view_to_data(view)
        case TrackingCamera(first, velocity):
            return _view_to_data(first) | {"velocity": velocity}
        case PathCamera(origin, points, frames, size):
            path = packed(points.astype("<f8").T.tobytes())
            return {"path": path, "origin": origin, "frames": frames, "size": size}
        case KeyframeCamera(keys, fps, size, scale):
            return {"fps": fps, "size": size, "scale": scale, "keys": keys if with_keys else None}
    raise TypeError(camera)


def _view_to_data(view: View) -> dict[str, Any]:
    """Return a view as JSON data."""
    return {"left": view.left, "top": view.top, "zoom": view.zoom, "size": (view.width, view.height)}


def _camera(data: Data, options: Options) -> Camera:
    """Read a camera."""
    if "zoom" in data:
        left, top = _coordinate(data["left"]), _coordinate(data["top"])
        view = View(left, top, _zoom(data["zoom"]), *_size(data["size"]))
        if "velocity" not in data:
            return FixedCamera(view)
        across, down = map(_coordinate, data["velocity"])
        return TrackingCamera(view, (across, down))
    if "path" in data:
        points = np.frombuffer(unpacked(data["path"], 8 * MAX_FRAMES), "<f8").reshape(3, -1).T
        spans = points[:, 2]
        if not (np.abs(points).max() <= 4 * MAX_COORDINATE and spans.min() >= 1 / MAX_SIDE):
            raise ValueError
        x, y = map(_whole_coordinate, data["origin"])
        return PathCamera((x, y), points, _frame_count(data["frames"]), _size(data["size"]))
    keys = compound.camera(data.get("keys", options.keyframes))
    if not isinstance(keys, tuple):
        raise ValueError
    return KeyframeCamera(keys, _fps(data["fps"]), _size(data["size"]), _share(data["scale"]))


def _timeline(data: Data) -> Timeline:
    """Read a timeline."""
    start, frames = _generation(data["start"]), _frame_count(data["frames"])
    loop = None
    if "loop" in data:
        period = parsers.whole(1, MAX_GENERATION)(data["loop"]["period"])
        dx, dy = map(_whole_coordinate, data["loop"]["displacement"])
        loop = Loop(start, period, (dx, dy), _generation(data["loop"]["lead"]))
    return Timeline(
        start,
        parsers.number(0, MAX_GENERATION)(data["step"]),
        frames,
        _fps(data["fps"]),
        _optional(parsers.whole(start, MAX_GENERATION), data.get("last")),
        loop,
        _optional(_track, data.get("pace")),
        _optional(parsers.whole(2, frames), data.get("frames_kept")),
        cue_ends=tuple(map(_frame_count, data.get("cue_ends", ()))),
    )


def _size(value: Any) -> Size:
    """Read a picture's size."""
    width, height = map(parsers.whole(1, MAX_SIDE), value)
    check_size((width, height))
    return width, height


def _optional(parser: Callable[[Any], Any], value: object) -> Any:
    """Read a value that may be absent."""
    return None if value is None else parser(value)
