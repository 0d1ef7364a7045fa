"""Chooses the timeline of a user's own simulation, whose boards may end."""

import logging
import math
from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction

from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.analysis.recorded import CONFIRMING_GENERATIONS, recorded_ending
from lifeanim.direction import taste
from lifeanim.direction.loop import time_loop
from lifeanim.direction.pacing import choose_timeline
from lifeanim.direction.survey import Survey
from lifeanim.direction.timeline import Loop, Timeline
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.rule.recorded import Recorded
from lifeanim.options import Scene, merge

log = logging.getLogger("lifeanim")

FUNCTION_FRAMES = 300  # of a step function's film, when no length is given and it does not repeat sooner
SETTLED_FRAMES = 30  # that are shown of a step function once it repeats


def recorded_timeline(scene: Scene, survey: Survey, rule: Recorded, history_length: int) -> Timeline:
    """Return the timeline that the options ask for. With no length, a recording is shown whole."""
    recording, start = rule.recording, scene.start or 0
    if not recording.has(rule.generation + start):
        raise UsageError(
            f"start is {start:,}, but the run ends at {recording.count() - rule.generation - 1:,}."
        )
    if scene.seamless:
        return _looped(scene, rule, *_cycle(rule), history_length)
    if scene.until == "settled":
        scene = merge({"until": max(_cycle(rule)[0], start)}, base=scene)
    elif not (scene.has_length or scene.keyframes):
        if recording.step:
            return _function_timeline(scene, rule, history_length)
        scene = merge({"until": recording.count() - rule.generation - 1}, base=scene)
    return _within_the_run(choose_timeline(merge({"seamless": False}, base=scene), survey, 0), rule)


def _function_timeline(scene: Scene, rule: Recorded, history_length: int) -> Timeline:
    """Return the film of a step function: a loop if it repeats from the start, and else a first stretch."""
    start, step = scene.start or 0, scene.step or Fraction(1)
    ending = recorded_ending(rule, start + math.ceil(FUNCTION_FRAMES * step) - 1)
    frames = FUNCTION_FRAMES
    if ending.period and ending.settles_at is not None:
        repeated = start + frames * step - ending.settles_at - ending.period
        if ending.settles_at <= start and scene.seamless is None and not scene.zooms:
            return _looped(scene, rule, ending.settles_at, ending.period, history_length)
        if repeated >= CONFIRMING_GENERATIONS:
            settling = math.ceil(max(ending.settles_at + ending.period - start, 0) / step)
            frames = min(settling + SETTLED_FRAMES, frames)
    return Timeline(start, step, frames, scene.fps or taste.DEFAULT_FPS)


def _cycle(rule: Recorded) -> tuple[int, int]:
    """Return the generation from which the boards repeat, and their period."""
    ending = recorded_ending(rule, DEFAULT_LIMIT)
    if ending.period is None or ending.settles_at is None:
        raise LifeanimError(
            "The boards were not seen to repeat, so they neither settle nor loop. Give a length."
        )
    return ending.settles_at, ending.period


def _looped(scene: Scene, rule: Recorded, since: int, period: int, history_length: int) -> Timeline:
    """Return whole turns of a cycle, with enough of it run unseen that the first frame has its trails."""
    start = since if scene.start is None else scene.start
    if start < since:
        raise LifeanimError(
            f"The boards repeat only from generation {since:,}. Raise start, or leave it out."
        )
    timeline = time_loop(scene, Loop(start, period))
    lead, last = -(-history_length // period) * period, timeline.generation(timeline.source_frames - 1)
    if rule.recording.has(rule.generation + last + lead):
        return replace(timeline, loop=Loop(start, period, lead=lead))
    return _within_the_run(timeline, rule)


def _within_the_run(timeline: Timeline, rule: Recorded) -> Timeline:
    """Return a timeline that stops at the last board, with a warning if it would have gone on."""
    recording, count = rule.recording, timeline.source_frames
    if recording.step or recording.has(rule.generation + timeline.generation(count - 1) + 1):
        return timeline
    last = recording.count() - rule.generation - 1
    frames = bisect_right(range(count), last, key=timeline.generation)
    if frames < count:
        log.warning("The run ends at generation %d, so the film has %d frames, not %d.", last, frames, count)
        timeline = replace(timeline, source_frames=frames, loop=None)
    return replace(timeline, last=last)
