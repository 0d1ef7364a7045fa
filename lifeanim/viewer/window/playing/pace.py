"""Which generation each of the window's frames shows, also far past the end of the planned film."""

from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.clips import Shot
from lifeanim.direction.timeline import Timeline
from lifeanim.viewer.window.playing.lookahead import SAMPLES

_ALL_FRAMES = range(2**62)


def opening_timeline(shot: Shot) -> Timeline:
    """Return the plan's timeline. A gun's or a puffer's loop begins late, but is watched from the start."""
    timeline = shot.plan.timeline
    if not shot.simulation.first_bounds:
        return even_timeline(shot, timeline.start)
    if timeline.loop and not (shot.scene.seamless or shot.plan.camera.zooms):
        return replace(timeline, start=shot.scene.start or 0)
    return timeline


def even_timeline(shot: Shot, start: int) -> Timeline:
    """Return a timeline at the user's step, for cells that the plan was not made for."""
    timeline = shot.plan.timeline
    step = timeline.step if shot.scene.has_length and timeline.pace is None else shot.scene.step
    return Timeline(start, step or Fraction(1), 1, timeline.fps)


def step_at(timeline: Timeline, frame: int) -> Fraction:
    """Return the generations a frame around one frame. It is 0 where the film holds still."""
    if timeline.pace is None:
        return timeline.step or Fraction(1)
    return Fraction(timeline.elapsed(frame + 4) - timeline.elapsed(frame), 4)  # to even out rounding


def step_between(timeline: Timeline, first: int, last: int) -> Fraction | None:
    """Return the generations from one frame to the next, or None if that varies between these two."""
    if timeline.pace is None:
        return step_at(timeline, first)
    uneven = range(first, max(min(last, timeline.source_frames), first + 1))
    steps = {timeline.elapsed(frame + 1) - timeline.elapsed(frame) for frame in uneven}
    return Fraction(steps.pop()) or None if len(steps) == 1 else None


@lru_cache(maxsize=64)  # the timeline's scale asks the same for every frame
def frames_within(timeline: Timeline, generations: int) -> int:
    """Return how many frames lie at most this many generations after the start."""
    return bisect_right(_ALL_FRAMES, generations, key=timeline.elapsed)


@lru_cache(maxsize=4)
def generations_along(timeline: Timeline, end: int, count: int) -> NDArray[np.float64]:
    """Return the generations at places evenly spread up to frame `end`, which may lie between frames."""
    frames = sorted({end * sample // SAMPLES for sample in range(SAMPLES + 1)})
    elapsed = np.array([timeline.elapsed(frame) for frame in frames], float)
    return timeline.start + np.interp(np.linspace(0, float(end), count), np.array(frames, float), elapsed)
