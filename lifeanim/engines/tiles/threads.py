"""Steps a very busy field of tiles on several threads."""

import os
from concurrent.futures import ThreadPoolExecutor

from lifeanim.engines.compiled import tile_steps
from lifeanim.engines.compiled.field import ACTIVE, AGE, WORK, TileField
from lifeanim.engines.compiled.logic import circuit_for
from lifeanim.engines.compiled.words import Words

# Each generation hands work to the threads and waits for them, which takes as long as some thousand tiles.
TILES_A_THREAD = 6000
_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_for(field: TileField) -> int:
    """Return how many threads a field is busy enough for."""
    return min(int(field.state[ACTIVE]) // TILES_A_THREAD, _CORES)


def run(
    field: TileField, phases: tuple[bytes, ...], threads: int, until: int, work: int, populations: Words
) -> bool:
    """Step as `tile_steps.run` does. A tile reads one generation and writes the other, so none clash."""
    state, circuits = field.state, [circuit_for(phases) for _ in range(threads)]
    work += state[WORK]
    with ThreadPoolExecutor(threads - 1) as pool:
        while (age := int(state[AGE])) < until and state[WORK] < work and threads_for(field):
            active = tile_steps.spread(field, age & 1)
            if active < 0:
                return False
            cuts, counting = [active * n // threads for n in range(threads + 1)], len(populations) > 0
            shares = [(field, circuits[n], age, cuts[n], cuts[n + 1], counting) for n in range(threads)]
            others = [pool.submit(tile_steps.compute, *share) for share in shares[1:]]
            growth = tile_steps.compute(*shares[0]) + sum(other.result() for other in others)
            tile_steps.finish(field, active, growth, until, populations)
    return True
