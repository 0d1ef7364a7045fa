"""The numpy engine: one array, and the rule's padded step run over all of it. It runs every rule.

Along a finite side the array holds every line of the board. Along an infinite side it holds only the
lines within a margin of a cell, so the space behind an escaping glider costs nothing. Nothing travels
faster than the rule's radius each generation, so the lines are chosen again before the margin is crossed.
"""

import copy
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.edges import Places, joined, ring
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_COORDINATE, OutOfRoom, check_reach
from lifeanim.life.pattern import BasePattern
from lifeanim.life.topology import Topology

CALL_WORK = 25_000  # what a generation costs however small it is, in units of roughly a nanosecond

_MARGIN = 16  # rounded up to a multiple of the rule's radius
_STRIP = 2**18  # cells stepped at a time, so that the rule's working arrays fit in the processor's cache
_FEWEST_RADII_A_STRIP = 16  # or most of the work would go into each strip's padding


class Padded(Universe):
    """A `Universe` in one numpy array."""

    name: Literal["padded"] = "padded"
    generation = 0

    def __init__(self, pattern: BasePattern, generation: int = 0) -> None:
        self.generation = self._first_generation = generation
        self._rule, self._topology, self._name = pattern.rule, pattern.topology, pattern.name
        self._radius = self._rule.radius
        self._refit_every = -(-_MARGIN // self._radius)
        cells = pattern.cells.expanded()
        self._set_lines(*self._lines_around(cells.xs, cells.ys))
        shape = len(self._rows) + 2 * self._radius, len(self._columns) + 2 * self._radius
        self._padded: Grid = np.zeros(shape, np.uint8)
        self._grid[self._rows.searchsorted(cells.ys), self._columns.searchsorted(cells.xs)] = cells.states

    @property
    def step_work(self) -> int:
        """The work of one generation, in units of roughly a nanosecond."""
        return CALL_WORK + int(self._padded.size * self._rule.cell_cost)

    @property
    def population(self) -> int:
        """The number of cells that count."""
        return int(np.count_nonzero(self._counted(self._grid)))

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that count."""
        xs, ys = self._lines_with(self._counted(self._grid))
        return Box.between(int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1) if len(xs) else None

    def _advance(self, generations: int) -> None:
        for _ in range(generations):
            self._step()

    def _populations(self, generations: int) -> NDArray[np.int64]:
        counts = (
            sum(np.count_nonzero(self._counted(strip)) for strip in self._step()) for _ in range(generations)
        )
        return np.fromiter(counts, np.int64, generations)

    def _draw(self, picture: NDArray[Any], blocks: Box, shift: int) -> None:
        box = Box(*(int(side) << int(shift) for side in blocks))
        across, down = _between(self._columns, box.x, box.right), _between(self._rows, box.y, box.bottom)
        values, columns, rows = self._grid[down, across], self._columns[across], self._rows[down]
        if not values.size:
            return
        if picture.dtype != np.uint8:
            rows, tops = np.unique(rows >> shift, return_index=True)
            columns, lefts = np.unique(columns >> shift, return_index=True)
            counts = np.add.reduceat(self._counted(values) != 0, lefts, axis=1, dtype=np.int32)
            values = np.add.reduceat(counts, tops, axis=0)
        picture[_as_index(rows - blocks.y, columns - blocks.x)] = values

    def snapshot(self) -> BasePattern:
        """Return the world as it is now."""
        held = Cells.from_grid(np.ascontiguousarray(self._grid))
        cells = Cells(self._columns[held.xs], self._rows[held.ys], held.states)
        return BasePattern(cells, self._rule.after(self._age), self._topology, self._name)

    def copy(self) -> "Padded":
        """Return an independent universe at the same generation."""
        twin = copy.copy(self)
        twin._padded = self._padded.copy()
        return twin

    @property
    def _grid(self) -> Grid:
        """The array without its padding."""
        return self._padded[self._radius : -self._radius, self._radius : -self._radius]

    @property
    def _age(self) -> int:
        """The number of generations since the pattern that this engine was given."""
        return self.generation - self._first_generation

    def _counted(self, grid: Grid) -> Grid:
        """Return a grid that is 0 wherever a cell does not count towards the population."""
        return grid if self._rule.counted_bits == 0xFF else grid & np.uint8(self._rule.counted_bits)

    def _step(self) -> list[Grid]:
        """Move on by one generation, and return its states in strips from the top."""
        if not self._topology.board:
            if not self._refit_in:
                self._refit()
            self._refit_in -= 1
        if self._topology.kind != "P":
            self._fill_padding()
        rule, grid = self._rule.after(self._age), self._grid
        height = max(_STRIP // grid.shape[1], _FEWEST_RADII_A_STRIP * self._radius)
        tops = range(0, len(grid), height)
        strips = [rule.step(self._padded[top : top + height + 2 * self._radius]) for top in tops]
        for top, strip in zip(tops, strips, strict=True):
            grid[top : top + height] = strip
        self.generation += 1
        if self._near_limit:
            check_reach(self.bounds)
        return strips

    def _fill_padding(self) -> None:
        """Copy into the padding the cells that the board's edges join it to."""
        padded, radius, topology = self._padded, self._radius, self._topology
        if radius == 1:
            padding, sources = _padding(topology, len(self._columns), len(self._rows))
            flat = padded.reshape(-1)
            flat[padding] = flat[sources]
            return
        # Rules that reach further run only on a plain torus.
        for lines, side in ((padded, topology.height), (padded.T, topology.width)):
            if side:
                lines[:radius], lines[-radius:] = lines[side : side + radius], lines[radius : 2 * radius]

    def _lines_with(self, grid: Grid) -> tuple[Places, Places]:
        """Return the coordinates of the columns and the rows in which a grid like ours is not all 0."""
        return self._columns[grid.max(axis=0) != 0], self._rows[grid.max(axis=1) != 0]

    def _refit(self) -> None:
        """Choose anew which lines of the world the array holds."""
        columns, rows = self._lines_around(*self._lines_with(self._grid))
        self._padded[0] = self._padded[:, 0] = 0
        kept_rows = self._padded.take(_origins(rows, self._rows, self._radius), axis=0)
        self._padded = kept_rows.take(_origins(columns, self._columns, self._radius), axis=1)
        self._set_lines(columns, rows)

    def _set_lines(self, columns: Places, rows: Places) -> None:
        """Note the coordinates of the array's lines."""
        self._columns, self._rows, self._refit_in = columns, rows, self._refit_every
        self._near_limit = max(-columns[0], -rows[0], columns[-1], rows[-1]) > MAX_COORDINATE

    def _lines_around(self, xs: Places, ys: Places) -> tuple[Places, Places]:
        """Return the columns and the rows to hold for cells at these coordinates."""
        margin = self._refit_every * self._radius
        across, down = _runs(xs, self._topology.width, margin), _runs(ys, self._topology.height, margin)
        width, height = int(across[1].sum()), int(down[1].sum())
        if width * height > MAX_BOARD_CELLS:
            remedy = "Give a board" if self._radius > 1 else "Use the auto engine, give a board"
            raise OutOfRoom(
                f"The padded engine would need an array of {width:,}x{height:,} cells, and its limit is "
                f"{MAX_BOARD_CELLS:,}. {remedy}, or stop at an earlier generation."
            )
        return _lines(*across), _lines(*down)


def _runs(occupied: Places, side: int, margin: int) -> tuple[Places, Places]:
    """Return the start and the length of each run of lines to hold."""
    if side or not len(occupied):
        return np.array([0]), np.array([side or 1])
    lines = np.sort(occupied)
    gaps = np.flatnonzero(np.diff(lines) > 2 * margin)
    firsts, lasts = lines[np.append(0, gaps + 1)], lines[np.append(gaps, -1)]
    return firsts - margin, lasts - firsts + 2 * margin + 1


def _lines(starts: Places, lengths: Places) -> Places:
    """Return every line of some runs."""
    return np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)


