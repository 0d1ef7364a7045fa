"""Times the films that are no loop: those with a beginning and an end."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

import numpy as np

from lifeanim.analysis import GROWING_KINDS, Ending
from lifeanim.analysis.rhythm import Populations
from lifeanim.direction import taste
from lifeanim.direction.lookahead import Lookahead
from lifeanim.direction.timeline import Genre, Timeline
from lifeanim.direction.track import Track
from lifeanim.options import Options

CHECKPOINT_RATIO = Fraction(6, 5)  # between the generations at which growth is measured
RISES = [1.02**power for power in range(1200)]  # of a rising pace: its last step over its first


def to_the_ending(options: Options, ending: Ending, genre: Genre, history_length: int) -> Timeline:
    """Return a reaction at an even pace or a methuselah at a rising one, and then a look at the result."""
    assert ending.settles_at is not None
    start = options.start or 0
    span = ending.settles_at - start
    fps = options.fps or min(
        taste.DEFAULT_FPS, Fraction(max(span // taste.SHORTEST_ACTION, taste.SLOWEST_FPS))
    )
    most = max(taste.LONGEST_ACTION, int(taste.LONGEST_ACTION * fps / taste.DEFAULT_FPS))
    if genre == "reaction":
        step = math.ceil(span / most)
        steps = [0] * (round(taste.OPENING_SECONDS * fps) - 1) + [step] * math.ceil(span / step)
    else:
        overrun = math.ceil(span * taste.OVERRUN) if ending.kind in GROWING_KINDS else 0
        steps = _rising_steps(span + overrun, most, first=1)
    return _paced(start, steps + [1] * (_frames_of_result(ending, fps, history_length) - 1), fps, genre)


def rising_to(even: Timeline) -> Timeline:
    """Return a methuselah's film with the length and the end of an even one, but which starts slowly."""
    span, count = even.elapsed(even.source_frames - 1), even.source_frames - 1
    too_fast = bisect_right(RISES, span, key=lambda rise: sum(_steps_rising_by(rise, count, 1)))
    steps = np.array(_steps_rising_by(RISES[too_fast - 1], count, 1))
    # What is left goes to the last steps, two at a time, so that they stay even.
    pairs, odd = divmod(span - int(steps.sum()), 2)
    hurried = max(count // 2, 1)
    steps[-hurried:] += 2 * (pairs // hurried)
    steps[count - pairs % hurried :] += 2
    steps[-1] += odd
    return _paced(even.start, steps.tolist(), even.fps, "methuselah")


def at_given_step(plain: Timeline, ending: Ending, history_length: int) -> Timeline:
    """Return a run to the ending and a look at the result, if the ending is near enough at this step."""
    if ending.settles_at is None:
        return plain
    settling = math.ceil(max(ending.settles_at - plain.start, 0) / plain.step)
    if settling > taste.LONGEST_AT_GIVEN_STEP:
        return plain
    result = _frames_of_result(ending, plain.fps, history_length, plain.step)
    return replace(plain, source_frames=settling + result)


def growing(options: Options, lookahead: Lookahead, populations: Populations) -> Timeline:
    """Return a film at a rising pace, long enough to show a shape, if one grows soon enough.

    It goes past the `populations` that are known only while that is cheap.
    """
    start, fps = options.start or 0, options.fps or taste.DEFAULT_FPS
    first_side = lookahead.side_at(start)
    enough = max(taste.GROWN_SIDES * first_side, taste.SMALLEST_GROWN)
    if board := lookahead.pattern.topology.board:
        enough = min(enough, int(max(board[2:]) * taste.FILLED_SHARE))
    sides, span, following = {0: first_side}, 0, taste.GROWTH_FRAMES // 2
    population = first_population = lookahead.at(start).population
    while sides[span] < enough:
        if start + following >= len(populations) and not lookahead.can_afford(start + following, population):
            break
        span, following = following, math.ceil(following * CHECKPOINT_RATIO)
        sides[span], population = lookahead.side_at(start + span), lookahead.at(start + span).population
    if sides[span] < taste.GROWTH * first_side:
        return endless(options, lookahead)
    if population < taste.GROWTH * first_population:
        span = next((sooner for sooner, side in sides.items() if side >= enough * taste.SPREAD_SHARE), span)
    steps = _rising_steps(span, taste.GROWTH_FRAMES, first=1 + first_side // taste.CELLS_A_STEP)
    return _paced(start, steps + [0] * round(taste.GROWTH_HOLD * fps), fps, "growth")


def endless(options: Options, lookahead: Lookahead) -> Timeline:
    """Return a sample of what has no end in sight. A large machine gets a longer step, to be seen to move."""
    start, bounds = options.start or 0, lookahead.pattern.bounds
    may_be_pooled = not (lookahead.pattern.topology.board or options.view or options.cell)
    step = _step_to_see_motion(lookahead, start, max(bounds[2:])) if bounds and may_be_pooled else 1
    return Timeline(
        start, Fraction(step), taste.OPEN_ENDED, options.fps or taste.DEFAULT_FPS, genre="endless"
    )


def _step_to_see_motion(lookahead: Lookahead, start: int, side: int) -> int:
    """Return a step at which things move by about a pixel in a picture of this many cells, or else less."""
    if side <= taste.ROOMY_SIDE:
        return 1
    step = 1 + 2 * (side // (2 * taste.CELLS_A_STEP))  # odd, so that blinkers blink
    if step <= taste.LONGEST_ENDLESS_STEP:
        return step
    (action,) = lookahead.actions(Timeline(start, Fraction(1), 1, taste.DEFAULT_FPS))
    shown = max(action.core[2:]) if action.core else side  # the camera leaves out ships that are far away
    leap = 1 << (shown // taste.ROOMY_SIDE).bit_length()  # a power of two suits HashLife
    if leap > taste.LONGEST_ENDLESS_STEP and lookahead.can_leap(start + leap * taste.OPEN_ENDED):
        return leap
    return taste.LONGEST_ENDLESS_STEP if side < taste.WIDEST_MOVING else 1


def _frames_of_result(
    ending: Ending, fps: Fraction, history_length: int, step: Fraction = Fraction(1)
) -> int:
    """Return the frames for which an ending is shown."""
    if ending.kind == "empty":
        return max(math.ceil(taste.EMPTY_RESULT_SECONDS * fps), math.ceil((history_length + 1) / step))
    turns = taste.GUN_RESULT_PERIODS if ending.kind in GROWING_KINDS else 1
    busy = math.ceil(max(turns * (ending.period or 1), history_length + 1) / step)
    frames = max(busy, math.ceil(taste.RESULT_SECONDS * fps))
    return min(frames, math.ceil(taste.LONGEST_RESULT_SECONDS * fps))


def _rising_steps(span: int, most: int, first: int) -> list[int]:
    """Return at most so many steps that cover a span, rising as gently as they can."""
    rise = RISES[bisect_left(RISES, span, key=lambda rise: sum(_steps_rising_by(rise, most, first)))]
    steps = _steps_rising_by(rise, most, first)
    return steps[: bisect_left(list(accumulate(steps)), span) + 1]


def _steps_rising_by(rise: float, count: int, first: int) -> list[int]:
    """Return steps that grow by equal ratios, to `rise` times the first.

    Past 1 they are even, so that blinkers hold still while the film hurries, and do not shimmer.
    """
    exact = np.geomspace(first, first * rise, count)
    return np.where(exact < 1.5, 1, 2 * np.rint(exact / 2)).astype(int).tolist()


def _paced(start: int, steps: list[int], fps: Fraction, genre: Genre) -> Timeline:
    """Return the timeline that takes these steps from one frame to the next."""
    pace = None if set(steps) <= {1} else Track.through(enumerate(accumulate(steps, initial=0)))
    return Timeline(start, Fraction(1), len(steps) + 1, fps, pace=pace, genre=genre)
