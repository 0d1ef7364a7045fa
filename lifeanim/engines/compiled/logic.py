"""A rule as logic on whole rows, so that one instruction works on hundreds of cells.

A `Line` is some rows three times over: each cell's left neighbour, itself, and its right neighbour. A full
adder turns a line into a two-bit count, and two more add the counts of three lines. Life's answer is a few
gates from there. Any other rule is a `Circuit`, which is data, so no rule needs a compilation of its own.
"""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from lifeanim.engines.compiled.jit import inner
from lifeanim.engines.compiled.words import LANES, Rows, Words, load, store, zeroed_words
from lifeanim.life.rule.lifelike import LIFE, counts_of

Line: TypeAlias = tuple[Rows, Rows, Rows]
Count: TypeAlias = tuple[Rows, Rows]  # the ones and the twos

IS_LIFE, COUNTS, LOOKS_UP = range(3)
_FIRST_INPUT, _FIRST_GATE = 2, 11  # wires 0 and 1 are the constants


class Circuit(NamedTuple):
    """A decision diagram for each phase of a rule.

    A gate is three wires: a selector, and the values to give where it is 0 and 1. Each gate drives a new
    wire, and the last is the answer. The inputs are the nine cells, or for a rule that only counts, the
    centre and the adders' four outputs.
    """

    kind: int
    gates: Words  # [phase, gate, wire], for two phases
    wires: Words  # scratch space, so a circuit serves one thread


def circuit_for(phases: tuple[bytes, ...]) -> Circuit:
    """Return a circuit, with its own scratch space, for the tables of a rule's phases."""
    kind, gates = _design(phases)
    wires = zeroed_words((_FIRST_GATE + gates.shape[1]) * LANES)
    wires[LANES : 2 * LANES] = -1
    return Circuit(kind, gates, wires)


@lru_cache(maxsize=64)
def _design(phases: tuple[bytes, ...]) -> tuple[int, Words]:
    """Return a circuit's kind and its gates."""
    if phases == (LIFE.table,):
        return IS_LIFE, np.zeros((2, 0, 3), np.int64)
    counts = [found for table in phases if (found := counts_of(table))]
    only_counts = len(counts) == len(phases)
    diagrams = [_diagram(table) for table in ([_by_sum(*c) for c in counts] if only_counts else phases)]
    length = max(map(len, diagrams))
    padded = [gates + gates[-1:] * (length - len(gates)) for gates in diagrams]
    return COUNTS if only_counts else LOOKS_UP, np.array([padded[0], padded[-1]], np.int64) * LANES


def _by_sum(births: tuple[int, ...], survivals: tuple[int, ...]) -> bytes:
    """Return the truth table over (fours, twos, twos, ones, centre). The sum includes the centre."""
    sums = [4 * fours + 2 * twos + ones for fours in (0, 1) for twos in (0, 1, 1, 2) for ones in (0, 1)]
    return bytes(answer for total in sums for answer in (total in births, total - 1 in survivals))


def _diagram(table: bytes) -> list[tuple[int, int, int]]:
    """Return the gates for a truth table. It is split on each input, highest first, sharing equal parts."""
    wires: dict[tuple[int, int, int], int] = {}

    def wire(part: bytes, selector: int) -> int:
        """Return the wire that gives a part of the table, adding gates for it if need be."""
        if len(part) == 1:
            return part[0]
        half = len(part) // 2
        low, high = wire(part[:half], selector + 1), wire(part[half:], selector + 1)
        return low if low == high else wires.setdefault((selector, low, high), _FIRST_GATE + len(wires))

    answer = wire(table, _FIRST_INPUT)
    return list(wires) or [(0, answer, answer)]


@inner
def add(line: Line) -> Count:
    """Return the sum of the three rows of a line."""
    a, b, c = line
    return a ^ b ^ c, (a & b) | (c & (a | b))


@inner
def life(above: Count, middle: Count, below: Count, centre: Rows) -> Rows:
    """Return the next generation of Life: alive where the nine cells sum to 3, or to 4 with the centre."""
    ones, carry = add((above[0], middle[0], below[0]))
    twos, fours = add((above[1], middle[1], below[1]))
    return (
        (ones ^ (fours ^ (carry & twos)))
        & ~(ones ^ carry ^ twos)
        & (ones | centre)
        & ~(fours & (carry | twos))
    )


@inner
def apply(circuit: Circuit, phase: int, above: Line, middle: Line, below: Line) -> Rows:
    """Return the next generation under any rule but Life."""
    wires, gates = circuit.wires, circuit.gates
    if circuit.kind == COUNTS:
        top, across, bottom = add(above), add(middle), add(below)
        ones, carry = add((top[0], across[0], bottom[0]))
        twos, fours = add((top[1], across[1], bottom[1]))
        _feed(wires, _FIRST_INPUT, (fours, twos, carry))
        _feed(wires, _FIRST_INPUT + 3, (ones, middle[1], middle[1]))
    else:
        _feed(wires, _FIRST_INPUT, above)
        _feed(wires, _FIRST_INPUT + 3, middle)
        _feed(wires, _FIRST_INPUT + 6, below)
    answer = middle[1]
    for gate in range(gates.shape[1]):
        low, high = load(wires, gates[phase, gate, 1]), load(wires, gates[phase, gate, 2])
        answer = low ^ ((low ^ high) & load(wires, gates[phase, gate, 0]))
        store(wires, (_FIRST_GATE + gate) * LANES, answer)
    return answer


@inner
def _feed(wires: Words, first: int, line: Line) -> None:
    """Put the three rows of a line on three wires."""
    store(wires, first * LANES, line[0])
    store(wires, (first + 1) * LANES, line[1])
    store(wires, (first + 2) * LANES, line[2])
