"""A universe that changes engine as it goes.

Each engine counts its work, in units of roughly a nanosecond. No clock is read, so a job always takes the
same path. Every move is a bet that costs no more than what has been spent already, or is about to be:

- Padded, until this process has done as much work on it as loading numba takes.
- Then tiles. When long jumps on the plane add up, HashLife gets a trial on a fraction of their cost.
- HashLife stays while it does less work than tiles would.
"""

import copy
import math
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.checks import OutOfRoom, check_advance, check_populations, hashlife_obstacle
from lifeanim.engines.padded import Padded
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.life.limits import MAX_CELLS
from lifeanim.life.pattern import Pattern
from lifeanim.life.quadtree import Quadtree

if TYPE_CHECKING:
    from lifeanim.engines.hashlife import HashLife
    from lifeanim.engines.tiles import Tiles

Counts = list[NDArray[np.int64]] | None  # the populations so far, if they are wanted

LOADING_NUMBA = 600_000_000
PATIENCE = 1_500_000_000  # work on long jumps before HashLife's first trial
_TRIAL_SHARE = 1 / 8
_MOVING_A_CELL = 200
_TILES_PER_CELL = 2  # for one generation
_HASHLIFE_CALL = 100_000
_LONG_JUMP, _FAR_JUMP = 64, 2**16
_LEG = 32  # generations between decisions, where an engine cannot stop itself
_LARGE_QUADTREE = 250_000


class Auto:
    padded_work: ClassVar[int] = 0  # in the whole process

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._engine: Padded | Tiles | HashLife | None = None  # chosen once there is something to do
        self._can_hash = hashlife_obstacle(pattern) is None
        self._jump_work, self._patience = 0, PATIENCE
        self._credit = 0  # how far HashLife is ahead of tiles

    @property
    def engine(self) -> str | None:
        """The name of the engine now in use."""
        return type(self._engine).__name__.lower() if self._engine else None

    @property
    def generation(self) -> int:
        return self._engine.generation if self._engine else 0

    @property
    def population(self) -> int:
        return (self._engine or self._pattern).population

    @property
    def bounds(self) -> Box | None:
        return (self._engine or self._pattern).bounds

    def advance(self, generations: int) -> None:
        check_advance(self.generation, generations)
        self._run(int(generations), None)

    def populations(self, generations: int) -> NDArray[np.int64]:
        check_populations(self.generation, generations)
        counts = [np.zeros(0, np.int64)]
        self._run(int(generations), counts)
        return np.concatenate(counts)

    def window(self, box: Box) -> Grid:
        return self._started(0).window(box)

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        return self._started(0).pooled(blocks, shift)

    def snapshot(self) -> Pattern:
        return self._engine.snapshot() if self._engine else self._pattern

    def copy(self) -> "Auto":
        twin = copy.copy(self)
        twin._engine = self._engine and self._engine.copy()
        return twin

    def _started(self, generations: int) -> "Padded | Tiles | HashLife":
        if self._engine:
            return self._engine
        pattern = self._pattern
        if self._can_hash and isinstance(pattern.cells, Quadtree) and pattern.population > _LARGE_QUADTREE:
            return self._settle_on(self._hashlife())
        if not _numba_pays(generations * pattern.population):
            with suppress(OutOfRoom):
                self._engine = Padded(pattern)
                return self._engine
        return self._move_to_tiles()

    def _run(self, generations: int, counts: Counts) -> None:
        until = self.generation + generations
        while (left := until - self.generation) > 0:
            engine = self._started(left)
            if isinstance(engine, Padded):
                self._run_padded(engine, left, counts)
            elif self.engine == "tiles":
                self._run_tiles(engine, left, counts)  # type: ignore[arg-type]
            else:
                self._run_hashlife(engine, left, counts)  # type: ignore[arg-type]

    def _run_padded(self, engine: Padded, left: int, counts: Counts) -> None:
        if _numba_pays(left * engine.pace):
            self._move_to_tiles()
            return
        Auto.padded_work += min(left, _LEG) * engine.pace
        try:
            # One generation at a time, so that running out of room loses no counts.
            for _ in range(min(left, _LEG)):
                _step(engine, 1, counts)
        except OutOfRoom:
            self._move_to_tiles()

    def _run_tiles(self, engine: "Tiles", left: int, counts: Counts) -> None:
        if counts is not None or not self._can_hash or left < _LONG_JUMP:
            _step(engine, left, counts)
            return
        at_stake = self._jump_work + left * engine.pace
        # A soup calms down, so its first generations say little about the cost of a middling jump.
        if at_stake > self._patience and (left >= _FAR_JUMP or self._jump_work > self._patience // 4):
            self._patience = 4 * at_stake
            if at_stake * _TRIAL_SHARE > engine.population * _MOVING_A_CELL:
                with suppress(OutOfRoom):
                    if self._try_hashlife(left, at_stake * _TRIAL_SHARE):
                        return
        before, until = engine.work, engine.generation + left
        try:
            engine.advance_within(left, PATIENCE // 16)
        except OutOfRoom:
            if engine.population > MAX_CELLS:
                raise
            self._try_hashlife(until - engine.generation, math.inf)
        self._jump_work += engine.work - before

    def _try_hashlife(self, generations: int, work: float) -> bool:
        hashlife = self._hashlife()
        if won := hashlife.advance_within(generations, work):
            self._settle_on(hashlife)
        return won

    def _run_hashlife(self, engine: "HashLife", left: int, counts: Counts) -> None:
        generations, population, before = left if counts is None else 1, engine.population, engine.work
        if population > MAX_CELLS:
            _step(engine, generations, counts)
            return
        self._credit += generations * (population + 100) * _TILES_PER_CELL - _HASHLIFE_CALL
        with suppress(OutOfRoom):
            if self._credit > 0 and engine.advance_within(generations, self._credit):
                self._credit = min(self._credit - (engine.work - before), _full_credit(population))
                if counts is not None:
                    counts.append(np.array([engine.population]))
                return
        self._move_to_tiles()

    def _hashlife(self) -> "HashLife":
        from lifeanim.engines.hashlife import HashLife

        return HashLife(self.snapshot(), self.generation)

    def _settle_on(self, hashlife: "HashLife") -> "HashLife":
        self._engine, self._credit = hashlife, _full_credit(hashlife.population)
        self._jump_work, self._patience = 0, PATIENCE
        return hashlife

    def _move_to_tiles(self) -> "Tiles":
        from lifeanim.engines.tiles import Tiles

        self._engine = Tiles(self.snapshot(), self.generation)
        return self._engine


def _numba_pays(work_ahead: int) -> bool:
    return _tiles_are_loaded() or Auto.padded_work + work_ahead > LOADING_NUMBA


def _tiles_are_loaded() -> bool:
    return "lifeanim.engines.tiles" in sys.modules


def _full_credit(population: int) -> int:
    """Enough that leaving HashLife is worth the move, and that a cold memo has time to warm up."""
    return population * _MOVING_A_CELL + PATIENCE // 4


def _step(engine: "Padded | Tiles | HashLife", generations: int, counts: Counts) -> None:
    if counts is None:
        engine.advance(generations)
    else:
        counts.append(engine.populations(generations))
