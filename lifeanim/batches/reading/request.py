"""Turns what `batch` was given into sets of jobs, and checks all of them before any work."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifeanim.batches.reading.finding import SettingsOrigin, WrittenSource, find_sources, located
from lifeanim.batches.reading.job_sets import JobSet, label_name
from lifeanim.batches.reading.manifest import BATCH_WIDE_KEYS, read_manifest
from lifeanim.batches.reading.settings import SettingsLayer, check_count, read_layer
from lifeanim.batches.reading.spreadsheet import is_job_table, read_rows
from lifeanim.errors import UsageError, naming
from lifeanim.options import parsers
from lifeanim.sources.rule_files import DEFAULT_FOLDER

DEFAULT_OUT = "renders"
DEFAULT_TITLE = "Game of Life"


@dataclass
class Request:
    """All that a batch is asked to do."""

    out: Path
    origin: SettingsOrigin
    title: str = DEFAULT_TITLE
    out_is_elsewhere: bool = False  # a manifest chose it, and it is outside the manifest's folder
    job_sets: list[JobSet] = field(default_factory=list)
    documents: list[Path] = field(default_factory=list)  # the manifest and the CSV files that were read


def read_request(
    given: Sequence[object], out: object, settings: Mapping[str, Any], trust: bool = False
) -> Request:
    """Return the request that the arguments of `batch` make."""
    items = [_source_or_row(one) for some in given for one in _one_or_many(some)]
    explicit = read_layer("", SettingsOrigin(Path.cwd(), is_trusted=trust), settings)
    folder = None if out is None else _folder(Path(), out)
    manifests = [item for item in items if isinstance(item, str) and item.lower().endswith(".toml")]
    if not items:
        raise UsageError("Give a manifest, or at least one source or folder.")
    if manifests and len(items) > 1:
        raise UsageError("Give one manifest by itself, or sources without a manifest.")
    if manifests:
        return _manifest_request(located(manifests[0], Path()), folder, explicit)
    request = Request(folder or Path(DEFAULT_OUT), explicit.origin)
    _add_table(request, items, [_lowest_layer(request.origin)], explicit)
    _check(request, [explicit])
    return request


def _manifest_request(path: Path, out: Path | None, explicit: SettingsLayer) -> Request:
    """Return the request of a manifest, with the explicit settings on top of its own."""
    with naming(f"{path}: "):
        document = read_manifest(path)
        own_out = _folder(path.parent, document.get("out", DEFAULT_OUT))
        title = parsers.parse("title", parsers.text(200), document.get("title", DEFAULT_TITLE))
    origin = explicit.origin.of_document(path, Path())
    is_elsewhere = not (out or Path(os.path.realpath(own_out)).is_relative_to(origin.folder))
    request = Request(out or own_out, origin, title, is_elsewhere, documents=[path])
    lowest = _lowest_layer(origin)
    top = read_layer(f"{path}: ", origin, {k: document[k] for k in BATCH_WIDE_KEYS if k in document})
    defaults = read_layer(f"{path}, [defaults]: ", origin, document.get("defaults", {}))
    for number, table in enumerate(document["job"], 1):
        written, own = _read_job(f"{path}, job {number}: ", origin, table)
        added = _add_table(request, written, [lowest, top, defaults, own], explicit)
        own.check_is_used([source for job_set in added for source in job_set.sources])
    _check(request, [defaults, explicit])
    return request


def _lowest_layer(origin: SettingsOrigin) -> SettingsLayer:
    """Return the layer beneath all others, which says where the default folder of rules is."""
    has_rules = (origin.folder / DEFAULT_FOLDER).is_dir()
    return read_layer("", origin, {"rules": DEFAULT_FOLDER} if has_rules else {})


def _add_table(
    request: Request,
    items: Sequence[WrittenSource | Mapping[str, Any]],
    beneath: list[SettingsLayer],
    explicit: SettingsLayer,
) -> list[JobSet]:
    """Add the job sets of one [[job]], or of the arguments: one for each row, and for each run of sources."""
    table = request.job_sets[-1].table + 1 if request.job_sets else 0
    added: list[JobSet] = []
    rows: list[dict[str, Any]] = []
    for written, row in _parts(request, items, beneath[-1]):
        layers, own = [*beneath, *filter(None, [row]), explicit], row or beneath[-1]
        exclude = next((e for x in reversed(layers) if (e := x.job_settings.get("exclude")) is not None), ())
        with naming(f"{own.where}source: " if own.where else ""):
            found = [one for text in written for one in find_sources(text, own.origin, request.out, exclude)]
        added.append(JobSet(found, layers, table, own.where, is_row=bool(row)))
        if row:
            row.check_is_used(found)
            overridden = explicit.fixed_for(found[0])
            rows.append({name: x for name, x in row.fixed_for(found[0]).items() if name not in overridden})
    varied = _varied(rows)
    for job_set in added:
        job_set.varied = varied
    request.job_sets += added
    return added


def _parts(
    request: Request, items: Sequence[WrittenSource | Mapping[str, Any]], own: SettingsLayer
) -> Iterator[tuple[list[WrittenSource], SettingsLayer | None]]:
    """Yield the sources and the layer of each dict and each row of a CSV, and each run of plain sources."""
    plain: list[WrittenSource] = []
    for number, item in enumerate(items, 1):
        if isinstance(item, Mapping):
            rows = [_read_job(f"job {number}: ", own.origin, item)]
        elif isinstance(item, str) and is_job_table(path := located(item, own.origin.folder)):
            request.documents.append(path)
            origin, label = (
                own.origin.of_document(path, own.origin.public_path(item).parent),
                own.where + item,
            )
            rows = [_read_job(f"{label}, line {line}: ", origin, row) for line, row in read_rows(path, label)]
        else:
            plain.append(item)
            continue
        if plain:
            yield plain, None
        plain = []
        yield from rows
    if plain:
        yield plain, None


def _read_job(
    where: str, origin: SettingsOrigin, table: Mapping[str, Any]
) -> tuple[list[WrittenSource], SettingsLayer]:
    """Return the sources of a job's table as they are written, and its other keys as a layer."""
    layer = read_layer(where, origin, {key: value for key, value in table.items() if key != "source"})
    given = table.get("source")
    written: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not written or not all(isinstance(one, str | os.PathLike) or callable(one) for one in written):
        raise UsageError(f'{where}It needs a source, such as source = "glider", or a list of them.')
    return [one if callable(one) else os.fsdecode(one) for one in written], layer


