"""Taking the marks off a pattern under a History rule."""

from dataclasses import replace

import numpy as np

from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.history import WALL, History

_LIVE_CELLS_AND_WALLS = np.array([state if state == WALL else state & 1 for state in range(256)], np.uint8)


def without_marks(pattern: BasePattern) -> BasePattern:
    """Return a pattern in which the same cells live for ever after, but none leaves a mark.

    A glider's envelope never repeats, so this is the pattern to search for a period. It is also quicker to
    run. Walls stay, since they kill. Under any rule but History, the pattern is returned as it is.
    """
    rule = pattern.rule
    if not isinstance(rule, History):
        return pattern
    cells = pattern.cells.recoded(_LIVE_CELLS_AND_WALLS)
    has_walls = cells.highest_state == WALL
    return replace(
        pattern, cells=cells, rule=History(rule.base, leaves_marks=False) if has_walls else rule.base
    )
