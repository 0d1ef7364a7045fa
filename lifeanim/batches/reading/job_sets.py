"""Merges layers of settings, and works out the combinations that they sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from lifeanim import sources
from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.batches.names import fill_template
from lifeanim.batches.option_files import short_name
from lifeanim.batches.reading.finding import Source
from lifeanim.batches.reading.keep import combined_keep
from lifeanim.batches.reading.settings import DEFAULT_TIMEOUT, SettingsLayer
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.rule import LIFE
from lifeanim.options import Scene, merge
from lifeanim.options.merge import displaced_by
from lifeanim.options.schema import numbers_as_text
from lifeanim.sources.placing import Overrides

SOUP_DEFAULTS = {"rule": LIFE.name, "density": sources.DEFAULT_DENSITY}


@dataclass(frozen=True)
class Variant:
    """One combination of the swept values. Seeds are kept apart: they are many, and contradict nothing."""

    options: dict[str, Any]
    labels: dict[str, str | float]  # each option as a word or a number
    swept: tuple[str, ...]


@dataclass(frozen=True)
class Sweep:
    """What is done to each source of one sort: those that take a seed, or those that do not."""

    layers: list[dict[str, Any]]  # the options that each fixes
    axes: dict[str, tuple[int, Sequence[Any]]]  # for each option, its layer's number and its values
    seeds: Sequence[int] | None  # None unless swept

    @classmethod
    def of(cls, layers: Sequence[SettingsLayer], takes_seed: bool) -> "Sweep":
        """Return the sweep of layered tables, in which a later value of an option ends an earlier sweep."""
        unused = () if takes_seed else sources.SOUP_OPTIONS
        axes: dict[str, tuple[int, Sequence[Any]]] = {}
        for number, layer in enumerate(layers):
            for name in [*layer.options, *layer.sweep]:
                for beaten in (name, *displaced_by(name, layer.options.get(name, True))):
                    axes.pop(beaten, None)
            axes |= {name: (number, given) for name, given in layer.sweep.items() if name not in unused}
        seeds = axes.pop("seed")[1] if "seed" in axes else None
        fixed = [{name: x for name, x in layer.options.items() if name not in unused} for layer in layers]
        return cls(fixed, axes, seeds)

    @property
    def count(self) -> int:
        """The number of jobs for each source."""
        return math.prod(len(given) for _, given in self.axes.values()) * len(self.seeds or [0])

    def variants(self) -> list[Variant]:
        """Return every combination, and refuse options that contradict each other."""
        return [
            self._variant(dict(zip(self.axes, picks, strict=True)))
            for picks in product(*(range(len(given)) for _, given in self.axes.values()))
        ]

    def _variant(self, picks: dict[str, int]) -> Variant:
        """Return the combination of the values at these places in their lists."""
        scene = Scene()
        for number, fixed in enumerate(self.layers):
            swept = {name: given[picks[name]] for name, (at, given) in self.axes.items() if at == number}
            if fixed or swept:
                scene = merge(fixed | swept, base=scene)
        try:
            Overrides.of(None if callable(scene.rule) else scene.rule, scene.board, scene.edges)
        except UsageError as error:
            raise UsageError(f"{'rule' if scene.rule else 'board'}: {error}") from None
        options = scene.options()
        labels = {name: _label(name, value, picks.get(name, 0)) for name, value in options.items()}
        return Variant(options, labels, tuple(name for name in picks if name in options))


def _label(name: str, value: Any, place: int) -> str | float:
    """Return a value as a word or a number. Tables are too long, and go by their place in the sweep."""
    if callable(value):
        called = getattr(value, "__name__", "")
        return called if called.isidentifier() else f"{name}{place + 1}"
    if short := short_name(name, value):
        return short
    if isinstance(value, bool):
        return name if value else f"no-{name}"
    if isinstance(value, dict) or (isinstance(value, list) and any(isinstance(x, dict) for x in value)):
        return f"{name}{place + 1}"
    if isinstance(value, list):
        return numbers_as_text(name, value)
    return value


class JobSet:
    """Some sources, and the settings that they share: a [[job]] or a row, and the layers around it.

    It is cheap to make and to count, so that a sweep past the limit is refused before it is listed.
    """

    def __init__(
        self, found: list[Source], layers: Sequence[SettingsLayer], table: int, where: str, is_row: bool
    ) -> None:
        settings = {key: value for layer in layers for key, value in layer.job_settings.items()}
        self.sources, self.where, self.is_row = found, where, is_row
        self.table = table  # the number of its [[job]], which all the rows of a CSV share
        self.varied: tuple[str, ...] = ()  # the options that differ between those rows
        self.formats: tuple[str, ...] = settings.get("formats", ("gif",))
        self.template: str | None = settings.get("name")
        self.origins = [layer.origin for layer in layers]
        # The manifest or the spreadsheet that gave the name, if one did.
        self.named_in = next((x.origin.document for x in layers[::-1] if "name" in x.job_settings), None)
        self.keep = combined_keep(layer.job_settings for layer in layers)
        self.census: bool = settings.get("census", False) or bool(self.keep and self.keep.sought)
        self.mosaic: str | None = settings.get("mosaic")
        self.limit: int = settings.get("limit", DEFAULT_LIMIT)
        self.timeout = float(settings.get("timeout", DEFAULT_TIMEOUT))
        self._sweeps = {sort: Sweep.of(layers, sort) for sort in {source.takes_seed for source in found}}
        self._variants: dict[bool, list[Variant]] = {}
        self.count = sum(self._sweeps[source.takes_seed].count for source in found)

    @property
    def is_survey(self) -> bool:
        """Whether every job is followed to its ending before any is rendered."""
        return bool(self.keep) or self.census

    def seeds(self, source: Source) -> Sequence[int] | None:
        """Return the seeds that are swept for a source, if any are."""
        return self._sweeps[source.takes_seed].seeds

    def variants(self, source: Source) -> list[Variant]:
        """Return the combinations of options for a source."""
        if (sort := source.takes_seed) not in self._variants:
            self._variants[sort] = self._sweeps[sort].variants()
        return self._variants[sort]

    def check(self) -> None:
        """Refuse whatever is known to be wrong without opening a pattern's file."""
        for source in self.sources:
            soup = sources.is_soup(source.label)
            worlds = {}
            for variant in self.variants(source):
                self.name(source, variant, 0 if soup or self.seeds(source) else None)
                if "mp4" in self.formats and variant.options.get("transparent"):
                    raise UsageError("transparent: MP4 cannot be transparent. Take mp4 out of formats.")
                if self.census and callable(variant.options.get("rule")):
                    raise UsageError("census and contains need a rule that is not a Python function.")
                if soup and not callable(variant.options.get("rule")):
                    world = Scene(**variant.options).world()
                    world.update(seed=0, density=0)
                    worlds[tuple(world.values())] = world
            for world in worlds.values():
                try:
                    sources.load(source.label, **world)
                except LifeanimError as error:
                    raise UsageError(f"source: {error}") from None

    def name(self, source: Source, variant: Variant, seed: int | None) -> str:
        """Return a job's name, which is not yet safe as a file's, nor distinct."""
        labels = variant.labels if seed is None else variant.labels | {"seed": seed}
        if self.template is not None:
            defaults = SOUP_DEFAULTS if sources.is_soup(source.label) else {}
            return fill_template(self.template, defaults | labels | {"source": source.stem})
        told = [*variant.swept, *(() if seed is None else ("seed",))]
        words = (label if isinstance(label := labels[name], str) else f"{name}{label}" for name in told)
        return "-".join([source.stem, *words])
