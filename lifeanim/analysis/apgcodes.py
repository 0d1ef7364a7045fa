"""Names an object that repeats: by the catalogue if it is there, and else by its apgcode."""

import re
from functools import cache, lru_cache

import numpy as np

from lifeanim import sources
from lifeanim.analysis.isolation import Cycle, Shape, cycle_of, phases
from lifeanim.life.cells import Grid
from lifeanim.life.rule import Rule
from lifeanim.sources import catalogue
from lifeanim.sources.formats.apgcode import STRIP_HEIGHT

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
LONGEST_GAP = 39  # columns that one y can skip
LARGEST_ENCODED = 128  # cells along a side: a larger object is named only by its size or period


@lru_cache(maxsize=8192)
def name_of(shape: Shape, rule: Rule, cycle: Cycle) -> str:
    """Return an object's name in the catalogue, or else its apgcode."""
    code = apgcode(shape, rule, cycle)
    return _catalogue_names(cycle.period).get(code, code)


def apgcode(shape: Shape, rule: Rule, cycle: Cycle) -> str:
    """Return the code that is the same for every phase and orientation of an object: the shortest."""
    letter = "q" if any(cycle.displacement) else "p" if cycle.period > 1 else "s"
    prefix = f"{letter}{np.count_nonzero(shape.grid) if letter == 's' else cycle.period}"
    if max(shape.grid.shape) > LARGEST_ENCODED:
        return f"ov_{prefix}"
    grids = {
        _encoded(turned): turned
        for _, grid in list(phases(shape, rule, cycle.period))[:: rule.phase_count]
        for side in (grid, grid.T)
        for turned in (side, side[::-1], side[:, ::-1], side[::-1, ::-1])
    }
    # Under a rule that is not isotropic, a turned object may be another object, or none.
    ranked = sorted(grids, key=lambda code: (len(code), code))
    return f"x{prefix}_" + next(
        code for code in ranked if cycle_of(Shape.of(grids[code]), rule, cycle.period)
    )


def _encoded(grid: Grid) -> str:
    """Spell a grid. With more than two states, each bit of the states is spelt in turn."""
    return "_".join(
        _encoded_bits((grid >> bit & 1).astype(np.uint8)) for bit in range(int(grid.max()).bit_length())
    )


def _encoded_bits(bits: Grid) -> str:
    """Spell a grid of 0 and 1 in strips of five rows, with one digit for each column."""
    padded = np.zeros((-(-len(bits) // STRIP_HEIGHT) * STRIP_HEIGHT, bits.shape[1]), np.uint8)
    padded[: len(bits)] = bits
    columns = 2 ** np.arange(STRIP_HEIGHT) @ padded.reshape(-1, STRIP_HEIGHT, bits.shape[1])
    strips = ("".join(DIGITS[column] for column in strip).rstrip("0") for strip in columns.tolist())
    return re.sub(f"0{{2,{LONGEST_GAP}}}", _gap, "z".join(strips)) or "0"


def _gap(zeros: re.Match[str]) -> str:
    """Return the short form of a run of empty columns."""
    return {2: "w", 3: "x"}.get(len(zeros[0])) or "y" + DIGITS[len(zeros[0]) - 4]


@cache
def _catalogue_names(period: int) -> dict[str, str]:
    """Return the names of the catalogue's objects of one period, by apgcode."""
    names = {}
    for entry in catalogue.entries():
        if entry.period == period and entry.kind in ("still life", "oscillator", "spaceship"):
            pattern = sources.load(entry.name)
            shape = Shape.of(pattern.to_array())
            if pattern.topology.is_plane and (cycle := cycle_of(shape, pattern.rule, period)):
                names[apgcode(shape, pattern.rule, cycle)] = entry.name
    return names
