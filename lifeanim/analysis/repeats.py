"""Confirms on the cells that a whole world comes back, and finds when it first does."""

from lifeanim.engines.universe import Universe
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import Pattern

MOST_WINDOW_CELLS = 1 << 22  # past this, comparing lists of cells is cheaper than comparing windows


def contents(universe: Universe, box: Box) -> bytes | Cells:
    """Equal for two boxes of one size just when they hold the same cells."""
    if box.area <= MOST_WINDOW_CELLS:
        return universe.window(box).tobytes()
    cells = universe.snapshot().cells.expanded()
    return cells.where(cells.inside(box)).moved(-box.x, -box.y)


class _Likeness:
    """A universe's cells, kept to compare with later ones. Along an infinite side they may have moved."""

    def __init__(self, universe: Universe, pattern: Pattern) -> None:
        self._topology = pattern.topology
        self._box = self._topology.board or universe.bounds or Box(0, 0, 0, 0)
        self._cells = contents(universe, self._box)

    def shift_to(self, universe: Universe) -> tuple[int, int] | None:
        box = self._topology.board or universe.bounds
        if box is None or box[2:] != self._box[2:]:
            return None
        dx, dy = box.x - self._box.x, box.y - self._box.y
        if (dx and self._topology.width) or (dy and self._topology.height):
            return None
        return (dx, dy) if contents(universe, box) == self._cells else None


def repeat(
    universe: Universe, rhythm: int, patience: int, pattern: Pattern
) -> tuple[int, tuple[int, int]] | None:
    """The first multiple of `rhythm` after which the very same cells are back, and how far they moved."""
    likeness, later = _Likeness(universe, pattern), universe.copy()
    population, bounds = universe.population, universe.bounds
    for period in range(rhythm, patience + 1, rhythm):
        later.advance(rhythm)
        if later.population != population:
            return None
        if shift := likeness.shift_to(later):
            return period, shift
        if not pattern.topology.board and _flies_apart(bounds, later.bounds):
            return None
    return None


def _flies_apart(before: Box | None, after: Box | None) -> bool:
    """Only saves time: a later look tries again."""
    return bool(before and after and max(after.width - before.width, after.height - before.height) > 32)


def first_repeat(first: Universe, earliest: int, period: int, pattern: Pattern) -> int:
    """The first generation from `earliest` that comes back after `period`. All later ones do too."""

    def repeats(universe: Universe) -> bool:
        later = universe.copy()
        later.advance(period)
        return _Likeness(universe, pattern).shift_to(later) is not None

    known = first.copy()  # the latest generation that is known not to repeat
    known.advance(earliest)
    if repeats(known):
        return earliest
    leap, growing = 1, True
    while leap:
        probe = known.copy()
        probe.advance(leap)
        if repeats(probe):
            growing = False
        else:
            known = probe
        leap = leap * 2 if growing else leap // 2
    return known.generation + 1