def _varied(rows: list[dict[str, Any]]) -> tuple[str, ...]:
    """Return the labels of the options and parameters that differ between rows, which count as swept."""
    names = dict.fromkeys(name for row in rows for name in row)
    return tuple(label_name(name) for name in names if len({repr(row.get(name)) for row in rows}) > 1)


def _check(request: Request, shared: list[SettingsLayer]) -> None:
    """Refuse too many jobs before any is listed, and then whatever else is wrong with them."""
    for layer in shared:
        layer.check_is_used([source for job_set in request.job_sets for source in job_set.sources])
    count = 0
    for job_set in request.job_sets:
        count += job_set.count
        with naming(f"{job_set.where}sweep: "):
            check_count(count)
    for job_set in request.job_sets:
        with naming(job_set.where):
            job_set.check()


def _folder(base: Path, given: object) -> Path:
    """Parse the output folder."""
    if not isinstance(given, str | os.PathLike) or not (text := os.fsdecode(given)) or "\0" in text:
        raise UsageError(f"out must be the path of a folder, not {given!r:.70}.")
    return located(text, base)


def _one_or_many(given: object) -> Iterable[object]:
    """Return the items of an argument that is a collection of sources, or else the argument alone."""
    return given if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) else [given]


def _source_or_row(given: object) -> WrittenSource | Mapping[str, Any]:
    """Return a path as text, and a dict without its empty cells, which pandas gives as NaN."""
    if isinstance(given, Mapping):
        return {k: v for k, v in given.items() if not (isinstance(v, float) and math.isnan(v))}
    if isinstance(given, str | os.PathLike):
        return os.fsdecode(given)
    if not callable(given):
        raise UsageError(
            f"A batch takes text, paths, dicts and functions, not {type(given).__name__}. Give a model's "
            "function without calling it. Save a pattern as RLE, or an array as .npy."
        )
    return given
