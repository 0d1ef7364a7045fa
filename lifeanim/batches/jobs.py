"""Spells out each series as jobs, and keeps what becomes of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from lifeanim.batches.names import Names
from lifeanim.batches.reading.finding import Source
from lifeanim.batches.reading.series import Series, Variant
from lifeanim.batches.result import JobResult
from lifeanim.batches.tasks import Facts, Media, Outcome
from lifeanim.sources import DEFAULT_DENSITY, is_soup

_UNKNOWN = Facts()


@dataclass(slots=True)
class Job:
    name: str
    source: Source
    series: Series
    variant: Variant
    seed: int | None
    chosen: bool  # to be rendered
    survey: Outcome | None = None
    film: Outcome | None = None
    reused: bool = True

    @property
    def options(self) -> dict[str, Any]:
        return self.variant.options if self.seed is None else self.variant.options | {"seed": self.seed}

    @property
    def swept(self) -> dict[str, str | float]:
        labels = {name: self.variant.labels[name] for name in self.variant.swept}
        return labels | {"seed": self.seed} if self.seed is not None and self._seed_is_swept else labels

    @property
    def _seed_is_swept(self) -> bool:
        return self.series.seeds(self.source) is not None

    @property
    def outcome(self) -> Outcome | None:
        return self.film or self.survey

    @property
    def status(self) -> Literal["done", "surveyed", "failed", "pending"]:
        if self.outcome and self.outcome.error:
            return "failed"
        if self.film:
            return "done"
        return "surveyed" if self.survey and not self.chosen else "pending"

    @property
    def facts(self) -> Facts:
        outcome = self.survey or self.film
        return (outcome and outcome.facts) or _UNKNOWN

    @property
    def media(self) -> Sequence[Media]:
        return self.film.media if self.film else ()

    def result(self, folder: Path) -> JobResult:
        facts, options = self.facts, self.variant.options
        density = options.get("density", DEFAULT_DENSITY if is_soup(self.source.label) else None)
        return JobResult(
            self.name,
            self.source.label,
            self.status,
            options.get("rule", facts.rule),
            self.seed,
            None if density is None else float(Fraction(density)),
            facts.kind,
            facts.period,
            facts.settles_at,
            facts.population,
            tuple(folder / media.file for media in self.media),
            self.outcome.error if self.outcome else None,
            self.reused and self.status != "pending",
        )


def spell_out(all_series: list[Series], drawn_seed: Callable[[], int]) -> Iterator[Job]:
    """Soups with no seed get the drawn one, or the next if that very soup has been asked for before."""
    names, unseeded = Names(), Counter[str]()
    for series in all_series:
        for source in series.sources:
            variants = series.variants(source)
            seeds: Sequence[int | None] = series.seeds(source) or [variants[0].options.get("seed")]
            if seeds[0] is None and is_soup(source.label):
                seeds = [drawn_seed() + unseeded[source.label]]
                unseeded[source.label] += 1
            for variant in variants:
                for seed in seeds:
                    name = names.claim(series.name(source, variant, seed))
                    yield Job(name, source, series, variant, seed, chosen=series.keep is None)
