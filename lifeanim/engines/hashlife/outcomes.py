"""The next states that HashLife looks up under a rule of many states.

They are worked out all at once if the rule is small, or else as neighbourhoods occur.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.byte_steps import LEFT, RIGHT, SIDE, STATE_SHIFT, Outcomes, Weight, remember
from lifeanim.engines.compiled.words import LANES, Words, zeroed_words
from lifeanim.life.cells import Grid
from lifeanim.life.rule import Rule
from lifeanim.life.rule.rule_file import FileRule

_MOST_LISTED = 2**19  # neighbourhoods: 4 states with eight neighbours, or 13 with four
_FEWEST_SLOTS, _MOST_SLOTS = 2**12, 2**22
_SLOTS_AN_ENTRY = 8  # a look-up that finds another entry first costs as much as ten that do not
_FILLING_WORK = 150_000  # in units of roughly a nanosecond


class OutcomeCache:
    """Keeps the `outcomes` of a rule of radius 1 that leaves empty space empty."""

    def __init__(self, rule: Rule) -> None:
        self.work = 0
        self._rule, self._count = rule, 0
        self._read = _cells_read(rule).reshape(1, 3, 3) * np.uint8(0xFF)
        left_mask, right_mask = _packed(self._read)[0].tolist()
        listed, weights = _listing(rule)
        words = zeroed_words(2 * SIDE * SIDE // 8 + LANES)
        entries, missing = np.zeros((_FEWEST_SLOTS, 2), np.int64), np.zeros((SIDE * SIDE, 2), np.int64)
        self.outcomes = Outcomes(
            listed,
            weights,
            np.zeros(SIDE * SIDE, np.uint32),
            entries,
            left_mask,
            right_mask,
            missing,
            words.view(np.uint8),
            words,
        )

    def copy(self) -> "OutcomeCache":
        """Return an independent cache that knows as much."""
        twin = OutcomeCache(self._rule)
        twin.outcomes, twin._count = twin.outcomes._replace(entries=self.outcomes.entries.copy()), self._count
        return twin

    def fill_missing(self) -> None:
        """Ask the rule about the neighbourhoods that compiled code has listed as missing, if any."""
        missing = self.outcomes.missing
        if not missing[0, 0]:
            return
        wanted = _unpacked(missing[1 : 1 + missing[0, 0]])
        missing[0, 0] = 0
        # Asking costs the same for many as for one, and turned or mirrored ones are likely to come next.
        wanted = np.concatenate([wanted, wanted[:, ::-1]])
        wanted = np.concatenate([wanted, wanted[:, :, ::-1]])
        wanted = np.concatenate([wanted, wanted.transpose(0, 2, 1)]) & self._read
        added = _packed(wanted)
        added[:, RIGHT] |= _next_states(self._rule, wanted).astype(np.int64) << STATE_SHIFT
        self._make_room(len(added))
        self._count += remember(self.outcomes.entries, added)
        self.work += _FILLING_WORK

    def _make_room(self, count: int) -> None:
        """Move to a larger hash table if this one would be crowded. At the largest, forget everything."""
        old, needed = self.outcomes.entries, (self._count + count) * _SLOTS_AN_ENTRY
        if needed > len(old):
            kept = old[(old[:, LEFT] | old[:, RIGHT]) != 0] if needed <= _MOST_SLOTS else old[:0]
            entries = np.zeros((min(2 << needed.bit_length(), _MOST_SLOTS), 2), np.int64)
            self._count, self.outcomes = remember(entries, kept), self.outcomes._replace(entries=entries)


def _cells_read(rule: Rule) -> NDArray[np.bool_]:
    """Return, for each of the 3x3 cells in reading order, whether it can matter to a rule."""
    places = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    return np.array([not isinstance(rule, FileRule) or place in rule.lookup.places for place in places])


@lru_cache(maxsize=8)
def _listing(rule: Rule) -> tuple[Grid, tuple[Weight, ...]]:
    """Return every next state and the weights that number a neighbourhood, or none if they are too many."""
    read = _cells_read(rule)
    if rule.states ** int(read.sum()) > _MOST_LISTED:
        return np.zeros(0, np.uint8), (Weight(0),) * 9
    choices = np.where(read, rule.states, 1)
    neighbourhoods = np.indices(choices.tolist(), np.uint8).reshape(3, 3, -1).transpose(2, 0, 1)
    weights = choices.prod() // choices.cumprod() * read
    return _next_states(rule, neighbourhoods), tuple(weights.astype(Weight))


def _next_states(rule: Rule, neighbourhoods: Grid) -> Grid:
    """Return the next state of each neighbourhood, from states indexed [neighbourhood, y, x]."""
    if isinstance(rule, FileRule):  # which need not work out the cells between them
        return rule.lookup.next_states(
            np.array([neighbourhoods[:, y + 1, x + 1] for x, y in rule.lookup.places])
        )
    return rule.step(neighbourhoods.transpose(1, 0, 2).reshape(3, -1))[0, ::3].copy()


def _packed(neighbourhoods: Grid) -> Words:
    """Return two words for each neighbourhood, from states indexed [neighbourhood, y, x]."""
    by_column, packed = neighbourhoods.transpose(0, 2, 1), np.zeros((len(neighbourhoods), 16), np.uint8)
    packed[:, :3], packed[:, 3:6], packed[:, 8:11] = by_column[:, 0], by_column[:, 1], by_column[:, 2]
    return packed.view(np.int64)


def _unpacked(words: Words) -> Grid:
    """Return the states of packed neighbourhoods, indexed [neighbourhood, y, x]."""
    return words.view(np.uint8)[:, [[0, 3, 8], [1, 4, 9], [2, 5, 10]]]
