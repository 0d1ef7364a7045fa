"""The ways to make a film smaller, from the least missed to the most."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from lifeanim.errors import LifeanimError, UsageError
from lifeanim.plan import Director, Plan, Thrift

WIKI_PIXELS = 12_500_000  # width x height x frames: above it, MediaWiki shows a still thumbnail
_QUARTER = Fraction(1, 4)
# Shrink, smallest cell, plainness and thinning; then what a video adds to its CRF.
_LADDER = [
    (Thrift(), 0),
    (Thrift(), 4),
    (Thrift(3 * _QUARTER, 5), 4),
    (Thrift(2 * _QUARTER, 5), 6),
    (Thrift(2 * _QUARTER, 5, 1), 6),
    (Thrift(2 * _QUARTER, 4, 1), 8),
    (Thrift(2 * _QUARTER, 4, 2), 8),
    (Thrift(Fraction(2, 5), 3, 2), 8),
    (Thrift(Fraction(1, 3), 2, 2), 10),
    (Thrift(_QUARTER, 2, 2), 10),
    (Thrift(_QUARTER, 2, 2, 2), 10),
    (Thrift(_QUARTER, 2, 2, 3), 12),
    *((Thrift(Fraction(1, 6), 1, 2, thinning), 12) for thinning in (3, 4, 6, 9, 13, 20, 30, 50, 100)),
]


@dataclass(frozen=True)
class Rung:
    plan: Plan
    coarsening: int

    def changes_from(self, full: Plan) -> list[str]:
        plan, changes = self.plan, []
        before, after = full.view(0).zoom, plan.view(0).zoom
        if plan.size != full.size:
            steady = before >= 1 and not plan.scene.zooms
            changes.append(
                f"cell {before} to {after}"
                if steady
                else "size {}x{} to {}x{}".format(*full.size, *plan.size)
            )
        if len(plan.look.palette.theme.trail) < len(full.look.palette.theme.trail):
            changes.append("no trails")
        if plan.look.palette.ages < full.look.palette.ages:
            changes.append("one colour of cell")
        if before >= full.look.grid_from and after < plan.look.grid_from:
            changes.append("no grid")
        if plan.timeline.frames != full.timeline.frames:
            changes.append(f"a longer step, with {plan.timeline.frames:,} of {full.timeline.frames:,} frames")
        if self.coarsening:
            changes.append("stronger compression")
        return changes


def rungs(director: Director, video: bool, moving: bool) -> list[Rung]:
    """Every distinct way to make the scene, best first. Under the wiki preset, those within its limit."""
    full = director.plan()
    weighed = bool(director.scene.max_size)
    found: dict[tuple[str, ...], Rung] = {}
    for rung in _ladder(director, video and weighed, moving, weighed):
        pixels = rung.plan.size[0] * rung.plan.size[1] * (rung.plan.timeline.frames if moving else 1)
        if director.scene.preset != "wiki" or pixels <= WIKI_PIXELS:
            found.setdefault((*rung.changes_from(full), str(rung.coarsening)), rung)
            if not weighed:
                break
    if not found:
        raise LifeanimError(
            f"The film cannot be brought within the wiki preset's {WIKI_PIXELS:,} pixels over all frames. "
            "Shorten it, or give a smaller size or view."
        )
    return list(found.values())


def _ladder(director: Director, coarsen: bool, thin: bool, fade: bool) -> Iterator[Rung]:
    for thrift, coarsening in _LADDER:
        thrift = Thrift(
            thrift.shrink, thrift.smallest_cell, thrift.plainness * fade, thrift.thinning if thin else 1
        )
        try:
            yield Rung(director.plan(thrift), coarsening * coarsen)
        except UsageError:
            continue  # too narrow for its caption


def first_that_fits(candidates: list[Rung], fits: Callable[[Rung], bool]) -> Rung | None:
    """Tries the full film, then bisects. The last call of `fits` that was true is for the rung returned."""
    best, low, high = None, 0, len(candidates)
    while low < high:
        middle = (low + high) // 2 if low else 0
        if fits(candidates[middle]):
            best, high = candidates[middle], middle
        else:
            low = middle + 1
    return best
