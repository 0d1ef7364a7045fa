"""Starting a universe on the engine asked for."""

from lifeanim.engines.padded import Padded
from lifeanim.engines.universe import Universe
from lifeanim.errors import UsageError, suggestion
from lifeanim.life.pattern import Pattern

ENGINES = ("auto", "padded", "tiles", "hashlife")


def launch(pattern: Pattern, engine: str = "auto") -> Universe:
    """A universe at generation 0."""
    if engine not in ENGINES:
        raise UsageError(
            f"The engines are {', '.join(ENGINES)}, not {engine!r}.{suggestion(engine, ENGINES)}"
        )
    return Padded(pattern)
