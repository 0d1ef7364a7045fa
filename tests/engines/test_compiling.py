"""Getting the compiled engines: the cache, and what happens without it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lifeanim as la
from lifeanim.engines import code_cache, launch, loading

# The smallest function that is cached, and how often it was found there.
SMALL_FUNCTION = """
import numpy as np
from lifeanim.engines.compiled.forest import rehash
rehash(np.ones(4, np.int64), slots := np.zeros(8, np.int64))
print(slots.sum(), rehash.stats.cache_hits.total())
"""


def run(command, **env):
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True)


def test_machine_code_is_cached_and_compiled_again_if_damaged(folder):
    def cache_hits():
        return run([sys.executable, "-c", SMALL_FUNCTION], NUMBA_CACHE_DIR=str(folder)).stdout

    assert cache_hits() == "4 0\n"
    (code,) = folder.rglob("*.nbc")
    stored = code.read_bytes()
    start = stored.index(b"ELF") + 200
    code.write_bytes(stored[:start] + bytes(4096) + stored[start + 4096 :])
    assert cache_hits() == "4 0\n"
    assert cache_hits() == "4 1\n"


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_a_compiled_engine_is_seen_in_the_cache(engine):
    launch(la.load("acorn"), engine).advance(9)
    assert code_cache.holds(engine) or not code_cache.folder()


def test_auto_stays_on_numpy_while_another_process_compiles(new_process, monkeypatch):
    compiled, started = set(), []
    monkeypatch.setattr(loading, "LOADING_NUMBA", 0)
    monkeypatch.setattr(loading, "_is_compiled", lambda engine, moment: engine in compiled)
    monkeypatch.setattr(loading, "_compile_elsewhere", started.append)
    universe = launch(la.load("acorn"))
    universe.advance(99)
    assert (universe.engine, set(started)) == ("padded", {"tiles"})
    assert loading.is_worth_loading("tiles", 2 * loading.COMPILING)
    compiled.add("tiles")
    universe.advance(1)
    assert universe.engine == "tiles"


def test_with_numba_switched_off_auto_uses_numpy_and_a_compiled_engine_says_so(new_process, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    monkeypatch.setattr(loading, "LOADING_NUMBA", 0)
    universe = launch(la.load("acorn"))
    universe.advance(99)
    assert universe.engine == "padded"
    with pytest.raises(la.LifeanimError, match="NUMBA_DISABLE_JIT"):
        launch(la.load("acorn"), "tiles")


def test_it_says_that_it_compiles_and_needs_nowhere_to_write(folder):
    shutil.copytree(Path(la.__file__).parent, "lifeanim", ignore=shutil.ignore_patterns("__pycache__"))
    # A file where each cache folder would go stops even root.
    for obstacle in ("lifeanim/engines/compiled/__pycache__", "home"):
        Path(obstacle).touch()
    other_types = "rehash(np.ones(4, np.int32), slots)"
    done = run(
        [sys.executable, "-c", SMALL_FUNCTION + other_types],
        **dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(folder / "home")),
    )
    assert (done.returncode, done.stdout) == (0, "4 0\n")
    assert done.stderr.count("Compiling") == 1


def test_short_work_does_not_wait_for_a_thread_that_is_compiling(monkeypatch):
    from numba import njit
    from numba.core import event

    from lifeanim.engines.compiled import jit  # noqa: F401 (it listens to the compiler)

    class Asker(event.Listener):
        def on_start(self, _):
            answers.append(
                (
                    loading.is_worth_loading("tiles", 1),
                    loading.is_worth_loading("tiles", 2 * loading.COMPILING),
                )
            )

        def on_end(self, _):
            pass

    answers = []
    monkeypatch.setattr(loading, "_is_imported", lambda module: True)
    with event.install_listener("numba:compile", Asker()):
        njit(lambda: 1)()
    assert answers == [(False, True)]
    assert loading.is_worth_loading("tiles", 1)


def test_the_cache_is_sought_where_numba_writes(folder):
    program = "from lifeanim.engines import code_cache\nfrom lifeanim.engines.compiled import tile_steps\n"
    program += "print(str(code_cache.folder()) == tile_steps.run.stats.cache_path)"
    assert run([sys.executable, "-c", program], NUMBA_CACHE_DIR=str(folder)).stdout == "True\n"
