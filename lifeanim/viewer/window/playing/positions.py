"""Places on the window's timeline, and the generations that they show, also past the end of a film."""

from bisect import bisect_right
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from lifeanim.direction.timeline import Timeline
from lifeanim.options import Options

SAMPLES = 1200  # along the timeline: about one a pixel


class Position(NamedTuple):
    """A place on the timeline."""

    frame: int
    offset: int = 0  # generations past the frame's own, where the user has asked for one between frames


def generation_at(timeline: Timeline, frame: int) -> int:
    """Return the generation of a frame."""
    return timeline.start + timeline.elapsed(frame)


@lru_cache(maxsize=64)  # the timeline's scale asks the same for every frame
def frames_up_to(timeline: Timeline, generation: int) -> int:
    """Return how many frames show this generation or an earlier one."""
    return bisect_right(range(2**62), generation - timeline.start, key=timeline.elapsed)


def first_position(timeline: Timeline, generation: int) -> Position:
    """Return the first position that shows a generation, even if that lies between two frames."""
    frame = frames_up_to(timeline, generation - 1)
    if generation_at(timeline, frame) != generation:
        frame = max(frame - 1, 0)
    return Position(frame, generation - generation_at(timeline, frame))


def neighbour(timeline: Timeline, position: Position, forwards: bool) -> Position:
    """Return the nearest position that shows another generation, which in slow motion is frames away."""
    own, offset = generation_at(timeline, position.frame), position.offset
    if timeline.genre and (forwards or own + offset > timeline.start):  # the user chose no step
        return first_position(timeline, own + offset + (1 if forwards else -1))
    frame = frames_up_to(timeline, own) if forwards else frames_up_to(timeline, own - 1) - 1
    return Position(max(frame, 0), offset)


def step_at(timeline: Timeline, frame: int) -> Fraction:
    """Return the generations from one frame to the next. It is 0 where the film holds still."""
    if timeline.pace is None:
        return timeline.step or Fraction(1)
    return Fraction(timeline.elapsed(frame + 4) - timeline.elapsed(frame), 4)  # to even out rounding


@lru_cache(maxsize=4)
def sampled_generations(timeline: Timeline, end: int) -> tuple[int, ...]:
    """Return the generations of at most `SAMPLES` frames, evenly spread from the first to frame `end`."""
    count = min(max(end, 1), SAMPLES)
    return tuple(generation_at(timeline, end * sample // count) for sample in range(count + 1))


def even_timeline(options: Options, planned: Timeline, start: int) -> Timeline:
    """Return a timeline at the user's step, for cells that the plan was not made for."""
    step = planned.step if options.has_length and planned.pace is None else options.step
    return Timeline(start, step or Fraction(1), 1, planned.fps)
