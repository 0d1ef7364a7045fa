"""The cameras: fixed, tracking a ship, along a path, or between keyframes."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.view import Size, View

PATH_PLACES = 16  # in a pixel, at which a camera's path can be
PATH_SCALES = 8192  # between a zoom and twice that
EASINGS: dict[str, Callable[[float], float]] = {
    "smooth": lambda t: t * t * (3 - 2 * t),
    "linear": lambda t: t,
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
}


@dataclass(frozen=True)
class Keyframe:
    """Where the user wants the camera at one moment."""

    time: Fraction  # seconds
    centre: tuple[Fraction, Fraction]  # in cells
    zoom: Fraction  # pixels per cell
    easing: str = "smooth"  # of the move that ends here
    speed: Fraction | None = None  # generations a second


class Camera(Protocol):
    """Says which part of the world each frame shows."""

    @property
    def moves(self) -> bool:
        """Whether any two frames may have different views."""

    @property
    def zooms(self) -> bool:
        """Whether any two frames may have different zooms."""

    def view_at(self, frame: int) -> View:
        """Return the view of a source frame, which may lie past the film's end."""


@dataclass(frozen=True)
class FixedCamera:
    """Keeps one view."""

    view: View
    moves = zooms = False

    def view_at(self, frame: int) -> View:
        return self.view


@dataclass(frozen=True)
class TrackingCamera:
    """Slides with a ship, and over a whole period by exactly its displacement.

    It goes by whole pixels, which keeps cells crisp, or by whole cells if those are smaller.
    """

    first: View
    cells_per_frame: tuple[Fraction, Fraction]
    moves, zooms = True, False

    def view_at(self, frame: int) -> View:
        first, notches = self.first, max(self.first.zoom, Fraction(1))
        dx, dy = (math.floor(frame * pace * notches) / notches for pace in self.cells_per_frame)
        return replace(first, left=first.left + dx, top=first.top + dy)


@dataclass(frozen=True, eq=False)
class PathCamera:
    """Follows points that are evenly spread over the film, and stays at the last."""

    origin: tuple[int, int]  # points are measured from here, so that floats serve far out on the plane
    points: NDArray[np.float64]  # rows of the centre's x and y, and the cells per pixel
    frames: int
    size: Size
    moves = zooms = True

    def view_at(self, frame: int) -> View:
        last = len(self.points) - 1
        before, share = divmod(min(frame * last / max(self.frames - 1, 1), last), 1)
        here, following = self.points[int(before)], self.points[min(int(before) + 1, last)]
        x, y, span = here + (following - here) * share
        return View.around(self.origin[0] + _tidy(x), self.origin[1] + _tidy(y), _tidy(1 / span), self.size)


@dataclass(frozen=True)
class KeyframeCamera:
    """Moves between the user's keyframes.

    It zooms by equal ratios, and pans in step with the width of the view, so a zoom has one fixed point.
    """

    keys: Sequence[Keyframe]
    fps: Fraction
    size: Size
    scale: Fraction = Fraction(1)  # of every zoom, in a picture that was made smaller
    moves = zooms = True

    def view_at(self, frame: int) -> View:
        first, last, done = _between(self.keys, frame / self.fps)
        (zoom, start), (end_zoom, end) = self._on_whole_pixels(first), self._on_whole_pixels(last)
        ratio = float(zoom / end_zoom)
        widened = ratio**done
        panned = Fraction(done if ratio == 1 else (widened - 1) / (ratio - 1))
        x, y = (a + (b - a) * panned for a, b in zip(start, end, strict=True))
        return View.around(x, y, zoom / Fraction(widened), self.size)

    def _on_whole_pixels(self, number: int) -> tuple[Fraction, list[Fraction]]:
        """Return a keyframe's zoom, and its centre rounded so that cells are crisp there."""
        zoom = self.keys[number].zoom * self.scale
        return zoom, [round(along * zoom) / zoom for along in self.keys[number].centre]


def rounded_path(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a PathCamera's points to a small part of a pixel, so that a recipe stores them in few bytes.

    Whole zooms are kept, and so are centres on whole cells where cells are not pooled.
    """
    spans = points[:, 2:]
    pixels = 2 ** np.floor(np.log2(spans))  # a pixel's width in cells, down to a power of two
    places, scales = pixels / PATH_PLACES, pixels / PATH_SCALES
    zooms = np.rint(1 / spans)
    is_whole = np.isclose(zooms * spans, 1, rtol=1e-9)
    spans = np.where(is_whole, 1 / np.maximum(zooms, 1), np.rint(spans / scales) * scales)
    return np.hstack([np.rint(points[:, :2] / places) * places, spans])


def speed_at(keys: Sequence[Keyframe], time: Fraction) -> float:
    """Return the generations a second at `time`. Speed changes by equal ratios, as the zoom does."""
    first, last, done = _between(keys, time)
    before, after = float(keys[first].speed or 0), float(keys[last].speed or 0)
    return float(before * (after / before) ** done) if before and after else before + (after - before) * done


def _between(keys: Sequence[Keyframe], time: Fraction) -> tuple[int, int, float]:
    """Return the keyframes on either side of `time`, and how far the eased move between them has come."""
    following = bisect_right(keys, time, key=lambda key: key.time)
    first, last = max(following - 1, 0), min(following, len(keys) - 1)
    if first == last:
        return first, last, 0.0
    elapsed = (time - keys[first].time) / (keys[last].time - keys[first].time)
    return first, last, EASINGS[keys[last].easing](float(elapsed))


def _tidy(value: float) -> Fraction:
    """Return a float as a fraction, without the rounding noise that would blur a camera at rest."""
    return Fraction(round(value) if math.isclose(value, round(value), rel_tol=1e-12) else value)
