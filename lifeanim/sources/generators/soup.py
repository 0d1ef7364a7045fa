"""Random cells that depend only on a size, a seed, a density and a symmetry."""

import os
import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError, UsageError, excerpt
from lifeanim.life.cells import Grid
from lifeanim.sources.parsing.checks import check_area, check_population
from lifeanim.sources.parsing.parsed import ParsedSource

SOUP_OPTIONS = ("seed", "density", "symmetry")  # no other source takes these
DEFAULT_DENSITY = 0.35
MAX_SEED = 2**64 - 1
_DRAWS_AT_A_TIME = 1 << 20

_Move = Callable[[NDArray[np.int32]], NDArray[np.int32]]
# Each move doubles the group made by those before it.
_MOVES: dict[str, tuple[_Move, ...]] = {
    "C1": (),
    "C2": (np.flip,),
    "C4": (np.flip, np.rot90),
    "D2": (np.fliplr,),
    "D2x": (np.transpose,),
    "D4": (np.fliplr, np.flipud),
    "D4x": (np.flip, np.transpose),
    "D8": (np.fliplr, np.flipud, np.transpose),
}
_NEED_A_SQUARE = ("C4", "D2x", "D4x", "D8")
SYMMETRIES = tuple(_MOVES)


def is_soup(source: object) -> bool:
    """Return whether a source starts with `soup:`."""
    return isinstance(source, str) and source.lstrip()[:5].lower() == "soup:"


def draw_seed() -> int:
    """Return a new seed, short enough to type."""
    return int.from_bytes(os.urandom(8)) % 10**9


def read(source: str, seed: int | None, density: float | None, symmetry: str | None) -> ParsedSource:
    """Make the soup that `soup:WxH` and a seed stand for."""
    if seed is None:
        raise UsageError(f"{source} needs a seed.")
    size = re.fullmatch(r"soup:\s*([0-9]{1,18})\s*[x\xd7]\s*([0-9]{1,18})", source.strip().lower())
    if not size or not int(size[1]) or not int(size[2]):
        raise UsageError(f"{excerpt(source)} needs a width and a height of at least 1, as in soup:64x48.")
    width, height = int(size[1]), int(size[2])
    density = DEFAULT_DENSITY if density is None else density
    if symmetry in _NEED_A_SQUARE and width != height:
        raise UsageError(f"symmetry {symmetry} needs a square soup, not {width}x{height}.")
    try:
        check_area(width, height)
        check_population(width * height * density)
    except ParseError as error:
        raise UsageError(f"{source}: {error}") from None
    grid = _symmetric(_random(width, height, seed, density), _MOVES[symmetry or "C1"])
    return replace(ParsedSource.of_grid(grid), name="soup", is_grid=False)


def _random(width: int, height: int, seed: int, density: float) -> Grid:
    """Return a grid in which cell n lives if PCG64's nth number is below `density * 2**64`.

    numpy promises that this raw stream never changes. It makes no such promise for Generator's methods.
    """
    stream, threshold = np.random.PCG64(seed), int(density * 2**64)
    cells = np.empty(width * height, np.uint8)
    for start in range(0, len(cells), _DRAWS_AT_A_TIME):
        part = cells[start : start + _DRAWS_AT_A_TIME]
        part[:] = stream.random_raw(len(part)) < threshold
    return cells.reshape(height, width)


def _symmetric(grid: Grid, moves: tuple[_Move, ...]) -> Grid:
    """Make each cell copy the first, in reading order, of the cells that the symmetry ties it to."""
    if not moves:
        return grid
    first = np.arange(grid.size, dtype=np.int32).reshape(grid.shape)
    for move in moves:
        first = np.minimum(first, move(first))
    return grid.ravel()[first]
