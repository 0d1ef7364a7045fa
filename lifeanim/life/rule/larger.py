"""Larger than Life: rules that count the live cells in a neighbourhood of any radius."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Grid
from lifeanim.life.rule.base import MAX_STATES, Rule
from lifeanim.life.rule.flat import Flat
from lifeanim.life.rule.lifelike import with_dying
from lifeanim.life.topology import Topology

MAX_RADIUS = 500

Ranges = tuple[tuple[int, int], ...]  # each includes both of its ends
Counts = NDArray[np.unsignedinteger[Any]]

_LARGEST_RADIUS_BY_ROWS = 140  # beyond it, a Fourier transform is quicker than adding up each row

_NUMBER = "[0-9]{1,9}"
_RANGE = rf"{_NUMBER}(?:(?:-|\.\.){_NUMBER})?"
_RANGES = rf"(?:{_RANGE}(?:,{_RANGE})*)?"
_NOTATION = re.compile(
    rf"R({_NUMBER}),C({_NUMBER}),(?:M([01]),)?S({_RANGES}),B({_RANGES})(?:,N(.+))?", re.IGNORECASE
)
_FIVE_NUMBERS = re.compile(",".join([f"({_NUMBER})"] * 5))


@dataclass(frozen=True)
class LargerThanLife(Rule):
    """A rule whose `births` and `survivals` are counts of live neighbours, without the cell itself.

    `shape` is Golly's letter: M for a square (Moore), N for a diamond (von Neumann) and C for a circle.
    States above 1 are dying, as in Generations.
    """

    name: str = field(compare=False)
    radius: int = field()
    states: int
    shape: str
    births: Ranges
    survivals: Ranges

    @property
    def cell_cost(self) -> float:
        """A cost that follows the number of array operations, and the size of a count."""
        additions = 4 * (self.radius.bit_length() if self.shape == "M" else self.radius)
        return min(0.5 + additions * self._count_type.itemsize / 20, 30)

    def step(self, padded: Grid) -> Grid:
        """Return the next generation inside the padding."""
        flat, live = Flat(padded.shape, self.radius), self._live(padded)
        counts = self._counts_with_centre(live, flat)
        living, changes = _within(counts, self.births, 0), _within(counts, self.survivals, 1)
        # This picks between the two as np.where would, but far more quickly.
        changes ^= living
        changes &= flat.neighbours(live, 0, 0).view(np.bool_)
        living ^= changes
        if self.states == 2:
            return flat.grid(living.view(np.uint8))
        return flat.grid(with_dying(flat.neighbours(padded.ravel(), 0, 0), living, self.states))

    def neighbour_counts(self, padded: Grid) -> Counts:
        """Return the number of other cells in state 1 in each cell's neighbourhood."""
        flat, live = Flat(padded.shape, self.radius), self._live(padded)
        return flat.grid(self._counts_with_centre(live, flat) - flat.neighbours(live, 0, 0))

    def world_obstacle(self, topology: Topology) -> str | None:
        """Return why the rule cannot run in a world. The worlds that it can run in are Golly's."""
        if topology.kind not in "PT" or topology.shift_x or topology.shift_y:
            return f"{self.name} runs only on the plane, a plain torus or a board with dead edges."
        narrowest = 2 * self.radius
        if not topology.is_plane and min(topology.width, topology.height) < narrowest:
            return f"{self.name} needs the plane, or a finite board of at least {narrowest} cells a side."
        return super().world_obstacle(topology)

    @cached_property
    def fills_empty_space(self) -> bool:  # type: ignore[override]
        """Whether a count of 0 is among the births."""
        return bool(self.births) and self.births[0][0] == 0

    @cached_property
    def _count_type(self) -> np.dtype[Any]:
        """The smallest type that holds any count."""
        return np.min_scalar_type(_size(self.radius, self.shape))

    def _live(self, padded: Grid) -> Grid:
        """Return a flat array of 1 for each cell in state 1, and 0 for the others."""
        return (padded if self.states == 2 else (padded == 1).view(np.uint8)).ravel()

    def _counts_with_centre(self, live: Grid, flat: Flat) -> Counts:
        """Return the sum over the neighbourhood, centre included, of each cell inside the padding."""
        span = 2 * self.radius + 1
        if self.shape == "M":
            # Columns come first, since that drops the rows of padding from all later work.
            columns = _sliding_sums(live.astype(np.min_scalar_type(span), copy=False), span, flat.stride)
            return _sliding_sums(columns.astype(self._count_type, copy=False), span, 1)
        reaches = _row_reaches(self.radius, self.shape)
        if self.radius <= _LARGEST_RADIUS_BY_ROWS:
            return _sums_by_rows(live.astype(self._count_type, copy=False), reaches, flat)
        return _sums_by_transform(live, reaches, flat).astype(self._count_type)


