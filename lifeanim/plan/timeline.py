"""Which generation each frame shows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from lifeanim.analysis import DEFAULT_LIMIT, Ending, find_ending
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.life.pattern import Pattern
from lifeanim.plan.loop import Loop, find_loop
from lifeanim.render.camera import speed_at
from lifeanim.scene import MAX_FRAMES, Scene

DEFAULT_FPS = Fraction(20)
SLOWEST_FPS = 3  # of a film that is slowed for being short
LONGEST_DEFAULT = 1200  # frames: a film of no given length runs to its ending if that is within these
OPEN_ENDED = 300  # frames, if it is not
CODA = 30  # frames after the ending begins, in which trails fade and the eye rests
GLANCE_EFFORT = 3e7  # populations, summed over generations, spent on an ending that nobody asked for


@dataclass(frozen=True)
class Timeline:
    """Frames are numbered by beat. Beat k shows `start + floor(k * step)`, and a thinned film skips beats."""

    start: int
    step: Fraction
    beats: int
    fps: Fraction
    last: int | None = None  # a generation that is not to be passed
    loop: Loop | None = None
    paced: Sequence[int] | None = None  # generations since the start, where keyframes set the speed
    kept: int | None = None  # the number of beats shown, if not all

    @property
    def frames(self) -> int:
        return self.kept or self.beats

    def beat(self, frame: int) -> int:
        if not self.kept:
            return frame
        return frame * self.beats // self.kept if self.loop else frame * (self.beats - 1) // (self.kept - 1)

    def generation(self, beat: int) -> int:
        elapsed = math.floor(beat * self.step) if self.paced is None else int(self.paced[beat])
        return self.start + elapsed if self.last is None else min(self.start + elapsed, self.last)

    def elapsed(self, beat: int) -> int:
        """Generations since the start, also for a beat past the film's end."""
        if beat < self.beats:
            return self.generation(beat) - self.start
        if self.paced is None and self.step:
            return math.floor(beat * self.step)
        last = self.elapsed(self.beats - 1)
        return last + (beat + 1 - self.beats) * max(last - self.elapsed(max(self.beats - 2, 0)), 1)

    def generations(self) -> Iterator[int]:
        return map(self.generation, range(self.beats))

    def thinned(self, factor: int, same_duration: bool) -> "Timeline":
        """About one frame in `factor`, with the same first and last frame, or the same loop."""
        kept = max(math.ceil(self.beats / factor), 2)
        if self.loop:
            kept = next(
                count
                for count in range(kept, max(self.beats, 2) + 1)
                if self.beats % count == 0 or count >= self.beats
            )
        if kept >= self.beats:
            return self
        return replace(self, kept=kept, fps=self.fps * kept / self.beats if same_duration else self.fps)


def plan_timeline(scene: Scene, pattern: Pattern, memory: int) -> Timeline:
    """`memory` is the number of generations that a loop's trails need to warm up."""
    timeline = _timeline(scene, pattern, memory)
    if timeline.beats > MAX_FRAMES:
        raise UsageError(_too_long(timeline.beats))
    if (last := timeline.generation(timeline.beats - 1)) > MAX_GENERATION:
        raise UsageError(f"start and step lead to generation {last:,}, and the limit is {MAX_GENERATION:,}.")
    return timeline


def _timeline(scene: Scene, pattern: Pattern, memory: int) -> Timeline:
    start, step, fps = scene.start or 0, scene.step or Fraction(1), scene.fps or DEFAULT_FPS
    length = scene.frames or (scene.duration and max(1, round(scene.duration * fps))) or None
    engine = scene.engine
    if scene.seamless:
        ending, _ = find_ending(pattern, DEFAULT_LIMIT, engine)
        return _looped(scene, find_loop(scene, pattern, ending, memory), int(length or 0))
    if scene.until is not None:
        until = scene.until if isinstance(scene.until, int) else max(_settling_time(pattern, engine), start)
        if length == 1:
            if until != start:
                raise UsageError(
                    "One frame cannot show both start and until. Give more frames or a longer duration."
                )
        elif length:
            step = Fraction(until - start, int(length) - 1)
        else:
            length = (
                math.ceil((until - start) / step) + 1 if step >= 1 else math.ceil((until + 1 - start) / step)
            )
        return Timeline(start, step, int(length), fps, last=until)
    if keys := scene.keyframes:
        beats = int(length or math.floor(keys[-1].time * fps) + 1)
        return Timeline(
            start, step, beats, fps, paced=None if keys[0].speed is None else _paced(scene, beats, fps)
        )
    if length:
        return Timeline(start, step, int(length), fps)
    return _unasked(scene, pattern, memory, Timeline(start, step, OPEN_ENDED, fps))


