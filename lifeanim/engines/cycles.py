"""Noticing that a world has come back to the same cells, so that a long jump can skip whole periods."""

from lifeanim.engines.universe import Universe

# Looking every so many generations finds a multiple of the period, and sooner if they share factors.
_STRIDES = (12, 60, 840, 5040, 55440)
_LOOK_WORK, _LOOK_WORK_A_CELL = 400_000, 50  # work to do between looks, so that they add little to it


def advance_to_repeat(universe: Universe, until: int, pace: int) -> int | None:
    """Advance towards a generation until the cells repeat, and return a multiple of their period.

    Return None if they do not repeat on the way. `pace` is the work of one generation. This is Brent's
    method: compare with one earlier moment, and move that moment up at ever longer intervals.
    """
    between_looks = _LOOK_WORK + _LOOK_WORK_A_CELL * universe.population
    stride = next((stride for stride in _STRIDES if stride * pace >= between_looks), _STRIDES[-1])
    looks = 1
    while until - universe.generation > 2 * looks * stride:
        earlier, outline = universe.copy(), (universe.population, universe.bounds)
        for _ in range(looks):
            universe.advance(stride)
            if (
                universe.population,
                universe.bounds,
            ) == outline and universe.snapshot() == earlier.snapshot():
                return universe.generation - earlier.generation
        looks *= 2
    return None
