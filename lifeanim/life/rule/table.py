"""The @TABLE section of a rule file: transitions, of which the first that matches gives the next state.

Reading spells each transition out for every value of its bound variables and for every symmetry. Each input
is then a set of states. For each place and state we note, as a row of bits, which transitions allow it. The
transitions that match a neighbourhood are the AND of its cells' rows.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import excerpt
from lifeanim.life.cells import Grid
from lifeanim.life.rule.base import MAX_STATES
from lifeanim.life.rule.sections import NE, NW, SE, SW, C, E, N, Place, RuleLine, S, W, settings

MAX_TRANSITIONS = 1_000_000  # once spelled out

HEXAGONAL = (C, N, E, SE, S, W, NW)

# The centre, and then the neighbours clockwise.
_PLACES = {
    "vonNeumann": (C, N, E, S, W),
    "Moore": (C, N, NE, E, SE, S, SW, W, NW),
    "hexagonal": HEXAGONAL,
    "oneDimensional": (C, W, E),
}
_SYMMETRIES = {
    "vonNeumann": "rotate4 rotate4reflect reflect_horizontal",
    "Moore": "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    "hexagonal": "rotate2 rotate3 rotate6 rotate6reflect",
    "oneDimensional": "reflect",
}
_WORDS_AT_A_TIME = 2**16  # keeps the rows being matched in the processor's cache

States = tuple[int, ...]


class _Transition(NamedTuple):
    """A transition as written: a word for each input and one for the output."""

    line: RuleLine
    words: list[str]
    meanings: dict[str, States]  # of each word
    bound: list[str]  # the variables that appear twice, and so stand for the same state each time


class RuleTable:
    """A rule table. A cell that no transition matches stays as it is."""

    def __init__(self, section: list[RuleLine]) -> None:
        (states, shape, symmetry), lines = settings(section, ("n_states", "neighborhood", "symmetries"))
        self.states = states.integer(states.text, "n_states", 2, MAX_STATES)
        neighbourhood = shape.choice(shape.text, "neighborhood", _PLACES)
        self.places: tuple[Place, ...] = _PLACES[neighbourhood]
        known = ["none", *_SYMMETRIES[neighbourhood].split(), "permute"]
        self._symmetry = symmetry.choice(symmetry.text, f"symmetries, for {neighbourhood},", known)
        transitions, total = list(self._read(lines)), 0
        for transition in transitions:
            total += self._expanded_count(transition)
            if total > MAX_TRANSITIONS:
                raise transition.line.fault(
                    f"With its variables and symmetries spelled out, the table passes the limit of "
                    f"{MAX_TRANSITIONS:,} transitions here. A variable that a transition uses twice "
                    "multiplies it by its number of states: use two variables where they need not be equal."
                )
        self._allowed, self._outputs = self._expanded(transitions)

    def next_states(self, neighbourhoods: Grid) -> Grid:
        """Return the next state of each neighbourhood, given as states indexed [place, neighbourhood]."""
        states = neighbourhoods[0].copy()
        stride = max(_WORDS_AT_A_TIME // self._allowed.shape[2], 1)
        for start in range(0, len(states), stride):
            part = neighbourhoods[:, start : start + stride]
            matches = self._allowed[0, part[0]]
            for allowed, cells in zip(self._allowed[1:], part[1:], strict=True):
                matches &= allowed[cells]
            words = (matches != 0).argmax(axis=1)
            bits = matches[np.arange(len(words)), words]
            first = 64 * words + np.bitwise_count(bits ^ (bits - np.uint64(1))) - 1  # the lowest bit set
            np.copyto(states[start : start + stride], self._outputs[first], where=bits != 0)
        return states

    def _read(self, lines: list[RuleLine]) -> Iterator[_Transition]:
        """Yield each transition, with its variables as the lines before it define them."""
        variables: dict[str, States] = {}
        for line in lines:
            if re.match(r"(?i)var\s", line.text):
                name, *words = re.findall(r"[^\s,={}]+", line.text[3:]) or [""]
                if not words:
                    raise line.fault("A variable is written like this: var a={0,1,2}")
                states = (state for word in words for state in self._states_of(word, variables, line))
                variables[name] = tuple(dict.fromkeys(states))
            else:
                yield self._transition(line, variables)

    def _transition(self, line: RuleLine, variables: dict[str, States]) -> _Transition:
        """Return the transition on a line."""
        words, wanted = re.findall(r"[^\s,]+", line.text), len(self.places) + 1
        if len(words) < wanted and "," not in line.text[:wanted] and self.states <= 10:
            words = list(words[0])  # one character for each, with no commas
        words = words[:wanted]  # as in Golly, the rest of the line is a remark
        if len(words) < wanted:
            raise line.fault(
                f"A transition must list {wanted} states: the cell, its {wanted - 2} neighbours and its next "
                f"state. {excerpt(line.text)} has {len(words)}."
            )
        meanings = {word: self._states_of(word, variables, line) for word in words}
        bound = sorted(word for word, states in meanings.items() if len(states) > 1 and words.count(word) > 1)
        if len(meanings[words[-1]]) > 1 and words[-1] not in bound:
            raise line.fault(
                f"The next state, {excerpt(words[-1])}, is a variable that is not among the inputs."
            )
        return _Transition(line, words, meanings, bound)

    def _states_of(self, word: str, variables: dict[str, States], line: RuleLine) -> States:
        """Return the states that a variable or a number stands for."""
        if word in variables:
            return variables[word]
        if not word.isdecimal():
            raise line.fault(f"{excerpt(word)} is neither a state nor a variable that is defined above.")
        return (line.integer(word, "A state", 0, self.states - 1),)

    def _expanded_count(self, transition: _Transition) -> int:
        """Return how many transitions one is spelled out as, without doing it."""
        values = math.prod(len(transition.meanings[name]) for name in transition.bound)
        if self._symmetry != "permute":
            return values * len(_orders(self._symmetry, _kinds(transition)))
        repeats = Counter(_kinds(transition)).values()
        return values * math.factorial(sum(repeats)) // math.prod(map(math.factorial, repeats))

    def _expanded(self, transitions: list[_Transition]) -> tuple[NDArray[np.uint64], Grid]:
        """Return the rows of bits, indexed [place, state, word], and the output for each bit."""
        numbers: dict[States, int] = {(state,): state for state in range(self.states)}  # of each set
        rows = [np.zeros((0, len(self.places) + 1), np.int32)]
        for transition in transitions:
            _, words, meanings, bound = transition
            # Golly's order decides between copies that overlap: the first variable changes fastest.
            values = np.array([*product(*(meanings[name] for name in reversed(bound)))], np.int32)
            plain = np.tile(
                [numbers.setdefault(meanings[word], len(numbers)) for word in words], (len(values), 1)
            )
            for place, word in enumerate(words):
                if word in bound:
                    plain[:, place] = values[:, ~bound.index(word)]
            rows.append(plain[:, _orders(self._symmetry, _kinds(transition))].reshape(-1, len(words)))
        *inputs, outputs = np.concatenate(rows, dtype=np.int32).T
        holds = np.zeros((self.states, len(numbers)), np.bool_)
        for states, number in numbers.items():
            holds[list(states), number] = True
        allowed = np.zeros((len(self.places), self.states, len(outputs) // 64 + 1), "<u8")
        for place, sets in enumerate(inputs):
            sets = sets.astype(np.intp)
            for state in range(self.states):
                bits = np.packbits(holds[state].take(sets), bitorder="little")
                allowed[place, state].view(np.uint8)[: len(bits)] = bits
        return allowed, np.pad(outputs, (0, 64)).astype(np.uint8)


def _kinds(transition: _Transition) -> tuple[int, ...]:
    """Return a number for each neighbour, the same for those that could swap places to no effect."""
    _, words, meanings, bound = transition
    kinds: dict[object, int] = {}
    neighbours = [word if word in bound else frozenset(meanings[word]) for word in words[1:-1]]
    return tuple(kinds.setdefault(neighbour, len(kinds)) for neighbour in neighbours)


@lru_cache(maxsize=4096)
def _orders(symmetry: str, kinds: tuple[int, ...]) -> NDArray[np.int8]:
    """Return each distinct order of a transition's words under a symmetry. Only neighbours move."""
    if symmetry == "permute":
        orders = np.zeros((1, 0), np.int8)
        for new in range(len(kinds)):
            longer = [np.insert(orders, at, new, axis=1) for at in range(new + 1)]
            orders = _distinct(np.concatenate(longer), kinds)
    else:
        orders = _distinct(_turns_and_mirrors(symmetry, len(kinds)), kinds)
    return np.pad(orders + np.int8(1), ((0, 0), (1, 1)), constant_values=(0, len(kinds) + 1))


def _distinct(orders: NDArray[np.int8], kinds: tuple[int, ...]) -> NDArray[np.int8]:
    """Return one of each group of orders that put the same kinds of neighbour in the same places."""
    as_numbers = np.array(kinds)[orders] @ len(kinds) ** np.arange(orders.shape[1])
    return orders[np.unique(as_numbers, return_index=True)[1]]


def _turns_and_mirrors(symmetry: str, count: int) -> NDArray[np.int8]:
    """Return the orders of a ring of neighbours under a symmetry such as rotate4reflect."""
    turns = 2 if symmetry == "reflect" else int(re.sub("[^0-9]", "", symmetry) or 1)  # W and E swap
    mirrors = (1, -1) if "reflect" in symmetry else (1,)
    starts = range(0, count, count // turns)
    return np.array(
        [(start + way * np.arange(count)) % count for way in mirrors for start in starts], np.int8
    )