def _unasked(scene: Scene, pattern: Pattern, memory: int, open_ended: Timeline) -> Timeline:
    """One loop of what already repeats; else up to the ending, if it is near."""
    start, step, engine = open_ended.start, open_ended.step, scene.engine
    horizon = min(start + math.ceil(LONGEST_DEFAULT * max(step, Fraction(1))), DEFAULT_LIMIT)
    ending, _ = find_ending(pattern, horizon * 3 // 2, engine, GLANCE_EFFORT)
    if ending.settles_at is None or ending.period is None:
        return open_ended
    if (
        ending.settles_at <= start
        and ending.kind != "ash"
        and scene.seamless is None
        and scene.camera != "fit"
    ):
        try:
            looped = _looped(scene, find_loop(scene, pattern, ending, memory), 0)
        except LifeanimError:
            return open_ended  # a gun whose stream has yet to fill the picture, or a ship on a fixed camera
        return looped if looped.beats <= LONGEST_DEFAULT else open_ended
    settling = math.ceil(max(ending.settles_at - start, 0) / step)
    if settling > LONGEST_DEFAULT:
        return open_ended
    coda = max(CODA, math.ceil(ending.period / step) * (4 if ending.kind == "gun" else 1))
    fps = open_ended.fps
    if not scene.fps and coda == CODA and 0 < settling < fps:
        fps = Fraction(max(settling, SLOWEST_FPS))  # or it would be over in a blink
        coda = max(math.ceil(CODA * fps / DEFAULT_FPS), memory, math.ceil(ending.period / step))
    return replace(open_ended, beats=min(settling + min(coda, OPEN_ENDED), LONGEST_DEFAULT), fps=fps)


def _looped(scene: Scene, loop: Loop, length: int) -> Timeline:
    if any(loop.displacement) and (scene.camera == "fixed" or scene.view):
        raise LifeanimError("A spaceship loops only if the camera tracks it. Leave out view and camera.")
    step = scene.step or Fraction(1)
    if scene.frames and not scene.step and scene.frames % loop.period and loop.period % scene.frames == 0:
        step = Fraction(loop.period, scene.frames)
    once = (loop.period / step).numerator
    if scene.frames and scene.frames % once:
        raise UsageError(
            f"frames must be a multiple of {once} for a seamless loop of period {loop.period} at step {step}."
        )
    beats = once * max(1, round(length / once))
    # Twenty frames a second would turn a short period into a flicker.
    gentle = min(
        int(DEFAULT_FPS), max(SLOWEST_FPS, math.ceil(once * (2 if any(loop.displacement) else 1.25)))
    )
    return Timeline(
        loop.start, step, beats, scene.fps or Fraction(DEFAULT_FPS if scene.duration else gentle), loop=loop
    )


def _settling_time(pattern: Pattern, engine: str | None) -> int:
    ending: Ending = find_ending(pattern, DEFAULT_LIMIT, engine)[0]
    if ending.settles_at is None:
        raise LifeanimError(
            f"The pattern was not seen to settle within {DEFAULT_LIMIT:,} generations. Give until a number."
        )
    return ending.settles_at


def _paced(scene: Scene, beats: int, fps: Fraction) -> Sequence[int]:
    if beats > MAX_FRAMES:
        raise UsageError(_too_long(beats))
    steps = np.array([speed_at(scene.keyframes, beat / fps) for beat in range(beats - 1)]) / float(fps)
    return [0, *map(int, np.cumsum(steps) + 1e-6)]


def _too_long(frames: int) -> str:
    return (
        f"That is {frames:,} frames, and the limit is {MAX_FRAMES:,}. "
        "Raise step, or lower until, duration or fps."
    )
