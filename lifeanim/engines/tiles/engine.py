"""The tiles engine: cells as bits, in tiles that are computed only while something changes in them.

`compiled/tile_steps.py` has the algorithm. This side owns the memory: when a field fills up, the tiles
that hold cells move to a new one, which is also how those behind a glider are freed.
"""

import copy
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled import tile_cells, tile_steps
from lifeanim.engines.compiled.field import (
    ACTIVE,
    AGE,
    COUNT,
    END_SEAM,
    TILE_HEIGHT,
    TILE_WIDTH,
    WORK,
    Geometry,
    TileField,
    X,
    Y,
)
from lifeanim.engines.compiled.logic import circuit_for
from lifeanim.engines.compiled.paint import region_of
from lifeanim.engines.compiled.words import LANES, Words, zeroed_words
from lifeanim.engines.tiles import threads
from lifeanim.engines.tiles.seams import seams_of, wraps_whole_tiles
from lifeanim.engines.universe import MEMORY_CAP, Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE, OutOfRoom, check_listable, check_reach
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.lifelike import LifeLike

_NOTHING = np.zeros(0, np.int64)
_NO_TILES = np.zeros((0, 0), np.int64)
_NO_CELLS = Cells.of()
_WORK_PER_CALL = 50_000_000
_EXACT_SHIFT = 12  # float32 counts up to 4 ** 12 without rounding


