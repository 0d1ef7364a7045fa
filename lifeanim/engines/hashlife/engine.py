"""The HashLife engine: a quadtree that remembers the future of every square it has seen.

`compiled/hash_steps.py` has the algorithm.
"""

import copy
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled import hash_cells
from lifeanim.engines.compiled.forest import BIT_LEAF_LEVEL, BYTE_LEAF_LEVEL, DEPTH, LEVELS, WORK
from lifeanim.engines.compiled.hash_cells import LEVEL, POPULATION, TOO_MANY
from lifeanim.engines.compiled.hash_steps import FRAME, HEADROOM, NODE, STEP, descend
from lifeanim.engines.compiled.logic import circuit_for
from lifeanim.engines.compiled.paint import region_of
from lifeanim.engines.hashlife.outcomes import OutcomeCache
from lifeanim.engines.hashlife.store import Store
from lifeanim.engines.hashlife.trees import cells_under, root_of
from lifeanim.engines.universe import MEMORY_CAP, Universe, check_advance
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.limits import check_reach
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.lifelike import LIFE, LifeLike

_TURN_COST = 450  # one unit of the compiled code's work, in units of roughly a nanosecond
_TURNS_A_CALL = 2**16


class HashLife(Universe):
    """A `Universe` on the plane, under any rule of radius 1 that has one phase."""

    name: Literal["hashlife"] = "hashlife"
    generation = 0

    def __init__(self, pattern: BasePattern, generation: int = 0, memory: int = MEMORY_CAP) -> None:
        self.generation = generation
        self._rule, self._topology, self._name = pattern.rule, pattern.topology, pattern.name
        bit_rule = self._rule if isinstance(self._rule, LifeLike) and self._rule.states == 2 else None
        # Compiled code takes both a circuit and outcomes, and uses the one that suits the leaves.
        self._phases = (bit_rule or LIFE).phases
        self._circuit, self._outcome_cache = circuit_for(self._phases), OutcomeCache(self._rule)
        self._store = Store(memory, BIT_LEAF_LEVEL if bit_rule else BYTE_LEAF_LEVEL, self._rule.counted_bits)
        self._root = root_of(self._store, pattern.cells)

    @property
    def work(self) -> int:
        """The work done so far, in units of roughly a nanosecond."""
        return int(self._store.forest.state[WORK]) * _TURN_COST + self._outcome_cache.work

    @property
    def population(self) -> int:
        """The number of cells that count."""
        population = int(self._store.facts(self._root)[self._root, POPULATION])
        return population if population < TOO_MANY else self.snapshot().population

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that count."""
        return self._bounds_of(self._root)

    def _advance(self, generations: int) -> None:
        self.advance_within(generations, math.inf)

    def advance_within(self, generations: int, work: float) -> bool:
        """Advance, unless that takes more than `work`: then stay at this generation, and return False."""
        check_advance(self.generation, generations)
        generations = int(generations)
        if generations and (bounds := self.bounds):
            # The result is the root's centre, which must hold whatever light can reach.
            level = max(self._level_around(bounds.grown(generations)), (generations - 1).bit_length() + 1) + 1
            result = self._result(level, generations, self.work + work)
            if result is None:
                return False
            check_reach(self._bounds_of(result))
            self._root = result
        self.generation += generations
        return True

    def _populations(self, generations: int) -> NDArray[np.int64]:
        populations = np.empty(generations, np.int64)
        for generation in range(generations):
            self._advance(1)
            if (population := self.population) >= 2**63:
                raise LifeanimError(f"A population of {population:,} is too large for a series.")
            populations[generation] = population
        return populations

    def snapshot(self) -> BasePattern:
        """Return the world as it is now, as a quadtree."""
        if self._root:
            self._resize(self._level_around(self.bounds or Box(0, 0, 0, 0)))
        return BasePattern(cells_under(self._store, self._root), self._rule, self._topology, self._name)

    def copy(self) -> "HashLife":
        """Return an independent universe at the same generation, without the results that this one knows."""
        twin = copy.copy(self)
        twin._circuit, twin._outcome_cache = circuit_for(self._phases), self._outcome_cache.copy()
        twin._store = Store(self._store.memory, self._store.leaf_level, self._store.counted)
        kept = self._store.reachable(np.array([self._root]), results=False)
        twin._root = int(twin._store.take(self._store, kept)[self._root])
        return twin

    def _bounds_of(self, root: int) -> Box | None:
        """Return the smallest box around the cells that count under a root."""
        left, top, right, bottom, population, level = self._store.facts(root)[root].tolist()
        if not population:
            return None
        half = 1 << level - 1
        return Box.between(left - half, top - half, half - right, half - bottom)

    def _level_around(self, box: Box) -> int:
        """Return the level of the smallest root that holds a box, and any marks that lie outside it."""
        reach = max(-box.x, -box.y, box.right, box.bottom)
        level = max((reach - 1).bit_length(), self._store.leaf_level) + 1
        if self._rule.state_meaning != "history":
            return level
        nodes, needed = self._store.forest.nodes, int(self._store.facts(self._root)[self._root, LEVEL])
        quarters = nodes[self._root, :4]
        while needed > level:
            inner = nodes[quarters, [3, 2, 1, 0]]
            if np.count_nonzero(nodes[quarters, :4]) > np.count_nonzero(inner):
                return needed
            quarters, needed = inner, needed - 1
        return level

    def _resize(self, level: int) -> None:
        """Add empty space around the root, or take it away."""
        store = self._store
        while not store.has_room(5 * LEVELS):
            self._root = int(store.make_room(np.array([self._root]), 5 * LEVELS)[0])
        change = level - int(store.facts(self._root)[self._root, LEVEL])
        quarters = store.forest.nodes[self._root, :4]
        for _ in range(change):
            quarters = store.nodes(np.diag(quarters)[:, ::-1])
        for _ in range(-change):
            quarters = store.forest.nodes[quarters, [3, 2, 1, 0]]
        self._root = int(store.nodes(quarters[None])[0])

    def _result(self, level: int, generations: int, work_limit: float) -> int | None:
        """Return the centre of the root, at this level, some generations on, or None past the limit."""
        self._resize(level)
        store, stack = self._store, np.zeros((LEVELS + 1, FRAME), np.int64)
        stack[level, NODE], stack[level, STEP], store.forest.state[DEPTH] = self._root, generations, level
        while not descend(
            store.forest, self._circuit, self._outcome_cache.outcomes, stack, level, _TURNS_A_CALL
        ):
            self._outcome_cache.fill_missing()
            if self.work > work_limit:
                return None
            if not store.has_room(HEADROOM):
                stack[: store.forest.state[DEPTH]] = 0
                squares = stack[:, : NODE + 1]
                squares[:] = store.make_room(squares.ravel(), HEADROOM).reshape(squares.shape)
                self._root = int(stack[level, NODE])
        return int(stack[level + 1, 0])

    def _draw(self, picture: NDArray[Any], blocks: Box, shift: int) -> None:
        if self._root and (region := region_of(blocks, shift)):
            store, stack = self._store, np.empty((4 * LEVELS, 3), np.int64)
            draw, facts = hash_cells.draw[picture.dtype], store.facts(self._root)
            if not draw(store.forest, facts, self._root, store.counted, region, picture, stack):
                raise LifeanimError(f"A pixel would hold more than {TOO_MANY:,} cells. Zoom in.")
