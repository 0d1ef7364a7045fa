"""results.csv: a row for each job."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from lifeanim.batches.command import remaking_command
from lifeanim.batches.jobs import Job
from lifeanim.batches.names import TABLE
from lifeanim.batches.result import JobResult
from lifeanim.export.atomic import Staging, write_failure

COLUMNS = (
    *("name", "source", "rule", "seed", "density", "status", "kind", "period", "settles_at", "population"),
    *("dx", "dy", "title", "files", "error", "warnings", "command"),
)
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20")


def write_table(folder: Path, jobs: Sequence[Job], results: Sequence[JobResult]) -> None:
    """Any other option that is swept gets a column at the end."""
    swept = list(dict.fromkeys(name for job in jobs for name in job.variant.swept if name not in COLUMNS))
    try:
        with Staging() as staging:
            with io.TextIOWrapper(staging.open(folder / TABLE), "utf-8", "backslashreplace", "") as file:
                csv.writer(file).writerow([*COLUMNS, *swept])
                # Some spreadsheets also split at semicolons and tabs, unless text is quoted.
                rows = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
                for job, result in zip(jobs, results, strict=True):
                    rows.writerow(map(_inert, [*_row(job, result), *map(job.variant.labels.get, swept)]))
            staging.publish()
    except OSError as error:
        raise write_failure(folder / TABLE, error) from None


def _row(job: Job, result: JobResult) -> list[object]:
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
    """An apostrophe tells a spreadsheet that what follows is text."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_STARTS_A_FORMULA) else value
