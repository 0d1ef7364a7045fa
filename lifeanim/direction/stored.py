"""A plan as JSON data and back, so that a recipe remakes its film whatever later releases would choose.

This is part of the recipe's format. Add keys freely, but what a stored key means may never change.
"""

import base64
import zlib
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction.layout import check_size
from lifeanim.direction.pacing import check_limits
from lifeanim.direction.plan import Plan
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.direction.timeline import Loop, Timeline
from lifeanim.direction.track import Track
from lifeanim.life.limits import MAX_COORDINATE, MAX_GENERATION
from lifeanim.options import Scene, parsers
from lifeanim.options.limits import MAX_CELL, MAX_FRAMES, MAX_SIDE
from lifeanim.render.camera import Camera, FixedCamera, KeyframeCamera, PathCamera, TrackingCamera
from lifeanim.render.view import Size, View

Data = Mapping[str, Any]
SMALLEST_ZOOM = 2.0**-62

_generation = parsers.whole(0, MAX_GENERATION)
_frame_count = parsers.whole(1, MAX_FRAMES)
_whole_coordinate = parsers.whole(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
_coordinate = parsers.number(-4 * MAX_COORDINATE, 4 * MAX_COORDINATE)
_zoom = parsers.number(SMALLEST_ZOOM, MAX_SIDE)
_share = parsers.number(1e-6, 1)


def plan_to_data(plan: Plan) -> dict[str, Any]:
    """Return a plan as JSON data. What is None is left out."""
    timeline, loop = plan.timeline, plan.timeline.loop
    data = {
        "start": timeline.start,
        "step": timeline.step,
        "frames": timeline.source_frames,
        "fps": timeline.fps,
        "last": timeline.last,
        "kept": timeline.frames_kept,
        "pace": timeline.pace
        and _packed(np.diff([timeline.pace.frames, timeline.pace.values], prepend=0).astype("<u8")),
        "loop": loop and [loop.period, *loop.displacement, loop.lead],
        "camera": _camera_to_data(plan.camera),
        "room": plan.room,
        "crop": plan.crop,
        "reduction": None if plan.reduction == UNREDUCED else list(vars(plan.reduction).values()),
    }
    return parsers.plain(data)


def plan_from_data(data: Data, scene: Scene) -> Plan:
    """Return the plan in a recipe. Data that is damaged raises ValueError, KeyError or TypeError."""
    timeline = _timeline(data)
    check_limits(timeline)
    reduction = _reduction(*data["reduction"]) if "reduction" in data else UNREDUCED
    crop = _optional(parsers.box, data.get("crop"))
    return Plan(timeline, _camera(data["camera"], scene), _size(data["room"]), crop, reduction)


def _camera_to_data(camera: Camera) -> dict[str, Any]:
    """Return a camera as JSON data. Keyframes are among the options, so they are not stored again."""
    match camera:
        case FixedCamera(view):
            return {"view": list(vars(view).values())}
        case TrackingCamera(first, velocity):
            return {"view": list(vars(first).values()), "velocity": velocity}
        case PathCamera(origin, points, frames, size):
            return {"path": _packed(points.astype("<f8").T), "origin": origin, "frames": frames, "size": size}
        case KeyframeCamera(_, fps, size, scale):
            return {"fps": fps, "size": size, "scale": scale}
    raise TypeError(camera)


def _camera(data: Data, scene: Scene) -> Camera:
    """Read a camera."""
    if "view" in data:
        left, top, zoom, *size = data["view"]
        view = View(_coordinate(left), _coordinate(top), _zoom(zoom), *_size(size))
        if "velocity" not in data:
            return FixedCamera(view)
        across, down = map(_coordinate, data["velocity"])
        return TrackingCamera(view, (across, down))
    if "path" in data:
        points = _unpacked(data["path"], "<f8").reshape(3, -1).T
        spans = points[:, 2]
        if not (np.abs(points).max() <= 4 * MAX_COORDINATE and spans.min() >= 1 / MAX_SIDE):
            raise ValueError
        x, y = map(_whole_coordinate, data["origin"])
        return PathCamera((x, y), points, _frame_count(data["frames"]), _size(data["size"]))
    if not scene.keyframes:
        raise ValueError
    return KeyframeCamera(scene.keyframes, _fps(data["fps"]), _size(data["size"]), _share(data["scale"]))


def _timeline(data: Data) -> Timeline:
    """Read a timeline."""
    start, frames = _generation(data["start"]), _frame_count(data["frames"])
    pace = loop = None
    if "steps" in data:
        offsets = accumulate(map(_generation, _unpacked(data["steps"], "<i8").tolist()), initial=0)
        pace = Track.counting(
            (frame, offset + Fraction(frame, frames)) for frame, offset in enumerate(offsets)
        )
    if "pace" in data:
        pace = Track.through(
            zip(*_unpacked(data["pace"], "<u8").reshape(2, -1).cumsum(axis=1).tolist(), strict=True)
        )
    if "loop" in data:
        period, dx, dy, lead = data["loop"]
        displacement = _whole_coordinate(dx), _whole_coordinate(dy)
        loop = Loop(start, parsers.whole(1, MAX_GENERATION)(period), displacement, _generation(lead))
    return Timeline(
        start,
        parsers.number(0, MAX_GENERATION)(data["step"]),
        frames,
        _fps(data["fps"]),
        _optional(parsers.whole(start, MAX_GENERATION), data.get("last")),
        loop,
        pace,
        _optional(parsers.whole(2, frames), data.get("kept")),
    )


def _reduction(shrink: object, cell: object, colours: object, stride: object, crf: object) -> Reduction:
    """Read what a film gave up for its size budget."""
    small = parsers.whole(0, MAX_CELL)
    return Reduction(_share(shrink), small(cell), small(colours), _frame_count(stride), small(crf))


def _fps(value: object) -> Fraction:
    """Read a frame rate, which dropping frames may have taken below any that can be asked for."""
    return parsers.number(1e-4, 1000)(value)


def _size(value: Any) -> Size:
    """Read a picture's size."""
    width, height = map(parsers.whole(1, MAX_SIDE), value)
    check_size((width, height))
    return width, height


def _optional(parser: Callable[[object], Any], value: object) -> Any:
    """Read a value that may be absent."""
    return None if value is None else parser(value)


def _packed(numbers: NDArray[Any]) -> str:
    """Return an array as short text."""
    return base64.b64encode(zlib.compress(numbers.tobytes())).decode()


def _unpacked(text: str, dtype: str) -> NDArray[Any]:
    """Return the array that `_packed` made. It is cut at a number for each frame of the longest film."""
    return np.frombuffer(zlib.decompressobj().decompress(base64.b64decode(text), 8 * MAX_FRAMES), dtype)
