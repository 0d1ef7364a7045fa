"""Describes any camera move, at any pace, as a few keyframes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from lifeanim.render.camera import Keyframe, KeyframeCamera
from lifeanim.render.view import View

TOLERANCE = 1.5  # pixels by which the camera may stray
MOST_SAMPLES = 40  # frames that are tried between two keyframes
DIGITS = 6  # significant, of a zoom


def keyframes_for(
    view_at: Callable[[int], View], generations: Sequence[int] | None, frames: int, fps: Fraction
) -> list[Keyframe]:
    """Return keyframes that pass through the views of some frames, and through their generations if given."""

    def key_at(frame: int) -> Keyframe:
        view = view_at(frame)
        x, y = (round(along, 4) for along in view.cell_at(view.width // 2, view.height // 2))
        return Keyframe(frame / fps, (x, y), Fraction(f"{float(view.zoom):.{DIGITS}g}"), "linear")

    def error(first: int, last: int, frame: int) -> float:
        view = view_at(frame)
        guess = KeyframeCamera((key_at(first), key_at(last)), fps, (view.width, view.height)).view_at(frame)
        return _distance(view, guess)

    def needed_frames(first: int, last: int) -> list[int]:
        """Return the frames after `first`, up to `last`, that need a keyframe."""
        between = range(first + 1, last, max((last - first) // MOST_SAMPLES, 1))
        worst, frame = max(((error(first, last, frame), frame) for frame in between), default=(0, 0))
        return [*needed_frames(first, frame), *needed_frames(frame, last)] if worst > TOLERANCE else [last]

    chosen = {0, *needed_frames(0, frames - 1)}
    if not generations or frames == 1:
        return [key_at(frame) for frame in sorted(chosen)]
    steps = [after - before for before, after in pairwise(generations)]
    steps.append(steps[-1])
    for frame in range(1, frames):
        if steps[frame] != steps[frame - 1]:  # a keyframe on either side makes the change sudden
            chosen |= {frame - 1, frame}
    return [replace(key_at(frame), speed=steps[frame] * fps) for frame in sorted(chosen)]


def _distance(view: View, other: View) -> float:
    """Return by how many pixels, at most, two views of one size differ."""
    corners = ((0, 0), (view.width, view.height))
    pairs = (
        pair for corner in corners for pair in zip(view.cell_at(*corner), other.cell_at(*corner), strict=True)
    )
    return float(max(abs(a - b) for a, b in pairs) * view.zoom)
