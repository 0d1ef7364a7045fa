"""Lists the jobs of each job set, and holds what becomes of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from lifeanim.batches.names import safe_name
from lifeanim.batches.option_files import files_of
from lifeanim.batches.reading.finding import Source
from lifeanim.batches.reading.job_sets import JobSet, Variant
from lifeanim.batches.result import JobResult, Status
from lifeanim.batches.tasks import Facts, Media, Outcome
from lifeanim.models.parameters import default_options
from lifeanim.sources import DEFAULT_DENSITY, is_soup

Item = TypeVar("Item")
Key = TypeVar("Key")
_UNKNOWN = Facts()
_as_float = lru_cache(lambda number: float(Fraction(number)))  # a survey asks for each of its jobs


@dataclass(slots=True)
class BatchJob:
    """One source with one set of options, and its outcomes once they are known."""

    name: str  # the one that it asks for, until `Naming.assign`
    source: Source
    job_set: JobSet
    variant: Variant
    seed: int | None
    files: dict[str, Path]  # that it reads: see `files_of`
    chosen: bool  # to be rendered
    survey: Outcome | None = None
    film: Outcome | None = None
    reused: bool = True

    @property
    def options(self) -> dict[str, Any]:
        """The options, with the seed."""
        return self.variant.options if self.seed is None else self.variant.options | {"seed": self.seed}

    @property
    def swept(self) -> dict[str, str | float]:
        """The values of the options that were swept, or that differ between the rows of its table."""
        labels = self.variant.labels
        swept = {name: labels[name] for name in (*self.job_set.varied, *self.variant.swept) if name in labels}
        if self.seed is not None and self.job_set.seeds(self.source) is not None:
            swept["seed"] = self.seed
        return swept

    @property
    def outcome(self) -> Outcome | None:
        """The outcome of the last stage that the job reached."""
        return self.film or self.survey

    @property
    def status(self) -> Status:
        """How far the job has got."""
        if (outcome := self.outcome) and outcome.error:
            return "failed"
        if self.film:
            return "done"
        return "surveyed" if self.survey and not self.chosen else "pending"

    @property
    def facts(self) -> Facts:
        """What is known of the pattern. Every field is None before it has run."""
        outcome = self.survey or self.film
        return (outcome and outcome.facts) or _UNKNOWN

    @property
    def media(self) -> Sequence[Media]:
        """The files that were rendered."""
        return self.film.media if self.film else ()

    @property
    def rule(self) -> str | None:
        """The rule as it was given, or else as the pattern names it."""
        given = self.variant.labels.get("rule")
        return self.facts.rule if given is None else str(given)

    @property
    def density(self) -> float | None:
        """The density, if it was given or the source is a soup."""
        if self.source.model:
            return given if isinstance(given := self.variant.labels.get("density"), int | float) else None
        density = self.variant.options.get("density", DEFAULT_DENSITY if is_soup(self.source.label) else None)
        return None if density is None else _as_float(density)

    @property
    def rank(self) -> tuple[int, float]:
        """A sort key that keeps the order of the tables, and within each puts the best of a `top` first."""
        keep = self.job_set.keep
        return self.job_set.table, -keep.rank(self.facts) if keep and keep.top else 0

    def result(self, folder: Path) -> JobResult:
        """Return what the user is told of the job."""
        facts = self.facts
        return JobResult(
            self.name,
            self.source.label,
            self.status,
            self.rule,
            self.seed,
            self.density,
            facts.kind,
            facts.period,
            facts.settles_at,
            facts.population,
            tuple(folder / media.file for media in self.media),
            self.outcome.error if self.outcome else None,
            self.reused and self.status != "pending",
            facts.objects,
            self.variant.options.get("params"),
            facts.numbers,
        )


@dataclass
class Mosaic:
    """A film of several jobs as panels, and its outcome once that is known."""

    name: str
    format: str
    jobs: list[BatchJob]  # all that ask for it, until they are rendered; then those that it shows
    outcome: Outcome | None = None

    @property
    def file(self) -> str:
        """Its file in the output folder."""
        return f"{self.name}.{self.format}"


def expand(job_sets: list[JobSet], drawn_seed: Callable[[], int]) -> Iterator[BatchJob]:
    """Yield every job. One that lacks a seed gets the drawn one, or the next if its source came up before."""
    unseeded = Counter[str]()
    for job_set in job_sets:
        for source in job_set.sources:
            variants = job_set.variants(source)
            seeds: Sequence[int | None] = job_set.seeds(source) or [variants[0].options.get("seed")]
            if seeds[0] is None and source.model:
                seeds = [default_options(source.model.function).get("seed")]
            if seeds[0] is None and (source.model or is_soup(source.label)):
                seeds = [drawn_seed() + unseeded[source.label]]
                unseeded[source.label] += 1
            for variant in variants:
                files = files_of(source, variant.options)
                for seed in seeds:
                    name = safe_name(job_set.name(source, variant, seed))
                    yield BatchJob(name, source, job_set, variant, seed, files, chosen=job_set.keep is None)


def mosaics_of(jobs: Iterable[BatchJob]) -> list[Mosaic]:
    """Return each mosaic that any job asks for."""
    wanted = grouped((job for job in jobs if job.job_set.mosaic), lambda job: str(job.job_set.mosaic))
    return [Mosaic(Path(file).stem, Path(file).suffix[1:], some) for file, some in wanted.items()]


def count_absent_states(jobs: Iterable[BatchJob]) -> None:
    """Give a run a count of 0 for each state of agents that only other runs of its model had."""
    runs = [(job.source, job.facts) for job in jobs if job.source.model]
    states = defaultdict[Source, dict[str, float]](dict)
    for source, facts in runs:
        states[source] |= {name + end: 0 for name in facts.agent_states or () for end in ("", "_mean")}
    for source, facts in runs:
        if facts.numbers:
            facts.numbers.update(states[source] | facts.numbers)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    """Return the items that have each key, in the order in which they come."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def ranking_groups(jobs: Iterable[BatchJob]) -> list[list[BatchJob]]:
    """Return the groups of jobs that are ranked and compared together: those of one table and one `keep`."""
    return list(grouped(jobs, lambda job: (job.job_set.table, job.job_set.keep)).values())
