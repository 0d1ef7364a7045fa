"""The numbers along a player's timeline, which are known only in part and come from several branches."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from lifeanim.direction.simulation import Series
from lifeanim.direction.timeline import Timeline
from lifeanim.viewer.window.playing.branch import Branch

SAMPLES = 1200  # along the timeline: about one a pixel


@lru_cache(maxsize=4)
def sampled_generations(timeline: Timeline, end: int) -> tuple[int, ...]:
    """Return the generations of at most `SAMPLES` frames, evenly spread from the first to frame `end`."""
    count = min(max(end, 1), SAMPLES)
    return tuple(timeline.start + timeline.elapsed(end * sample // count) for sample in range(count + 1))


def seen_series(branches: Sequence[Branch], first: int, last: int, needed: Iterable[str]) -> Series:
    """Return the rows from one generation to another. What is `needed` but not known yet is NaN."""
    parts, stops = list[Series](), [*(one.generation for one in branches[1:]), last + 1]
    for branch, stop in zip(branches, stops, strict=True):
        series = branch.series()
        rows = slice(*np.searchsorted(series["generation"], (first, stop)))
        parts.append({name: column[rows] for name, column in series.items()})
    if last not in series["generation"]:
        parts.append({"generation": np.array([last])})
    return {
        name: np.concatenate([one.get(name, np.full(len(one["generation"]), np.nan)) for one in parts])
        for name in (*series, *needed)
    }
