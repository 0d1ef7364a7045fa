"""Cameras that move: with a ship, with the action, or between keyframes."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.render.view import Size, View

Camera = Callable[[int], View]  # from a frame's number
EASINGS: dict[str, Callable[[float], float]] = {
    "smooth": lambda t: t * t * (3 - 2 * t),
    "linear": lambda t: t,
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
}
GLIDE_SECONDS = 1.5  # a move begins this long before it is needed
LINGER_SECONDS = 3.0  # the camera keeps what it saw for this long, so that it does not breathe
SAMPLES = 2000  # of the fitted path
FIT_MARGIN = 1.08
FEWEST_CELLS = 24  # along the shorter side of a fitted picture


@dataclass(frozen=True)
class Keyframe:
    time: Fraction  # seconds
    centre: tuple[Fraction, Fraction]  # in cells
    zoom: Fraction  # pixels per cell
    easing: str = "smooth"  # of the move that ends here
    speed: Fraction | None = None  # generations a second


def tracking(first: View, cells_per_frame: tuple[Fraction, Fraction]) -> Camera:
    """Slides by whole pixels, and over a whole period by exactly the ship's displacement."""

    def view(frame: int) -> View:
        across, down = (math.floor(frame * pace * first.zoom) for pace in cells_per_frame)
        return first.panned(across, down)

    return view


def fitting(boxes: Sequence[Box], frames: int, fps: float, size: Size) -> Camera:
    """Holds `boxes`, which are evenly spread over the frames, in one smooth move.

    Each box is widened to all that comes soon or was just there, and then averaged over no more than
    that span, so the average still holds the action. A camera at rest has a whole zoom on whole pixels.
    """
    origin = boxes[0]
    edges = np.array(
        [[origin.x - b.x, origin.y - b.y, b.right - origin.x, b.bottom - origin.y] for b in boxes], float
    )
    end = _eager((frames - 1) / fps)
    times = np.linspace(0, end, SAMPLES)
    spread = _eager(np.linspace(0, (frames - 1) / fps, len(boxes)))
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
    zooms = np.where(zooms >= 4, np.floor(zooms), zooms)
    weights = np.hanning(2 * glide + 3)[1:-1]
    path = _spans(np.column_stack([centres, 1 / zooms]), glide, glide) @ (weights / weights.sum())

    def view(frame: int) -> View:
        place = min(_eager(frame / fps) / (end or 1), 1) * (SAMPLES - 1)
        before = min(int(place), SAMPLES - 1)
        x, y, span = path[before] + (path[min(before + 1, SAMPLES - 1)] - path[before]) * (place - before)
        return View.around(origin.x + _tidy(x), origin.y + _tidy(y), _tidy(1 / span), size)

    return view


def keyframed(keys: Sequence[Keyframe], fps: Fraction, size: Size, scale: Fraction) -> Camera:
    """Zooms by equal ratios, and pans in step with the width of the view, so the zoom has one fixed point."""
    zooms = [key.zoom * scale for key in keys]
    centres = [[round(c * zoom) / zoom for c in key.centre] for key, zoom in zip(keys, zooms, strict=True)]

    def view(frame: int) -> View:
        first, last, done = _between(keys, frame / fps)
        ratio = float(zooms[first] / zooms[last])
        widened = ratio**done
        panned = Fraction(done if ratio == 1 else (widened - 1) / (ratio - 1))
        x, y = (a + (b - a) * panned for a, b in zip(centres[first], centres[last], strict=True))
        return View.around(x, y, zooms[first] / Fraction(widened), size)

    return view


def speed_at(keys: Sequence[Keyframe], time: Fraction) -> float:
    """Generations a second: it changes by equal ratios, as the zoom does."""
    first, last, done = _between(keys, time)
    before, after = float(keys[first].speed or 0), float(keys[last].speed or 0)
    return float(before * (after / before) ** done) if before and after else before + (after - before) * done


def _between(keys: Sequence[Keyframe], time: Fraction) -> tuple[int, int, float]:
    """The keyframes on either side of `time`, and how far the eased move between them has come."""
    following = bisect_right(keys, time, key=lambda key: key.time)
    first, last = max(following - 1, 0), min(following, len(keys) - 1)
    if first == last:
        return first, last, 0.0
    elapsed = (time - keys[first].time) / (keys[last].time - keys[first].time)
    return first, last, EASINGS[keys[last].easing](float(elapsed))


def _eager(seconds: Any) -> Any:
    """A clock that runs fast at first, so the film opens close on the pattern, not on what it becomes."""
    return seconds + 4 * np.log1p(seconds)


def _spans(rows: NDArray[np.float64], before: int, after: int) -> NDArray[np.float64]:
    """For each row, its neighbours along a new last axis."""
    return sliding_window_view(np.pad(rows, ((before, after), (0, 0)), "edge"), before + after + 1, axis=0)


def _tidy(value: float) -> Fraction:
    """Without the rounding noise that would blur a camera at rest."""
    return Fraction(round(value) if math.isclose(value, round(value), rel_tol=1e-12) else value)
