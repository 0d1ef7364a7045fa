"""Decides what sort of film a pattern calls for.

| Genre | The pattern |
|---|---|
| loop | An oscillator, ship, gun or puffer that is already built |
| reaction | Ships or a device, which settle: a synthesis, a conduit or a collision |
| methuselah | Anything else that settles, such as a soup |
| growth | It spreads without settling: a breeder or a spacefiller |
| endless | None of these |
"""

from lifeanim.analysis import Findings
from lifeanim.analysis.parts import has_whole_object, ships_in
from lifeanim.analysis.puffers import Puffer
from lifeanim.analysis.ships import velocity_of
from lifeanim.direction import taste
from lifeanim.direction.lookahead import Lookahead
from lifeanim.direction.timeline import Genre
from lifeanim.life.box import Box


def choose_genre(lookahead: Lookahead, findings: Findings, start: int) -> Genre:
    """Return the genre of a film that begins at generation `start`. Growth may yet prove to be endless."""
    ending, pattern = findings.ending, lookahead.pattern
    if ending.settles_at is None:
        return "growth" if has_room_to_grow(pattern.bounds, pattern.topology.board) else "endless"
    if ending.settles_at <= start:
        return "endless" if ending.kind == "ash" else "loop"
    if is_built(lookahead, findings):
        return "loop"
    return "reaction" if _is_arranged(lookahead, findings) else "methuselah"


def has_room_to_grow(bounds: Box | None, board: Box | None) -> bool:
    """Return whether a pattern is on the plane, or is only a seed on a large board."""
    if not board:
        return True
    is_large = min(board[2:]) * taste.WIDENS_UNDER > taste.USUAL_SIDE
    return bool(is_large and bounds and is_small_part(bounds, board))


def is_small_part(box: Box, board: Box) -> bool:
    """Return whether a box would be lost in a picture of the whole board."""
    return max(box.width / board.width, box.height / board.height) <= taste.SMALL_PART


def is_built(lookahead: Lookahead, findings: Findings) -> bool:
    """Return whether generation 0 is already the machine that it ends as, but for some sparks or streams."""
    ending, population = findings.ending, lookahead.pattern.population
    if not (ending.period and ending.displacement) or ending.kind in ("ash", "empty"):
        return False
    if not ending.settles_at:
        return True
    if findings.puffer:
        return _sets_off_at_once(lookahead, findings.puffer, findings.universe.generation)
    if ending.period <= 2 and not any(ending.displacement):
        return False  # it is what most things end as
    change = taste.MOST_CHANGED_SHARE * population
    if ending.kind != "gun" and findings.populations[ending.settles_at :].min() > population + change:
        return False
    lost = lookahead.lost_cells(ending)
    # A spark may vanish, but to lose a ship or a still life is an event.
    return lost.population <= change and not has_whole_object(lost, lookahead.arranged_cells)


def _is_arranged(lookahead: Lookahead, findings: Findings) -> bool:
    """Return whether a pattern that settles was laid out by design: from known objects, or as a device."""
    ending, first = findings.ending, lookahead.pattern.population
    life = findings.populations[: (ending.settles_at or 0) + 1]
    if len(life) > taste.LONGEST_ACTION and life.max() > taste.ERUPTION * first:
        return False
    if lookahead.arranged_cells.population >= taste.ARRANGED_SHARE * first:
        return True
    may_be_device = lookahead.pattern.topology.is_plane and first >= taste.SMALLEST_DEVICE
    return may_be_device and first - lookahead.lost_cells(ending).population >= taste.DEVICE_SHARE * first


def _sets_off_at_once(lookahead: Lookahead, puffer: Puffer, generation: int) -> bool:
    """Return whether a puffer's engine is there from the start, however late its exhaust settles."""
    cycle, box = puffer.cycle, lookahead.pattern.bounds
    assert box
    # Where its tip would have been at generation 0, had it always flown.
    x, y = (place - flown for place, flown in zip(puffer.tip, cycle.shift_at(generation), strict=True))
    behind = max(box.x - x, x - box.right, box.y - y, y - box.bottom)
    if behind * cycle.period > taste.LATEST_DEPARTURE * max(map(abs, cycle.displacement)):
        return False
    others = [ship for ship in ships_in(lookahead.at(0)) if ship.velocity != velocity_of(cycle)]
    in_other_ships = sum(ship.cells.population for ship in others)
    return in_other_ships < taste.SYNTHESIS_SHARE * lookahead.pattern.population
