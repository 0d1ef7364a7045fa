"""Adds up the censuses of a survey, to find its commonest and rarest objects."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lifeanim.analysis.census import UNNAMED
from lifeanim.batches.jobs import BatchJob, ranking_groups
from lifeanim.batches.objects import load_object
from lifeanim.batches.reporting.lifespans import distinct_runs, subject_of
from lifeanim.errors import LifeanimError

LISTED = 10  # of the commonest objects, and of the rarest
SMALLEST_PICTURE = 5  # cells along a side, so that a block is not drawn as large as a pulsar


@dataclass(frozen=True)
class ObjectIcon:
    """An object's cells as an SVG path, in the middle of a square."""

    view_box: str
    path: str


@dataclass(frozen=True)
class Tally:
    """How often one object turned up."""

    name: str
    count: int
    runs: int  # that ended with at least one
    example: BatchJob  # a rendered one, if any is
    picture: ObjectIcon | None


@dataclass(frozen=True)
class Census:
    """The objects that the runs of one survey ended as, under one rule."""

    subject: str
    rule: str | None
    runs: int
    uncounted: int  # runs that never settled, or that grow for ever
    total: int
    kinds: int
    commonest: list[Tally]
    rarest: list[Tally]


def censuses(jobs: Sequence[BatchJob]) -> Iterator[Census]:
    """Yield a census for each rule of each survey that counted any object."""
    for group in ranking_groups(job for job in jobs if job.job_set.census):
        by_rule = defaultdict(list)
        for job in distinct_runs(group):
            by_rule[job.rule].append(job)
        for rule, runs in by_rule.items():
            if any(job.facts.objects for job in runs):
                yield _census(rule, runs)


def _census(rule: str | None, runs: list[BatchJob]) -> Census:
    """Return the sum of some runs' censuses."""
    counts, makers = Counter[str](), Counter[str]()
    examples: dict[str, BatchJob] = {}
    for job in runs:
        for name, count in (job.facts.objects or {}).items():
            counts[name] += count
            makers[name] += 1
            if name not in examples or (job.media and not examples[name].media):
                examples[name] = job

    def tallies(names: list[str]) -> list[Tally]:
        return [Tally(name, counts[name], makers[name], examples[name], _picture(name)) for name in names]

    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    common = min(LISTED, (len(ranked) + 1) // 2)
    uncounted = sum(job.facts.objects is None for job in runs)
    return Census(
        subject_of(runs),
        rule,
        len(runs) - uncounted,
        uncounted,
        counts.total(),
        len(counts),
        tallies(ranked[:common]),
        tallies(ranked[common:][::-1][:LISTED]),
    )


def _picture(name: str) -> ObjectIcon | None:
    """Return the picture of an object, or None if its name does not spell its cells."""
    if name == UNNAMED:
        return None
    try:
        grid = load_object(name).to_array()
    except LifeanimError:
        return None
    height, width = grid.shape
    side = max(width, height, SMALLEST_PICTURE) + 1
    path = "".join(f"M{x}.05 {y}.05h.9v.9h-.9z" for y, x in np.argwhere(grid).tolist())
    return ObjectIcon(f"{(width - side) / 2} {(height - side) / 2} {side} {side}", path)
