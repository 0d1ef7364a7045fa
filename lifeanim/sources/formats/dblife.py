"""David Bell's dblife format: a line for each row, in which a count may come before . or O."""

import re

from lifeanim.sources.parsing.comments import comment, without_comments
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name
from lifeanim.sources.parsing.runs import RLE, decode_runs

_MOVES = r"(?:[0-9]*+[hjkl])*+@"  # commands that place the pattern, which Golly ignores too
_ROWS = re.compile(r"(?:[0-9]*+[.O]|\s)*+")


def matches(text: str) -> bool:
    """Return whether the text is rows of . and O, with counts. A zero that starts one is a mistyped O."""
    if "O" not in text or not _ROWS.fullmatch(rows := _rows(text)):
        return False
    return "O" in rows and bool(re.search("[0-9]", rows)) and not re.search("(?<![0-9])0", rows)


def read(text: str) -> ParsedSource:
    """Read a dblife file. An empty line between rows is a dead row."""
    runs = _rows(text).strip().replace("O", "o").replace("\n", "$")
    name = comment(text, r'! *+"(?!main")').value.partition('"')[0]
    return ParsedSource(lambda: decode_runs(runs, 1, RLE), name=tidy_name(name))


def _rows(text: str) -> str:
    """Return the text with its comments and commands left empty."""
    return without_comments(text, f"!|{_MOVES}")
