"""How large a world may be."""

from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box

MAX_CELLS = 50_000_000  # held as a list; a quadtree may hold more
MAX_BOARD_CELLS = 8192 * 8192
MAX_COORDINATE = 2**60  # leaves room for sums and differences in int64
MAX_GENERATION = 10**18
MAX_SERIES = 10_000_000  # generations whose numbers are listed
REACH = Box(0, 0, 1, 1).grown(MAX_COORDINATE)  # every cell that can exist


class OutOfRoom(LifeanimError):
    """The cells are too many for a list or an engine. A universe is still whole, at an earlier generation."""


def out_of_reach(box: Box | None) -> bool:
    """Return whether a box holds any cell past the limit on coordinates."""
    return REACH.union(box) != REACH


def check_reach(box: Box | None) -> None:
    """Refuse cells past the limit on coordinates."""
    if out_of_reach(box):
        raise LifeanimError(f"The pattern reaches past the limit on coordinates, {MAX_COORDINATE:,}.")


def check_listable(population: int) -> None:
    """Refuse to list more cells than a list may hold."""
    if population > MAX_CELLS:
        raise OutOfRoom(
            f"This needs a list of the pattern's {population:,} cells, and the limit is {MAX_CELLS:,}."
        )
