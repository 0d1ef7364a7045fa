"""Decides whether a compiled engine is worth the time that it takes to load.

Work is in units of roughly a nanosecond. An engine that has never been compiled takes many seconds, so
unless the work ahead is longer still, another process compiles it while this one carries on without it.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from lifeanim.engines import code_cache

LOADING_NUMBA = 400_000_000
COMPILING = 8_000_000_000

_LONGEST_WAIT = 3 * COMPILING  # for the other process, which may have failed
_BETWEEN_LOOKS = 100_000_000  # at the cache, while waiting

_numpy_work = 0  # in the whole process, since it loads numba only once for all its universes
_compilations = 0  # that are under way on other threads, one within another


def note_numpy_work(work: int) -> None:
    """Count work that a compiled engine would have spared."""
    global _numpy_work
    _numpy_work += work


def discount_numpy_work(work: int) -> None:
    """Stop counting some work, because nobody had to wait for it."""
    global _numpy_work
    _numpy_work = max(_numpy_work - work, 0)


def note_compilation(begins: bool) -> None:
    """Note that this process begins or ends compiling a function."""
    global _compilations
    _compilations += 1 if begins else -1


def expect_much_work() -> None:
    """Tell `auto` that this process will run so many patterns that a compiled engine is sure to pay."""
    note_numpy_work(LOADING_NUMBA)


def is_worth_loading(engine: str, work_ahead: int) -> bool:
    """Return whether to take up tiles or hashlife now, given the work that lies ahead without it."""
    if _compilations and work_ahead <= COMPILING:
        return False  # so that a window plays on, and does not wait for the thread that plans its film
    if _is_imported(f"{engine}.engine"):
        return True
    work = _numpy_work + work_ahead
    if work < LOADING_NUMBA and not _is_imported("compiled.jit"):
        return False
    if work_ahead > COMPILING or _numpy_work > _LONGEST_WAIT or _is_compiled(engine, work // _BETWEEN_LOOKS):
        return True
    _compile_elsewhere(engine)
    return False


def _is_imported(module: str) -> bool:
    """Return whether a module of the engines has been imported."""
    return f"{__package__}.{module}" in sys.modules


@lru_cache(maxsize=2)
def _is_compiled(engine: str, moment: int) -> bool:
    """Return whether the cache holds an engine, looking only once for each `moment`."""
    return code_cache.holds(engine)


@cache
def _compile_elsewhere(engine: str) -> None:
    """Start a process that compiles an engine into the cache. It may outlive this one by some seconds."""
    if not code_cache.folder() or not sys.executable or getattr(sys, "frozen", False):
        return
    this_package = str(Path(__file__).parents[2])  # and no other copy of lifeanim
    path = os.pathsep.join(filter(None, [this_package, os.environ.get("PYTHONPATH")]))
    with suppress(OSError):
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.precompile", engine],
            env=os.environ | {"PYTHONPATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
