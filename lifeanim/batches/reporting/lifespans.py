"""Groups a sweep's runs by the options that were swept, and gives each group's statistics."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lifeanim.batches.jobs import BatchJob, grouped, ranking_groups
from lifeanim.batches.wording import shown, subject_of
from lifeanim.options import WORLD_OPTIONS

MOST_VALUES = 12  # of one option: more numbers are pooled into ranges, and more sources into one
MOST_SAMPLES = 60  # rows in one figure, which is about two screens

Value = str | float


@dataclass(frozen=True)
class Sample:
    """The runs that have the same value of each compared option."""

    labels: tuple[str, ...]
    runs: int  # settled or not
    lifespans: list[int]  # of those that settled, rising
    films: list[tuple[int, str]]  # the lifespan and the name of those that were rendered
    followed: int | None  # generations that every unsettled run is known to outlast

    def quantile(self, share: float) -> float | None:
        """Return the lifespan that `share` of all runs do not exceed, or None if that run never settled.

        A run that never settled counts as longer than any that did. Leaving it out would lower the median.
        """
        place = (self.runs - 1) * share
        if math.ceil(place) >= len(self.lifespans):
            return None
        below, above = self.lifespans[math.floor(place)], self.lifespans[math.ceil(place)]
        return below + (above - below) * (place % 1)


@dataclass(frozen=True)
class Comparison:
    """The lifespans of one sweep, with a sample for each combination of `options`."""

    subject: str
    options: tuple[str, ...]
    samples: list[Sample]
    omitted: int  # samples past MOST_SAMPLES
    limit: int | None  # None unless surveyed: a job that is only rendered is followed less far


def comparisons(jobs: Sequence[BatchJob]) -> Iterator[Comparison]:
    """Yield a comparison for each sweep that varies the world. A sweep of looks alone gives none."""
    for group in ranking_groups(jobs):
        runs, job_set = distinct_runs(group), group[0].job_set
        sources = {job.source.public for job in runs}
        variants = {id(job.variant): job for job in runs}.values()
        swept = dict.fromkeys(name for job in variants for name in job.swept if name in WORLD_OPTIONS)
        # Rows that merely differ are no experiment, unless they are surveyed.
        is_sweep = any(job.variant.swept or job.job_set.seeds(job.source) for job in variants) and bool(swept)
        if len(runs) < 2 or not (is_sweep or job_set.is_survey):
            continue
        compared = [name for name in swept if name != "seed"]
        if swept and len(sources) <= MOST_VALUES:
            compared.insert(0, "source")
        labels = {name: _labels([_value(job, name) for job in runs]) for name in compared}
        # The option with the fewest values makes the groups, and the one with the most the rows in them.
        options = sorted((name for name in labels if len(labels[name]) > 1), key=lambda n: len(labels[n]))
        samples = _samples(runs, {name: labels[name] for name in options})
        yield Comparison(
            subject_of(runs),
            tuple(options),
            _longest_lived(samples),
            max(len(samples) - MOST_SAMPLES, 0),
            job_set.limit if job_set.is_survey else None,
        )


def distinct_runs(jobs: Sequence[BatchJob]) -> list[BatchJob]:
    """Return one job for each world that was run, and a rendered one if there is a choice."""
    runs: dict[tuple[object, ...], BatchJob] = {}
    for job in jobs:
        world = (job.source, job.seed, *map(job.variant.labels.get, WORLD_OPTIONS))
        if job.facts.kind and (world not in runs or (job.media and not runs[world].media)):
            runs[world] = job
    return list(runs.values())


def _value(job: BatchJob, option: str) -> Value:
    """Return a job's value of an option, or its source."""
    return job.source.public if option == "source" else job.variant.labels.get(option, "default")


def _labels(values: list[Value]) -> dict[Value, str]:
    """Return the label of each distinct value, in the order of the rows. Many numbers share ranges."""
    distinct = list(dict.fromkeys(values))
    numbers = sorted(value for value in distinct if not isinstance(value, str))
    if len(numbers) < len(distinct):
        return {value: shown(value) for value in distinct}
    size = math.ceil(len(numbers) / MOST_VALUES)
    pools = [numbers[first : first + size] for first in range(0, len(numbers), size)]
    return {
        value: f"{shown(pool[0])} to {shown(pool[-1])}" if len(pool) > 1 else shown(value)
        for pool in pools
        for value in pool
    }


def _samples(runs: list[BatchJob], labels: dict[str, dict[Value, str]]) -> list[Sample]:
    """Return the runs sorted into samples, in the order of `labels`."""
    members = grouped(runs, lambda job: tuple(labels[name][_value(job, name)] for name in labels))
    samples = []
    for key in sorted_by_place(members, [some.values() for some in labels.values()]):
        jobs = members[key]
        settled = [(span, job) for job in jobs if (span := job.facts.settles_at) is not None]
        films = sorted((span, job.name) for span, job in settled if job.media)
        followed = min(filter(None, (job.facts.gave_up_at for job in jobs)), default=None)
        samples.append(Sample(key, len(jobs), sorted(span for span, _ in settled), films, followed))
    return samples


def sorted_by_place(
    keys: Iterable[tuple[Any, ...]], orders: Sequence[Iterable[Value]]
) -> list[tuple[Any, ...]]:
    """Return tuples sorted by where each of their parts stands in its own order."""
    places = [{value: place for place, value in enumerate(order)} for order in orders]
    return sorted(keys, key=lambda key: [at[part] for at, part in zip(places, key, strict=True)])


def _longest_lived(samples: list[Sample]) -> list[Sample]:
    """Return the MOST_SAMPLES samples with the highest medians, in their own order."""
    medians = [math.inf if (median := sample.quantile(0.5)) is None else median for sample in samples]
    ranked = sorted(range(len(samples)), key=lambda index: -medians[index])
    return [samples[index] for index in sorted(ranked[:MOST_SAMPLES])]