def parse_larger(spelling: str) -> LargerThanLife | None:
    """Return the rule in Golly's, HROT or Kellie Evans's notation, or None if the text is in none of them."""
    if five := _FIVE_NUMBERS.fullmatch(spelling):
        spelling = "R{0},C0,M1,S{3}..{4},B{1}..{2}".format(*five.groups())
    if not re.match("[Rr][0-9]+,", spelling):
        return None
    match = _NOTATION.fullmatch(spelling)
    if not match:
        raise LifeanimError(
            "Larger than Life is written like R5,C0,M1,S34..58,B34..45,NM or like R5,C2,S33-57,B34-45"
        )
    radius, states, shape = int(match[1]), max(int(match[2]), 2), (match[6] or "M").upper()
    if not 1 <= radius <= MAX_RADIUS:
        raise LifeanimError(f"the range, after R, is 1 to {MAX_RADIUS}")
    if states > MAX_STATES:
        raise LifeanimError(f"a rule has at most {MAX_STATES} states")
    if shape not in ("M", "N", "C"):
        raise LifeanimError("the neighbourhood is NM (Moore), NN (von Neumann) or NC (circular)")
    size, middle = _size(radius, shape), int(match[3] or 0)
    written = _ranges(match[4], size), _ranges(match[5], size)
    survivals, births = _merged(written[0], -middle, size - 1), _merged(written[1], 0, size - 1)
    if match[3] and len(written[0]) == len(written[1]) == 1:
        name = _golly_name(radius, states, middle, written[0][0], written[1][0], shape)
    elif len(survivals) == len(births) == 1:  # every Golly reads this notation, and only later ones HROT
        name = _golly_name(radius, states, 1, (survivals[0][0] + 1, survivals[0][1] + 1), births[0], shape)
    else:
        name = f"R{radius},C{states},S{_hrot(survivals)},B{_hrot(births)}" + f",N{shape}" * (shape != "M")
    return LargerThanLife(name, radius, states, shape, births, survivals)


def _ranges(text: str, size: int) -> Ranges:
    """Return the ranges in a list such as `2,4-6` or `34..58`."""
    ends = [re.findall("[0-9]+", part) for part in text.split(",") if part]
    ranges = tuple((int(found[0]), int(found[-1])) for found in ends)
    for low, high in ranges:
        if not low <= high <= size:
            raise LifeanimError(f"counts go upwards, and end at the neighbourhood's {size:,} cells")
    return ranges


def _merged(ranges: Ranges, shift: int, most: int) -> Ranges:
    """Return the ranges shifted, cut to 0..`most`, sorted, and joined where they touch."""
    merged: list[tuple[int, int]] = []
    for low, high in sorted((max(low + shift, 0), min(high + shift, most)) for low, high in ranges):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        elif low <= high:
            merged.append((low, high))
    return tuple(merged)


def _golly_name(
    radius: int, states: int, middle: int, survival: tuple[int, int], birth: tuple[int, int], shape: str
) -> str:
    """Return a rule's name in the notation of Golly and MCell."""
    counts = "S{}..{},B{}..{}".format(*survival, *birth)
    return f"R{radius},C{states if states > 2 else 0},M{middle},{counts},N{shape}"


def _hrot(ranges: Ranges) -> str:
    """Return ranges as HROT notation lists them."""
    return ",".join(f"{low}-{high}" if high > low else str(low) for low, high in ranges)


def _row_reaches(radius: int, shape: str) -> list[int]:
    """Return how far each row of a neighbourhood, from the top, reaches to either side."""
    rows = range(-radius, radius + 1)
    if shape == "C":  # the cells nearer than radius + 1/2
        return [math.isqrt(radius * radius + radius - y * y) for y in rows]
    return [radius - abs(y) if shape == "N" else radius for y in rows]


def _size(radius: int, shape: str) -> int:
    """Return the number of cells in a neighbourhood, centre included."""
    return sum(2 * reach + 1 for reach in _row_reaches(radius, shape))


def _within(counts: Counts, ranges: Ranges, shift: int) -> NDArray[np.bool_]:
    """Return where a count, less `shift`, lies in any of the ranges."""
    # A count below a range wraps around to a large number, so one comparison tests both ends.
    inside = [counts - (low + shift) <= high - low for low, high in ranges]
    return inside[0] if len(inside) == 1 else sum(inside, np.zeros(counts.shape, np.bool_))


def _sliding_sums(cells: Counts, span: int, apart: int) -> Counts:
    """Return the sum of the `span` cells that start at each place and lie `apart` places apart.

    A sum is that of two halves, so the cost hardly grows with `span`. If it is odd, the halves leave out
    its middle cell or share it, whichever makes them even.
    """
    if span == 1:
        return cells
    share_middle = span % 4 == 3 and span > 3
    half = span // 2 + share_middle
    halves, between = _sliding_sums(cells, half, apart), (span - half) * apart
    sums = halves[:-between] + halves[between:]
    if span % 2:
        middles = cells[span // 2 * apart :][: len(sums)]
        (np.subtract if share_middle else np.add)(sums, middles, out=sums)
    return sums


def _sums_by_rows(cells: Counts, reaches: list[int], flat: Flat) -> Counts:
    """Return the sums over a neighbourhood, by widening a sum along rows and adding it where it fits."""
    radius = len(reaches) // 2
    along_rows, sums = cells.copy(), np.zeros(flat.length, cells.dtype)
    for reach in range(radius + 1):
        if reach:
            along_rows[reach:] += cells[:-reach]
            along_rows[:-reach] += cells[reach:]
        for dy, row_reach in enumerate(reaches, -radius):
            if row_reach == reach:
                sums += flat.neighbours(along_rows, 0, dy)
    return sums


def _sums_by_transform(cells: Grid, reaches: list[int], flat: Flat) -> NDArray[np.float64]:
    """Return the sums over a neighbourhood, as a convolution. Its errors are far too small to round wrong."""
    radius, grid = len(reaches) // 2, cells.reshape(-1, flat.stride)
    neighbourhood = abs(np.arange(-radius, radius + 1)) <= np.array(reaches)[:, None]
    shape = [-side // 128 * -128 for side in grid.shape]  # sides with only small factors are quick
    sums = np.fft.irfft2(np.fft.rfft2(grid, shape) * np.fft.rfft2(neighbourhood, shape), shape)
    # Each sum lands on the bottom-right corner of its neighbourhood.
    return np.rint(flat.neighbours(sums[:, : flat.stride].ravel(), radius, radius))
