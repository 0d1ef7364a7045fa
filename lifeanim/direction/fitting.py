"""Finds the path of the `fit` camera: one smooth move that holds the action."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifeanim.direction.taste import (
    FEWEST_CELLS,
    FIT_MARGIN,
    GLIDE_SECONDS,
    LINGER_SECONDS,
    OPENING_HASTE,
    WHOLE_ZOOM_FROM,
)
from lifeanim.life.box import Box
from lifeanim.render.camera import PathCamera, rounded_path
from lifeanim.render.view import Size

SAMPLES = 2000  # of the path, at most


def fitting_camera(boxes: Sequence[Box], frames: int, fps: float, size: Size) -> PathCamera:
    """Return a camera that holds `boxes`, which are evenly spread over the frames, in one smooth move.

    Each box is widened to all that comes soon or was just there, and then averaged over no more than
    that span, so the average still holds the action. A camera at rest has a whole zoom on whole pixels.
    """
    origin = boxes[0]
    edges = np.array(
        [[origin.x - b.x, origin.y - b.y, b.right - origin.x, b.bottom - origin.y] for b in boxes], float
    )
    end = _warp_time((frames - 1) / fps)
    times = np.linspace(0, end, SAMPLES)
    spread = _warp_time(np.linspace(0, (frames - 1) / fps, len(boxes)))
    following = np.minimum(np.searchsorted(spread, times), len(boxes) - 1)
    edges = np.maximum(edges[np.maximum(following - 1, 0)], edges[following])
    per_second = SAMPLES / max(end, 1)
    glide = max(8, min(round(GLIDE_SECONDS * per_second), SAMPLES // 5))
    linger = min(glide + round(LINGER_SECONDS * per_second), SAMPLES)

    reach = _spans(edges, linger, glide).max(axis=-1)
    reach[-glide - 1 :] = reach[-glide - 1 :].max(axis=0)  # so that it ends at rest
    centres = np.rint((reach[:, 2:] - reach[:, :2]) / 2)
    zooms = (np.array(size) / ((reach[:, 2:] + reach[:, :2]) * FIT_MARGIN + 3)).min(axis=1)
    zooms = np.minimum(zooms, max(1, min(size) / FEWEST_CELLS))
    zooms = np.where(zooms >= WHOLE_ZOOM_FROM, np.floor(zooms), zooms)
    weights = np.hanning(2 * glide + 3)[1:-1]
    path = _spans(np.column_stack([centres, 1 / zooms]), glide, glide) @ (weights / weights.sum())

    seconds = np.linspace(0, frames - 1, min(frames, SAMPLES)) / fps
    places = np.minimum(_warp_time(seconds) / (end or 1), 1) * (SAMPLES - 1)
    points = np.column_stack([np.interp(places, np.arange(SAMPLES), column) for column in path.T])
    return PathCamera((origin.x, origin.y), rounded_path(points), frames, size)


def _warp_time(seconds: Any) -> Any:
    """Return the time on a clock that runs fast at first, so that the film opens close on the pattern."""
    return seconds + OPENING_HASTE * np.log1p(seconds)


def _spans(rows: NDArray[np.float64], before: int, after: int) -> NDArray[np.float64]:
    """Return each row's neighbours, along a new last axis."""
    return sliding_window_view(np.pad(rows, ((before, after), (0, 0)), "edge"), before + after + 1, axis=0)
