"""Finds the path of the default camera: it rests on a few views, and moves briefly between them.

Each view is twice as close as the next, so cells are crisp in all of them. At rest, a GIF stores only the
cells that change.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction import taste
from lifeanim.direction.zoom import margin_for, on_blocks, zoom_to_fill
from lifeanim.life.box import Box
from lifeanim.render.camera import EASINGS, Camera, FixedCamera, PathCamera, rounded_path
from lifeanim.render.view import View


def staged_camera(boxes: Sequence[Box], widest: View, fps: Fraction, may_close_in: bool) -> Camera:
    """Return a camera that holds the box of each frame, and comes closer than `widest` where it can."""
    needs = list(accumulate(boxes, Box.union))  # what has been seen stays in the picture
    if may_close_in:  # unless nothing will happen there again
        to_come = reversed(list(accumulate(reversed(boxes), Box.union)))
        needs = [seen.overlap(coming) or seen for seen, coming in zip(needs, to_come, strict=True)]
    move = max(2, round(taste.MOVE_SECONDS * fps))
    levels = [_level(box, widest) for box in needs]
    stages = _stages(levels, shortest=move + round(taste.SHORTEST_REST * fps))
    if len(stages) == 1:
        return FixedCamera(widest)
    views = [_view(needs, levels, stage, move, widest) for stage in stages]
    origin = math.floor(widest.left), math.floor(widest.top)
    points = np.repeat([_point(view, origin) for view in views], [len(stage) for stage in stages], axis=0)
    for (_, before), (stage, after) in pairwise(zip(stages, views, strict=True)):
        # The move takes its time from the closer of the two, whose frames both views hold.
        first = stage.start - move if before.zoom > after.zoom else stage.start
        points[first : first + move] = _move(_point(before, origin), _point(after, origin), move)
    return PathCamera(origin, points, len(boxes), (widest.width, widest.height))


def _level(box: Box, widest: View) -> int:
    """Return how often the widest view's zoom can be doubled, and still hold a box."""
    filling = zoom_to_fill(box.grown(margin_for(box)), (widest.width, widest.height))
    closest = min(filling, Fraction(taste.LARGEST_CELL))
    return max(int(closest / widest.zoom).bit_length() - 1, 0)


def _stages(levels: list[int], shortest: int) -> list[range]:
    """Return the runs of frames at one level, after lowering in place every level that lasts too briefly."""
    while True:
        stops = list(accumulate(len(list(run)) for _, run in groupby(levels)))
        stages = [range(*ends) for ends in pairwise([0, *stops])]
        brief = [stage for stage in stages if len(stage) < shortest and levels[stage.start]]
        if not brief:
            return stages
        closest = max(brief, key=lambda stage: levels[stage.start])
        levels[closest.start : closest.stop] = [levels[closest.start] - 1] * len(closest)


def _view(needs: list[Box], levels: list[int], stage: range, move: int, widest: View) -> View:
    """Return the view of one stage, which also holds the frames of its moves to closer ones."""
    level, size = levels[stage.start], (widest.width, widest.height)
    around = range(max(stage.start - move, 0), min(stage.stop + move, len(needs)))
    box = reduce(Box.union, (needs[frame] for frame in around if frame in stage or levels[frame] > level))
    zoom = widest.zoom * 2 ** min(level, _level(box, widest))
    if zoom == widest.zoom:
        return widest
    return View.holding(on_blocks(box, zoom), Fraction(math.floor(zoom)) if zoom > 1 else zoom, size)


def _point(view: View, origin: tuple[int, int]) -> list[float]:
    """Return a view as a point of a PathCamera."""
    x, y = view.cell_at(view.width // 2, view.height // 2)
    return [float(x - origin[0]), float(y - origin[1]), float(1 / view.zoom)]


def _move(before: list[float], after: list[float], frames: int) -> NDArray[np.float64]:
    """Return the points between two. The zoom goes by equal ratios, and the pan keeps in step with it."""
    ratio = after[2] / before[2]
    eased = (EASINGS["smooth"](frame / (frames + 1)) for frame in range(1, frames + 1))
    shares = (done if ratio == 1 else (ratio**done - 1) / (ratio - 1) for done in eased)
    return rounded_path(np.array(before) + np.outer(list(shares), np.subtract(after, before)))
