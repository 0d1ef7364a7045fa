"""Starts universes, and by default one that changes engine as it goes.

Each engine counts its work, in units of roughly a nanosecond. Changing engine costs work too, and may not
help, so it is tried only when it costs no more than what has been spent already, or is about to be:

- Padded, until a compiled engine is worth loading.
- Then tiles. When long jumps on the plane add up, HashLife races them on a fraction of their cost.
  A rule that tiles cannot run goes straight to HashLife, if HashLife can run it.
- HashLife stays while it does less work than tiles, or else padded, would.
- Where HashLife cannot help, a far jump looks out for a repeat, and skips whole periods.
"""

import copy
import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines import loading
from lifeanim.engines.choice import Engine, new_engine, new_hashlife, obstacle
from lifeanim.engines.cycles import skip_periods
from lifeanim.engines.padded import CALL_WORK, Padded
from lifeanim.engines.universe import Universe
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_CELLS, OutOfRoom, check_reach
from lifeanim.life.pattern import BasePattern
from lifeanim.life.quadtree import Quadtree

if TYPE_CHECKING:
    from lifeanim.engines.hashlife.engine import HashLife
    from lifeanim.engines.tiles.engine import Tiles

Counts = list[NDArray[np.int64]] | None  # the populations so far, if they are wanted

WORK_BEFORE_TRIAL = 800_000_000  # work on long jumps before HashLife's first trial
_SMALL_START_SHARE = 1 / 8  # of that, for a pattern of few cells: what grows from one is often regular
_TRIAL_SHARE = 1 / 8  # of the work at stake, which HashLife may spend at once
_RACE_SHARE = 1 / 2  # of what tiles do after that, which it may spend too
_SLICE_WORK = 25_000_000  # work on tiles between decisions
_WORK_TO_MOVE_A_CELL, _WORK_TO_SETTLE_A_CELL = 200, 1000
_TILE_WORK_A_CELL = 2  # for one generation
_HASHLIFE_CALL_WORK = 100_000  # however few generations it is asked for
_BACK_OFF = 4  # after a trial of HashLife, the next waits for this many times the work
_LONG_JUMP = 64  # generations: a shorter jump is never tried on HashLife
_FAR_JUMP = 2**16  # one this long is tried sooner, or else searched for a period
_VAST_JUMP = 2**32  # and one this long starts on HashLife
_STRIDE = 32  # generations between decisions, where an engine cannot stop itself
_LARGE_QUADTREE = 250_000  # cells: a larger one starts on HashLife, so that it is not expanded
_USUAL_GROWTH = 4  # generations for a growing pattern's edge to move by one cell


def launch(pattern: BasePattern, engine: str | None = None) -> Universe:
    """Return a universe at generation 0, on one of the `ENGINES`, and by default on `auto`."""
    check_reach(pattern.cells.bounds)
    if unsuitable := pattern.rule.world_obstacle(pattern.topology):
        raise LifeanimError(unsuitable)
    return new_engine(engine, pattern) if engine and engine != "auto" else Auto(pattern)


