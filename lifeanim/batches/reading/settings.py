"""Reads one table of settings: [defaults], a [[job]], a row, or what was given on the command line."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from lifeanim import guesses
from lifeanim.batches.names import FORMAT_NAMES, check_mosaic_name, check_template
from lifeanim.batches.option_files import with_absolute_path
from lifeanim.batches.reading.finding import SettingsOrigin, Source
from lifeanim.batches.reading.keep import parse_keep, parse_ranking, parse_top
from lifeanim.errors import UsageError, naming, suggestion
from lifeanim.models.files import built_in_models
from lifeanim.options import OPTIONS, parsers
from lifeanim.options.limits import MAX_SEARCH
from lifeanim.options.sweeps import read_sweep, sweep_values

MAX_JOBS = 1_000_000
DEFAULT_TIMEOUT = 600
PARAMETER = "params."  # before a name, to tell it from the option of that name
_TAKERS = {"params": "models", "seed": "soups and models"}


@dataclass(frozen=True)
class SettingsLayer:
    """One table's values, each valid by itself. Whether they agree shows when layers are laid together."""

    where: str  # what errors start with
    origin: SettingsOrigin
    options: dict[str, Any]
    sweep: dict[str, Sequence[Any]]  # as given, since what a name means depends on the source
    seeds: Sequence[int] | None
    job_settings: dict[str, Any]  # the keys of JOB_SETTINGS
    _parsed: dict[str, Sequence[Any]] = field(default_factory=dict)

    def fixed_for(self, source: Source) -> dict[str, Any]:
        """Return the options and the parameters that it sets for a source."""
        fixed = {name: value for name, value in self.options.items() if source.takes(name)}
        params = fixed.pop("params", None) or {}
        return fixed | {PARAMETER + name: value for name, value in params.items()}

    def swept_for(self, source: Source) -> dict[str, Sequence[Any]]:
        """Return the values of each option and parameter that it sweeps for a source."""
        swept: dict[str, Sequence[Any]] = {}
        for name, given in self.sweep.items():
            if source.model and source.model.means_parameter(name):
                swept[PARAMETER + name] = given
            elif source.takes(name):
                if name not in self._parsed:
                    with naming(f"{self.where}sweep.{name}: "):
                        self._parsed[name] = [_option(name, value, self.origin) for value in given]
                swept[name] = self._parsed[name]
        if self.seeds and source.takes("seed"):
            if "seed" in swept or "seed" in self.options:
                raise UsageError(f"{self.where}seeds and seed both pick the random numbers. Give one.")
            swept["seed"] = self.seeds
        if twice := [name for name in self.fixed_for(source) if name in swept]:
            raise UsageError(
                f"{self.where}{twice[0].removeprefix(PARAMETER)} is both set and swept. Give one."
            )
        return swept

    def check_is_used(self, sources: Sequence[Source]) -> None:
        """Refuse a name that means nothing to any of some sources."""
        models = [source.model for source in sources if source.model]
        swept = [name for name in self.sweep if not any(model.means_parameter(name) for model in models)]
        fixed = [name for name, value in self.options.items() if value is not None]
        for name in [*swept, *fixed, *["seed"] * bool(self.seeds)]:
            if any(source.takes(name) for source in sources):
                continue
            meant = "" if models else suggestion(sources[0].label, built_in_models())
            if name not in OPTIONS:
                hint = " Give source a list instead." if name == "source" else guesses.hint(name, OPTIONS)
                raise UsageError(f"{self.where}sweep: Unknown option {name!r}.{meant or hint}")
            takers = _TAKERS.get(name, "soups, such as soup:64x48")
            hint = f" For a model's parameter, give params {name}=VALUE." if models else meant
            raise UsageError(f"{self.where}{name} is only for {takers}, and there is none.{hint}")


