"""Reads one table of settings: [defaults], a [[job]], or what was given on the command line."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from lifeanim.batches.names import FORMAT_NAMES, check_template
from lifeanim.errors import LifeanimError, UsageError, suggestion
from lifeanim.options import OPTIONS, parsers
from lifeanim.options.limits import MAX_SEARCH

MAX_JOBS = 1_000_000
DEFAULT_TIMEOUT = 600
RANKINGS = ("settles_at", "period", "population")
_RANGE = re.compile(r"\s*([0-9]{1,20})\s*(?:\.\.\s*([0-9]{1,20})\s*)?")


@dataclass(frozen=True)
class Keep:
    top: int
    by: str


@dataclass(frozen=True)
class Layer:
    """Each value is valid by itself. Whether they agree is known only once the layers are laid together."""

    where: str  # what errors start with
    options: dict[str, Any]
    sweep: dict[str, Sequence[Any]]
    job_settings: dict[str, Any]  # formats, name, keep, limit and timeout


@contextmanager
def naming(where: str) -> Iterator[None]:
    """Says where in the manifest an error lies."""
    try:
        yield
    except LifeanimError as error:
        raise type(error)(f"{where}{error}") from None


def read_layer(where: str, table: Mapping[str, Any]) -> Layer:
    options: dict[str, Any] = {}
    sweep: dict[str, Sequence[Any]] = {}
    job_settings: dict[str, Any] = {}
    with naming(where):
        for key, value in table.items():
            if key in OPTIONS:
                options[key] = None if value is None else _option(key, value)
            elif key not in KEYS:
                raise UsageError(f"Unknown key {key!r}.{_hint(key)}")
            elif key in JOB_SETTINGS and value is not None:
                job_settings[key] = parsers.parse(key, JOB_SETTINGS[key], value)
        if table.get("sweep") is not None:
            sweep = parsers.parse("sweep", _sweep, table["sweep"])
        if (seeds := table.get("seeds")) is not None:
            if "seed" in sweep or "seed" in options:
                raise UsageError("seeds and seed both pick the soups. Give one.")
            sweep["seed"] = _axis("seeds", "seed", [seeds] if isinstance(seeds, int) else seeds)
        if twice := [name for name in sweep if name in options]:
            raise UsageError(f"{twice[0]} is both set and swept. Give one.")
    return Layer(where, options, sweep, job_settings)


def check_count(jobs: int) -> None:
    if jobs > MAX_JOBS:
        raise UsageError(f"That makes more than the limit of {MAX_JOBS:,} jobs. Split the batch.")


def _hint(key: str) -> str:
    if key in ("out", "title"):
        return " It belongs at the top of the manifest, above every table."
    if key == "source":
        return " Each [[job]] has its own."
    return suggestion(key.lower(), [*KEYS, "source"])


def _option(name: str, value: object) -> Any:
    return parsers.plain(parsers.parse(name, OPTIONS[name].parser, value))


def _sweep(table: object) -> dict[str, Sequence[Any]]:
    if not isinstance(table, Mapping):
        raise ValueError('a table, such as { seed = "0..99" }')
    for name in table:
        if name not in OPTIONS:
            hint = " Give source a list instead." if name == "source" else suggestion(str(name), OPTIONS)
            raise UsageError(f"sweep: Unknown option {name!r}.{hint}")
    return {name: _axis(f"sweep.{name}", name, given) for name, given in table.items()}


def _axis(key: str, name: str, given: object) -> Sequence[Any]:
    """The values of one swept option."""
    with naming(f"{key}: "):
        listed = list(islice(parsers.parse("it", _listed, given), MAX_JOBS + 1))
        check_count(len(listed))
        if not listed:
            raise UsageError("It has no values.")
        return [_option(name, value) for value in listed]


def _listed(given: object) -> Iterable[object]:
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
    names = [
        name.strip().removeprefix(".") if isinstance(name, str) else name
        for name in parsers.parts(value, ",")
    ]
    if not names:
        raise ValueError(f"a list of one or more of {', '.join(FORMAT_NAMES)}")
    return tuple(
        dict.fromkeys(parsers.parse("formats", parsers.one_of(FORMAT_NAMES), name) for name in names)
    )


def _keep(table: object) -> Keep:
    if not isinstance(table, Mapping):
        raise ValueError('a table, such as { top = 20, by = "settles_at" }')
    for key in table:
        if key not in ("top", "by"):
            raise UsageError(f"keep: Unknown key {key!r}. It takes top and by.")
    if "top" not in table:
        raise UsageError("keep needs top, the number of jobs to render.")
    return Keep(
        parsers.parse("keep.top", parsers.whole(0, MAX_JOBS), table["top"]),
        parsers.parse("keep.by", parsers.one_of(RANKINGS), table.get("by", RANKINGS[0])),
    )


def _name(value: object) -> str:
    template = parsers.text(200)(value)
    check_template(template)
    return template


JOB_SETTINGS: dict[str, parsers.Parser] = {
    "formats": _formats,
    "name": _name,
    "keep": _keep,
    "limit": parsers.whole(1, MAX_SEARCH),
    "timeout": parsers.number(0.001, 10**6),
}
KEYS = (*OPTIONS, *JOB_SETTINGS, "sweep", "seeds")
