"""Teaching HashLife a rule of many states, one neighbourhood at a time as each first occurs."""

import numpy as np

from lifeanim.engines.compiled.byte_steps import LEFT, RIGHT, SIDE, STATE_SHIFT, Outcomes, remember
from lifeanim.engines.compiled.words import LANES, Words, zeroed_words
from lifeanim.life.cells import Grid
from lifeanim.life.rule import Rule
from lifeanim.life.rule.rule_file import FileRule

_FEWEST_SLOTS, _MOST_SLOTS = 2**12, 2**22
_SLOTS_AN_ENTRY = 8  # a look-up that finds another entry first costs as much as ten that do not
_LESSON_WORK = 150_000  # in units of roughly a nanosecond


class Learner:
    """Keeps the `outcomes` of a rule of radius 1 that leaves empty space empty."""

    def __init__(self, rule: Rule) -> None:
        self.work = 0
        self._rule, self._count = rule, 0
        self._read = np.full((1, 3, 3), 0xFF, np.uint8)
        if isinstance(rule, FileRule):
            self._read[:] = [[0xFF * ((x, y) in rule.lookup.places) for x in (-1, 0, 1)] for y in (-1, 0, 1)]
        left_mask, right_mask = _packed(self._read)[0].tolist()
        words = zeroed_words(2 * SIDE * SIDE // 8 + LANES)
        entries, missing = np.zeros((_FEWEST_SLOTS, 2), np.int64), np.zeros((SIDE * SIDE, 2), np.int64)
        self.outcomes = Outcomes(entries, left_mask, right_mask, missing, words.view(np.uint8), words)

    def copy(self) -> "Learner":
        """Return an independent learner that knows as much."""
        twin = Learner(self._rule)
        twin.outcomes, twin._count = twin.outcomes._replace(entries=self.outcomes.entries.copy()), self._count
        return twin

    def learn_missing(self) -> None:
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
        learned = _packed(wanted)
        learned[:, RIGHT] |= self._rule.step(wanted.reshape(-1, 3))[::3, 0].astype(np.int64) << STATE_SHIFT
        self._make_room(len(learned))
        self._count += remember(self.outcomes.entries, learned)
        self.work += _LESSON_WORK

    def _make_room(self, count: int) -> None:
        """Move to a larger hash table if this one would be crowded. At the largest, forget everything."""
        old, needed = self.outcomes.entries, (self._count + count) * _SLOTS_AN_ENTRY
        if needed > len(old):
            kept = old[(old[:, LEFT] | old[:, RIGHT]) != 0] if needed <= _MOST_SLOTS else old[:0]
            entries = np.zeros((min(2 << needed.bit_length(), _MOST_SLOTS), 2), np.int64)
            self._count, self.outcomes = remember(entries, kept), self.outcomes._replace(entries=entries)


def _packed(neighbourhoods: Grid) -> Words:
    """Return two words for each neighbourhood, from states indexed [neighbourhood, y, x]."""
    by_column, packed = neighbourhoods.transpose(0, 2, 1), np.zeros((len(neighbourhoods), 16), np.uint8)
    packed[:, :3], packed[:, 3:6], packed[:, 8:11] = by_column[:, 0], by_column[:, 1], by_column[:, 2]
    return packed.view(np.int64)


def _unpacked(words: Words) -> Grid:
    """Return the states of packed neighbourhoods, indexed [neighbourhood, y, x]."""
    return words.view(np.uint8)[:, [[0, 3, 8], [1, 4, 9], [2, 5, 10]]]
