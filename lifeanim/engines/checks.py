"""The checks and limits that every engine shares."""

import os

from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.lifelike import LifeLike

MEMORY_CAP = 2**30  # bytes for one universe's tiles or nodes
MAX_ARRAY = 2**28  # entries in one window, pooled picture or series of populations


def check_advance(generation: int, generations: int) -> None:
    """Refuse to go backwards, or past the last generation."""
    if generations < 0:
        raise LifeanimError(f"Life does not run backwards: cannot advance by {generations:,} generations.")
    if generation + generations > MAX_GENERATION:
        raise LifeanimError(
            f"Generation {generation + generations:,} is past the limit of {MAX_GENERATION:,}."
        )


def check_window(box: Box) -> None:
    """Refuse a window that is too large to hold."""
    if box.width < 0 or box.height < 0 or box.area > MAX_ARRAY:
        raise LifeanimError(
            f"Cannot read a window of {box.width:,}x{box.height:,}: the limit is {MAX_ARRAY:,} cells."
        )


def obstacle(engine: str, pattern: BasePattern) -> str | None:
    """Return what keeps an engine from running a pattern, or None. `auto` and `padded` run every one."""
    rule = pattern.rule
    if engine in ("tiles", "hashlife") and os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        return "while NUMBA_DISABLE_JIT is set"
    if engine == "tiles" and not isinstance(rule, LifeLike):
        return f"{rule.name}, which is not a Life-like or Generations rule"
    if engine != "hashlife":
        return None
    if not pattern.topology.is_plane:
        return "a world with edges"
    if rule.radius > 1:
        return f"{rule.name}, whose range is more than 1"
    return f"{rule.name}, whose background flashes" if rule.phase_count > 1 else None
