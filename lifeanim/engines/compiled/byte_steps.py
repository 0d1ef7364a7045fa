"""HashLife's smallest step under a rule of many states, in which a cell is a byte and a leaf is 8x8.

Compiled code knows nothing of any such rule, and only looks up each 3x3 neighbourhood:

- With few states, the neighbourhood is read as a number, which indexes a list of every next state.
- With many, a hash table holds the neighbourhoods that have occurred. Those that are missing are noted, for
  Python to put to the rule. A key is two words: the left two columns, and the right one. A column is three
  bytes, top first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.forest import Forest
from lifeanim.engines.compiled.jit import entry, inner
from lifeanim.engines.compiled.words import Rows, Words, load, widened

Weight = np.uint32  # a vector of wider ones holds half as many, and multiplies more slowly

SIDE = 16  # of the square that is stepped: four leaves
LEFT, RIGHT = range(2)
COLUMN_BITS = 24
STATE_SHIFT = 32  # an entry's next state lies above its right column

_COLUMN, _LOW = (1 << COLUMN_BITS) - 1, 0xFFFFFFFF
_AREA = SIDE * SIDE
_AREA_WORDS = _AREA // 8


class Outcomes(NamedTuple):
    """The next states that are known, and scratch space, so it serves one thread."""

    listed: NDArray[np.uint8]  # by a neighbourhood's number; empty if the hash table is used instead
    weights: tuple[Weight, ...]  # of the nine cells in that number
    numbers: NDArray[np.uint32]  # of each cell of the square
    entries: Words  # [slot, word]. A free slot is all 0, which also says that empty space stays empty.
    left_mask: int  # the bytes of a neighbourhood that the rule reads
    right_mask: int
    missing: Words  # [n, word]. Row 0 holds their number, and they follow it.
    cells: NDArray[np.uint8]  # two generations of the square, and then a leaf
    words: Words  # the same memory


@inner
def _slot(entries: Words, left: int, right: int) -> int:
    """Return the slot that holds a neighbourhood, or the free one that would."""
    slot = (left * 0x2545F4914F6CDD1D + right * 0x5851F42D4C957F2D) >> 40
    while True:
        slot &= len(entries) - 1
        found_left, found_right = entries[np.uint64(slot), LEFT], entries[np.uint64(slot), RIGHT]
        if not (found_left ^ left) | (found_right & _COLUMN ^ right) or not found_left | found_right:
            return slot
        slot += 1


@entry
def remember(entries: Words, added: Words) -> int:
    """Put entries in a hash table that has room for them, and return how many were new."""
    new = 0
    for n in range(len(added)):
        slot = _slot(entries, added[n, LEFT], added[n, RIGHT] & _COLUMN)
        new += not entries[slot, LEFT] | entries[slot, RIGHT]
        entries[slot, LEFT], entries[slot, RIGHT] = added[n, LEFT], added[n, RIGHT]
    return new


@inner
def centre(forest: Forest, outcomes: Outcomes, nw: int, ne: int, sw: int, se: int, generations: int) -> Rows:
    """Return the centre of four leaves, up to four generations on. It is nonsense if any are `missing`."""
    words, leaves = outcomes.words, forest.leaves
    for y in range(8):
        words[2 * y], words[2 * y + 1] = leaves[-nw, y], leaves[-ne, y]
        words[2 * y + 16], words[2 * y + 17] = leaves[-sw, y], leaves[-se, y]
    for generation in range(generations):
        # Only the cells that can still reach the centre are stepped.
        source, margin = generation % 2 * _AREA, 5 - generations + generation
        if len(outcomes.listed):
            _step_by_list(outcomes, source, margin)
        else:
            _step_by_hashing(outcomes, source, margin)
        if outcomes.missing[0, 0]:
            break
    first = generations % 2 * _AREA_WORDS + 8
    for y in range(8):
        words[2 * _AREA_WORDS + y] = words[first + 2 * y] >> 32 & _LOW | words[first + 2 * y + 1] << 32
    return load(words, 2 * _AREA_WORDS)


@inner
def _step_by_list(outcomes: Outcomes, source: int, margin: int) -> None:
    """Step the generation that starts at `source` into the other, but for a margin on every side."""
    cells, numbers, listed = outcomes.cells, outcomes.numbers, outcomes.listed
    nw, n, ne, w, c, e, sw, s, se = outcomes.weights
    # One loop over whole rows becomes vector instructions. It strays into the next array, to no harm.
    for at in range((margin - 1) * SIDE, _AREA - (margin + 1) * SIDE):
        top, middle, bottom = source + at, source + at + SIDE, source + at + 2 * SIDE
        numbers[np.uint64(at + SIDE + 1)] = (
            _weighted(cells, top, nw, n, ne)
            + _weighted(cells, middle, w, c, e)
            + _weighted(cells, bottom, sw, s, se)
        )
    for y in range(margin, SIDE - margin):
        for x in range(1, SIDE - 1):
            cells[np.uint64((source ^ _AREA) + y * SIDE + x)] = listed[numbers[np.uint64(y * SIDE + x)]]


@inner
def _weighted(cells: NDArray[np.uint8], at: int, first: Weight, second: Weight, third: Weight) -> int:
    """Return the weighted sum of three cells in a row. An unsigned index is spared a test for its sign."""
    return cells[np.uint64(at)] * first + cells[np.uint64(at + 1)] * second + cells[np.uint64(at + 2)] * third


@inner
def _step_by_hashing(outcomes: Outcomes, source: int, margin: int) -> None:
    """Step as `_step_by_list` does, and note the neighbourhoods that are missing."""
    cells, entries, missing = outcomes.cells, outcomes.entries, outcomes.missing
    for y in range(margin, SIDE - margin):
        start = source + y * SIDE
        columns = _column(cells, start + margin - 1) | _column(cells, start + margin) << COLUMN_BITS
        for at in range(start + margin, start + SIDE - margin):
            column = _column(cells, at + 1)
            left, right = columns & outcomes.left_mask, column & outcomes.right_mask
            slot = np.uint64(_slot(entries, left, right))
            cells[np.uint64(at ^ _AREA)] = entries[slot, RIGHT] >> STATE_SHIFT
            if (entries[slot, LEFT] ^ left) | (entries[slot, RIGHT] & _COLUMN ^ right):
                missing[0, 0] += 1
                missing[missing[0, 0], LEFT], missing[missing[0, 0], RIGHT] = left, right
            columns = columns >> COLUMN_BITS | column << COLUMN_BITS


@inner
def _column(cells: NDArray[np.uint8], at: int) -> int:
    """Return a cell with the ones above and below it."""
    above, below = widened(cells[np.uint64(at - SIDE)]), widened(cells[np.uint64(at + SIDE)])
    return above | widened(cells[np.uint64(at)]) << 8 | below << 16
