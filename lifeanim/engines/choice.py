"""Starts a universe on the engine asked for."""

from lifeanim.engines.auto import Auto
from lifeanim.engines.checks import check_reach, obstacle
from lifeanim.engines.padded import Padded
from lifeanim.engines.world import Universe
from lifeanim.errors import LifeanimError, UsageError, suggestion
from lifeanim.life.pattern import BasePattern

ENGINES = ("auto", "padded", "tiles", "hashlife")


def launch(pattern: BasePattern, engine: str | None = None) -> Universe:
    """Return a universe at generation 0, by default on `auto`. Only the compiled engines import numba."""
    if engine is not None and engine not in ENGINES:
        raise UsageError(
            f"The engines are {', '.join(ENGINES)}, not {engine!r}.{suggestion(engine, ENGINES)}"
        )
    check_reach(pattern.cells.bounds)
    if unsuitable := pattern.rule.world_obstacle(pattern.topology):
        raise LifeanimError(unsuitable)
    if engine and (hindrance := obstacle(engine, pattern)):
        raise LifeanimError(f"The {engine} engine cannot run {hindrance}. Use the auto engine.")
    if engine == "tiles":
        from lifeanim.engines.tiles.engine import Tiles

        return Tiles(pattern)
    if engine == "hashlife":
        from lifeanim.engines.hashlife.engine import HashLife

        return HashLife(pattern)
    return Padded(pattern) if engine == "padded" else Auto(pattern)
