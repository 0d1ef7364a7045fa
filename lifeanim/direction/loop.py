"""Turns a period into a loop, in which trails, ages and streams repeat as well as the cells."""

from lifeanim.analysis import DEFAULT_LIMIT, Ending, action_box
from lifeanim.analysis.compare import contents
from lifeanim.direction.survey import Survey
from lifeanim.direction.taste import SHORTEST_STREAM, STREAMS_A_SIDE
from lifeanim.direction.timeline import Loop
from lifeanim.direction.zoom import margin_for, most_seen
from lifeanim.engines import Universe
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.options import Scene

PHASES_FRAMED = 60


def find_loop(scene: Scene, survey: Survey, ending: Ending, history_length: int) -> Loop:
    """Return the loop that begins at the scene's start, or else as early as can be."""
    if ending.period is None or ending.settles_at is None:
        raise LifeanimError(
            f"There is no seamless loop: the pattern was not seen to repeat within {DEFAULT_LIMIT:,} "
            "generations. Give a length instead of seamless."
        )
    period, earliest, subject = ending.period, ending.settles_at, None
    warm_up = -(-history_length // period) * period
    if ending.kind in ("gun", "ash"):
        universe = survey.launch()
        universe.advance(earliest)
        subject, core = _subject_and_core(universe.copy(), period)
        seen = most_seen(scene, scene.view or subject).union(core).grown(4)
        earliest, warm_up = _steady_in(universe, seen, period) + warm_up, 0
    if scene.start is not None and scene.start < earliest:
        raise LifeanimError(
            f"There is no seamless loop from generation {scene.start:,}: the picture repeats from "
            f"{earliest:,}. Raise start, or leave it out."
        )
    start = earliest if scene.start is None else scene.start
    return Loop(
        start, period, ending.displacement or (0, 0), warm_up * (start < earliest + history_length), subject
    )


def _subject_and_core(universe: Universe, period: int) -> tuple[Box, Box]:
    """Return the box to frame, which reaches out along a gun's streams, and the box of what stays."""
    core = _over_a_period(universe, period, None)
    reach = core.grown(max(SHORTEST_STREAM, max(core.width, core.height) // STREAMS_A_SIDE))
    _steady_in(universe, reach, period)
    return _over_a_period(universe, period, reach).grown(margin_for(core)).overlap(reach) or core, core


def _over_a_period(universe: Universe, period: int, within: Box | None) -> Box:
    """Run through a period, and return the box around the cells `within` a box, or around the action."""
    total = None
    for _ in range(min(period, PHASES_FRAMED)):
        if within:
            cells = universe.snapshot().cells.expanded()
            box = cells.where(cells.inside(within)).bounds
        else:
            box = action_box(universe)
        total = box.union(total) if box else total
        universe.advance(-(-period // PHASES_FRAMED))
    return total or within or Box(0, 0, 1, 1)


def _steady_in(universe: Universe, box: Box, period: int) -> int:
    """Advance until a box that holds the core repeats, and return that generation.

    By then streams have crossed the box, and strays have left it.
    """
    leap = period
    while True:
        later = universe.copy()
        later.advance(period)
        if contents(later, box) == contents(universe, box):
            return universe.generation
        if leap > 20 * DEFAULT_LIMIT:
            raise LifeanimError(
                "There is no seamless loop: ships take too long to cross this view. Narrow it."
            )
        universe.advance(leap)
        leap += leap // (4 * period) * period + period * (universe.generation > 8 * period)
