"""apgcodes, the names that Catagolue gives to still lifes, oscillators and spaceships."""

import re

from lifeanim.errors import ParseError
from lifeanim.life.cells import Cells
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name

STRIP_HEIGHT = 5
_LONGEST_CODE = 100_000


def is_apgcode(text: str) -> bool:
    """Return whether the text has the form of an apgcode, of any kind."""
    return bool(re.fullmatch(r"(?:x[spq][0-9]+|yl[0-9]+|ov|zz)_\w*", text.strip()))


def read(text: str) -> ParsedSource:
    """Read an apgcode.

    Each digit in base 32 is a column of five cells. w, x and y skip columns, and z starts a new strip.
    """
    code = text.strip()
    if len(code) > _LONGEST_CODE:
        raise ParseError(f"The apgcode is past the limit of {_LONGEST_CODE:,} characters.")
    if not code.startswith("x"):
        raise ParseError("Only the apgcodes that start with xs, xp or xq spell out their cells.")
    match = re.fullmatch(r"x([spq])([0-9]{1,18})_((?:y[0-9a-z]|[0-9a-xz])++)", code)
    if not match:
        raise ParseError("It is not the apgcode of a two-state pattern, such as xq4_153.")
    xs, ys, x, top = [], [], 0, 0
    for token in re.findall("y?.", match[3]):
        if token == "z":
            x, top = 0, top + STRIP_HEIGHT
        elif token[0] in "wxy":
            x += {"w": 2, "x": 3}.get(token) or 4 + int(token[1], 36)
        else:
            rows = [top + row for row in range(STRIP_HEIGHT) if int(token, 32) >> row & 1]
            xs += [x] * len(rows)
            ys += rows
            x += 1
    if match[1] == "s" and int(match[2]) != len(xs):
        raise ParseError(f"The apgcode promises {match[2]} cells but spells {len(xs)}. It may be mistyped.")
    return ParsedSource(lambda: Cells.of(xs, ys), name=tidy_name(code))