class Auto(Universe):
    """A `Universe` that runs every rule in every world, on whichever engine is likely to be quickest."""

    def __init__(self, pattern: BasePattern) -> None:
        self._pattern = pattern
        self._engine: Engine | None = None  # until there is something to do
        self._can_tile, self._can_hash = (not obstacle(name, pattern) for name in ("tiles", "hashlife"))
        self._jump_work = 0  # on tiles
        self._trial_after = (
            _work_before_first_trial(pattern.population) if self._can_tile else _HASHLIFE_CALL_WORK
        )
        self._credit = 0  # how far HashLife is ahead of the other engine

    @property
    def engine(self) -> str | None:
        """The name of the engine now in use."""
        return self._engine.name if self._engine else None

    @property
    def generation(self) -> int:
        """The generation that the cells are at."""
        return self._engine.generation if self._engine else 0

    @property
    def population(self) -> int:
        """The number of cells that count."""
        return (self._engine or self._pattern).population

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that count."""
        return (self._engine or self._pattern).bounds

    def _advance(self, generations: int) -> None:
        until = self.generation + generations
        if generations >= _FAR_JUMP and not self._can_hash:
            self._skip_periods(until)
        self._run(until, None)

    def _populations(self, generations: int) -> NDArray[np.int64]:
        counts = [np.zeros(0, np.int64)]
        self._run(self.generation + generations, counts)
        return np.concatenate(counts)

    def _draw(self, picture: NDArray[Any], blocks: Box, shift: int) -> None:
        self._started(0)._draw(picture, blocks, shift)

    def snapshot(self) -> BasePattern:
        """Return the world as it is now."""
        return self._engine.snapshot() if self._engine else self._pattern

    def copy(self) -> "Auto":
        """Return an independent universe at the same generation."""
        twin = copy.copy(self)
        twin._engine = self._engine and self._engine.copy()
        return twin

    def _started(self, generations: int) -> Engine:
        """Return the engine that holds the world, choosing the first one by the generations ahead."""
        if self._engine:
            return self._engine
        cells = self._pattern.cells
        is_large_quadtree = isinstance(cells, Quadtree) and cells.population > _LARGE_QUADTREE
        if self._can_hash and (is_large_quadtree or generations >= _VAST_JUMP):
            return self._move_to("hashlife")
        if self._can_tile and loading.is_worth_loading("tiles", generations * cells.population):
            return self._move_to("tiles")
        try:
            return self._move_to("padded")
        except OutOfRoom as error:
            return self._leave_padded(error)

    def _run(self, until: int, counts: Counts) -> None:
        """Advance to a generation, deciding on the engine before each part of the way."""
        while (left := until - self.generation) > 0:
            engine = self._started(left)
            if engine.name == "padded":
                self._run_padded(engine, left, counts)
            elif engine.name == "tiles":
                self._run_tiles(engine, left, counts)
            else:
                self._run_hashlife(engine, left, counts)

    def _skip_periods(self, until: int) -> None:
        """Advance towards a generation, and if the cells repeat on the way, to within a period of it."""
        self._run(self.generation + _STRIDE, None)
        engine, may_move = self._started(0), self._pattern.topology.is_plane
        if engine.name != "hashlife" and (later := skip_periods(self, until, engine.step_work, may_move)):
            self._use(new_engine(self._started(0).name, *later))

    def _run_padded(self, engine: Padded, left: int, counts: Counts) -> None:
        """Advance by a few generations, or move to a compiled engine."""
        ahead = left * engine.step_work
        worth_hashing = self._can_hash and (ahead if counts is None else engine.step_work) > self._trial_after
        compiled = "tiles" if self._can_tile else "hashlife" if worth_hashing else None
        if compiled and loading.is_worth_loading(compiled, ahead):
            self._move_to(compiled)
            return
        loading.note_numpy_work(min(left, _STRIDE) * engine.step_work)
        try:
            # One generation at a time, so that running out of room loses no counts.
            for _ in range(min(left, _STRIDE)):
                _step(engine, 1, counts)
        except OutOfRoom as error:
            self._leave_padded(error)

    def _leave_padded(self, error: OutOfRoom) -> Engine:
        """Move a world that is too large for one array to another engine, or raise the error."""
        if not (self._can_tile or self._can_hash):
            raise error
        return self._move_to("tiles" if self._can_tile else "hashlife")

    def _run_tiles(self, engine: "Tiles", left: int, counts: Counts) -> None:
        """Advance by some or all of the generations left, or race HashLife over them if a trial is due."""
        if counts is not None or not self._can_hash or left < _LONG_JUMP:
            _step(engine, left, counts)
            return
        until, at_stake = engine.generation + left, self._jump_work + left * engine.step_work
        # A large soup calms down, so its first generations say little about the cost of a jump.
        enough_seen = self._trial_after // 4
        if left >= _FAR_JUMP:
            enough_seen = min(enough_seen, engine.population * _WORK_TO_SETTLE_A_CELL)
        try:
            if (
                at_stake > self._trial_after
                and self._jump_work >= enough_seen
                and loading.is_worth_loading("hashlife", at_stake)
            ):
                self._trial_after = _BACK_OFF * at_stake
                self._race(engine, until, at_stake * _TRIAL_SHARE)
            else:
                self._run_slice(engine, until)
        except OutOfRoom:
            if not (hashlife := self._hashlife_for_trial(math.inf)):
                raise
            hashlife.advance(until - hashlife.generation)
            self._use(hashlife)

    def _race(self, engine: "Tiles", until: int, head_start: float) -> None:
        """Run HashLife and tiles by turns towards a generation, and keep the one that gets there first."""
        hashlife, before = self._hashlife_for_trial(head_start), self._jump_work
        while hashlife and engine.generation < until:
            allowed = head_start + (self._jump_work - before) * _RACE_SHARE - hashlife.work
            try:
                if allowed > 0 and hashlife.advance_within(until - hashlife.generation, allowed):
                    self._use(hashlife)
                    return
            except OutOfRoom:
                return
            self._run_slice(engine, until)

    def _run_slice(self, engine: "Tiles", until: int) -> None:
        """Advance towards a generation for a short while, and count the work."""
        before = engine.work
        engine.advance_within(until - engine.generation, _SLICE_WORK)
        self._jump_work += engine.work - before

    def _hashlife_for_trial(self, work: float) -> "HashLife | None":
        """Return the world on HashLife, or None if moving it there takes more than some work.

        A pattern that has grown too large to move is run again from its start. That costs a regular one,
        such as a breeder, next to nothing.
        """
        most_cells = min(work / _WORK_TO_MOVE_A_CELL, MAX_CELLS)
        with suppress(OutOfRoom):
            if self.population <= most_cells:
                return new_hashlife(self.snapshot(), self.generation)
            if self._pattern.population <= most_cells:
                return new_hashlife(self._pattern, 0)
        return None

    def _run_hashlife(self, engine: "HashLife", left: int, counts: Counts) -> None:
        """Advance by one or all of the generations left, or leave HashLife if that is too much work."""
        generations, population, before = left if counts is None else 1, engine.population, engine.work
        if population <= MAX_CELLS:
            self._credit += self._work_saved(engine, generations)
            with suppress(OutOfRoom):
                if self._credit > 0 and engine.advance_within(generations, self._credit):
                    self._credit = min(self._credit - (engine.work - before), _full_credit(population))
                    if counts is not None:
                        counts.append(np.array([engine.population]))
                    return
            with suppress(LifeanimError):  # the other engine has no room for the world
                self._leave_hashlife()
                return
        _step(engine, generations, counts)

    def _work_saved(self, engine: "HashLife", generations: int) -> int:
        """Return about what some generations would cost on the other engine."""
        if self._can_tile:
            return generations * (engine.population + 100) * _TILE_WORK_A_CELL - _HASHLIFE_CALL_WORK
        box = (engine.bounds or Box(0, 0, 0, 0)).grown(_STRIDE + generations // _USUAL_GROWTH)
        return generations * (CALL_WORK + int(box.area * self._pattern.rule.cell_cost))

    def _leave_hashlife(self) -> None:
        """Move to the other engine, and let it do several times the work just lost before trying again."""
        self._move_to("tiles" if self._can_tile else "padded")
        if self._can_tile:
            self._trial_after = max(WORK_BEFORE_TRIAL, _BACK_OFF * self._jump_work)
        else:
            self._trial_after = _BACK_OFF * max(self._credit, WORK_BEFORE_TRIAL)

    def _move_to(self, name: str) -> Engine:
        """Let a new engine hold the world."""
        return self._use(new_engine(name, self.snapshot(), self.generation))

    def _use(self, engine: Engine) -> Engine:
        """Let an engine hold the world."""
        self._engine = engine
        if engine.name == "hashlife":
            self._credit = _full_credit(engine.population)
        return engine


def leaps_within(pattern: BasePattern, generations: int, work: float) -> bool:
    """Return whether HashLife can run a pattern for some generations with no more than some work."""
    with suppress(LifeanimError):  # it outgrows the memory, the coordinates or the generations
        if not obstacle("hashlife", pattern):
            return new_hashlife(pattern, 0).advance_within(generations, work)
    return False


def _work_before_first_trial(population: int) -> int:
    """Return the work on tiles before HashLife's first trial, given the cells at the start."""
    return min(
        max(population * _WORK_TO_SETTLE_A_CELL, int(WORK_BEFORE_TRIAL * _SMALL_START_SHARE)),
        WORK_BEFORE_TRIAL,
    )


def _full_credit(population: int) -> int:
    """Return enough credit that leaving HashLife is worth the move, and that a cold memo can warm up."""
    return population * _WORK_TO_MOVE_A_CELL + WORK_BEFORE_TRIAL // 2


def _step(engine: Engine, generations: int, counts: Counts) -> None:
    """Advance an engine, and note its populations if they are wanted."""
    if counts is None:
        engine.advance(generations)
    else:
        counts.append(engine.populations(generations))
