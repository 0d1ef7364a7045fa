"""Keeps what the table and the gallery list, for all the batches of a folder, and makes results.csv.

A job's row belongs to the last batch that named it, and its card to the last that rendered it. Rows are
stored as lines of CSV, so that a small batch need not parse those of a large one. New columns go at the end.
"""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from lifeanim.batches.jobs import BatchJob, Mosaic
from lifeanim.batches.reading.request import Request
from lifeanim.batches.reporting.entries import (
    GalleryEntry,
    batch_summary,
    job_entry,
    job_row,
    mosaic_entry,
    number_cells,
)
from lifeanim.batches.running.records import Records

COLUMNS = (
    *("name", "source", "rule", "seed", "density", "status", "kind", "period", "settles_at", "population"),
    *("dx", "dy", "title", "files", "error", "warnings", "command", "batch"),
)
_STARTS_A_FORMULA = frozenset("=+-@\uff1d\uff0b\uff0d\uff20")


def list_batch(
    records: Records, request: Request, jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic], redraw: bool
) -> None:
    """List a finished batch, in place of what earlier ones said of the same jobs."""
    shown = sorted((job for job in jobs if job.status != "surveyed"), key=lambda job: job.rank)
    entries = [job_entry(job) for job in shown]
    entries += [
        mosaic_entry(x.name, x.outcome, len(x.jobs)) for x in mosaics if x.outcome and x.outcome.media
    ]
    records.database.executemany("DELETE FROM rows WHERE name = ?", ((job.name,) for job in jobs))
    earlier = _earlier_films(records, jobs)
    last = records.first("SELECT data FROM batches ORDER BY number DESC LIMIT 1")
    filmed = {*earlier, *(job.name for job in shown if job.media)}
    summary = batch_summary(request, jobs, filmed, json.loads(last) if last and not redraw else {})
    rows = (job_row(job) | earlier.get(job.name, {}) for job in jobs)
    add_batch(records, summary, rows, entries, {x.name for x in jobs if x.survey and not x.survey.error})


def add_batch(
    records: Records,
    summary: Mapping[str, Any],
    rows: Iterable[Mapping[str, Any]],
    entries: Sequence[GalleryEntry],
    surveyed: Set[str],
) -> None:
    """Store a batch as the newest. Run twice, it takes its own place, and so keeps its number."""
    database = records.database
    database.executemany(
        "DELETE FROM entries WHERE name = ? AND kind = ?", ((x.name, x.kind) for x in entries)
    )
    database.execute("DELETE FROM entries WHERE kind = 'failure' AND name NOT IN (SELECT name FROM rows)")
    database.execute(
        "DELETE FROM batches WHERE number NOT IN (SELECT batch FROM rows UNION SELECT batch FROM entries)"
    )
    number = database.execute("INSERT INTO batches (data) VALUES (?)", [json.dumps(summary)]).lastrowid
    columns: dict[str, object] = dict.fromkeys(records.note("columns") or COLUMNS)

    def stored(row: Mapping[str, Any]) -> tuple[object, ...]:
        cells = {**columns, **row, "batch": number}
        if len(cells) > len(columns):
            columns.update(dict.fromkeys(cells))
        return cells["name"], number, cells["name"] in surveyed, len(cells), _line(cells.values())

    database.executemany("REPLACE INTO rows VALUES (?, ?, ?, ?, ?)", map(stored, rows))
    records.set_note("columns", list(columns))
    for name, kind, data in entries:
        files = ";".join(media["file"] for media in data.get("media", ()))
        entry = (name, kind, number, files, json.dumps(data))
        database.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, NULL)", entry)


def clear_listing(records: Records, kept: Set[str]) -> None:
    """Drop every row, and the entries of all jobs but some."""
    records.database.execute("DELETE FROM rows")
    records.set_note("columns", None)
    dropped = [row for row in records.database.execute("SELECT name FROM entries") if row[0] not in kept]
    records.database.executemany("DELETE FROM entries WHERE name = ?", dropped)


def results_table(records: Records) -> bytes:
    """Return results.csv, with the newest batch last."""
    columns = records.note("columns") or COLUMNS
    rows = records.database.execute("SELECT line, width FROM rows ORDER BY rowid")
    lines = (line + b',""' * (len(columns) - width) for line, width in rows)
    table = b"\r\n".join([_line(columns, csv.QUOTE_MINIMAL), *lines, b""])
    # Excel needs a byte order mark to read accents. Plain ASCII goes without, for scripts that expect none.
    return table if table.isascii() else codecs.BOM_UTF8 + table


def _earlier_films(records: Records, jobs: Sequence[BatchJob]) -> dict[str, dict[str, Any]]:
    """Return the cells that change for each job with no film from this batch, but one of the same run."""
    named = {name for (name,) in records.database.execute("SELECT name FROM entries")}
    changed = {}
    for job in (job for job in jobs if job.name in named and not job.media):
        if not (data := records.first("SELECT data FROM entries WHERE name = ? AND kind = 'film'", job.name)):
            continue
        earlier, row = json.loads(data)["row"], job_row(job)
        facts = ("rule", "seed", "density", "settles_at", *number_cells(job))
        if all(earlier.get(fact) in (None, row[fact]) for fact in facts):
            done = {"status": "done", "command": earlier.get("command")} if job.status == "surveyed" else {}
            changed[job.name] = {"files": earlier.get("files")} | done
    return changed


def _line(cells: Iterable[object], quoting: Any = csv.QUOTE_NONNUMERIC) -> bytes:
    """Return a line of CSV, in which an apostrophe marks as text what a spreadsheet would run as a formula.

    Some spreadsheets also split at semicolons and tabs, unless text is quoted.
    """
    safe = [f"'{x}" if isinstance(x, str) and x.lstrip()[:1] in _STARTS_A_FORMULA else x for x in cells]
    csv.writer(text := io.StringIO(), quoting=quoting, lineterminator="").writerow(safe)
    return text.getvalue().encode(errors="backslashreplace")
