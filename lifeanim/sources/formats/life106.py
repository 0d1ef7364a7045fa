"""Life 1.06: the x and y of one live cell on each line."""

import io
import re

import numpy as np

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.cells import Cells
from lifeanim.sources.formats.life105 import described
from lifeanim.sources.parsing.checks import line_at, too_far
from lifeanim.sources.parsing.comments import without_comments
from lifeanim.sources.parsing.parsed import ParsedSource

_PAIRS = re.compile(r"(?:\s*+[+-]?[0-9]++[^\S\n]++[+-]?[0-9]++[^\S\n]*+(?:\n|\Z))*+\s*+")


def read(text: str) -> ParsedSource:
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
    return described(Cells.of(xs, ys), text)
