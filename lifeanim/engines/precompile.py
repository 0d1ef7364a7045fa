"""Compiles an engine into the cache. `loading` runs this module as a process of its own."""

import sys
from contextlib import suppress

from filelock import FileLock, Timeout

from lifeanim.engines import code_cache, launch
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import BasePattern


def precompile(engine: str) -> None:
    """Use each part of an engine once, unless another process is doing so."""
    with suppress(Timeout), FileLock(f"{code_cache.folder()}/lifeanim-{engine}.lock", blocking=False):
        universe = launch(BasePattern(Cells.of([0, 1, 2], [0, 0, 0])), engine)
        universe.window(Box(0, 0, 3, 3))
        universe.pooled(Box(0, 0, 1, 1), 2)
        universe.snapshot()
        universe.advance(1)  # last, since its file tells other processes that the engine is ready


if __name__ == "__main__":
    precompile(sys.argv[1])
