"""Random cells that depend only on a size, a seed, a density and a symmetry."""

import logging
import os
import re
from collections.abc import Callable
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import UsageError
from lifeanim.life.cells import Grid
from lifeanim.sources.checks import ParseError, check_area, check_population, excerpt
from lifeanim.sources.parsed import ParsedSource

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
    return isinstance(source, str) and source.lstrip()[:5].lower() == "soup:"


def draw_seed() -> int:
    """A new seed, short enough to type."""
    return int.from_bytes(os.urandom(8)) % 10**9


def read(source: str, seed: int | None, density: float | None, symmetry: str | None) -> ParsedSource:
    size = re.fullmatch(r"soup:\s*([0-9]{1,18})\s*[x\xd7]\s*([0-9]{1,18})", source.strip().lower())
    if not size or not int(size[1]) or not int(size[2]):
        raise UsageError(f"{excerpt(source)} needs a width and a height of at least 1, as in soup:64x48.")
    width, height = int(size[1]), int(size[2])
    density = DEFAULT_DENSITY if density is None else density
    if isinstance(density, bool) or not isinstance(density, Real | float) or not 0 <= density <= 1:
        raise UsageError(f"density must be a number from 0 to 1, not {density!r}.")
    moves = _moves("C1" if symmetry is None else symmetry, width, height)
    try:
        check_area(width, height)
        check_population(width * height * float(density))
    except ParseError as error:
        raise UsageError(f"{source}: {error}") from None
    if seed is None:
        seed = draw_seed()
        logging.getLogger("lifeanim").warning("%s: Drew the seed %d.", source, seed)
    if isinstance(seed, bool) or not isinstance(seed, Integral | int) or not 0 <= int(seed) <= MAX_SEED:
        raise UsageError(f"seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}.")
    return ParsedSource.of_grid(_symmetric(_random(width, height, int(seed), float(density)), moves), "soup")


def _moves(symmetry: str, width: int, height: int) -> tuple[_Move, ...]:
    name = str(symmetry).capitalize()
    if name not in _MOVES:
        raise UsageError(f"symmetry must be one of {', '.join(SYMMETRIES)}, not {symmetry!r}.")
    if name in _NEED_A_SQUARE and width != height:
        raise UsageError(f"symmetry {name} needs a square soup, not {width}x{height}.")
    return _MOVES[name]


def _random(width: int, height: int, seed: int, density: float) -> Grid:
    """Cell n in reading order lives if PCG64's nth number is below `density * 2**64`.

    numpy promises that this raw stream never changes. It makes no such promise for Generator's methods.
    """
    stream, threshold = np.random.PCG64(seed), int(density * 2**64)
    cells = np.empty(width * height, np.uint8)
    for start in range(0, len(cells), _DRAWS_AT_A_TIME):
        part = cells[start : start + _DRAWS_AT_A_TIME]
        part[:] = stream.random_raw(len(part)) < threshold
    return cells.reshape(height, width)


def _symmetric(grid: Grid, moves: tuple[_Move, ...]) -> Grid:
    """Each cell copies the first, in reading order, of the cells that the symmetry ties it to."""
    if not moves:
        return grid
    first = np.arange(grid.size, dtype=np.int32).reshape(grid.shape)
    for move in moves:
        first = np.minimum(first, move(first))
    return grid.ravel()[first]
