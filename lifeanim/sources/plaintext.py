"""Plaintext (.cells): a picture in . and O, after comments that start with !."""

import re

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.sources.comments import comment
from lifeanim.sources.dots import ALIVE, live_places
from lifeanim.sources.faults import Fault, line_at
from lifeanim.sources.reading import Reading, tidy_name

ROW = re.compile(rf"[.{ALIVE}][.{ALIVE}\s]*+")
# A line of # and . alone may be a row drawn with # for alive, so it is not passed over as a comment.
_COMMENT = re.compile(r"^[^\S\n]*+(?:!|#(?![#.]*+[^\S\n]*+$)).*", re.MULTILINE)
_ROW_WITH_CELLS = re.compile(r"^([^\S\n]*+)\S", re.MULTILINE)


def read(text: str) -> Reading:
    picture = _COMMENT.sub("", text).rstrip()
    xs, ys = live_places(picture)
    top = line_at(picture, len(picture) - len(picture.lstrip())) - 1
    _check_rows(text, picture)
    width = max(len(row[0]) for row in re.finditer(r"\S++", picture))
    return Reading(
        lambda: Cells.of(xs, ys - top),
        name=tidy_name(comment(text, r"! *+(?i:name) *+:").value),
        rule=comment(text, r"! *+(?i:rule) *+[:=]"),
        frame=Box(0, 0, width, picture.count("\n") + 1 - top),
    )


def _check_rows(text: str, picture: str) -> None:
    """Refuse the two layouts that have more than one reading."""
    rows = _ROW_WITH_CELLS.finditer(picture)
    first = next(rows)
    if "." not in picture and (other := next((row for row in rows if row[1] != first[1]), None)):
        raise Fault(
            "Spaces seem to stand for dead cells. Write a . for each.", line_at(picture, other.start())
        )
    first_line, last_line = line_at(picture, first.start()), picture.count("\n") + 1
    line, offset = 1, 0
    for remark in _COMMENT.finditer(text):
        line, offset = line + text.count("\n", offset, remark.start()), remark.start()
        if first_line < line < last_line:
            raise Fault(
                "A comment comes between rows of cells. Keep one pattern, with comments above it.", line
            )
