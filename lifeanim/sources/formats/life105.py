"""Life 1.05: blocks of . and *, each placed by a #P line."""

import re

import numpy as np

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.sources.formats.dots import live_places, rows_of
from lifeanim.sources.parsing.checks import check_reach
from lifeanim.sources.parsing.comments import comment, without_comments
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name

BLOCK = re.compile(r"^[^\S\n]*+#P(?![A-Za-z])(.*)", re.MULTILINE)
FIRST_BLOCK = re.compile(r"^#P[-+0-9 \t]*+\n[.*]++$", re.MULTILINE)  # with its first row, to be sure of it


def read(text: str) -> ParsedSource:
    """Read a Life 1.05 file."""
    rows = rows_of(without_comments(text))
    if not any(rows):
        raise ParseError("It holds only comments, and no cells.")
    xs, lines = live_places(rows)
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
    return described(Cells.of(xs + lefts[blocks], ys), text)


def described(cells: Cells, text: str) -> ParsedSource:
    """Return the cells with the name and rule that the # lines give, here and in Life 1.06."""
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
    x, y = int(pair[1][:30]), int(pair[2][:30])
    check_reach(Box(x, y, 1, 1), line)
    return x, y
