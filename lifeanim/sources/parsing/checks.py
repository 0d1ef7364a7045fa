"""What can be wrong with a source, and the limits that readers hold it to."""

import re

from lifeanim.errors import ParseError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_CELLS, MAX_COORDINATE, out_of_reach

MAX_FILE_BYTES = 128 * 2**20  # as stored, and unpacked
MAX_ROWS = 2**20  # in a picture or a grid written as text; also the values in one row of a grid
SEVERAL_PATTERNS = "It holds more than one pattern. Only the first is read."


def line_at(text: str, offset: int) -> int:
    """Return the number, from 1, of the line that holds `offset`."""
    return text.count("\n", 0, offset) + 1


def first_stray(text: str, allowed: str) -> re.Match[str] | None:
    """Find the first character that is not allowed."""
    # Deleting the allowed ones is a quick way to see that there is none.
    if text.isascii() and not text.encode().translate(None, allowed.encode()):
        return None
    return re.search(f"[^{re.escape(allowed)}]", text)


def check_population(population: float) -> None:
    """Refuse more cells than the limit."""
    if population > MAX_CELLS:
        raise ParseError(f"It has more cells than the limit of {MAX_CELLS:,}.")


def check_rows(text: str) -> None:
    """Refuse text with more lines than the limit."""
    if text.count("\n") > MAX_ROWS:
        raise ParseError(f"It has more lines than the limit of {MAX_ROWS:,}. Save it as RLE.")


def check_area(width: int, height: int) -> None:
    """Refuse a grid that is empty or larger than the limit."""
    if not width or not height:
        raise ParseError(f"A grid of {width}x{height} has no cells. Give it at least one row and one column.")
    if width * height > MAX_BOARD_CELLS:
        raise ParseError(f"A grid of {width}x{height} is past the limit of {MAX_BOARD_CELLS:,} cells.")


def read_position(x: str, y: str, line: int) -> tuple[int, int]:
    """Return a place that a file gives in digits, however many, and refuse one past the limit."""
    place = int(x[:30]), int(y[:30])
    if out_of_reach(Box(*place, 1, 1)):
        raise too_far(line)
    return place


def too_far(line: int | None = None) -> ParseError:
    """Return the error for a coordinate past the limit."""
    return ParseError(f"It reaches past the limit on coordinates, {MAX_COORDINATE:,}.", line)
