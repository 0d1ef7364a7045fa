"""The engines by name, and what each can run. Only the compiled ones import numba."""

import os
from typing import TYPE_CHECKING, TypeAlias

from lifeanim.engines.padded import Padded
from lifeanim.errors import LifeanimError
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.lifelike import LifeLike

if TYPE_CHECKING:
    from lifeanim.engines.hashlife.engine import HashLife
    from lifeanim.engines.tiles.engine import Tiles

ENGINES = ("auto", "padded", "tiles", "hashlife")
Engine: TypeAlias = "Padded | Tiles | HashLife"


def new_engine(name: str, pattern: BasePattern, generation: int = 0) -> Engine:
    """Return a universe on the engine of this name."""
    if reason := obstacle(name, pattern):
        raise LifeanimError(f"The {name} engine cannot run {reason}. Use the auto engine.")
    if name == "tiles":
        from lifeanim.engines.tiles.engine import Tiles

        return Tiles(pattern, generation)
    return new_hashlife(pattern, generation) if name == "hashlife" else Padded(pattern, generation)


def new_hashlife(pattern: BasePattern, generation: int) -> "HashLife":
    """Return a HashLife universe."""
    from lifeanim.engines.hashlife.engine import HashLife

    return HashLife(pattern, generation)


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
