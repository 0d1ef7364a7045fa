"""The HashLife engine: a quadtree that remembers the future of every square it has seen.

`compiled/hash_steps.py` has the algorithm.
"""

import copy
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.checks import (
    MEMORY_CAP,
    check_advance,
    check_populations,
    check_reach,
    check_window,
    hashlife_obstacle,
)
from lifeanim.engines.compiled import hash_cells
from lifeanim.engines.compiled.forest import DEPTH, LEAF_LEVEL, LEVELS, WORK
from lifeanim.engines.compiled.hash_cells import LEVEL, POPULATION, TOO_MANY
from lifeanim.engines.compiled.hash_steps import FRAME, HEADROOM, NODE, STEP, descend
from lifeanim.engines.compiled.logic import circuit_for
from lifeanim.engines.store import Store
from lifeanim.engines.trees import harvest, plant
from lifeanim.engines.views import view_of
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.life.pattern import Pattern
from lifeanim.life.rule.lifelike import LifeLike

_TURN_COST = 450  # one unit of the compiled code's work, in units of roughly a nanosecond
_TURNS_A_CALL = 2**16


class HashLife:
    def __init__(self, pattern: Pattern, generation: int = 0, memory: int = MEMORY_CAP) -> None:
        if obstacle := hashlife_obstacle(pattern):
            raise LifeanimError(f"HashLife cannot run {obstacle}. Use the tiles engine.")
        self.generation = generation
        assert isinstance(pattern.rule, LifeLike)
        self._rule, self._topology, self._name = pattern.rule, pattern.topology, pattern.name
        self._circuit = circuit_for(self._rule.phases)
        self._store = Store(memory)
        self._root = plant(self._store, pattern.cells)

    @property
    def work(self) -> int:
        """The work done so far, in units of roughly a nanosecond."""
        return int(self._store.forest.state[WORK]) * _TURN_COST

    @property
    def population(self) -> int:
        population = int(self._store.facts(self._root)[self._root, POPULATION])
        return population if population < TOO_MANY else self.snapshot().population

    @property
    def bounds(self) -> Box | None:
        return self._bounds_of(self._root)

    def advance(self, generations: int) -> None:
        self.advance_within(generations, math.inf)

    def advance_within(self, generations: int, work: float) -> bool:
        """Advance, unless that takes more than `work`: then stay at this generation, and give False."""
        check_advance(self.generation, generations)
        generations = int(generations)
        if generations and (bounds := self.bounds):
            # The result is the root's centre, which must hold whatever light can reach.
            level = max(_level_around(bounds.grown(generations)), (generations - 1).bit_length() + 1) + 1
            result = self._result(level, generations, self.work + work)
            if result is None:
                return False
            check_reach(self._bounds_of(result))
            self._root = result
        self.generation += generations
        return True

    def populations(self, generations: int) -> NDArray[np.int64]:
        check_populations(self.generation, generations)
        populations = np.empty(generations, np.int64)
        for generation in range(generations):
            self.advance(1)
            if (population := self.population) >= 2**63:
                raise LifeanimError(
                    f"A population of {population:,} is too large for a series of populations."
                )
            populations[generation] = population
        return populations

    def window(self, box: Box) -> Grid:
        check_window(box)
        return self._drawn(np.zeros((box.height, box.width), np.uint8), box, 0)

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        check_window(blocks)
        return self._drawn(np.zeros((blocks.height, blocks.width), np.float32), blocks, shift)

    def snapshot(self) -> Pattern:
        if bounds := self.bounds:
            self._resize(_level_around(bounds))
        return Pattern(harvest(self._store, self._root), self._rule, self._topology, self._name)

    def copy(self) -> "HashLife":
        twin = copy.copy(self)
        twin._circuit, twin._store = circuit_for(self._rule.phases), Store(self._store.memory)
        kept = self._store.reachable(np.array([self._root]), results=False)
        twin._root = int(twin._store.take(self._store, kept)[self._root])
        return twin

    def _bounds_of(self, root: int) -> Box | None:
        if not root:
            return None
        left, top, right, bottom, _, level = self._store.facts(root)[root].tolist()
        half = 1 << level - 1
        return Box.between(left - half, top - half, half - right, half - bottom)

    def _resize(self, level: int) -> None:
        """Add empty space around the root, or take it away."""
        store = self._store
        if not store.has_room(5 * LEVELS):
            self._root = int(store.make_room(np.array([self._root]))[0])
        change = level - int(store.facts(self._root)[self._root, LEVEL])
        quarters = store.forest.nodes[self._root, :4]
        for _ in range(change):
            quarters = store.nodes(np.diag(quarters)[:, ::-1])
        for _ in range(-change):
            quarters = store.forest.nodes[quarters, [3, 2, 1, 0]]
        self._root = int(store.nodes(quarters[None])[0])

    def _result(self, level: int, generations: int, work_limit: float) -> int | None:
        self._resize(level)
        store, stack = self._store, np.zeros((LEVELS + 1, FRAME), np.int64)
        stack[level, NODE], stack[level, STEP], store.forest.state[DEPTH] = self._root, generations, level
        while not descend(store.forest, self._circuit, stack, level, _TURNS_A_CALL):
            if self.work > work_limit:
                return None
            if not store.has_room(HEADROOM):
                stack[: store.forest.state[DEPTH]] = 0
                squares = stack[:, : NODE + 1]
                squares[:] = store.make_room(squares.ravel()).reshape(squares.shape)
                self._root = int(stack[level, NODE])
        return int(stack[level + 1, 0])

    def _drawn(self, picture: NDArray[Any], blocks: Box, shift: int) -> NDArray[Any]:
        if self._root and (view := view_of(blocks, shift)):
            stack = np.empty((4 * LEVELS, 3), np.int64)
            draw = hash_cells.draw_states if picture.dtype == np.uint8 else hash_cells.draw_counts
            if not draw(self._store.forest, self._store.facts(self._root), self._root, view, picture, stack):
                raise LifeanimError(f"A pixel would hold more than {TOO_MANY:,} cells. Zoom in.")
        return picture


def _level_around(box: Box) -> int:
    """The level of the smallest root that holds a box."""
    reach = max(-box.x, -box.y, box.right, box.bottom)
    return max((reach - 1).bit_length(), LEAF_LEVEL) + 1
