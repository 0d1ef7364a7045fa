"""What every engine refuses, in the same words."""

from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_CELLS, MAX_COORDINATE, MAX_GENERATION, out_of_reach
from lifeanim.life.pattern import Pattern

MEMORY_CAP = 2**30  # bytes for one universe's tiles or nodes
MAX_ARRAY = 2**28  # entries in one window, pooled picture or series of populations


class OutOfRoom(LifeanimError):
    """The world is too large for this engine. The universe is still whole, at some earlier generation."""


def check_advance(generation: int, generations: int) -> None:
    if generations < 0:
        raise LifeanimError(f"Life does not run backwards: cannot advance by {generations:,} generations.")
    if generation + generations > MAX_GENERATION:
        raise LifeanimError(
            f"Generation {generation + generations:,} is past the limit of {MAX_GENERATION:,}."
        )


def check_populations(generation: int, generations: int) -> None:
    check_advance(generation, generations)
    if generations > MAX_ARRAY:
        raise LifeanimError(f"A series of {generations:,} generations is past the limit of {MAX_ARRAY:,}.")


def check_window(box: Box) -> None:
    if box.width < 0 or box.height < 0 or box.area > MAX_ARRAY:
        raise LifeanimError(
            f"Cannot read a window of {box.width:,}x{box.height:,}: the limit is {MAX_ARRAY:,} cells."
        )


def check_listable(population: int) -> None:
    if population > MAX_CELLS:
        raise OutOfRoom(
            f"This needs a list of the pattern's {population:,} cells, and the limit is {MAX_CELLS:,}."
        )


def check_reach(bounds: Box | None) -> None:
    if out_of_reach(bounds):
        raise LifeanimError(f"The pattern reaches past the largest coordinate, {MAX_COORDINATE:,}.")


def hashlife_obstacle(pattern: Pattern) -> str | None:
    """What keeps HashLife from running a pattern, if anything does."""
    if not pattern.topology.is_plane:
        return "a world with edges"
    if pattern.rule.states > 2:
        return f"{pattern.rule.name}, which has more than two states"
    if pattern.rule.phase_count > 1:
        return f"{pattern.rule.name}, whose background flashes"
    return None
