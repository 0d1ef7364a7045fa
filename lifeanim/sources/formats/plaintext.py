"""Plaintext (.cells): a picture in . and O, after comments that start with !."""

import re

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.sources.checks import ParseError
from lifeanim.sources.comments import comment, without_comments
from lifeanim.sources.formats.dots import ALIVE, live_places, rows_of
from lifeanim.sources.parsed import ParsedSource, tidy_name

ROW = re.compile(rf"[.{ALIVE}][.{ALIVE}\s]*+")
# A line of # and . alone may be a row drawn with # for alive, so it is not passed over as a comment.
_COMMENT = r"!|#(?![#.]*+[^\S\n]*+(?:\n|\Z))"


def read(text: str) -> ParsedSource:
    rows = rows_of(without_comments(text, _COMMENT).rstrip())
    xs, ys = live_places(rows)
    top = next(y for y, row in enumerate(rows) if row)
    _check_layout(text.split("\n", len(rows)), rows, top)
    return ParsedSource(
        lambda: Cells.of(xs, ys - top),
        name=tidy_name(comment(text, r"! *+(?i:name) *+:").value),
        rule=comment(text, r"! *+(?i:rule) *+[:=]"),
        frame=Box(0, 0, max(map(len, rows)), len(rows) - top),
    )


def _check_layout(lines: list[str], rows: list[str], top: int) -> None:
    """Refuse the two layouts that have more than one reading."""
    dotted = any("." in row for row in rows)
    indent = lines[top].index(rows[top])
    for y in range(top, len(rows)):
        if not rows[y] and lines[y].strip():
            raise ParseError(
                "A comment comes between rows of cells. Keep one pattern, with comments above it.", y + 1
            )
        if rows[y] and not dotted and lines[y].index(rows[y]) != indent:
            raise ParseError("Spaces seem to stand for dead cells. Write a . for each.", y + 1)
