"""Brings a folder with records of version 1 or 2 up to date.

Those were JSON lines: the version, the drawn seed, and an outcome for each task. They did not say which job
had which name, so that is pieced together from them and from results.csv. Their file now holds only the
version, which makes an older lifeanim leave the folder alone.
"""

import csv
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifeanim.batches.jobs import BatchJob, Mosaic
from lifeanim.batches.names import GALLERY, PRIVATE, TABLE, Names, safe_name, thumbnail_file
from lifeanim.batches.reporting.entries import GalleryEntry, film_entry, mosaic_entry
from lifeanim.batches.reporting.listing import add_batch
from lifeanim.batches.running.planning import film_task
from lifeanim.batches.running.records import VERSION, Records, key_of
from lifeanim.batches.tasks import Facts, Outcome, digest, short_hash
from lifeanim.errors import LifeanimError
from lifeanim.life.rule import LIFE

VERSION_FILE = f"{PRIVATE}/records.jsonl"
VERSION_LINE = json.dumps({"lifeanim_records": VERSION}).encode() + b"\n"
_OLD_RELEASES = ("0.1.0", "0.2.0")


def migrate(folder: Path, records: Records) -> None:
    """Take older records and their table into `records`, once. Refuse records of a later version."""
    lines = list(_lines(folder / VERSION_FILE))
    version = lines[0].get("lifeanim_records", 1) if lines else VERSION
    if version not in range(1, VERSION + 1):
        raise LifeanimError(
            f"{folder / VERSION_FILE} has version {version!r:.20}. Upgrade lifeanim, or give another out."
        )
    if version == VERSION or records.note("migrated"):
        return
    records.set_note("migrated", True)
    records.set_note("seed", next((line["seed"] for line in lines if type(line.get("seed")) is int), None))
    outcomes = {}
    for line in lines:
        with suppress(KeyError, TypeError, ValueError):  # a damaged line costs only its own job
            outcomes[str(line["key"])] = Outcome.from_data(line)
    for outcome in outcomes.values():  # none can be reused, since its key holds its release
        records.add_files(outcome.digests or {})
    records.add_files({file: digest(folder / file) for file in (GALLERY, TABLE) if (folder / file).is_file()})

    rows = {row["name"]: row for row in _rows(folder / TABLE)}
    identities = {name: [name, _row_identity(row)] for name, row in rows.items()}
    entries: dict[str, GalleryEntry] = {}
    for key, outcome in sorted(outcomes.items(), key=lambda item: item[1].is_intact(folder)):
        if not (present := [media.file for media in outcome.media if (folder / media.file).exists()]):
            continue
        name = present[0].rpartition(".")[0]
        if thumbnail_file(name) in (outcome.digests or {}):
            row = rows.setdefault(name, _row_of_film(name, outcome))  # the table listed only the last batch
            entries[name] = _entry(row, outcome)
            identities.setdefault(name, [name]).append(key)
        else:
            entries[present[0]] = mosaic_entry(name, outcome, None)
            identities[name] = [old_mosaic_identity(name)]
    records.change_names({}, {one: name for name, known_by in identities.items() for one in known_by})
    if identities:
        surveyed = {name for name, row in rows.items() if row.get("status") == "surveyed"}
        add_batch(records, {"subject": "earlier jobs"}, rows.values(), list(entries.values()), surveyed)


def old_identities(jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic], records: Records) -> list[list[str]]:
    """Return the identities that `migrate` would have given each job."""
    if not records.note("migrated"):
        return [[]] * len(jobs)
    names, found, taken = Names(), [], {name.casefold() for name in records.names().values()}
    for mosaic in mosaics:
        names.reclaim(mosaic.name)
    for job in jobs:
        name, rule = names.claim(job.name), job.variant.labels.get("rule", LIFE.name)
        # Two folders may each have an a.rle, so a file that has a film is known only by its content.
        found.append(
            [short_hash([name, job.source.public, rule, job.seed, job.density, bool(job.source.path)])]
        )
        if name.casefold() in taken:
            with suppress(OSError, ValueError):
                task = film_task(job)._replace(name=name)
                found[-1] += [key_of(task, digest, release) for release in _OLD_RELEASES]
    return found


def old_mosaic_identity(name: str) -> str:
    """Return the identity that `migrate` gives a mosaic."""
    return short_hash(["mosaic", name])


def _row_identity(row: dict[str, Any]) -> str:
    """Return what `old_identities` gives first for the job of an old row."""
    source, command = row.get("source", ""), row.get("command", "")
    rule = LIFE.name if command and "--rule " not in command else row.get("rule") or LIFE.name
    is_file = bool(re.search(r"\.\w+$", source)) and not source.startswith(("soup:", "text:"))
    if is_file and row.get("files"):
        return short_hash(row)
    return short_hash([row["name"], source, rule, row.get("seed"), row.get("density"), is_file])


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    """Yield each line of old records that is whole."""
    with suppress(FileNotFoundError, NotADirectoryError), path.open("rb") as file:
        for line in file:
            with suppress(ValueError, TypeError, RecursionError):
                yield dict(json.loads(line))


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    """Yield the rows of an old table, less the paths that it should not have shown."""
    with suppress(FileNotFoundError, csv.Error), path.open(encoding="utf-8-sig", errors="replace") as file:
        for cells in csv.DictReader(file):
            row: dict[str, Any] = {column: text for column, text in cells.items() if column and text}
            source = row.get("source", "")
            if source.startswith("~") or os.path.isabs(source):  # noqa: PTH117
                above = source.removesuffix(Path(source).name)
                row = {column: text.replace(above, "") for column, text in row.items()}
            if "../" in row.get("command", ""):
                del row["command"]
            for column in ("seed", "density", "period", "settles_at", "population", "dx", "dy"):
                with suppress(KeyError, ValueError):
                    row[column] = (float if column == "density" else int)(row[column])
            if row.get("name") == safe_name(row.get("name", "")):
                yield row


def _row_of_film(name: str, outcome: Outcome) -> dict[str, Any]:
    """Return what the records alone can tell of a job."""
    facts = outcome.data().get("facts", {})
    facts.pop("gave_up_at", None)
    return facts | {"name": name, "status": "done", "files": ";".join(media.file for media in outcome.media)}


def _entry(row: dict[str, Any], outcome: Outcome) -> GalleryEntry:
    """Return the card of an old job."""
    numbers = ("period", "dx", "dy", "settles_at", "population")
    known = {name: row[name] for name in numbers if type(row.get(name)) is int}
    return film_entry(row, outcome, Facts(kind=row.get("kind", "unknown"), **known))
