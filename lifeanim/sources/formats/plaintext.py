"""Plaintext (.cells): a picture in . and O, after comments that start with !."""

from dataclasses import replace

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.sources.parsing.checks import first_stray
from lifeanim.sources.parsing.comments import RULE_COMMENT, comment, without_comments
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name
from lifeanim.sources.parsing.rows import ALIVE, MAY_BE_SEVERAL, first_pattern, places_of, rows_of

# A line of # and cells alone may be a row that is drawn with #, so it is not passed over as a comment.
_COMMENT = rf"!|#(?![#.{ALIVE}]*+[^\S\n]*+(?:\n|\Z))"


def matches(text: str) -> bool:
    """Return whether the text is plaintext, and not a drawing in which spaces or other letters are dead."""
    rows = rows_of(without_comments(text, _COMMENT).rstrip())
    picture = "".join(rows)
    if not picture or first_stray(picture, f".{ALIVE}"):
        return False
    top = next(y for y, row in enumerate(rows) if row)
    lines = text.split("\n", len(rows))[top : len(rows)]
    if any(line.strip() and not row for line, row in zip(lines, rows[top:], strict=True)):
        return False  # a comment between rows starts another pattern
    indents = {line.index(row) for line, row in zip(lines, rows[top:], strict=True) if row}
    symbols = [symbol for symbol in f".{ALIVE}" if symbol in picture]
    return ("." in symbols and len(symbols) > 1) or (len(symbols) == len(indents) == 1)


def read(text: str) -> ParsedSource:
    """Read text that `matches`. An empty line between rows is a dead row."""
    rows = rows_of(without_comments(text, _COMMENT).strip())
    xs, ys = places_of(rows, ALIVE)
    parsed = ParsedSource(lambda: Cells.of(xs, ys), frame=Box(0, 0, max(map(len, rows)), len(rows)))
    is_padded = any(row.endswith(".") for row in rows)  # then a dead row would be dots too
    may_be_several = is_padded and first_pattern(list(map(len, rows)), skips_blank_rows=True)[1]
    return described(parsed.warning(MAY_BE_SEVERAL) if may_be_several else parsed, text)


def described(parsed: ParsedSource, text: str) -> ParsedSource:
    """Add the name and the rule that the comments give."""
    name, rule = comment(text, r"! *+(?i:name) *+:"), comment(text, RULE_COMMENT)
    return replace(parsed, name=tidy_name(name.value), rule=rule)
