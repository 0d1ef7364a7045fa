"""Finds what a pattern ends as.

Only populations are recorded on the way. Whatever repeats has a population that repeats, and a gun has one
that grows by the same amount each period, so a rhythm in the populations proposes a period. It may be a
divisor of the true one (a blinker always has three cells) or a coincidence, so every answer is then
confirmed on the cells themselves.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.escapes import period_behind_ships
from lifeanim.analysis.repeats import first_repeat, repeat
from lifeanim.engines import launch
from lifeanim.engines.universe import Universe
from lifeanim.life.pattern import Pattern

DEFAULT_LIMIT = 50_000
FIRST_LOOK = 32
SHORTEST_RHYTHM = 16  # generations that must repeat to propose a period
LONGEST_RHYTHM = 256
EXPLOSION = 500_000  # cells: a pattern that has grown tenfold and past this is given up

Kind = Literal["empty", "still life", "oscillator", "spaceship", "gun", "ash", "unknown"]


@dataclass(frozen=True)
class Ending:
    """What a pattern ends as. All but `kind` are None when it is unknown."""

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    settles_at: int | None = None


def find_ending(
    pattern: Pattern, limit: int = DEFAULT_LIMIT, engine: str | None = None, effort: float = math.inf
) -> tuple[Ending, int | None]:
    """The ending, and the population at `settles_at`.

    It looks at `limit` generations, or fewer if it explodes or their populations add up to `effort`.
    """
    first = launch(pattern, engine)
    universe = first.copy()
    populations = np.array([universe.population])
    while True:
        stride = min(max(FIRST_LOOK, universe.generation // 3), limit - universe.generation)
        if effort < math.inf:
            stride = min(stride, int(effort - populations.sum(dtype=float)) // max(universe.population, 1))
        if not pattern.topology.board and populations[-1] > max(EXPLOSION, 10 * populations[0]):
            stride = 0
        if stride <= 0 and populations[-1]:
            return Ending("unknown"), None
        populations = np.append(populations, universe.populations(max(stride, 0)))
        if ending := _ending_by_now(first, universe, populations, pattern, limit):
            return ending, int(populations[ending.settles_at])


def _ending_by_now(
    first: Universe, universe: Universe, populations: NDArray[np.int64], pattern: Pattern, limit: int
) -> Ending | None:
    if not populations[-1]:
        return Ending("empty", 1, (0, 0), int(populations.argmin()))
    rhythm = _rhythm(populations)
    if not rhythm:
        return None
    rhythm = math.lcm(rhythm, pattern.rule.phase_count)
    if rhythm >= len(populations):
        return None
    growth = populations[-1] - populations[-1 - rhythm]
    board = pattern.topology.board
    # On a board there is no hurry: a glider needs four generations a cell to come round.
    patience = min(limit, max(universe.generation, 4 * math.lcm(*board[2:]) if board else 0))
    if growth == 0 and (found := repeat(universe, rhythm, patience, pattern)):
        period, shift = found
        since = first_repeat(first, _steady_from(populations, rhythm), period, pattern)
        kind: Kind = "spaceship" if any(shift) else "still life" if period == 1 else "oscillator"
        return Ending(kind, period, shift, since)
    if (
        growth >= 0
        and pattern.topology.is_plane
        and (behind := period_behind_ships(universe, rhythm, growth > 0))
    ):
        # The populations may follow the whole period for longer than they follow the rhythm.
        since = min(_steady_from(populations, span) for span in (rhythm, behind) if span < len(populations))
        return Ending("gun" if growth else "ash", behind, (0, 0), since)
    return None


def _rhythm(populations: NDArray[np.int64]) -> int | None:
    """The shortest lag at which the latest changes in population were seen before."""
    changes = np.diff(populations)
    recent = min(max(SHORTEST_RHYTHM, min(len(changes) // 3, LONGEST_RHYTHM)), len(changes) // 2)
    lags = np.arange(1, len(changes) - recent + 1)
    for back in range(1, min(recent, 3) + 1):
        lags = lags[changes[-back - lags] == changes[-back]]
    for lag in lags.tolist():
        # A whole cycle has to repeat, as far as the record goes.
        span = min(max(recent, lag), len(changes) - lag)
        if np.array_equal(changes[-span - lag : -lag], changes[-span:]):
            return int(lag)
    return None


def _steady_from(populations: NDArray[np.int64], lag: int) -> int:
    """The first generation from which the population gains the same in every `lag` generations."""
    gains = populations[lag:] - populations[:-lag]
    unsteady = np.flatnonzero(gains != gains[-1])
    return int(unsteady[-1]) + 1 if len(unsteady) else 0
