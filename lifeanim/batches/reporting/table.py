"""Makes results.csv: a row for each job."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from lifeanim.batches.jobs import Job
from lifeanim.batches.names import TABLE
from lifeanim.batches.reporting.command import remaking_command
from lifeanim.batches.result import JobResult
from lifeanim.batches.running.folder import write_files

COLUMNS = (
    *("name", "source", "rule", "seed", "density", "status", "kind", "period", "settles_at", "population"),
    *("dx", "dy", "title", "files", "error", "warnings", "command"),
)
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def write_table(folder: Path, jobs: Sequence[Job], results: Sequence[JobResult]) -> None:
    """Write the table. Any other option that is swept gets a column at the end."""
    swept = list(dict.fromkeys(name for job in jobs for name in job.variant.swept if name not in COLUMNS))
    table = io.StringIO(newline="")
    csv.writer(table).writerow([*COLUMNS, *swept])
    # Some spreadsheets also split at semicolons and tabs, unless text is quoted.
    rows = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    for job, result in zip(jobs, results, strict=True):
        rows.writerow(map(_inert, [*_row(job, result), *map(job.variant.labels.get, swept)]))
    text = table.getvalue()
    # Excel needs a byte order mark to read accents. Plain ASCII goes without, for scripts that expect none.
    write_files(folder, {TABLE: text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")})


def _row(job: Job, result: JobResult) -> list[object]:
    """Return a job's value for each of COLUMNS."""
    facts = job.facts
    return [
        *(result.name, result.source, result.rule, result.seed, result.density, result.status),
        *(result.kind, result.period, result.settles_at, result.population, facts.dx, facts.dy, facts.title),
        ";".join(media.file for media in job.media),
        result.error,
        " ".join(job.outcome.notes) if job.outcome else None,
        remaking_command(job) if job.chosen else None,
    ]


def _inert(value: object) -> object:
    """Return a value that no spreadsheet runs as a formula: an apostrophe marks what follows as text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_STARTS_A_FORMULA) else value
