"""Reads one table of settings: [defaults], a [[job]], a row, or what was given on the command line."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from lifeanim import guesses
from lifeanim.batches.names import FORMAT_NAMES, check_mosaic_name, check_template
from lifeanim.batches.option_files import with_absolute_path
from lifeanim.batches.reading.finding import SettingsOrigin
from lifeanim.batches.reading.keep import parse_keep, parse_ranking, parse_top
from lifeanim.errors import UsageError, naming
from lifeanim.options import OPTIONS, parsers
from lifeanim.options.limits import MAX_SEARCH

MAX_JOBS = 1_000_000
DEFAULT_TIMEOUT = 600
_RANGE = re.compile(r"\s*([0-9]{1,20})\s*(?:\.\.\s*([0-9]{1,20})\s*)?")


@dataclass(frozen=True)
class SettingsLayer:
    """One table's values, each valid by itself. Whether they agree shows when layers are laid together."""

    where: str  # what errors start with
    origin: SettingsOrigin
    options: dict[str, Any]
    sweep: dict[str, Sequence[Any]]
    job_settings: dict[str, Any]  # the keys of JOB_SETTINGS


def read_layer(where: str, origin: SettingsOrigin, table: Mapping[str, Any]) -> SettingsLayer:
    """Parse every key of a table."""
    options: dict[str, Any] = {}
    sweep: dict[str, Sequence[Any]] = {}
    job_settings: dict[str, Any] = {}
    with naming(where):
        for key, value in table.items():
            if key in OPTIONS:
                options[key] = None if value is None else _option(key, value, origin)
            elif key not in KEYS:
                raise UsageError(f"Unknown key {key!r}.{unknown_key_hint(str(key))}")
            elif key in JOB_SETTINGS and value is not None:
                job_settings[key] = parsers.parse(key, JOB_SETTINGS[key], value)
        if table.get("sweep") is not None:
            sweep = parsers.parse("sweep", partial(_sweep, origin=origin), table["sweep"])
        if (seeds := table.get("seeds")) is not None:
            if "seed" in sweep or "seed" in options:
                raise UsageError("seeds and seed both pick the soups. Give one.")
            sweep["seed"] = _axis("seeds", "seed", seeds if isinstance(seeds, Iterable) else [seeds], origin)
        if twice := [name for name in sweep if name in options]:
            raise UsageError(f"{twice[0]} is both set and swept. Give one.")
    return SettingsLayer(where, origin, options, sweep, job_settings)


def check_count(jobs: int) -> None:
    """Refuse more jobs than the limit."""
    if jobs > MAX_JOBS:
        raise UsageError(f"That makes more than the limit of {MAX_JOBS:,} jobs. Split the batch.")


def unknown_key_hint(key: str) -> str:
    """Return a sentence that says where a key belongs or which was meant, if that can be told."""
    if key == "out":
        return " It belongs at the top of a manifest, above every table."
    if key in ("prune", "force", "dry_run"):  # a file from elsewhere must not remove or replace anything
        return f" It holds for one run, so give it as --{key.replace('_', '-')}."
    if key == "source":
        return " Each [[job]] has its own."
    return guesses.hint(key, [*KEYS, "source"])


def _option(name: str, value: object, origin: SettingsOrigin) -> Any:
    """Parse an option's value into JSON data."""
    return parsers.plain(parsers.parse(name, OPTIONS[name].parser, with_absolute_path(name, value, origin)))


def _sweep(value: object, origin: SettingsOrigin) -> dict[str, Sequence[Any]]:
    """Parse a table of options and the values that each takes."""
    table = parsers.structured(value)
    if not isinstance(table, Mapping):
        raise ValueError('a table, such as { seed = "0..99" }')
    for name in table:
        if name not in OPTIONS:
            hint = " Give source a list instead." if name == "source" else guesses.hint(str(name), OPTIONS)
            raise UsageError(f"sweep: Unknown option {name!r}.{hint}")
    return {name: _axis(f"sweep.{name}", name, given, origin) for name, given in table.items()}


def _axis(key: str, name: str, given: object, origin: SettingsOrigin) -> Sequence[Any]:
    """Parse the values of one swept option."""
    with naming(f"{key}: "):
        listed = list(islice(parsers.parse("it", _listed, given), MAX_JOBS + 1))
        check_count(len(listed))
        if not listed:
            raise UsageError("It has no values.")
        return [_option(name, value, origin) for value in listed]


def _listed(given: object) -> Iterable[object]:
    """Return the items of a list, or the numbers of text such as `0..9,20`."""
    if isinstance(given, str):
        ranges = [_RANGE.fullmatch(part) for part in given.split(",")]
        ends = [(int(found[1]), int(found[2] or found[1])) for found in ranges if found]
        if len(ends) == len(ranges) and all(first <= last for first, last in ends):
            check_count(sum(last + 1 - first for first, last in ends))
            return (number for first, last in ends for number in range(first, last + 1))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        return given
    raise ValueError("a list, or a rising range of whole numbers such as 0..99")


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
