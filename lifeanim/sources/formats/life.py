"""Life 1.05, with blocks of . and * that #P lines place, and Life 1.06, with a cell's x and y a line."""

import io
import re

import numpy as np

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.cells import Cells
from lifeanim.sources.parsing.checks import first_stray, line_at, read_position, too_far
from lifeanim.sources.parsing.comments import comment, without_comments
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name
from lifeanim.sources.parsing.rows import ALIVE, places_of, rows_of

BLOCK = re.compile(r"^[^\S\n]*+#P(?![A-Za-z])(.*)", re.MULTILINE)
FIRST_BLOCK = re.compile(r"^#P[-+0-9 \t]*+\n[.*]++$", re.MULTILINE)  # with its first row, to be sure of it
_PAIRS = re.compile(r"(?:\s*+[+-]?[0-9]++[^\S\n]++[+-]?[0-9]++[^\S\n]*+(?:\n|\Z))*+\s*+")


def read_105(text: str) -> ParsedSource:
    """Read a Life 1.05 file."""
    rows = rows_of(without_comments(text))
    if not any(rows):
        raise ParseError("It holds only comments, and no cells.")
    if stray := first_stray(picture := "\n".join(rows), f".{ALIVE}\n"):
        found = "A space inside a row" if stray[0].isspace() else repr(stray[0])
        raise ParseError(
            f"{found} is not a cell. Use . for dead, and O or * for alive.", line_at(picture, stray.start())
        )
    xs, lines = places_of(rows, ALIVE)
    starts, corners = [0], [(0, 0)]
    offset = 0
    for block in BLOCK.finditer(text):
        starts.append(starts[-1] + text.count("\n", offset, block.start()))
        corners.append(_corner(block[1], starts[-1] + 1))
        offset = block.start()
    # A dead row is written as a dot, so blank lines and comments take no room.
    rows_before = np.cumsum([0, *map(bool, rows)])
    blocks = np.searchsorted(starts, lines, side="right") - 1
    lefts, tops = np.array(corners, np.int64).T
    ys = (tops - rows_before[starts])[blocks] + rows_before[lines]
    return _described(Cells.of(xs + lefts[blocks], ys), text)


def read_106(text: str) -> ParsedSource:
    """Read a Life 1.06 file."""
    pairs = without_comments(text)
    end = _PAIRS.match(pairs).end()  # type: ignore[union-attr]  # it matches the empty string
    if end < len(pairs):
        line = pairs[end : end + 100].partition("\n")[0]
        raise ParseError(f"{excerpt(line)} should be two whole numbers, x and y.", line_at(pairs, end))
    if not pairs.strip():
        raise ParseError("It holds only comments, and no cells.")
    try:
        xs, ys = np.loadtxt(io.BytesIO(pairs.encode()), np.int64, ndmin=2, unpack=True, encoding="utf-8")
    except ValueError:  # the only fault left is a number too long
        raise too_far() from None
    return _described(Cells.of(xs, ys), text)


def _described(cells: Cells, text: str) -> ParsedSource:
    """Return the cells with the name and rule that the # lines give."""
    return ParsedSource(
        lambda: cells,
        name=tidy_name(comment(text, r"#[DC] *+Name:|#N[ \t]++(?=\S)").value),
        rule=comment(text, r"#R(?:ule:?|(?![a-z]{2}))"),
        origin="middle",
    )


def _corner(numbers: str, line: int) -> tuple[int, int]:
    """Return the x and y that follow #P."""
    if not numbers.strip():
        return 0, 0
    pair = re.fullmatch(r"\s*+([+-]?[0-9]++)[\s,]++([+-]?[0-9]++)\s*+", numbers)
    if not pair:
        raise ParseError(f"#P should be followed by two whole numbers, not {excerpt(numbers)}.", line)
    return read_position(pair[1], pair[2], line)
