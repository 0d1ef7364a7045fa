"""Finds what a pattern ends as.

Only populations are recorded on the way. Whatever repeats has a population that repeats, and a gun or a
puffer has one that grows steadily, so a rhythm in the populations proposes a period. It may be a divisor of
the true one (a blinker always has three cells) or a coincidence, so every answer is then confirmed on the
cells themselves.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from lifeanim.analysis.escapes import Escape, find_escape
from lifeanim.analysis.puffers import Puffer, find_puffer
from lifeanim.analysis.repeats import find_cycle, first_repeat
from lifeanim.analysis.rhythm import Populations, find_rhythm, steady_from
from lifeanim.engines import launch
from lifeanim.engines.universe import Universe
from lifeanim.life.marks import without_marks
from lifeanim.life.pattern import BasePattern

DEFAULT_LIMIT = 50_000
FIRST_LOOK = 32  # generations; after it, each look comes a third later than the one before
PROGRESS_STRIDE = 256  # generations between reports of progress
EXPLOSION = 500_000  # cells: a pattern that has grown tenfold and past this is given up
BREEDING = 50_000  # cells: with limited effort, so is one that is past this and fills an area
AREA_GROWTH = 3  # in twice the time a line of debris doubles, and an area grows fourfold
LARGE_PATTERN = 1000  # cells. A large gun or puffer shows its period before it has doubled,
MOST_OUTPUT = 12_000  # and gained this many, so with limited effort one that has not is given up too
SMALL_EFFORT = 3e7  # but not before this
MOST_CELLS_TO_SPLIT = 1_000_000
SLOWEST_LAP = 4  # generations a cell: so long does a glider take to come round a torus

Kind = Literal["empty", "still life", "oscillator", "spaceship", "gun", "puffer", "rake", "ash", "unknown"]
GROWING_KINDS = ("gun", "puffer", "rake")
Progress = Callable[[int, int], None]  # is told the generations done, and the most that there can be


@dataclass(frozen=True)
class Ending:
    """What a pattern ends as. All but `kind` are None when it is unknown."""

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    settles_at: int | None = None


@dataclass(frozen=True)
class Findings:
    """An ending, and all that was learnt on the way to it."""

    ending: Ending
    populations: Populations  # of every generation that was looked at, from 0
    universe: Universe  # at the last of those generations. Copy it to run it on.
    escape: Escape | None = None  # of a gun or of ash, at that generation
    puffer: Puffer | None = None  # of a puffer or a rake, at that generation

    @property
    def population(self) -> int | None:
        """The population at `settles_at`."""
        return None if self.ending.settles_at is None else int(self.populations[self.ending.settles_at])


def examine(
    pattern: BasePattern,
    limit: int = DEFAULT_LIMIT,
    engine: str | None = None,
    effort: float = math.inf,
    progress: Progress | None = None,
) -> Findings:
    """Run a pattern until its ending is confirmed.

    It looks at `limit` generations, or fewer if it explodes or their populations add up to `effort`.
    A History rule's marks are left out: they never affect a live cell, and would never repeat.
    """
    pattern = without_marks(pattern)
    first = launch(pattern, engine)
    universe = first.copy()
    populations = np.array([universe.population])
    while True:
        stride = _next_stride(pattern, populations, limit, effort)
        if not stride and populations[-1]:
            return Findings(Ending("unknown"), populations, universe)
        populations = np.concatenate([populations, *_run(universe, stride, limit, progress)])
        if findings := _confirmed_ending(pattern, first, universe, populations, limit):
            return findings


def _run(
    universe: Universe, generations: int, limit: int, progress: Progress | None
) -> Iterator[Populations]:
    """Yield the populations of the next generations, in parts between which progress is reported."""
    longest = PROGRESS_STRIDE if progress else limit
    for left in range(generations, 0, -longest):
        yield universe.populations(min(left, longest))
        if progress:
            progress(universe.generation, limit)


def _next_stride(pattern: BasePattern, populations: Populations, limit: int, effort: float) -> int:
    """Return how many generations to run before the next look, or 0 to give up."""
    generation, population = len(populations) - 1, int(populations[-1])
    if not pattern.topology.board and _grows_too_fast(populations, has_limited_effort=effort < math.inf):
        return 0
    # A population that never changes, as in WireWorld, proposes no period, so each look is a long search.
    stride = generation // 3 if np.ptp(populations) else generation
    stride = min(max(FIRST_LOOK, stride), limit - generation)
    if effort < math.inf:
        stride = min(stride, int(effort - populations.sum(dtype=float)) // max(population, 1))
    return max(stride, 0)


def _grows_too_fast(populations: Populations, has_limited_effort: bool) -> bool:
    """Return whether a pattern has grown so much that its ending is no longer worth looking for."""
    first, halfway, last = (int(populations[at]) for at in (0, (len(populations) - 1) // 2, -1))
    if last > max(EXPLOSION, 10 * first):
        return True
    fills_an_area = last > max(BREEDING, 10 * first, AREA_GROWTH * halfway)
    has_doubled = first >= LARGE_PATTERN and last - first > max(MOST_OUTPUT, first)
    return has_limited_effort and (fills_an_area or (has_doubled and populations.sum() > SMALL_EFFORT))


def _confirmed_ending(
    pattern: BasePattern, first: Universe, universe: Universe, populations: Populations, limit: int
) -> Findings | None:
    """Return the findings if the ending can be confirmed at this generation."""
    if not populations[-1]:
        return Findings(Ending("empty", 1, (0, 0), int(populations.argmin())), populations, universe)
    topology = pattern.topology
    rhythm = find_rhythm(populations, may_grow=topology.is_plane)
    if not rhythm or (rhythm := math.lcm(rhythm, pattern.rule.phase_count)) >= len(populations):
        return None
    growth = populations[-1] - populations[-1 - rhythm]
    lap = SLOWEST_LAP * math.lcm(topology.width, topology.height)
    longest_period = min(limit, max(universe.generation, lap))
    cycle = None if growth else find_cycle(universe, rhythm, longest_period, topology)
    has_walls = pattern.cells.population != pattern.population  # which a ship leaves behind, or runs into
    if cycle and not (has_walls and any(cycle.displacement)):
        changed = np.flatnonzero(populations[rhythm:] != populations[:-rhythm])
        since = first_repeat(first, int(changed[-1]) + 1 if len(changed) else 0, cycle.period, topology)
        moves = any(cycle.displacement)
        kind: Kind = "spaceship" if moves else "still life" if cycle.period == 1 else "oscillator"
        return Findings(Ending(kind, cycle.period, cycle.displacement, since), populations, universe)
    if growth < 0 or not topology.is_plane or populations[-1] > MOST_CELLS_TO_SPLIT:
        return None
    if escape := find_escape(universe, rhythm, emitting=growth > 0):
        lag = math.lcm(rhythm, escape.period, *(ship.cycle.period for ship in escape.ships))
        if (settled := _settling_time(universe, populations, lag, limit)) is not None:
            ending = Ending("gun" if growth else "ash", escape.period, (0, 0), settled)
            return Findings(ending, populations, universe, escape=escape)
    elif growth and pattern.bounds and (puffer := find_puffer(universe, rhythm, pattern.bounds)):
        cycle, lag = puffer.cycle, math.lcm(rhythm, puffer.cycle.period)
        if (settled := _settling_time(universe, populations, lag, limit)) is not None:
            ending = Ending("rake" if puffer.is_rake else "puffer", cycle.period, cycle.displacement, settled)
            return Findings(ending, populations, universe, puffer=puffer)
    return None


def _settling_time(universe: Universe, populations: Populations, lag: int, limit: int) -> int | None:
    """Return the generation from which the population is steady, if it stays so for three more cycles."""
    if lag > limit:
        return None
    since = steady_from(np.append(populations, universe.copy().populations(3 * lag)), lag)
    return since if since <= universe.generation else None
