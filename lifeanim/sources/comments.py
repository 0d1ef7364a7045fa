"""Comment lines, where text formats keep a pattern's name, rule and position."""

import re
from typing import NamedTuple

from lifeanim.sources.faults import line_at

_HASH_LINE = re.compile(r"^[^\S\n]*+#.*", re.MULTILINE)


class Comment(NamedTuple):
    value: str = ""
    line: int | None = None


def comment(text: str, opening: str) -> Comment:
    """The rest of the first line that starts with the regular expression `opening`, after any indent."""
    found = re.search(rf"^[^\S\n]*+(?:{opening})(.*)", text, re.MULTILINE)
    return Comment(found[1].strip(), line_at(text, found.start())) if found else Comment()


def without_comments(text: str) -> str:
    """Lines that start with # are left empty, so that line numbers hold."""
    return _HASH_LINE.sub("", text) if "#" in text else text


def is_odd(generation: str) -> bool:
    """Whether the number at the start of the text is odd, however long it is."""
    return bool(re.match(r"[0-9,]*[13579](?![0-9]|,[0-9])", generation))
