"""Life-like rules and Generations: a table of the 512 ways in which a 3x3 neighbourhood can be alive."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.life import kernel
from lifeanim.life.cells import Grid
from lifeanim.life.rule.base import Lattice, Rule

# A neighbourhood is nine bits in reading order: NW is 256 and SE is 1. In octal, each digit is a row.
CENTRE, MOORE, VON_NEUMANN, HEXAGONAL = 0o020, 0o757, 0o252, 0o653


@dataclass(frozen=True)
class LifeLike(Rule):
    """A rule whose `table[neighbourhood]` is 1 where the centre is born or survives.

    With more than two `states` (Generations), a live cell that does not survive goes through states
    2, 3, ... back to 0, and cannot be born on the way. Only state 1 counts as a neighbour.
    """

    name: str
    table: bytes
    states: int = 2
    odd: bool = False

    @cached_property
    def phases(self) -> tuple[bytes, ...]:
        """The one or two tables that engines apply in turn. None brings empty space to life.

        Under B0 the background is alive in every generation, or in every second one. Those generations
        are held complemented, as Golly holds them, so that the plane stays empty and does not strobe.
        """
        if not self.table[0]:
            return (self.table,)
        complemented = bytes(1 - cell for cell in self.table)
        if self.table[-1]:
            return (complemented[::-1],)
        return (self.table[::-1], complemented) if self.odd else (complemented, self.table[::-1])

    @cached_property
    def phase_count(self) -> int:  # type: ignore[override]
        """The number of `phases`."""
        return len(self.phases)

    @cached_property
    def neighbourhood(self) -> int:
        """The bits of the smallest usual neighbourhood that holds every cell that matters."""
        table = self.table
        for bits in () if counts_of(table) else (VON_NEUMANN, HEXAGONAL):
            if all(table[n] == table[n & (bits | CENTRE)] for n in range(512)):
                return bits
        return MOORE

    @cached_property
    def lattice(self) -> Lattice:  # type: ignore[override]
        """Return hex if the rule has six neighbours. A few of Wolfram's rules only seem to."""
        return "hex" if self.neighbourhood == HEXAGONAL and not self.name.startswith("W") else "square"

    @property
    def cell_cost(self) -> float:
        """The cost of the kernel that `step` picks."""
        return (1 if self.table == LIFE.table else 2 if counts_of(self.table) else 3) + 2 * (self.states > 2)

    def after(self, generations: int) -> "LifeLike":
        """Return the rule in the phase that it has that many generations on."""
        return _other_phase(self) if generations % self.phase_count else self

    def step(self, padded: Grid) -> Grid:
        """Return the next generation inside the padding."""
        if self.states == 2:
            return _living(padded, self.phases[0]).view(np.uint8)
        living = _living((padded == 1).view(np.uint8), self.table)
        return with_dying(padded[1:-1, 1:-1], living, self.states)

    def neighbour_counts(self, padded: Grid) -> Grid | None:
        """Return the number of cells in state 1 in each cell's neighbourhood.

        That explains nothing under Wolfram's rules, nor under B0, whose cells are held complemented.
        """
        if self.name.startswith("W") or self.table[0]:
            return None
        counts = np.bitwise_count(np.arange(512) & self.neighbourhood)
        return counts.take(_neighbourhoods((padded == 1).view(np.uint8)))


def with_dying(cells: Grid, living: NDArray[np.bool_], states: int) -> Grid:
    """Return the next states, given where cells would be born or survive if none were dying."""
    alive = living & (cells <= 1)
    ageing = (cells != 0) & (cells != states - 1) & ~alive
    return (cells + np.uint8(1)) * ageing + alive


def counting_table(births: Collection[int], survivals: Collection[int], neighbours: int = MOORE) -> bytes:
    """Return the table of a rule that counts the live cells among the bits of `neighbours`."""
    return bytes((n & neighbours).bit_count() in (survivals if n & CENTRE else births) for n in range(512))


@lru_cache(maxsize=64)
def counts_of(table: bytes) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """Return (births, survivals) if the table depends only on how many of the eight neighbours live."""
    # For each count, one neighbourhood that has it: the lowest bits, skipping the centre's.
    having = [((1 << n) - 1 >> 4 << 5) | ((1 << n) - 1 & 15) for n in range(9)]
    births = tuple(n for n in range(9) if table[having[n]])
    survivals = tuple(n for n in range(9) if table[having[n] | CENTRE])
    return (births, survivals) if counting_table(births, survivals) == table else None


@lru_cache(maxsize=64)
def _other_phase(rule: LifeLike) -> LifeLike:
    """Return the rule one generation on. The cache saves working out its phases at every step."""
    return replace(rule, odd=not rule.odd)


def _living(padded: Grid, table: bytes) -> NDArray[np.bool_]:
    """Return where a table gives life inside a padded board of 0 and 1, in the quickest way for it."""
    if table == LIFE.table:
        return kernel.life(padded)
    if counts := counts_of(table):
        births, survivals = counts
        case = kernel.neighbours(padded) + 9 * padded[1:-1, 1:-1]
        alive = np.zeros(case.shape, np.bool_)
        for wanted in (*births, *(9 + count for count in survivals)):
            alive |= case == wanted
        return alive
    return np.frombuffer(table, np.bool_).take(_neighbourhoods(padded))


def _neighbourhoods(padded: Grid) -> NDArray[np.uint16]:
    """Return the nine bits around each cell inside a padded board of 0 and 1."""
    rows = (4 * padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:]).astype(np.uint16)
    return 64 * rows[:-2] + 8 * rows[1:-1] + rows[2:]


LIFE = LifeLike("B3/S23", counting_table({3}, {2, 3}))
