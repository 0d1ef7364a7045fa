"""A rule: what becomes of a cell, given its 3x3 neighbourhood."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

CENTRE = 16  # a neighbourhood is nine bits in reading order: NW is 256 and SE is 1


@dataclass(frozen=True)
class Rule:
    """`table[neighbourhood]` is 1 where the centre is born or survives. Only state 1 counts as a neighbour.

    With more than two `states` (Generations), a live cell that does not survive goes through states
    2, 3, ... back to 0, and cannot be born on the way.
    """

    name: str
    table: bytes
    states: int = 2
    odd: bool = False  # the cells at hand are an odd generation of a rule with two phases

    @cached_property
    def phases(self) -> tuple[bytes, ...]:
        """The one or two tables that engines apply in turn. None of them brings empty space to life.

        Under B0 the background is alive in every generation, or in every second one. Those generations
        are held complemented, as Golly holds them, so that the plane stays empty and does not strobe.
        """
        if not self.table[0]:
            return (self.table,)
        complemented = bytes(1 - cell for cell in self.table)
        if self.table[-1]:
            return (complemented[::-1],)
        return (self.table[::-1], complemented) if self.odd else (complemented, self.table[::-1])

    @property
    def radius(self) -> int:
        """How many cells away a neighbour can be."""
        return 1

    @property
    def phase_count(self) -> int:
        """After how many generations the same cells mean the same world: 2 if the background flashes."""
        return len(self.phases)

    def after(self, generations: int) -> "Rule":
        """The rule for carrying on from the cells of a later generation."""
        return replace(self, odd=not self.odd) if generations % self.phase_count else self


def counting_table(births: Collection[int], survivals: Collection[int], neighbours: int = 0o757) -> bytes:
    """The table of a rule that counts the live cells among the bits of `neighbours`."""
    return bytes((n & neighbours).bit_count() in (survivals if n & CENTRE else births) for n in range(512))


@lru_cache(maxsize=64)
def counts_of(table: bytes) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    """(births, survivals) if the table depends only on how many of the eight neighbours live."""
    having = [((1 << n) - 1 >> 4 << 5) | ((1 << n) - 1 & 15) for n in range(9)]
    births = tuple(n for n in range(9) if table[having[n]])
    survivals = tuple(n for n in range(9) if table[having[n] | CENTRE])
    return (births, survivals) if counting_table(births, survivals) == table else None


LIFE = Rule("B3/S23", counting_table({3}, {2, 3}))
