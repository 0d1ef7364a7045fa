"""Reads a table of jobs from a CSV file, as spreadsheets save it."""

import csv
import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from lifeanim.batches.reading.settings import KEYS, check_count, unknown_key_hint
from lifeanim.errors import UsageError, naming
from lifeanim.options import OPTIONS
from lifeanim.options.toml_file import read_text
from lifeanim.shell import unescaped

TABLE_SUFFIXES = (".csv", ".tsv")
DELIMITERS = ",;\t|"
HEADER_WITHIN = 20  # lines, which leaves room for a title and notes above it

_NO_SUCH_KEY = " Delete or rename it. A model's parameters go in one column, params."
_SWITCHES = {"census", *(name for name, option in OPTIONS.items() if option.metavar is None)}
_NUMBERS = {
    *("limit", "timeout", "top"),
    *(name for name, option in OPTIONS.items() if option.metavar in ("N", "SECONDS", "SHARE", "PIXELS")),
}
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


def is_job_table(path: Path) -> bool:
    """Return whether a file is a CSV whose header has `source`. Any other is a grid of cells."""
    if path.suffix.lower() not in TABLE_SUFFIXES or not os.path.isfile(path):  # noqa: PTH113 (any text)
        return False
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:  # its job says why
        return _find_header(io.StringIO(file.read(1 << 16))) is not None
    return False


def read_rows(path: Path, label: str) -> list[tuple[int, dict[str, Any]]]:
    """Return each job's line number and keys. Empty cells and empty rows are left out."""
    with naming(f"{label}: "):
        text = read_text(path, "CSV UTF-8")
    delimiter, skipped = _find_header(io.StringIO(text)) or (",", 0)
    lines = islice(io.StringIO(text), skipped, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    keys: list[str] = []
    jobs, line = [], skipped + 1
    try:
        for cells in rows:
            if not keys:
                keys = _keys(cells)
            elif job := _job(keys, cells, delimiter):
                jobs.append((line, job))
                check_count(len(jobs))
            line = skipped + rows.line_num + 1
    except (csv.Error, UsageError) as error:
        cause = f"It is not valid CSV: {error}. Check its quotation marks."
        raise UsageError(
            f"{label}, line {line}: {cause if isinstance(error, csv.Error) else error}"
        ) from None
    if not jobs:
        raise UsageError(f"{label}: It has no jobs. Add a row for each under the header.")
    return jobs


def _find_header(lines: Iterable[str]) -> tuple[str, int] | None:
    """Return the delimiter that makes `source` a cell of its own, and the number of lines above it."""
    for number, line in enumerate(islice(lines, HEADER_WITHIN)):
        for delimiter in DELIMITERS:
            if "source" in (_key(cell.strip().strip('"')) for cell in line.split(delimiter)):
                return delimiter, number
    return None


def _key(heading: str) -> str:
    """Return the key that a heading such as `Max size` stands for."""
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def _keys(header: list[str]) -> list[str]:
    """Return the key of each column, which is empty if it has no heading."""
    keys = [_key(heading) for heading in header]
    for key in filter(None, keys):
        if key != "source" and key not in KEYS:
            raise UsageError(f"Unknown column {key!r}.{unknown_key_hint(key) or _NO_SUCH_KEY}")
        if keys.count(key) > 1:
            raise UsageError(f"There are two columns called {key}. Delete one.")
    return keys


def _job(keys: list[str], cells: list[str], delimiter: str) -> dict[str, Any]:
    """Return the keys of one row."""
    if cells and cells[0].startswith(("```", "~~~")):
        raise UsageError(
            "This line is a Markdown fence, and no job. Delete it, and any text below the table."
        )
    job = {}
    for key, cell in zip_longest(keys, map(str.strip, cells), fillvalue=""):
        if cell and not key:
            raise UsageError(
                f"{cell!r:.40} is under no heading. Name its column, or quote a cell with {delimiter!r}."
            )
        if cell:
            job[key] = _value(key, cell, delimiter)
    if job and "source" not in job:
        raise UsageError("The source is empty. Fill it in, or delete the row.")
    return job


def _value(key: str, cell: str, delimiter: str) -> object:
    """Return a cell as a value of its key. Most keys take text, as they do on the command line."""
    if key in ("title", "caption"):
        return unescaped(cell)
    if key in _SWITCHES:
        return _TRUTH.get(cell.lower(), cell)
    return _number(key, cell, delimiter) if key in _NUMBERS else cell


def _number(key: str, cell: str, delimiter: str) -> str:
    """Return a number without a spreadsheet's formatting: decimal commas, thousands and percentages."""
    if key == "seed" and re.fullmatch(r"\d[.,]\d+e\+\d+", cell, re.IGNORECASE):
        raise UsageError(f"The spreadsheet has rounded the seed to {cell}. Format that column as text.")
    # Only where commas part the cells is a comma within one sure to part thousands.
    if delimiter != "," and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise UsageError(f"{key} is {cell}, which may be thousands or a decimal. Write it another way.")
    if re.fullmatch(r"[1-9]\d{0,2}([,' \xa0\u202f]\d{3})+(\.\d+)?", cell):
        return re.sub(r"[^\d.]", "", cell)
    if re.fullmatch(r"[1-9]\d{0,2}((\.\d{3}){2,}|([. \xa0\u202f]\d{3})+,\d+)", cell):
        return re.sub(r"[^\d,]", "", cell).replace(",", ".")
    if decimal := re.fullmatch(r"(\d+(?:[.,]\d+)?)(e[-+]?\d+|\s*%)?", cell, re.IGNORECASE):
        return decimal[1].replace(",", ".") + (decimal[2] or "").strip().replace("%", "e-2")
    return cell
