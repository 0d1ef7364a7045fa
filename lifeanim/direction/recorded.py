"""Chooses the timeline of a model, whose run may end, and records what it shows."""

import logging
import math
from bisect import bisect_right
from collections.abc import Container
from dataclasses import replace
from fractions import Fraction

from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.direction import taste
from lifeanim.direction.loop import time_loop
from lifeanim.direction.pacing import given_timeline
from lifeanim.direction.timeline import Loop, Timeline
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.models.ending import recorded_ending
from lifeanim.models.recording import MAX_BOARDS, Recording
from lifeanim.options import Options, merge

log = logging.getLogger("lifeanim")

SETTLED_FRAMES = 30  # that are shown of an endless run once it repeats
LONG_REPEAT = 64  # generations: a shorter one at the end of a film is not worth cutting


def recorded_timeline(options: Options, recording: Recording, history_length: int) -> Timeline:
    """Return the timeline that the options ask for. With no length, a run that ends is shown whole."""
    start = options.start or 0
    if recording.reach(start, unless_all_rows(recording, [start])) < start:
        raise UsageError(f"start is {start:,}, but the run ends at {recording.count - 1:,}.")
    if options.seamless:
        ending = recorded_ending(recording, DEFAULT_LIMIT)
        if ending.period is None or ending.settles_at is None:
            raise LifeanimError("The boards were not seen to repeat, so they do not loop. Give a length.")
        timeline = _looped(options, recording, ending.settles_at, ending.period, history_length)
    elif options.until == "settled":
        timeline = given_timeline(merge({"until": max(_settling_time(recording), start)}, base=options))
    elif options.is_timed:
        timeline = given_timeline(options)
    elif recording.model.patience:
        timeline = _whole_run(options, recording)
    else:
        timeline = _first_stretch(options, recording, history_length)
    timeline = _within_the_run(timeline, recording)
    _warn_if_nothing_changes(recording)
    _warn_of_clipped_colours(recording)
    return timeline


def record_film(recording: Recording, timeline: Timeline) -> int:
    """Record as far as a timeline goes, and return the last of its generations that the run has."""
    generations = timeline.generations_spanned
    skips = recording.model.repeatable and len(generations) > timeline.source_frames
    needed = unless_all_rows(recording, {*timeline.generations()}) if skips else None
    return recording.reach(generations[-1], needed)


def unless_all_rows(recording: Recording, shown: Container[int]) -> Container[int] | None:
    """Return the generations whose boards are needed, or None for a 1-D run, whose diagram needs all."""
    return None if any(len(shape) == 1 for shape in recording.shapes.values()) else shown


def _whole_run(options: Options, recording: Recording) -> Timeline:
    """Return the film of a run to its end, or of a first stretch if no end comes."""
    start, step, patience = options.start or 0, options.step or Fraction(1), recording.model.patience
    furthest = min(start + math.ceil(patience * max(step, Fraction(1))), MAX_BOARDS - 1)
    last = recording.reach(furthest, unless_all_rows(recording, range(start, furthest, math.ceil(step))))
    if recording.has_ended:
        return given_timeline(merge({"until": recording.count - 1}, base=options))
    log.warning(
        "%s has not ended after %s generations, so the film is of its first %d frames. Give until for more.",
        recording.model.label, f"{last:,}", taste.OPEN_ENDED,
    )  # fmt: skip
    return given_timeline(merge({"frames": taste.OPEN_ENDED}, base=options))


def _first_stretch(options: Options, recording: Recording, history_length: int) -> Timeline:
    """Return the film of an endless run: a loop if it repeats from the start, and else its beginning."""
    timeline = given_timeline(merge({"frames": taste.OPEN_ENDED}, base=options))
    start, last = timeline.start, timeline.generations_spanned[-1]
    if timeline.step > 1 or unless_all_rows(recording, ()) is None:
        return timeline
    ending = recorded_ending(recording, last, first=start)
    if not ending.period or ending.settles_at is None:
        return timeline
    if ending.settles_at == start and options.seamless is None and not options.zooms:
        return _looped(options, recording, start, ending.period, history_length)
    repeats_from = ending.settles_at + ending.period
    if last - repeats_from < LONG_REPEAT:
        return timeline
    frames = math.ceil((repeats_from - start) / timeline.step) + SETTLED_FRAMES
    return replace(timeline, source_frames=min(frames, timeline.source_frames))


def _settling_time(recording: Recording) -> int:
    """Return the generation from which the boards repeat, or else the last of a run that ends."""
    settles_at = recorded_ending(recording, DEFAULT_LIMIT).settles_at
    if settles_at is None and not recording.has_ended:
        raise LifeanimError("The boards were not seen to repeat or to end. Give until a number.")
    return recording.count - 1 if settles_at is None else settles_at


def _looped(options: Options, recording: Recording, since: int, period: int, history_length: int) -> Timeline:
    """Return whole turns of a cycle, with enough of it run unseen that the first frame has its trails."""
    start = since if options.start is None else options.start
    if start < since:
        raise LifeanimError(
            f"The boards repeat only from generation {since:,}. Raise start, or leave it out."
        )
    timeline = time_loop(options, Loop(start, period))
    lead = -(-history_length // period) * period
    last = timeline.generations_spanned[-1] + lead
    if recording.reach(last) < last:
        return timeline
    return replace(timeline, loop=Loop(start, period, lead=lead))


def _within_the_run(timeline: Timeline, recording: Recording) -> Timeline:
    """Return a timeline that stops at the last board, with a warning if it would have gone on."""
    last, count = record_film(recording, timeline), timeline.source_frames
    if last == timeline.generations_spanned[-1]:
        return timeline
    frames = bisect_right(range(count), last, key=timeline.generation)
    log.warning("The run ends at generation %d, so the film has %d frames, not %d.", last, frames, count)
    return replace(timeline, source_frames=frames, loop=None)


def _warn_if_nothing_changes(recording: Recording) -> None:
    """Warn of a run whose boards are all the same."""
    if recording.count > 2 and not recording.has_changed:
        log.warning(
            "%s never changes: its %s boards are all the same. A list needs a copy of each, as in "
            "boards.append(board.copy()), and a step function must return its board or change it in place.",
            recording.model.label, f"{recording.count:,}",
        )  # fmt: skip


def _warn_of_clipped_colours(recording: Recording) -> None:
    """Warn of colours outside the range that `imshow` reads, as it does."""
    for name, field in recording.board(0).fields.items():  # a later one may need the model run again
        top = 1 if field.cells.dtype.kind in "fb" else 255
        high = recording.fields[name].value_set(range(recording.count)).highest if field.has_colours else 0
        if high > 1.01 * top:
            log.warning(
                "%s has colours up to %g, which are clipped. Floats go up to 1, and integers to 255.",
                recording.model.label, high,
            )  # fmt: skip
