"""`text:HELLO`: words as cells."""

from functools import cache

import numpy as np

from lifeanim.life.cells import Cells, Grid
from lifeanim.sources.checks import ParseError
from lifeanim.sources.font import GLYPHS, HEIGHT
from lifeanim.sources.parsed import ParsedSource, tidy_name

PREFIX = "text:"
MAX_LETTERS = 10_000
_LINE_PITCH = HEIGHT + 1


def read(source: str) -> ParsedSource:
    """Lines are centred. A line break may be typed as a backslash and an n."""
    words = source[len(PREFIX) :].replace("\\n", "\n")
    if not words.strip():
        raise ParseError("There is nothing to write. Put words after the colon, as in text:HELLO.")
    if len(words) > MAX_LETTERS:
        raise ParseError(f"The text is past the limit of {MAX_LETTERS:,} characters.")
    lines = [np.hstack([_glyph(letter) for letter in line or " "]) for line in words.splitlines()]
    width = max(line.shape[1] for line in lines)
    parts = [
        Cells.from_grid(line, (width - line.shape[1]) // 2, n * _LINE_PITCH) for n, line in enumerate(lines)
    ]
    xs, ys = np.concatenate([part.xs for part in parts]), np.concatenate([part.ys for part in parts])
    return ParsedSource(lambda: Cells.of(xs - xs.min(), ys - ys.min()), name=tidy_name(words))


@cache
def _glyph(letter: str) -> Grid:
    """With the empty column that follows it."""
    if letter not in GLYPHS:
        raise ParseError(f"The font has no {letter!r}. It has the letters, digits and punctuation of ASCII.")
    rows = np.array([[pixel == "#" for pixel in row] for row in GLYPHS[letter].split()], np.uint8)
    return np.pad(rows, ((0, HEIGHT - len(rows)), (0, 1)))