def read_layer(where: str, origin: SettingsOrigin, table: Mapping[str, Any]) -> SettingsLayer:
    """Parse every key of a table."""
    options: dict[str, Any] = {}
    job_settings: dict[str, Any] = {}
    sweep: dict[str, Sequence[Any]] = {}
    with naming(where):
        for key, value in table.items():
            if key in OPTIONS:
                options[key] = None if value is None else _option(key, value, origin)
            elif key not in KEYS:
                raise UsageError(f"Unknown key {key!r}.{unknown_key_hint(str(key))}")
            elif key in JOB_SETTINGS and value is not None:
                job_settings[key] = parsers.parse(key, JOB_SETTINGS[key], value)
        if table.get("sweep") is not None:
            for name, given in parsers.parse("sweep", read_sweep, table["sweep"]).items():
                with naming(f"sweep.{name}: "):
                    sweep[str(name)] = _values(given)
        if (seeds := table.get("seeds")) is not None:
            with naming("seeds: "):
                given = _values(seeds if isinstance(seeds, Iterable) else [seeds])
                seeds = [parsers.parse("seed", OPTIONS["seed"].parser, seed) for seed in given]
    return SettingsLayer(where, origin, options, sweep, seeds, job_settings)


def check_count(jobs: int) -> None:
    """Refuse more jobs than the limit."""
    if jobs > MAX_JOBS:
        raise UsageError(f"That makes more than the limit of {MAX_JOBS:,} jobs. Split the batch.")


def unknown_key_hint(key: str) -> str:
    """Return a sentence that says where a key belongs or which was meant, if that can be told."""
    if key == "out":
        return " It belongs at the top of a manifest, above every table."
    if key in ("prune", "force", "dry_run", "trust"):  # a file from elsewhere must be able to do no harm
        return f" It holds for one run, so give it as --{key.replace('_', '-')}."
    if key == "source":
        return " Each [[job]] has its own."
    return guesses.hint(key, [*KEYS, "source"])


def _option(name: str, value: object, origin: SettingsOrigin) -> Any:
    """Parse an option's value into JSON data. Parameters stay as they are, for the model."""
    parsed = parsers.parse(name, OPTIONS[name].parser, with_absolute_path(name, value, origin))
    return parsed if name == "params" else parsers.plain(parsed)


def _values(given: object) -> list[Any]:
    """List the values of one swept name."""
    return list(parsers.parse("it", partial(sweep_values, most=MAX_JOBS), given))


def _formats(value: object) -> tuple[str, ...]:
    """Parse a list of formats, without repeats."""
    parts = parsers.parts(value, ",")
    names = [name.strip().removeprefix(".") if isinstance(name, str) else name for name in parts]
    if not names:
        raise ValueError(f"a list of one or more of {', '.join(FORMAT_NAMES)}")
    known = parsers.one_of(FORMAT_NAMES)
    return tuple(dict.fromkeys(parsers.parse("formats", known, name) for name in names))


def _name(value: object) -> str:
    """Parse the template of a job's name. A number, as in a column of them, is taken as text."""
    template = parsers.text(200)(str(value) if type(value) is int else value)
    check_template(template)
    return template


def _globs(value: object) -> tuple[str, ...]:
    """Parse one glob, or a list of them."""
    globs: Sequence[Any] = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(glob, str) and glob for glob in globs):
        raise ValueError('a glob such as "*_synth.rle", or a list of them')
    return tuple(globs)


def _mosaic(value: object) -> str:
    """Parse the file name of a mosaic."""
    name = parsers.text(200)(os.fspath(value) if isinstance(value, os.PathLike) else value)
    check_mosaic_name(name)
    return name


# The keys that are no option of an animation, but for `sweep` and `seeds`, which stand for several.
JOB_SETTINGS: dict[str, parsers.Parser] = {
    "formats": _formats,
    "name": _name,
    "exclude": _globs,
    "keep": parse_keep,
    "top": parse_top,
    "by": parse_ranking,
    "census": parsers.switch,
    "mosaic": _mosaic,
    "limit": parsers.whole(1, MAX_SEARCH),
    "timeout": parsers.seconds(0.001, 10**6),
}
KEYS = (*OPTIONS, *JOB_SETTINGS, "sweep", "seeds")
