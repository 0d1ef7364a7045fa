"""What it costs this process to get a compiled engine, in units of roughly a nanosecond."""

import sys

LOADING_NUMBA = 600_000_000

_numpy_work = 0  # in the whole process, since it loads numba only once for all its universes


def note_numpy_work(work: int) -> None:
    """Count work that a compiled engine would have spared."""
    global _numpy_work
    _numpy_work += work


def expect_much_work() -> None:
    """Tell `auto` that this process will run so many patterns that a compiled engine is sure to pay."""
    note_numpy_work(LOADING_NUMBA)


def pays(engine: str, work_ahead: int) -> bool:
    """Return whether the work done in numpy and the work ahead come to what it costs to get an engine."""
    return _numpy_work + work_ahead >= cost(engine)


def cost(engine: str) -> int:
    """Return the work of getting tiles or hashlife."""
    return 0 if _numba_is_loaded() else LOADING_NUMBA


def _numba_is_loaded() -> bool:
    """Return whether either compiled engine has been imported."""
    return "lifeanim.engines.compiled.jit" in sys.modules
