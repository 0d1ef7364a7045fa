"""Notices that a world has come back to the same cells, so that a long jump can skip whole periods."""

from lifeanim.engines.universe import Universe
from lifeanim.life.pattern import BasePattern

# Looking every so many generations finds a multiple of the period, and sooner if they share factors.
_STRIDES = (12, 60, 840, 5040, 55440)
_LOOK_WORK, _LOOK_WORK_A_CELL = 400_000, 50  # work to do between looks, so that they add little to it


def skip_periods(
    universe: Universe, until: int, step_work: int, may_move: bool
) -> tuple[BasePattern, int] | None:
    """Advance until the cells repeat. Return them as they last do by generation `until`, and when that is.

    Return None if they do not repeat on the way. `step_work` is the work of one generation. This is Brent's
    method: compare with one earlier moment, and move that moment up at ever longer intervals.
    """
    between_looks = _LOOK_WORK + _LOOK_WORK_A_CELL * universe.population
    stride = next((stride for stride in _STRIDES if stride * step_work >= between_looks), _STRIDES[-1])
    looks = 1
    while until - universe.generation > 2 * looks * stride:
        earlier, population, was = universe.copy(), universe.population, universe.bounds
        for _ in range(looks):
            universe.advance(stride)
            if universe.population != population:
                continue
            now = universe.bounds
            dx, dy = (now.x - was.x, now.y - was.y) if may_move and now and was else (0, 0)
            same_box = now == (was and was.moved(dx, dy))
            if same_box and (pattern := universe.snapshot()) == earlier.snapshot().moved(dx, dy):
                periods, rest = divmod(until - universe.generation, universe.generation - earlier.generation)
                return pattern.moved(dx * periods, dy * periods), until - rest
        looks *= 2
    return None
