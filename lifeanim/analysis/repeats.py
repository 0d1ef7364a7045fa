"""Confirms on the cells that a whole world comes back, and finds when it first does."""

from lifeanim.analysis.compare import advanced, contents
from lifeanim.analysis.isolation import Cycle
from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.topology import Topology

WIDEST_SWING = 32  # cells by which a world may outgrow its box before it is taken to be flying apart


class _Reference:
    """A universe's cells, kept to compare with later ones. Along an infinite side they may have moved."""

    def __init__(self, universe: Universe, topology: Topology) -> None:
        """Keep the cells that the universe has now."""
        self._topology = topology
        self._box = topology.board or universe.bounds or Box(0, 0, 0, 0)
        self._cells = contents(universe, self._box)

    def shift_to(self, universe: Universe) -> tuple[int, int] | None:
        """Return how far the kept cells have moved in a universe, or None if it holds others."""
        box = self._topology.board or universe.bounds
        if box is None or box[2:] != self._box[2:]:
            return None
        dx, dy = box.x - self._box.x, box.y - self._box.y
        if (dx and self._topology.width) or (dy and self._topology.height):
            return None
        return (dx, dy) if contents(universe, box) == self._cells else None


def find_cycle(universe: Universe, rhythm: int, longest_period: int, topology: Topology) -> Cycle | None:
    """Return the first multiple of `rhythm`, up to `longest_period`, after which the same cells are back."""
    reference, later = _Reference(universe, topology), universe.copy()
    population, bounds = universe.population, universe.bounds
    for period in range(rhythm, longest_period + 1, rhythm):
        later.advance(rhythm)
        if later.population != population:
            return None
        if shift := reference.shift_to(later):
            return Cycle(period, shift)
        if not topology.board and _flies_apart(bounds, later.bounds):
            return None
    return None


def _flies_apart(before: Box | None, after: Box | None) -> bool:
    """Return whether a box has grown much. That only saves time: a later look tries again."""
    if not before or not after:
        return False
    return max(after.width - before.width, after.height - before.height) > WIDEST_SWING


def first_repeat(first: Universe, earliest: int, period: int, topology: Topology) -> int:
    """Return the first generation from `earliest` that comes back after `period`. All later ones do too."""

    def repeats(universe: Universe) -> bool:
        """Return whether this generation comes back."""
        return _Reference(universe, topology).shift_to(advanced(universe, period)) is not None

    known = advanced(first, earliest)  # the latest generation that is known not to repeat
    if repeats(known):
        return earliest
    leap, growing = 1, True
    while leap:
        probe = advanced(known, leap)
        if repeats(probe):
            growing = False
        else:
            known = probe
        leap = leap * 2 if growing else leap // 2
    return known.generation + 1
