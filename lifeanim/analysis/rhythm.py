"""Reads a record of populations for the rhythm that it has fallen into.

A record is steady with a lag if every lag-th population lies on a straight line, whichever one is taken
first. That covers whatever repeats, a glider gun, and a gun whose ships swell and shrink as they fly.
"""

import numpy as np
from numpy.typing import NDArray

Populations = NDArray[np.int64]

SHORTEST_SPAN = 16  # generations that must fit a rhythm for it to be proposed
LONGEST_SPAN = 256
FIRST_COMPARISONS = 3  # made for all lags at once, which rules out nearly all of them


def find_rhythm(populations: Populations, may_grow: bool) -> int | None:
    """Return the shortest lag with which the end of the record is steady, or None.

    Changes that simply repeat are looked for first, since they show after two cycles and not three.
    """
    return _repeating_lag(np.diff(populations)) or (_steady_lag(populations) if may_grow else None)


def steady_from(populations: Populations, lag: int) -> int:
    """Return the first generation from which the record is steady. Its last two cycles are taken to be."""
    unsteady = np.flatnonzero(_second_differences(populations, lag))
    return int(unsteady[-1]) + 1 if len(unsteady) else 0


def _repeating_lag(changes: Populations) -> int | None:
    """Return the shortest lag at which the latest changes in population were seen before."""
    recent = _span_to_fit(len(changes))
    lags = np.arange(1, len(changes) - recent + 1)
    for back in range(1, min(recent, FIRST_COMPARISONS) + 1):
        lags = lags[changes[-back - lags] == changes[-back]]
    for lag in lags.tolist():
        # A whole cycle has to repeat, as far as the record goes.
        span = min(max(recent, lag), len(changes) - lag)
        if np.array_equal(changes[-span - lag : -lag], changes[-span:]):
            return int(lag)
    return None


def _steady_lag(populations: Populations) -> int | None:
    """Return the shortest lag over which the latest gains in population equal those before them."""
    recent = _span_to_fit(len(populations))
    lags = np.arange(1, (len(populations) - recent) // 2 + 1)
    for back in range(1, min(recent, FIRST_COMPARISONS) + 1):
        lags = lags[populations[-back] + populations[-back - 2 * lags] == 2 * populations[-back - lags]]
    for lag in lags.tolist():
        if not _second_differences(populations[-max(recent, lag) - 2 * lag :], lag).any():
            return int(lag)
    return None


def _second_differences(populations: Populations, lag: int) -> Populations:
    """Return, for each generation, how much more the second of the next two cycles gains than the first."""
    gains = populations[lag:] - populations[:-lag]
    return gains[lag:] - gains[:-lag]


def _span_to_fit(length: int) -> int:
    """Return how many generations at the end of a record of this length must fit a rhythm."""
    return min(max(SHORTEST_SPAN, min(length // 3, LONGEST_SPAN)), length // 2)
