"""Chooses a film's length, step and frame rate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from lifeanim.analysis import DEFAULT_LIMIT, GROWING_KINDS
from lifeanim.direction import story, taste
from lifeanim.direction.cues import cued_timeline
from lifeanim.direction.genre import choose_genre
from lifeanim.direction.lookahead import Lookahead
from lifeanim.direction.loop import find_loop, time_loop
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.track import Track
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.options import Options
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.render.camera import Keyframe, speed_at

SMOOTH_STEP = Fraction(1, 8)  # when `smooth` is given and nothing sets the pace
FASTEST_RATE = 50  # frames a second: a GIF plays no faster
MOST_SPEEDS = 10_000  # that are worked out between two keyframes. Over more frames, several share one.


def with_step(options: Options) -> Options:
    """Return the options with the step that `speed` or `smooth` implies."""
    if options.cues:
        return options
    if speed := options.speed:
        fps = options.fps or _even_rate(speed)
        return replace(options, fps=fps, step=speed / fps)
    step_follows = options.until is not None and (options.frames or options.duration)
    has_pace = options.step or step_follows or options.has_speeds
    return replace(options, step=SMOOTH_STEP) if options.smooth and not has_pace else options


def _even_rate(speed: Fraction) -> Fraction:
    """Return a frame rate near the usual one at which every generation, or every frame, is like the next."""
    if speed <= FASTEST_RATE:
        return speed * math.ceil(taste.DEFAULT_FPS / speed)
    return speed / round(speed / taste.DEFAULT_FPS)


def choose_timeline(options: Options, lookahead: Lookahead, history_length: int) -> Timeline:
    """Return the generation of each frame. A loop's trails need `history_length` generations to warm up."""
    if options.seamless:
        timeline = time_loop(
            options, find_loop(options, lookahead, lookahead.findings(), history_length), lookahead
        )
    elif options.until == "settled":
        timeline = given_timeline(replace(options, until=max(_settling_time(lookahead), options.start or 0)))
        hurries = (options.frames or options.duration) and timeline.source_frames > 2 and timeline.step > 1
        if hurries and choose_genre(lookahead, lookahead.findings(), timeline.start) == "methuselah":
            timeline = story.rising_to(timeline)
    elif options.is_timed:
        timeline = given_timeline(options)
    else:
        timeline = _default_timeline(options, lookahead, history_length)
    check_limits(timeline)
    return timeline


def given_timeline(options: Options) -> Timeline:
    """Return the timeline that follows from the options alone. With no length, it is an open-ended one."""
    fps = options.fps or taste.DEFAULT_FPS
    length = options.frames or (max(1, round(options.duration * fps)) if options.duration else 0)
    timeline = Timeline(options.start or 0, options.step or Fraction(1), length or taste.OPEN_ENDED, fps)
    if isinstance(options.until, int):
        timeline = _up_to(options.until, timeline, length)
    elif options.cues:
        timeline = cued_timeline(options, fps)
    elif options.keyframes:
        timeline = _keyframed(options, timeline, length)
    check_limits(timeline)
    return timeline


def check_limits(timeline: Timeline) -> None:
    """Refuse a timeline with too many frames, or one that runs past the last generation."""
    if timeline.source_frames > MAX_FRAMES:
        raise UsageError(
            f"That is {timeline.source_frames:,} frames, and the limit is {MAX_FRAMES:,}. "
            "Raise step, or lower until, duration or fps."
        )
    if (last := timeline.generation(timeline.source_frames - 1)) > MAX_GENERATION:
        raise UsageError(f"start and step lead to generation {last:,}, and the limit is {MAX_GENERATION:,}.")


def _default_timeline(options: Options, lookahead: Lookahead, history_length: int) -> Timeline:
    """Return the film of no given length, as its genre has it, or an open-ended one where that fails."""
    plain, findings = given_timeline(options), lookahead.quick_findings()
    ending = findings.ending
    genre = choose_genre(lookahead, findings, plain.start)
    if genre == "loop":
        if options.seamless is False or options.camera == "fit":
            if ending.kind in GROWING_KINDS:
                return plain
            return story.at_given_step(plain, ending, history_length)
        try:
            looped = time_loop(options, find_loop(options, lookahead, findings, history_length), lookahead)
        except LifeanimError:
            return plain  # a ship on a fixed camera, or a view that a stream takes too long to cross
        return replace(looped, genre="loop") if looped.source_frames <= taste.LONGEST_AT_GIVEN_STEP else plain
    if options.step or options.camera == "track":
        return story.at_given_step(plain, ending, history_length)
    if genre == "growth":
        return story.growing(options, lookahead, findings.populations)
    if genre == "endless":
        return story.endless(options, lookahead)
    return story.to_the_ending(options, ending, genre, history_length)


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


def _keyframed(options: Options, plain: Timeline, length: int) -> Timeline:
    """Return a film that lasts to the last keyframe, at the keyframes' speeds if they have any."""
    keys, fps = options.keyframes, plain.fps
    length = length or math.floor(keys[-1].time * fps) + 1
    pace = Track.counting(_generations_at_speeds(keys, fps, length)) if options.has_speeds else None
    return replace(plain, source_frames=length, pace=pace)


def _generations_at_speeds(
    keys: Sequence[Keyframe], fps: Fraction, length: int
) -> Iterator[tuple[int, float]]:
    """Yield frames, each with the generations that the keyframes' speeds have added up to by then."""
    total = 1e-6  # so that rounding does not leave a sum just short of a whole number
    yield 0, total
    bends = sorted({0, length - 1, *(min(math.ceil(key.time * fps), length - 1) for key in keys)})
    for first, last in pairwise(bends):
        stride = math.ceil((last - first) / MOST_SPEEDS)
        for frame in range(first, last, stride):
            frames = min(stride, last - frame)
            total += speed_at(keys, Fraction(2 * frame + frames - 1, 2) / fps) * frames / float(fps)
            yield frame + frames, total


def _settling_time(lookahead: Lookahead) -> int:
    """Return the generation that `until settled` stands for."""
    settles_at = lookahead.findings(DEFAULT_LIMIT).ending.settles_at
    if settles_at is None:
        raise LifeanimError(
            f"The pattern was not seen to settle within {DEFAULT_LIMIT:,} generations. Give until a number."
        )
    return settles_at
