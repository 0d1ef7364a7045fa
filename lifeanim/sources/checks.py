"""What can be wrong with a source, and the limits that readers hold it to."""

import re

from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_CELLS, MAX_COORDINATE, out_of_reach

MAX_FILE_BYTES = 128 * 2**20  # as stored, and unpacked
MAX_ROWS = 2**20  # in a picture or a grid written as text; also the values in one row of a grid


class ParseError(LifeanimError):
    """Raised by readers, which know the line but not the source's name. `load` adds that."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def first_stray(text: str, allowed: str) -> re.Match[str] | None:
    """The first character that is not allowed. Deleting the others is a quick way to see there is none."""
    if text.isascii() and not text.encode().translate(None, allowed.encode()):
        return None
    return re.search(f"[^{re.escape(allowed)}]", text)


def excerpt(text: str) -> str:
    """Short, quoted and safe to print."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def check_population(population: float) -> None:
    if population > MAX_CELLS:
        raise ParseError(f"It has more cells than the limit of {MAX_CELLS:,}.")


def check_rows(text: str) -> None:
    if text.count("\n") > MAX_ROWS:
        raise ParseError(f"It has more lines than the limit of {MAX_ROWS:,}. Save it as RLE.")


def check_area(width: int, height: int) -> None:
    if not width or not height:
        raise ParseError(f"A grid of {width}x{height} has no cells. Give it at least one row and one column.")
    if width * height > MAX_BOARD_CELLS:
        raise ParseError(f"A grid of {width}x{height} is past the limit of {MAX_BOARD_CELLS:,} cells.")


def check_reach(box: Box | None, line: int | None = None) -> None:
    if out_of_reach(box):
        raise too_far(line)


def too_far(line: int | None = None) -> ParseError:
    return ParseError(f"It reaches past the limit on coordinates, {MAX_COORDINATE:,}.", line)
