"""Rows of 0 and 1 as text: CSV from a spreadsheet, np.savetxt, a printed array or a nested list."""

import io
import re
from collections.abc import Iterator

import numpy as np

from lifeanim.life.cells import Grid
from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.sources.checks import (
    MAX_ROWS,
    ParseError,
    check_area,
    check_population,
    check_rows,
    excerpt,
    first_stray,
    line_at,
)
from lifeanim.sources.comments import without_comments
from lifeanim.sources.parsed import ParsedSource

_BLANK, _WRONG = 2, 3
_COMMENT = r'#(?!\S)|"?sep='  # not #N/A or #DIV/0!, which are a spreadsheet's values
_DIGITS = bytes.maketrans(b"01", b"\0\1")

_Row = tuple[int, bytes]  # a line number, and a byte for each value


class _Values(dict[str, int]):
    """What each field means, worked out once for each spelling."""

    def __missing__(self, field: str) -> int:
        word = field.strip().strip("\"'").strip().lower()
        try:
            number = float({"true": "1", "false": "0"}.get(word, word.replace(",", ".")))
        except ValueError:
            number = None
        # 01 may be two cells, and 1,000 a thousand.
        plain = not re.fullmatch(r"0[0-9]+|1,000", word)
        self[field] = _BLANK if not word else int(number) if number in (0, 1) and plain else _WRONG
        return self[field]


def looks_like_grid(line: str) -> bool:
    """From its first line: a value at the start, or a 0 or 1 after a separator."""
    opening = r"""^["']?(?:[0-9\[,;"]|true|false|sep=|(?:np\.|numpy\.)?array\()"""
    return bool(re.search(opening + r"|[,;\t] *[01] *(?:[,;\t]|$)", line, re.IGNORECASE))


def read(text: str) -> ParsedSource:
    check_rows(text)
    text = without_comments(text, _COMMENT)
    rows = _bracketed_rows(text) if re.match(r"\s*+[\w.(]{0,12}\[", text) else _delimited_rows(text)
    grid = _grid(rows)
    check_population(int(np.count_nonzero(grid)))
    return ParsedSource.of_grid(grid)


def _bracketed_rows(text: str) -> Iterator[_Row]:
    """numpy wraps a long row over several lines, so brackets end rows, not lines."""
    if "..." in text:
        raise ParseError(
            "numpy left out cells at '...'. Save the array with np.save.", line_at(text, text.index("..."))
        )
    if text.count("[") != text.count("]"):
        raise ParseError("Its brackets do not pair up. The file may be cut short.")
    if re.match(r"[^\[]*+(?:\[\s*+){3}", text):
        raise ParseError("A grid needs two dimensions, rows and columns, but this one has more.")
    values, line, offset = _Values(), 1, 0
    for row in re.finditer(r"\[([^\[\]]*+)\]", text):
        line, offset = line + text.count("\n", offset, row.start()), row.start()
        yield _parsed(row[1].replace(",", " ").split(None, MAX_ROWS), values, line)


def _delimited_rows(text: str) -> Iterator[_Row]:
    tabbed = "\t" in text and re.search(r"\S *+\t[ \t]*+\S", text)
    separator = ";" if ";" in text else "," if "," in text else "\t" if tabbed else None
    unspaced = not first_stray(text, '01" \t\n') and not re.search(r'[ \t](?<=[01"].)[ \t]*+[01"]', text)
    values = _Values()
    for line, encoded in enumerate(io.BytesIO(text.encode()), 1):
        row = encoded.decode()
        if row.isspace() and (not separator or separator not in row):
            continue
        if unspaced:
            yield line, row.replace('"', "").strip().encode().translate(_DIGITS)
        else:
            yield _parsed(row.split(separator, MAX_ROWS), values, line)


def _parsed(fields: list[str], values: _Values, line: int) -> _Row:
    if len(fields) > MAX_ROWS:
        raise ParseError(f"This row has more values than the limit of {MAX_ROWS:,}.", line)
    row = bytes(map(values.__getitem__, fields))
    if _WRONG in row:
        raise ParseError(
            f"{excerpt(fields[row.index(_WRONG)])} is not 0 or 1. A grid holds only those, without headings.",
            line,
        )
    return line, row


def _grid(parsed: Iterator[_Row]) -> Grid:
    """Blanks are dead cells in a sheet that has no zeros. In one that has, they can only be its margins."""
    rows, area = [], 0
    for line, row in parsed:
        rows.append((line, row))
        area += len(row)
        if area > MAX_BOARD_CELLS or len(rows) > MAX_ROWS:
            raise ParseError(
                f"The grid is past the limit of {MAX_BOARD_CELLS:,} cells or {MAX_ROWS:,} rows.", line
            )
    blank = bytes([_BLANK])
    if not any(row.strip(blank) for _, row in rows):
        raise ParseError("It holds no cells.")
    if any(0 in row for _, row in rows) or not any(_BLANK in row for _, row in rows):
        rows = [(line, row.rstrip(blank)) for line, row in rows if row.strip(blank)]
        margin = min(len(row) - len(row.lstrip(blank)) for _, row in rows)
        rows = [(line, row[margin:]) for line, row in rows]
        _check_full(rows)
    width = max(len(row) for _, row in rows)
    check_area(width, len(rows))
    cells = b"".join(row.ljust(width, blank) for _, row in rows).replace(blank, b"\0")
    return np.frombuffer(cells, np.uint8).reshape(len(rows), width)


def _check_full(rows: list[_Row]) -> None:
    first_line, first = rows[0]
    for line, row in rows:
        if _BLANK in row:
            raise ParseError(f"Value {row.index(_BLANK) + 1} of this row is missing. Write 0 or 1.", line)
        if len(row) != len(first):
            raise ParseError(
                f"This row has {len(row)} cells, but the row on line {first_line} has {len(first)}.", line
            )
