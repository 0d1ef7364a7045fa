"""Starts a universe on the engine asked for."""

from lifeanim.engines.auto import Auto, new_engine
from lifeanim.engines.checks import obstacle
from lifeanim.engines.universe import Universe
from lifeanim.errors import LifeanimError, UsageError, suggestion
from lifeanim.life.limits import check_reach
from lifeanim.life.pattern import BasePattern

ENGINES = ("auto", "padded", "tiles", "hashlife")


def launch(pattern: BasePattern, engine: str | None = None) -> Universe:
    """Return a universe at generation 0, by default on `auto`."""
    if engine is not None and engine not in ENGINES:
        raise UsageError(
            f"The engines are {', '.join(ENGINES)}, not {engine!r}.{suggestion(engine, ENGINES)}"
        )
    check_reach(pattern.cells.bounds)
    if unsuitable := pattern.rule.world_obstacle(pattern.topology):
        raise LifeanimError(unsuitable)
    if engine and (hindrance := obstacle(engine, pattern)):
        raise LifeanimError(f"The {engine} engine cannot run {hindrance}. Use the auto engine.")
    return new_engine(engine, pattern) if engine and engine != "auto" else Auto(pattern)