class Tiles(Universe):
    """A `Universe` under a Life-like or Generations rule, in any world."""

    name: Literal["tiles"] = "tiles"

    def __init__(self, pattern: BasePattern, generation: int = 0, memory: int = MEMORY_CAP) -> None:
        assert isinstance(pattern.rule, LifeLike)
        self._rule, self._topology, self._name = pattern.rule, pattern.topology, pattern.name
        self._first_generation = generation  # of the field, whose rule is `_rule`
        self._circuit = circuit_for(self._rule.phases)
        planes = 1 + (self._rule.states - 2).bit_length()
        width, height = int(self._topology.width), int(self._topology.height)
        self._geometry = Geometry(width, height, wraps_whole_tiles(self._topology), self._rule.states, planes)
        self._most_tiles = memory // (2 * planes * LANES * 8 + 104)
        self._tile_cost: int = 30 + 30 * planes + 3 * self._circuit.gates.shape[1]
        self._earlier_work = 0
        cells = pattern.cells.expanded()
        guess = cells.population // 32 + 256
        if board := self._topology.board:
            guess = min(guess, (width // TILE_WIDTH + 3) * (height // TILE_HEIGHT + 3))
        self._field = self._new_field(guess + 1, cells, _NO_TILES, _NO_TILES)
        self._measured: tuple[int, int, Box | None] = (-1, 0, None)
        box = board or self.bounds or Box(0, 0, 0, 0)
        # Until this generation, not even light can reach the largest coordinate.
        self._safe_until = generation + MAX_COORDINATE - max(-box.x, -box.y, box.right, box.bottom)

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._first_generation + self._age

    @property
    def work(self) -> int:
        """The work done so far, in units of roughly a nanosecond."""
        return self._earlier_work + int(self._field.state[WORK]) * self._tile_cost

    @property
    def step_work(self) -> int:
        """The work of the latest generation."""
        return int(self._field.state[ACTIVE]) * self._tile_cost

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""
        return self._measure()[1]

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that are not dead."""
        return self._measure()[2]

    def _advance(self, generations: int) -> None:
        self.advance_within(generations, math.inf)

    def advance_within(self, generations: int, work: float) -> None:
        """Advance, but stop on the way once about `work` is done."""
        self._run(self.generation + generations, _NOTHING, self.work + work)

    def _populations(self, generations: int) -> NDArray[np.int64]:
        populations = np.empty(generations + 2, np.int64)
        self._run(self.generation + generations, populations, math.inf)
        return populations[2:]

    def _draw(self, picture: NDArray[Any], blocks: Box, shift: int) -> None:
        if not (region := region_of(blocks, shift)):
            return
        if shift <= _EXACT_SHIFT:
            tile_cells.draw[picture.dtype](self._field, region, picture)
            return
        tiles, populations = self._occupied()
        xs, ys = self._field.places[tiles, X] * TILE_WIDTH, self._field.places[tiles, Y] * TILE_HEIGHT
        seen = (xs >= region.left) & (xs < region.right) & (ys >= region.top) & (ys < region.bottom)
        pixels = ((ys >> region.shift) - region.row) * blocks.width + (xs >> region.shift) - region.column
        lit, pixel = np.unique(pixels[seen], return_inverse=True)
        picture.flat[lit] = np.bincount(pixel, populations[seen])

    def snapshot(self) -> BasePattern:
        """Return the world as it is now."""
        tiles, populations = self._occupied()
        count = int(populations.sum())
        check_listable(count)
        cells = Cells(np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.uint8))
        tile_cells.list_cells(self._field, tiles, cells.xs, cells.ys, cells.states)
        return BasePattern(cells, self._rule.after(self._age), self._topology, self._name)

    def copy(self) -> "Tiles":
        """Return an independent universe at the same generation."""
        twin = copy.copy(self)
        twin._circuit = circuit_for(self._rule.phases)
        geometry, seams, words, *others = self._field
        twin._field = TileField(geometry, seams, zeroed_words(len(words)), *map(np.copy, others))  # type: ignore[arg-type]
        twin._field.words[:] = words
        return twin

    @property
    def _age(self) -> int:
        """The number of generations since the field was made."""
        return int(self._field.state[AGE])

    def _run(self, until: int, populations: Words, work_limit: float) -> None:
        """Advance to a generation or a limit on work, filling in `populations` unless it is empty."""
        while (remaining := until - self.generation) > 0 and self.work <= work_limit:
            age, done = self._age, len(populations) - remaining
            if len(populations):
                # Each count follows from the one two generations back, which for a new field is 0.
                last = populations[done - 2]
                populations[done - 2] = tile_cells.measure(self._field, ~age & 1, _NOTHING)[0]
                populations[done - 1] = self.population
            arguments = age + remaining, _WORK_PER_CALL // self._tile_cost, populations
            if (count := threads.threads_for(self._field)) > 1:
                has_room = threads.run(self._field, self._rule.phases, count, *arguments)
            else:
                has_room = tile_steps.run(self._field, self._circuit, *arguments)
            if len(populations):
                populations[done - 2] = last
            if not has_room:
                self._move_to_new_field()
        if self.generation > self._safe_until:
            check_reach(self.bounds)

    def _measure(self) -> tuple[int, int, Box | None]:
        """Return the generation, the population and the bounds, measured once for each generation."""
        if self._measured[0] != self.generation:
            population, *sides = tile_cells.measure(self._field, self._age & 1, _NOTHING)
            self._measured = (self.generation, population, Box.between(*sides) if population else None)
        return self._measured

    def _occupied(self) -> tuple[Words, Words]:
        """Return the tiles that hold cells, in reading order, and their populations."""
        populations = np.zeros(self._field.state[COUNT], np.int64)
        tile_cells.measure(self._field, self._age & 1, populations)
        tiles = populations.nonzero()[0]
        tiles = tiles[np.lexsort((self._field.places[tiles, X], self._field.places[tiles, Y]))]
        return tiles, populations[tiles]

    def _move_to_new_field(self) -> None:
        """Move the tiles that hold cells to a new field with room to spare."""
        field, age = self._field, self._age
        tiles, _ = self._occupied()
        # A field that filled up at once is too small for the tiles that its cells wake.
        capacity = 3 * len(tiles) + 256 if age >= LANES else 2 * len(field.places)
        if age < LANES and len(field.places) >= self._most_tiles:
            raise self._out_of_room()
        planes = field.words.reshape(len(field.places), 2, self._geometry.planes, LANES)[tiles, age & 1]
        _, _, columns, heights = field.places[tiles].T
        planes[:, 0] &= columns[:, None] * (np.arange(LANES) < heights[:, None])
        words = planes.reshape(len(tiles), self._geometry.planes * LANES)
        new_field = self._new_field(capacity, _NO_CELLS, words, field.places[tiles])
        rule = self._rule.after(age)
        self._earlier_work, self._first_generation = self.work, self.generation
        self._field, self._rule, self._circuit = new_field, rule, circuit_for(rule.phases)

    def _new_field(self, capacity: int, cells: Cells, tiles: Words, places: Words) -> TileField:
        """Return a new field that holds these cells and these whole tiles."""
        # One layout for every array, or numba would compile again for each.
        listed: list[Any] = [np.require(one, None, ("C", "W")) for one in (cells.xs, cells.ys, cells.states)]
        while True:
            capacity = min(capacity, self._most_tiles)
            field = TileField(
                self._geometry,
                seams_of(self._topology),
                words=zeroed_words(capacity * 2 * self._geometry.planes * LANES),
                places=np.zeros((capacity, 4), np.int64),
                links=np.zeros((capacity, END_SEAM + 1), np.uint32),
                slots=np.zeros(2 << capacity.bit_length(), np.uint32),
                queues=np.zeros((2, capacity), np.uint32),
                queued=np.zeros(capacity, np.uint8),
                changes=np.zeros(capacity, np.uint16),
                state=np.array([1, 0, 0, 0], np.int64),
            )
            if tile_cells.add_cells(field, listed[0], listed[1], listed[2], tiles, places):
                return field
            if capacity == self._most_tiles:
                raise self._out_of_room()
            capacity *= 4

    def _out_of_room(self) -> OutOfRoom:
        """Return the error for a pattern that does not fit."""
        return OutOfRoom(
            f"The pattern has outgrown the tiles engine's {self._most_tiles:,} tiles of "
            f"{TILE_WIDTH}x{TILE_HEIGHT} cells. Stop at an earlier generation."
        )
