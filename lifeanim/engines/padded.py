"""The numpy engine: one array, and the padded kernel run over all of it.

Along a finite side the array holds every line of the board. Along an infinite side it holds only the
lines within `MARGIN` of a cell, so the space behind an escaping glider costs nothing. Nothing travels
faster than a line a generation, so the lines are chosen again every `MARGIN` generations.
"""

import copy
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.checks import OutOfRoom, check_advance, check_populations, check_reach, check_window
from lifeanim.engines.edges import Places, joined, ring
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_COORDINATE
from lifeanim.life.pattern import Pattern
from lifeanim.life.topology import Topology

MARGIN = 16


class Padded:
    def __init__(self, pattern: Pattern, generation: int = 0) -> None:
        self.generation = self._first_generation = generation
        self._rule, self._topology, self._name = pattern.rule, pattern.topology, pattern.name
        cells = pattern.cells.expanded()
        self._hold(*self._lines_around(cells.xs, cells.ys))
        self._padded: Grid = np.zeros((len(self._rows) + 2, len(self._columns) + 2), np.uint8)
        self._grid[self._rows.searchsorted(cells.ys), self._columns.searchsorted(cells.xs)] = cells.states

    @property
    def _grid(self) -> Grid:
        return self._padded[1:-1, 1:-1]

    @property
    def pace(self) -> int:
        """The work of one generation, in units of roughly a nanosecond."""
        return 25_000 + int(self._padded.size * self._rule.cell_cost)

    @property
    def population(self) -> int:
        return int(np.count_nonzero(self._grid))

    @property
    def bounds(self) -> Box | None:
        xs, ys = self._occupied()
        return Box.between(int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1) if len(xs) else None

    def advance(self, generations: int) -> None:
        check_advance(self.generation, generations)
        for _ in range(generations):
            self._step()

    def populations(self, generations: int) -> NDArray[np.int64]:
        check_populations(self.generation, generations)
        return np.fromiter(
            (np.count_nonzero(self._step()) for _ in range(generations)), np.int64, generations
        )

    def window(self, box: Box) -> Grid:
        check_window(box)
        window = np.zeros((box.height, box.width), np.uint8)
        grid, columns, rows = self._part(box)
        if grid.size:
            window[_as_index(rows - box.y, columns - box.x)] = grid
        return window

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        check_window(blocks)
        pooled = np.zeros((blocks.height, blocks.width), np.float32)
        grid, columns, rows = self._part(Box(*(int(side) << int(shift) for side in blocks)))
        if grid.size:
            ys, tops = np.unique(rows >> shift, return_index=True)
            xs, lefts = np.unique(columns >> shift, return_index=True)
            counts = np.add.reduceat(grid != 0, lefts, axis=1, dtype=np.int32)
            pooled[_as_index(ys - blocks.y, xs - blocks.x)] = np.add.reduceat(counts, tops, axis=0)
        return pooled

    def snapshot(self) -> Pattern:
        held = Cells.from_grid(np.ascontiguousarray(self._grid))
        cells = Cells(self._columns[held.xs], self._rows[held.ys], held.states)
        return Pattern(cells, self._rule.after(self._age), self._topology, self._name)

    def copy(self) -> "Padded":
        twin = copy.copy(self)
        twin._padded = self._padded.copy()
        return twin

    @property
    def _age(self) -> int:
        return self.generation - self._first_generation

    def _step(self) -> Grid:
        if not self._topology.board:
            if not self._refit_in:
                self._refit()
            self._refit_in -= 1
        if self._topology.kind != "P":
            padding, sources = _padding(self._topology, len(self._columns), len(self._rows))
            flat = self._padded.reshape(-1)
            flat[padding] = flat[sources]
        grid = self._rule.after(self._age).step(self._padded)
        self._grid[:] = grid
        self.generation += 1
        if self._near_limit:
            check_reach(self.bounds)
        return grid

    def _occupied(self) -> tuple[Places, Places]:
        return self._columns[self._grid.max(axis=0) != 0], self._rows[self._grid.max(axis=1) != 0]

    def _refit(self) -> None:
        columns, rows = self._lines_around(*self._occupied())
        self._padded[[0, -1]] = self._padded[:, [0, -1]] = 0
        kept_rows = self._padded.take(_origins(rows, self._rows), axis=0)
        self._padded = kept_rows.take(_origins(columns, self._columns), axis=1)
        self._hold(columns, rows)

    def _hold(self, columns: Places, rows: Places) -> None:
        self._columns, self._rows, self._refit_in = columns, rows, MARGIN
        self._near_limit = max(-columns[0], -rows[0], columns[-1], rows[-1]) > MAX_COORDINATE

    def _lines_around(self, xs: Places, ys: Places) -> tuple[Places, Places]:
        across, down = _runs(xs, self._topology.width), _runs(ys, self._topology.height)
        width, height = int(across[1].sum()), int(down[1].sum())
        if width * height > MAX_BOARD_CELLS:
            raise OutOfRoom(
                f"The padded engine would need an array of {width:,}x{height:,} cells, and its limit is "
                f"{MAX_BOARD_CELLS:,}. Use the tiles engine."
            )
        return _lines(*across), _lines(*down)

    def _part(self, box: Box) -> tuple[Grid, Places, Places]:
        """The part of the array that lies in a box, with its columns' and rows' coordinates."""
        across, down = _between(self._columns, box.x, box.right), _between(self._rows, box.y, box.bottom)
        return self._grid[down, across], self._columns[across], self._rows[down]


def _runs(occupied: Places, side: int) -> tuple[Places, Places]:
    """The start and the length of each run of lines to hold."""
    if side or not len(occupied):
        return np.array([0]), np.array([side or 1])
    lines = np.sort(occupied)
    gaps = np.flatnonzero(np.diff(lines) > 2 * MARGIN)
    firsts, lasts = lines[np.append(0, gaps + 1)], lines[np.append(gaps, -1)]
    return firsts - MARGIN, lasts - firsts + 2 * MARGIN + 1


def _lines(starts: Places, lengths: Places) -> Places:
    return np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)


def _origins(new: Places, old: Places) -> Places:
    """Where each line of the new padded array is in the old. A line that was not held copies the padding."""
    places = old.searchsorted(new).clip(max=len(old) - 1)
    return np.concatenate([[0], np.where(old[places] == new, places + 1, 0), [0]])


def _between(lines: Places, start: int, stop: int) -> slice:
    first, end = int(lines[0]), int(lines[-1]) + 1
    return slice(*lines.searchsorted([min(max(limit, first), end) for limit in (start, stop)]))


def _as_index(rows: Places, columns: Places) -> tuple[Places | slice, Places | slice]:
    """`np.ix_`, but with a slice, which is far quicker, where the columns have no gap."""
    if columns[-1] - columns[0] < len(columns):
        return rows, slice(columns[0], columns[-1] + 1)
    return rows[:, None], columns


@lru_cache(maxsize=8)
def _padding(topology: Topology, width: int, height: int) -> tuple[Places, Places]:
    """Flat indices of the padding, and of the cells that fill it."""
    xs, ys = ring(topology, width, height)
    source_xs, source_ys = joined(topology, xs, ys)
    return (ys + 1) * (width + 2) + xs + 1, (source_ys + 1) * (width + 2) + source_xs + 1
