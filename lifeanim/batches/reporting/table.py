"""Makes results.csv: a row for each job."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.reporting.command import remaking_command

COLUMNS = (
    *("name", "source", "rule", "seed", "density", "status", "kind", "period", "settles_at", "population"),
    *("dx", "dy", "title", "files", "error", "warnings", "command"),
)
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def results_table(base: Path, jobs: Sequence[BatchJob]) -> bytes:
    """Return the table, with commands to run in `base`. Swept options and any census follow COLUMNS."""
    names = dict.fromkeys(name for job in jobs for name in (*job.job_set.varied, *job.variant.swept))
    swept = [name for name in names if name not in COLUMNS]
    has_census = any(job.job_set.census for job in jobs)
    table = io.StringIO(newline="")
    csv.writer(table).writerow([*COLUMNS, *swept, *["objects"] * has_census])
    # Some spreadsheets also split at semicolons and tabs, unless text is quoted.
    rows = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    for job in jobs:
        census = None if job.facts.objects is None else json.dumps(job.facts.objects)
        row = [*_row(job, base), *map(job.variant.labels.get, swept), *[census] * has_census]
        rows.writerow(map(_as_text_if_formula, row))
    text = table.getvalue()
    # Excel needs a byte order mark to read accents. Plain ASCII goes without, for scripts that expect none.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")


def _row(job: BatchJob, base: Path) -> list[object]:
    """Return a job's value for each of COLUMNS."""
    facts, outcome = job.facts, job.outcome
    return [
        *(job.name, job.source.label, job.rule, job.seed, job.density, job.status),
        *(facts.kind, facts.period, facts.settles_at, facts.population, facts.dx, facts.dy, facts.title),
        ";".join(media.file for media in job.media),
        outcome.error if outcome else None,
        " ".join(outcome.notes) if outcome else None,
        remaking_command(job, base) if job.chosen else None,
    ]


def _as_text_if_formula(value: object) -> object:
    """Return a value that no spreadsheet runs as a formula: an apostrophe marks what follows as text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_STARTS_A_FORMULA) else value
