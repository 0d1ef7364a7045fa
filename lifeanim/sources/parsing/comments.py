"""Comment lines, where text formats keep a pattern's name, rule and position."""

import re
from typing import NamedTuple

from lifeanim.sources.parsing.checks import line_at

# These patterns start with a line break, put before the text too: it is found far faster than ^ is.
_LINE_START = r"\n[^\S\n]*+"
# `!Rule: HighLife`, or XLife's `#r 23/36`. A pair of numbers after #R is a position.
RULE_COMMENT = r"[!#] *+(?i:rule) *+[:=]|#[rR][ \t]++(?=[0-9]*+/|[BbSs][0-9/])"


class Comment(NamedTuple):
    """The value that a comment gives, and the number of its line."""

    value: str = ""
    line: int | None = None


def comment(text: str, opening: str) -> Comment:
    """Return the rest of the first line that starts, after any indent, with the expression `opening`."""
    found = re.search(rf"{_LINE_START}(?:{opening})(.*)", "\n" + text)
    return Comment(found[1].strip(), line_at(text, found.start())) if found else Comment()


def without_comments(text: str, opening: str = "#") -> str:
    """Empty the lines that start with `opening`, so that line numbers hold."""
    return re.sub(rf"{_LINE_START}(?:{opening}).*", "\n", "\n" + text)[1:]


def is_odd(generation: str) -> bool:
    """Return whether the number at the start of the text is odd, however long it is."""
    return bool(re.match(r"[0-9,]*[13579](?![0-9]|,[0-9])", generation))
