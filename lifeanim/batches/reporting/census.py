"""Adds up the censuses of a survey, to find its commonest and rarest objects."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from lifeanim.analysis.census import UNNAMED
from lifeanim.batches.jobs import BatchJob, grouped, ranking_groups
from lifeanim.batches.reading.keep import load_object
from lifeanim.batches.reporting.lifespans import distinct_runs
from lifeanim.batches.wording import heading, subject_of
from lifeanim.errors import LifeanimError

LISTED = 10  # of the commonest objects, and of the rarest
SMALLEST_ICON = 5  # cells along a side, so that a block is not drawn as large as a pulsar


def censuses(jobs: Sequence[BatchJob]) -> Iterator[dict[str, Any]]:
    """Yield a census for each rule of each survey that counted any object."""
    for group in ranking_groups(job for job in jobs if job.job_set.census):
        for rule, runs in grouped(distinct_runs(group), lambda job: job.rule).items():
            if any(job.facts.objects for job in runs):
                yield _census(rule, runs)


def _census(rule: str | None, runs: list[BatchJob]) -> dict[str, Any]:
    """Return the sum of some runs' censuses."""
    counts, makers = Counter[str](), Counter[str]()
    examples: dict[str, BatchJob] = {}
    for job in runs:
        for name, count in (job.facts.objects or {}).items():
            counts[name] += count
            makers[name] += 1
            if name not in examples or (job.media and not examples[name].media):
                examples[name] = job

    def tally(name: str) -> dict[str, Any]:
        example = examples[name]  # a rendered one, if any is
        words = [phrase for phrase in heading(example) if phrase != f"rule {rule}"] or [example.name]
        counted = {"name": name, "count": counts[name], "runs": makers[name]}
        return counted | {"icon": _icon(name), "example": example.name, "made_by": words}

    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    common = min(LISTED, (len(ranked) + 1) // 2)
    uncounted = sum(job.facts.objects is None for job in runs)  # they never settled, or grow for ever
    return {
        "subject": subject_of(runs),
        "rule": rule,
        "runs": len(runs) - uncounted,
        "uncounted": uncounted,
        "total": counts.total(),
        "kinds": len(counts),
        "commonest": [tally(name) for name in ranked[:common]],
        "rarest": [tally(name) for name in ranked[common:][::-1][:LISTED]],
    }


def _icon(name: str) -> dict[str, str] | None:
    """Return an object as an SVG path in the middle of a square, or None if its name spells no cells."""
    if name == UNNAMED:
        return None
    try:
        grid = load_object(name).to_array()
    except LifeanimError:
        return None
    height, width = grid.shape
    side = max(width, height, SMALLEST_ICON) + 1
    path = "".join(f"M{x}.05 {y}.05h.9v.9h-.9z" for y, x in np.argwhere(grid).tolist())
    return {"view_box": f"{(width - side) / 2} {(height - side) / 2} {side} {side}", "path": path}
