"""Reads a manifest, or sources given directly, and checks all of it before any work."""

import os
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lifeanim.batches.reading.finding import Source, find_sources
from lifeanim.batches.reading.series import SOUP_OPTIONS, Series
from lifeanim.batches.reading.settings import KEYS, Layer, check_count, naming, read_layer
from lifeanim.errors import LifeanimError, UsageError, reason_of, suggestion
from lifeanim.options import parsers

DEFAULT_OUT = "renders"
DEFAULT_TITLE = "Game of Life"
MAX_MANIFEST_BYTES = 64 << 20
VERSION = 1
_TOP_KEYS = ("version", "out", "title", "defaults", "job")


@dataclass(frozen=True)
class Request:
    out: Path
    title: str
    series: list[Series]


def read_request(given: Sequence[object], out: object, settings: Mapping[str, Any]) -> Request:
    written = [_path_text(one) for some in given for one in _one_or_many(some)]
    explicit = read_layer("", settings)
    folder = None if out is None else _folder(Path(), out)
    if not written:
        raise UsageError("Give a manifest, or at least one source or folder.")
    if not any(text.lower().endswith(".toml") for text in written):
        folder = folder or Path(DEFAULT_OUT)
        found = [source for text in written for source in find_sources(text, Path.cwd(), folder)]
        return Request(folder, DEFAULT_TITLE, _checked_series([(found, explicit)], [], []))
    if len(written) > 1:
        raise UsageError("Give one manifest by itself, or sources without a manifest.")
    return _read_manifest(Path(os.path.expanduser(written[0])), folder, explicit)  # noqa: PTH111


def _read_manifest(path: Path, out: Path | None, explicit: Layer) -> Request:
    with naming(f"{path}: "):
        document = _parsed(path)
        _check_outline(document)
        own_out = _folder(path.parent, document.get("out", DEFAULT_OUT))
        title = parsers.parse("title", parsers.text(200), document.get("title", DEFAULT_TITLE))
    out = out or own_out
    defaults = read_layer(f"{path}, [defaults]: ", document.get("defaults", {}))
    tables = []
    for number, table in enumerate(document["job"], 1):
        own = read_layer(f"{path}, job {number}: ", {key: table[key] for key in table if key != "source"})
        with naming(own.where):
            found = _sources(table.get("source"), path.parent.absolute(), out)
        tables.append((found, own))
    return Request(out, title, _checked_series(tables, [defaults], [explicit]))


def _checked_series(
    tables: list[tuple[list[Source], Layer]], beneath: list[Layer], above: list[Layer]
) -> list[Series]:
    for layer in beneath + above:
        _check_soup_options(layer, (source for found, _ in tables for source in found))
    series, count = [], 0
    for found, own in tables:
        _check_soup_options(own, found)
        series.append(Series(found, [*beneath, own, *above]))
        count += series[-1].count
        with naming(f"{own.where}sweep: "):
            check_count(count)
    for one, (_, own) in zip(series, tables, strict=True):
        with naming(own.where):
            one.check()
    return series


def _parsed(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_MANIFEST_BYTES:
            raise UsageError(f"It is larger than the limit of {MAX_MANIFEST_BYTES >> 20} MiB.")
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise LifeanimError(f"Cannot read the manifest: {reason_of(error)}.") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " In a path, write / for each backslash." if "\\" in text else ""
        raise UsageError(f"It is not valid TOML: {error}.{hint}") from None


def _check_outline(document: dict[str, Any]) -> None:
    if (version := document.get("version", 1)) != VERSION:
        raise UsageError(f"version is {version!r:.20}, and this lifeanim reads {VERSION}. Upgrade it.")
    for key in document:
        if key not in _TOP_KEYS:
            misplaced = key in (*KEYS, "source")
            hint = " Put it under [defaults] or [[job]]." if misplaced else suggestion(key.lower(), _TOP_KEYS)
            raise UsageError(f"Unknown key {key!r}.{hint}")
    if not isinstance(document.get("defaults", {}), dict):
        raise UsageError("defaults must be one table, headed [defaults].")
    jobs = document.get("job")
    if not jobs or not isinstance(jobs, list) or not all(isinstance(job, dict) for job in jobs):
        raise UsageError("It needs one or more tables headed [[job]], in double brackets.")


def _sources(given: Any, base: Path, out: Path) -> list[Source]:
    written = given if isinstance(given, list) else [given]
    if not written or not all(isinstance(text, str) for text in written):
        raise UsageError('It needs a source, such as source = "glider", or a list of them.')
    with naming("source: "):
        return [source for text in written for source in find_sources(text, base, out)]


def _check_soup_options(layer: Layer, found: Iterable[Source]) -> None:
    """They pass over what is no soup, but are not to be ignored altogether."""
    given = [name for name in SOUP_OPTIONS if name in layer.sweep or layer.options.get(name) is not None]
    if given and not any(source.takes_seed for source in found):
        raise UsageError(f"{layer.where}{given[0]} is only for soups, such as soup:64x48, and there is none.")


def _folder(base: Path, given: object) -> Path:
    if not isinstance(given, str | os.PathLike) or not (text := os.fsdecode(given)) or "\0" in text:
        raise UsageError(f"out must be the path of a folder, not {given!r:.70}.")
    return base / os.path.expanduser(text)  # noqa: PTH111


def _one_or_many(given: object) -> Iterable[object]:
    return given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def _path_text(given: object) -> str:
    if not isinstance(given, str | os.PathLike):
        raise UsageError(
            f"A batch takes text and paths, not {type(given).__name__}. Save a pattern as RLE to give it one."
        )
    return os.fsdecode(given)
