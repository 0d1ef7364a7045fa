"""Sorts the runs of a model by what was swept: one name along the axis, and a line for each of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lifeanim.batches.jobs import BatchJob, grouped, ranking_groups
from lifeanim.batches.reporting.lifespans import Value, sorted_by_place
from lifeanim.batches.tasks import Facts

MOST_LINES = 24
MOST_DOTS = 400  # runs that are drawn one by one, and can be opened. Of more, only the points can.
_TIMES = ("start", "until", "frames", "duration")  # the options that change a run's numbers


class StudyRun(NamedTuple):
    """What a plot needs of one job."""

    name: str
    facts: Facts
    has_film: bool


Line = dict[Value, list[StudyRun]]  # the runs at each point, in the order of the axis


@dataclass(frozen=True)
class Study:
    """The runs of one model in one sweep."""

    source: str
    stem: str  # of the plots' files
    along: str  # the name on the horizontal axis
    between: tuple[str, ...]  # the names that tell the lines apart
    lines: dict[tuple[Value, ...], Line]
    omitted: int  # lines past MOST_LINES

    @property
    def points(self) -> list[list[StudyRun]]:
        """The runs at each point of each line."""
        return [runs for line in self.lines.values() for runs in line.values()]

    @property
    def runs(self) -> list[StudyRun]:
        """Every run that counts in a point."""
        return [run for runs in self.points for run in runs]

    @property
    def values(self) -> list[Value]:
        """The values along the axis."""
        return _in_order([x for line in self.lines.values() for x in line])

    @property
    def is_continuous(self) -> bool:
        """Whether there is anything between two points, as there is not between words or seeds."""
        return self.along != "seed" and are_numbers(self.values)

    @property
    def has_dots(self) -> bool:
        """Whether each run is drawn."""
        return len(self.points) < len(self.runs) <= MOST_DOTS

    @property
    def linked(self) -> list[StudyRun]:
        """The runs that the plot leads to."""
        return self.runs if self.has_dots else [example_of(runs) for runs in self.points[: 5 * MOST_DOTS]]


def example_of(runs: Sequence[StudyRun]) -> StudyRun:
    """Return the run that a point leads to: the first that has a film, or else the first."""
    return next((run for run in runs if run.has_film), runs[0])


def studies(jobs: Sequence[BatchJob]) -> Iterator[Study]:
    """Yield a study for each model of each sweep. A sweep of looks alone gives none."""
    for group in ranking_groups(job for job in jobs if job.facts.numbers):
        yield from filter(None, map(_study, grouped(group, lambda job: job.source).values()))


def _study(jobs: list[BatchJob]) -> Study | None:
    """Return a model's study. The axis is the first swept number, unless another has twice the values."""
    settings = [_settings(job) for job in jobs]
    names = dict.fromkeys(name for one in settings for name in one)
    values = {name: _in_order([one.get(name, "default") for one in settings]) for name in names}
    varying = [name for name in names if len(values[name]) > 1]
    if not (compared := [name for name in varying if name != "seed"] or varying):
        return None
    axes = [name for name in compared if are_numbers(values[name])] or compared
    along = next(name for name in axes if 2 * len(values[name]) > max(len(values[one]) for one in axes))
    between = tuple(name for name in compared if name != along)
    runs = {}  # jobs that differ only in looks are one run
    for job, one in zip(jobs, settings, strict=True):
        key = tuple(one.get(name, "default") for name in (*between, along, "seed"))
        if key not in runs or job.media:
            runs[key] = StudyRun(job.name, job.facts, bool(job.media))
    lines: dict[tuple[Value, ...], Line] = {}
    for key in sorted_by_place(runs, [values[name] for name in (*between, along, "seed")]):
        lines.setdefault(key[:-2], {}).setdefault(key[-2], []).append(runs[key])
    source, drawn = jobs[0].source, dict(list(lines.items())[:MOST_LINES])
    return Study(source.public, source.stem, along, between, drawn, len(lines) - len(drawn))


def are_numbers(values: Sequence[Value]) -> bool:
    """Return whether values have places on an axis, as words and switches have not."""
    return all(type(value) in (int, float) and abs(float(value)) < 1e300 for value in values)


def _settings(job: BatchJob) -> dict[str, Value]:
    """Return all that a job was given that decides its numbers, with the swept names first."""
    variant = job.variant
    names = [name for name in (*variant.swept, *variant.labels) if name in (*variant.parameters, *_TIMES)]
    return {name: variant.labels[name] for name in names} | {"seed": job.seed or 0}


def _in_order(values: list[Value]) -> list[Value]:
    """Return the distinct values: numbers rising, and words as they came."""
    distinct = list(dict.fromkeys(values))
    return sorted(distinct) if are_numbers(distinct) else distinct