def _origins(new: Places, old: Places, radius: int) -> Places:
    """Return where each line of the new padded array is in the old. One that was not held copies line 0."""
    places, padding = old.searchsorted(new).clip(max=len(old) - 1), np.zeros(radius, np.int64)
    return np.concatenate([padding, np.where(old[places] == new, places + radius, 0), padding])


def _between(lines: Places, start: int, stop: int) -> slice:
    """Return the part of some sorted lines that lies from `start` up to `stop`."""
    first, end = int(lines[0]), int(lines[-1]) + 1
    return slice(*lines.searchsorted([min(max(limit, first), end) for limit in (start, stop)]))


def _as_index(rows: Places, columns: Places) -> tuple[Places | slice, Places | slice]:
    """Return `np.ix_(rows, columns)`, but with a slice, which is far quicker, if the columns have no gap."""
    if columns[-1] - columns[0] < len(columns):
        return rows, slice(columns[0], columns[-1] + 1)
    return rows[:, None], columns


@lru_cache(maxsize=8)
def _padding(topology: Topology, width: int, height: int) -> tuple[Places, Places]:
    """Return the flat indices of a padding one cell wide, and of the cells that fill it."""
    xs, ys = ring(topology, width, height)
    source_xs, source_ys = joined(topology, xs, ys)
    return (ys + 1) * (width + 2) + xs + 1, (source_ys + 1) * (width + 2) + source_xs + 1
