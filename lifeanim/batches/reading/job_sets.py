"""Merges layers of settings, and works out the combinations that they sweep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from lifeanim import sources
from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.batches.names import OWN_COLUMNS, fill_template
from lifeanim.batches.option_files import short_name
from lifeanim.batches.reading.finding import Source
from lifeanim.batches.reading.keep import combined_keep
from lifeanim.batches.reading.settings import DEFAULT_TIMEOUT, PARAMETER, SettingsLayer
from lifeanim.batches.tasks import literal
from lifeanim.errors import LifeanimError, UsageError, naming
from lifeanim.life.rule import LIFE
from lifeanim.options import OPTIONS, Options, merge
from lifeanim.options.flags import numbers_as_text
from lifeanim.options.merge import displaced_by
from lifeanim.sources.placing import Overrides

SOUP_DEFAULTS = {"rule": LIFE.name, "density": sources.DEFAULT_DENSITY}


@dataclass(frozen=True)
class Variant:
    """One combination of the swept values. Seeds are kept apart: they are many, and contradict nothing."""

    options: dict[str, Any]
    labels: dict[str, str | float]  # each option and parameter as a word or a number: see `label_name`
    swept: tuple[str, ...]
    parameters: dict[str, str | float]  # those of the labels that are parameters


class Sweep:
    """The combinations that layers of settings give to one sort of source: soups, patterns, or one model."""

    def __init__(self, layers: Sequence[SettingsLayer], source: Source) -> None:
        self.model = source.model
        self.layers = [layer.fixed_for(source) for layer in layers]
        self.axes: dict[str, tuple[int, Sequence[Any]]] = {}  # each swept name's layer, and its values
        for number, (layer, fixed) in enumerate(zip(layers, self.layers, strict=True)):
            swept = layer.swept_for(source)
            for name in [*fixed, *swept]:  # a later value of an option ends an earlier sweep
                displaced = displaced_by(name, fixed.get(name, True)) if name in OPTIONS else ()
                for beaten in (name, *displaced):
                    self.axes.pop(beaten, None)
            self.axes |= {name: (number, given) for name, given in swept.items()}
        self.seeds: Sequence[int] | None = self.axes.pop("seed")[1] if "seed" in self.axes else None
        self.count = math.prod(len(given) for _, given in self.axes.values()) * len(self.seeds or [0])

    @cached_property
    def variants(self) -> list[Variant]:
        """Every combination. Options that contradict each other are refused."""
        return [
            self._variant(dict(zip(self.axes, picks, strict=True)))
            for picks in product(*(range(len(given)) for _, given in self.axes.values()))
        ]

    def _variant(self, picks: dict[str, int]) -> Variant:
        """Return the combination of the values at these places in their lists."""
        options, params = Options(), dict[str, Any]()
        for number, fixed in enumerate(self.layers):
            values = fixed | {
                name: given[picks[name]] for name, (at, given) in self.axes.items() if at == number
            }
            params |= values.pop("params", {})  # whole tables of them may be swept too
            params |= {name.removeprefix(PARAMETER): x for name, x in values.items() if name not in OPTIONS}
            if keywords := {name: x for name, x in values.items() if name in OPTIONS}:
                options = merge(keywords, base=options)
        try:
            Overrides.of(None if callable(options.rule) else options.rule, options.board, options.edges)
        except UsageError as error:
            raise UsageError(f"{'rule' if options.rule else 'board'}: {error}") from None
        keywords = options.as_data()
        labels = {name: _label(name, value, picks.get(name, 0)) for name, value in keywords.items()}
        if self.model and params:
            keywords["params"] = params = self.model.typed(params)
        of_params = {
            label_name(PARAMETER + name): _parameter_label(name, x, picks.get(PARAMETER + name, 0))
            for name, x in params.items()
        }
        swept = [label_name(name) for name in picks if name in labels or name not in OPTIONS]
        if "params" in picks:
            swept += [label_name(PARAMETER + name) for name in self.axes["params"][1][picks["params"]]]
        return Variant(keywords, labels | of_params, tuple(swept), of_params)


def label_name(name: str) -> str:
    """Return what names, columns and plots call an option or a parameter."""
    plain = name.removeprefix(PARAMETER)
    return f"{plain}_" if plain != name and plain in OWN_COLUMNS else plain


def _parameter_label(name: str, value: Any, place: int) -> str | float:
    """Return a parameter as a word or a number. An array goes by its place in the sweep."""
    if isinstance(value, str | int | float):
        return value
    return _label(name, value, place) if callable(value) else literal(value) or f"{name}{place + 1}"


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
        self.public_paths = layers[0].origin.public_paths
        # The manifest or the spreadsheet that gave the name, if one did.
        self.named_in = next((x.origin.document for x in layers[::-1] if "name" in x.job_settings), None)
        with naming(where):
            self.keep = combined_keep(layer.job_settings for layer in layers)
        self.census: bool = settings.get("census", False) or bool(self.keep and "contains" in self.keep.where)
        self.mosaic: str | None = settings.get("mosaic")
        self.limit: int = settings.get("limit", DEFAULT_LIMIT)
        self.timeout = float(settings.get("timeout", DEFAULT_TIMEOUT))
        self.is_survey = bool(self.keep) or self.census  # each job is run unseen before any is rendered
        self._sweeps = {
            category: Sweep(layers, one) for category, one in {x.category: x for x in found}.items()
        }
        self.count = sum(self._sweeps[source.category].count for source in found)

    def seeds(self, source: Source) -> Sequence[int] | None:
        """Return the seeds that are swept for a source, if any are."""
        return self._sweeps[source.category].seeds

    def variants(self, source: Source) -> list[Variant]:
        """Return the combinations of options for a source."""
        return self._sweeps[source.category].variants

    def check(self) -> None:
        """Refuse whatever is known to be wrong without opening a pattern's file."""
        if self.keep and not any(source.model for source in self.sources):
            self.keep.check_names()
        for source in self.sources:
            soup = sources.is_soup(source.label)
            worlds = {}
            for variant in self.variants(source):
                self.name(source, variant, 0 if soup or source.model or self.seeds(source) else None)
                if "mp4" in self.formats and variant.options.get("transparent"):
                    raise UsageError("transparent: MP4 cannot be transparent. Take mp4 out of formats.")
                if self.census and callable(variant.options.get("rule")):
                    raise UsageError("census and contains need a rule that is not a Python function.")
                if soup and not callable(variant.options.get("rule")):
                    world = Options(**variant.options).world()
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
        is_drawn = source.model and not (self.seeds(source) or "seed" in variant.options)
        told = [*variant.swept, *(() if seed is None or is_drawn else ("seed",))]
        words = (label if isinstance(label := labels[name], str) else f"{name}{label}" for name in told)
        return "-".join([source.stem, *words])
