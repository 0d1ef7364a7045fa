"""Turns a period into a loop, in which trails, ages and streams repeat as well as the cells."""

import math
from fractions import Fraction

from lifeanim.analysis import DEFAULT_LIMIT, Findings, parts, streams
from lifeanim.analysis.isolation import Cycle
from lifeanim.direction import taste
from lifeanim.direction.genre import is_built
from lifeanim.direction.layout import width_for_text
from lifeanim.direction.lookahead import Lookahead
from lifeanim.direction.timeline import Loop, Timeline
from lifeanim.direction.zoom import margin_for, most_seen, without_sliver
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.box import Box
from lifeanim.options import Options

WATCHED_MARGIN = 4  # cells around the picture that must repeat too, since what is there is about to be seen


def find_loop(options: Options, lookahead: Lookahead, findings: Findings, history_length: int) -> Loop:
    """Return the loop that begins at `start`, or in its phase, or else as early as can be."""
    ending = findings.ending
    if ending.period is None or ending.displacement is None or ending.settles_at is None:
        raise LifeanimError(
            f"There is no seamless loop: the pattern was not seen to repeat within {DEFAULT_LIMIT:,} "
            "generations. Give a length instead of seamless."
        )
    cycle, earliest, subject = Cycle(ending.period, ending.displacement), ending.settles_at, None
    if any(cycle.displacement) and (options.camera == "fixed" or options.view):
        raise LifeanimError(f"A {ending.kind} loops only if the camera tracks it. Leave out view and camera.")
    warm_up = -(-history_length // cycle.period) * cycle.period
    if findings.escape or findings.puffer:
        subject, steady = _with_streams(options, lookahead, findings, cycle, earliest)
        earliest, warm_up = steady + warm_up, 0
    start = earliest if options.start is None else options.start
    if start < earliest:
        if start < ending.settles_at and not is_built(lookahead, findings):
            raise LifeanimError(
                f"There is no seamless loop from generation {start:,}: the picture repeats from "
                f"{earliest:,}. Raise start, or leave it out."
            )
        start = earliest + (start - earliest) % cycle.period
    lead = warm_up if start < earliest + history_length else 0
    subject = subject and subject.moved(*cycle.shift_at(start))
    return Loop(start, cycle.period, cycle.displacement, lead, subject)


def time_loop(options: Options, loop: Loop, lookahead: Lookahead | None = None) -> Timeline:
    """Return whole turns of a loop, of the length that was given or else of a pleasant one.

    The lookahead tells which steps would freeze a small part. Without one, any divisor of the period will do.
    """
    if options.frames:
        return _in_frames(options, loop, options.frames)
    if options.duration:
        return _in_seconds(options, lookahead, loop, options.duration)
    step = options.step or _step_for(lookahead, loop)
    frames = (loop.period / step).numerator
    return Timeline(loop.start, step, frames, options.fps or _rate_for(options, loop, frames), loop=loop)


def _in_frames(options: Options, loop: Loop, frames: int) -> Timeline:
    """Return a loop of exactly so many frames."""
    divides = frames < loop.period and loop.period % frames == 0
    step = options.step or Fraction(loop.period // frames if divides else 1)
    once = (loop.period / step).numerator
    if frames % once:
        raise UsageError(
            f"frames must be a multiple of {once} for a seamless loop of period {loop.period} at step {step}."
        )
    return Timeline(loop.start, step, frames, options.fps or _rate_for(options, loop, once), loop=loop)


def _in_seconds(options: Options, lookahead: Lookahead | None, loop: Loop, seconds: Fraction) -> Timeline:
    """Return a loop of about so many seconds. If one turn takes longer, it plays faster or skips."""
    fps = options.fps or taste.DEFAULT_FPS
    wanted = max(1, round(seconds * fps))
    if options.step or loop.period <= wanted * (1 + taste.DURATION_SLACK):
        step = options.step or Fraction(1)
        once = (loop.period / step).numerator
        return Timeline(loop.start, step, once * max(1, round(wanted / once)), fps, loop=loop)
    if options.fps:
        fewest = math.ceil(wanted * (1 - taste.DURATION_SLACK))
        most = int(wanted * (1 + taste.DURATION_SLACK))
    else:
        fewest, most = math.ceil(wanted / 2), max(wanted, int(seconds * taste.LOOP_RATES[-1]))
    step = _even_step(lookahead, loop, fewest, most) or Fraction(loop.period, wanted)
    frames = int(loop.period / step)
    on_time = options.fps or abs(frames - wanted) <= taste.DURATION_SLACK * wanted
    return Timeline(loop.start, step, frames, fps if on_time else frames / seconds, loop=loop)


def _step_for(lookahead: Lookahead | None, loop: Loop) -> Fraction:
    """Return the step of a loop of pleasant length. It would rather run long than take uneven steps."""
    most = taste.LOOP_SECONDS * taste.LOOP_RATES[-1]
    if loop.period <= most:
        return Fraction(1)
    return (
        _even_step(lookahead, loop, math.ceil(most * taste.FEWEST_LOOP_SHARE), most)
        or _even_step(lookahead, loop, most, taste.LONGEST_AT_GIVEN_STEP)
        or Fraction(loop.period, _without_factor_of(loop.period, most))
    )


def _even_step(lookahead: Lookahead | None, loop: Loop, fewest: int, most: int) -> Fraction | None:
    """Return the least divisor of the period that gives so many frames, and freezes no small part."""
    for step in range(math.ceil(loop.period / most), loop.period // fewest + 1):
        if loop.period % step:
            continue
        if step == 1 or not lookahead or not parts.freezes(lookahead.at(loop.start), loop.period, step):
            return Fraction(step)
    return None


def _without_factor_of(period: int, most: int) -> int:
    """Return the most frames that share no factor with a period, so that they catch every phase of a part."""
    return next(frames for frames in range(most, 0, -1) if math.gcd(frames, period) == 1)


def _rate_for(options: Options, loop: Loop, frames: int) -> Fraction:
    """Return the frames a second: few if one turn has few frames, and many if it has too many."""
    turns = taste.SHIP_PERIODS_A_SECOND if any(loop.displacement) else taste.OSCILLATOR_PERIODS_A_SECOND
    if options.step or options.frames or frames <= taste.DEFAULT_FPS * taste.LOOP_SECONDS:
        return min(taste.DEFAULT_FPS, Fraction(max(taste.SLOWEST_FPS, math.ceil(frames * turns))))
    enough = (rate for rate in taste.LOOP_RATES if frames <= rate * taste.LOOP_SECONDS)
    return Fraction(next(enough, taste.LOOP_RATES[-1]))


def _with_streams(
    options: Options, lookahead: Lookahead, findings: Findings, cycle: Cycle, since: int
) -> tuple[Box, int]:
    """Return the box that shows a core and some of its streams, and the generation from which it repeats.

    Boxes that go along with a gun or a puffer are given as in `analysis/streams.py`.
    """
    pattern, flies = lookahead.pattern, any(cycle.displacement)
    core = findings.escape.core if findings.escape else None
    if findings.puffer:
        first_side = max(pattern.bounds[2:]) if pattern.bounds else 0
        longest = max(taste.LONGEST_ENGINE, math.ceil(first_side * math.sqrt(2)))
        core = streams.engine_box(findings.universe, findings.puffer, longest)
    if core is None:
        raise LifeanimError(
            "There is no seamless loop: the ships fly apart. Give a length instead of seamless."
        )
    reach = core.grown(_stream_length(core, cycle))
    since = _steady_from(lookahead, since, reach, cycle)
    occupied = streams.occupied_part(lookahead.at(since), reach, cycle) or core
    margin = margin_for(core) + (taste.TRACKING_MARGIN if flies else 0)
    subject = without_sliver(options, occupied.grown(margin).overlap(reach) or core)
    seen = most_seen(options, options.view or subject).union(core).grown(WATCHED_MARGIN)
    if flies:
        # A picture that is widened for its text, or leans for hexagons, is cropped only while at rest.
        lean = seen.height if pattern.rule.lattice == "hex" else 0
        seen = seen.grown(width_for_text(options, 0) // 2 + lean)
    return subject, _steady_from(lookahead, since, seen, cycle)


def _stream_length(core: Box, cycle: Cycle) -> int:
    """Return how many cells of a gun's stream or a puffer's exhaust are shown."""
    side, flown = max(core[2:]), max(map(abs, cycle.displacement))
    if not flown:
        return max(taste.SHORTEST_STREAM, side // taste.STREAMS_A_SIDE)
    wanted = max(taste.SHORTEST_EXHAUST, side, taste.EXHAUST_PERIODS * flown)
    return max(min(wanted, taste.LONGEST_EXHAUST), side // taste.STREAMS_A_SIDE)


def _steady_from(lookahead: Lookahead, generation: int, box: Box, cycle: Cycle) -> int:
    """Return a generation, whole periods from this one, from which a box repeats."""
    universe = lookahead.at(generation)
    if not streams.run_until_steady(universe, box, cycle):
        raise LifeanimError("There is no seamless loop: ships take too long to cross this view. Narrow it.")
    return universe.generation
