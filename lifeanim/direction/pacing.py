"""Chooses a film's length, step and frame rate."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from lifeanim.analysis import DEFAULT_LIMIT, Ending
from lifeanim.direction import taste
from lifeanim.direction.loop import find_loop
from lifeanim.direction.survey import GLANCE_EFFORT, Survey
from lifeanim.direction.timeline import Loop, Timeline
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.options import Scene
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.render.camera import speed_at


def choose_timeline(scene: Scene, survey: Survey, history_length: int) -> Timeline:
    """Return the generation of each frame. A loop's trails need `history_length` generations to warm up."""
    fps = scene.fps or taste.DEFAULT_FPS
    length = scene.frames or (max(1, round(scene.duration * fps)) if scene.duration else 0)
    plain = Timeline(scene.start or 0, scene.step or Fraction(1), length or taste.OPEN_ENDED, fps)
    if scene.seamless:
        timeline = looped_timeline(
            scene, find_loop(scene, survey, survey.ending(DEFAULT_LIMIT), history_length), length
        )
    elif scene.until is not None:
        until = scene.until if isinstance(scene.until, int) else max(_settling_time(survey), plain.start)
        timeline = _up_to(until, plain, length)
    elif scene.keyframes:
        timeline = _keyframed(scene, plain, length)
    else:
        timeline = plain if length else default_timeline(scene, survey, history_length, plain)
    check_limits(timeline)
    return timeline


def check_limits(timeline: Timeline) -> None:
    """Refuse a timeline with too many frames, or one that runs past the last generation."""
    _check_frame_count(timeline.source_frames)
    if (last := timeline.generation(timeline.source_frames - 1)) > MAX_GENERATION:
        raise UsageError(f"start and step lead to generation {last:,}, and the limit is {MAX_GENERATION:,}.")


def default_timeline(scene: Scene, survey: Survey, history_length: int, open_ended: Timeline) -> Timeline:
    """Return the film of no given length: one loop of what already repeats, or else a run to the ending."""
    start, step = open_ended.start, open_ended.step
    horizon = min(start + math.ceil(taste.LONGEST_DEFAULT * max(step, Fraction(1))), DEFAULT_LIMIT)
    ending = survey.ending(math.floor(horizon * taste.LOOK_PAST_END), GLANCE_EFFORT)
    if ending.settles_at is None:
        return open_ended
    may_loop = scene.seamless is None and scene.camera != "fit"
    if may_loop and ending.settles_at <= start and ending.kind != "ash":
        try:
            looped = looped_timeline(scene, find_loop(scene, survey, ending, history_length), 0)
        except LifeanimError:
            return open_ended  # a gun whose stream has yet to fill the picture, or a ship on a fixed camera
        return looped if looped.source_frames <= taste.LONGEST_DEFAULT else open_ended
    return _to_the_ending(scene, ending, history_length, open_ended)


def _to_the_ending(scene: Scene, ending: Ending, history_length: int, open_ended: Timeline) -> Timeline:
    """Return a run to the ending and a moment more, if the ending is near enough."""
    assert ending.settles_at is not None and ending.period is not None
    settling = math.ceil(max(ending.settles_at - open_ended.start, 0) / open_ended.step)
    if settling > taste.LONGEST_DEFAULT:
        return open_ended
    period = math.ceil(ending.period / open_ended.step)
    coda = max(taste.CODA, period * (taste.GUN_CODA_PERIODS if ending.kind == "gun" else 1))
    fps = open_ended.fps
    if not scene.fps and coda == taste.CODA and 0 < settling < fps:
        fps = Fraction(max(settling, taste.SLOWEST_FPS))  # or it would be over in a blink
        coda = max(math.ceil(taste.CODA * fps / taste.DEFAULT_FPS), history_length, period)
    length = min(settling + min(coda, taste.OPEN_ENDED), taste.LONGEST_DEFAULT)
    return replace(open_ended, source_frames=length, fps=fps)


def _up_to(until: int, plain: Timeline, length: int) -> Timeline:
    """Return a film that ends on generation `until`. A length sets its step, or else its step a length."""
    start, step = plain.start, plain.step
    if length == 1 and until != start:
        raise UsageError("One frame cannot show both start and until. Give more frames or a longer duration.")
    if length > 1:
        step = Fraction(until - start, length - 1)
    elif not length:
        length = math.ceil((until - start) / step) + 1 if step >= 1 else math.ceil((until + 1 - start) / step)
    return Timeline(start, step, length, plain.fps, last=until)


def _keyframed(scene: Scene, plain: Timeline, length: int) -> Timeline:
    """Return a film that lasts to the last keyframe, at the keyframes' speeds if they have any."""
    keys, fps = scene.keyframes, plain.fps
    length = length or math.floor(keys[-1].time * fps) + 1
    if keys[0].speed is None:
        return replace(plain, source_frames=length)
    _check_frame_count(length)
    steps = np.array([speed_at(keys, frame / fps) for frame in range(length - 1)]) / float(fps)
    return replace(plain, source_frames=length, paced=(0, *map(int, np.cumsum(steps) + 1e-6)))


def looped_timeline(scene: Scene, loop: Loop, length: int) -> Timeline:
    """Return a whole number of turns of the loop, as near to `length` frames as that allows."""
    moves = any(loop.displacement)
    if moves and (scene.camera == "fixed" or scene.view):
        raise LifeanimError("A spaceship loops only if the camera tracks it. Leave out view and camera.")
    step = scene.step or Fraction(1)
    if scene.frames and not scene.step and scene.frames % loop.period and loop.period % scene.frames == 0:
        step = Fraction(loop.period, scene.frames)
    once = (loop.period / step).numerator
    if scene.frames and scene.frames % once:
        raise UsageError(
            f"frames must be a multiple of {once} for a seamless loop of period {loop.period} at step {step}."
        )
    rate = taste.SHIP_PERIODS_A_SECOND if moves else taste.OSCILLATOR_PERIODS_A_SECOND
    gentle = min(taste.DEFAULT_FPS, Fraction(max(taste.SLOWEST_FPS, math.ceil(once * rate))))
    fps = scene.fps or (taste.DEFAULT_FPS if scene.duration else gentle)
    return Timeline(loop.start, step, once * max(1, round(length / once)), fps, loop=loop)


def _settling_time(survey: Survey) -> int:
    """Return the generation that `until settled` stands for."""
    settles_at = survey.ending(DEFAULT_LIMIT).settles_at
    if settles_at is None:
        raise LifeanimError(
            f"The pattern was not seen to settle within {DEFAULT_LIMIT:,} generations. Give until a number."
        )
    return settles_at


def _check_frame_count(frames: int) -> None:
    """Refuse more frames than the limit."""
    if frames > MAX_FRAMES:
        raise UsageError(
            f"That is {frames:,} frames, and the limit is {MAX_FRAMES:,}. "
            "Raise step, or lower until, duration or fps."
        )
