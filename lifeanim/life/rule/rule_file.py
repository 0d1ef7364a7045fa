"""Golly's rule files, in which a table or a tree gives the next state for any states of the neighbours."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError
from lifeanim.life.cells import Grid
from lifeanim.life.rule.base import Colour, Lattice, Rule, StateMeaning
from lifeanim.life.rule.flat import Flat
from lifeanim.life.rule.sections import RuleLine, sections
from lifeanim.life.rule.table import HEXAGONAL, RuleTable
from lifeanim.life.rule.tree import RuleTree

# What can stand in an RLE header, and before .rule in a file's name without leaving its folder.
RULE_NAME = re.compile(r"[\w+-][\w+.'&()\[\]-]{0,199}")
HEADING = re.compile(r"^[^\S\n]*+@RULE\b[^\S\n]*+(\S*+)", re.MULTILINE)

MAX_RULE_FILE = 2**24  # characters

_MOST_LISTED = 2**24  # possible neighbourhoods, for each of which an array can then note the next state


@dataclass(frozen=True)
class FileRule(Rule):
    """A rule read from the text of a rule file. `text` is what matters of it, and identifies the rule."""

    name: str
    states: int
    text: str = field(repr=False)
    built_in: bool
    lookup: RuleTable | RuleTree = field(compare=False, repr=False)
    colours: Mapping[int, Colour] = field(compare=False, repr=False)
    state_names: Mapping[int, str] = field(compare=False, repr=False)

    @cached_property
    def lattice(self) -> Lattice:  # type: ignore[override]
        """Return hex for a table with the hexagonal neighbourhood."""
        return "hex" if self.lookup.places == HEXAGONAL else "square"

    @cached_property
    def state_meaning(self) -> StateMeaning:
        """Return distinct, unless there are only two states."""
        return "life" if self.states == 2 else "distinct"

    @cached_property
    def definition(self) -> str | None:  # type: ignore[override]
        """The file's text, without comments and icons."""
        return None if self.built_in else self.text

    @property
    def cell_cost(self) -> float:
        """The cost of `step`, which is far higher where it has to sort the neighbourhoods."""
        return 20 if self._listed is None else len(self.lookup.places) / 2

    def step(self, padded: Grid) -> Grid:
        """Return the next generation inside the padding, looking each distinct neighbourhood up once."""
        flat, cells, listed = Flat(padded.shape, 1), padded.ravel(), self._listed
        views = [flat.neighbours(cells, dx, dy) for dx, dy in self.lookup.places]
        return flat.grid(
            self._step_by_sorting(views) if listed is None else self._step_by_list(views, listed)
        )

    @cached_property
    def fills_empty_space(self) -> bool:  # type: ignore[override]
        """Whether a cell in empty space takes any state but 0."""
        return self._empty_space_becomes != 0

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the text, which is far smaller than what is made from it."""
        return parse_rule_file, (self.text, self.built_in)

    @cached_property
    def _empty_space_becomes(self) -> int:
        """The next state of a cell in empty space."""
        return int(self.lookup.next_states(np.zeros((len(self.lookup.places), 1), np.uint8))[0])

    @cached_property
    def _listed(self) -> NDArray[np.uint16] | None:
        """An array for 1 + the next state of each neighbourhood, filled in as they occur."""
        count = self.states ** len(self.lookup.places)
        return np.zeros(count, np.uint16) if count <= _MOST_LISTED else None

    def _step_by_list(self, views: list[Grid], listed: NDArray[np.uint16]) -> Grid:
        """Return the next states, reading each neighbourhood as a number in base `states`."""
        numbers = views[0].astype(np.min_scalar_type(len(listed)))
        for view in views[1:]:
            numbers *= self.states
            numbers += view
        found = listed.take(numbers)
        if not found.min():
            new = np.unique(numbers[found == 0])
            digits = np.array(np.unravel_index(new, [self.states] * len(views)), np.uint8)
            listed[new] = self.lookup.next_states(digits) + np.uint16(1)
            found = listed.take(numbers)
        return (found - np.uint16(1)).astype(np.uint8)

    def _step_by_sorting(self, views: list[Grid]) -> Grid:
        """Return the next states, sorting the neighbourhoods that are not empty to find the equal ones."""
        stacked = np.stack(views)
        places = np.flatnonzero(stacked.max(axis=0) != 0)
        neighbourhoods = stacked.take(places, axis=1)
        neighbourhoods = neighbourhoods.take(order := np.lexsort(neighbourhoods), axis=1)
        is_new = np.ones(len(places), np.bool_)
        is_new[1:] = (neighbourhoods[:, 1:] != neighbourhoods[:, :-1]).any(axis=0)
        states = np.full(views[0].shape, self._empty_space_becomes, np.uint8)
        states.put(places[order], self.lookup.next_states(neighbourhoods[:, is_new])[is_new.cumsum() - 1])
        return states


@lru_cache(maxsize=8)
def parse_rule_file(text: str, built_in: bool = False) -> FileRule:
    """Return the rule that the text of a rule file defines, or raise a `ParseError`."""
    if len(text) > MAX_RULE_FILE:
        raise ParseError(f"It is longer than the limit of {MAX_RULE_FILE:,} characters.", 1)
    found = sections(text)
    if "@RULE" not in found:
        raise ParseError("A rule file must be UTF-8 text that starts with @RULE and the rule's name.", 1)
    heading = found["@RULE"][0]
    name = next(iter(heading.text.split()[1:]), "")
    if not RULE_NAME.fullmatch(name):
        raise heading.fault("@RULE must be followed by a name of letters, digits and hyphens.")
    kind = next((kind for kind in found if kind in ("@TABLE", "@TREE")), None)
    if not kind:
        raise heading.fault(f"The rule {name} has no @TABLE or @TREE section, so nothing says how it runs.")
    lookup = RuleTable(found[kind]) if kind == "@TABLE" else RuleTree(found[kind])
    colours = _colours(found.get("@COLORS", [])[1:], lookup.states)
    lines = [f"@RULE {name}", kind, *(line.text for line in found[kind][1:])]
    if colours:
        lines += ["@COLORS", *("{} {} {} {}".format(state, *rgb) for state, rgb in sorted(colours.items()))]
    if names := _names(found.get("@NAMES", []), lookup.states):
        lines += ["@NAMES", *(f"{state} {word}" for state, word in names.items())]
    return FileRule(name, lookup.states, "\n".join(lines) + "\n", built_in, lookup, colours, names)


def _names(lines: list[RuleLine], states: int) -> dict[int, str]:
    """Return the names by state, from the lines that have a state and then its name."""
    found = (re.match(r"([0-9]{1,3})[\s,]+(.{1,60})", line.text) for line in lines)
    return {int(one[1]): " ".join(one[2].split()) for one in found if one and int(one[1]) < states}


def _colours(lines: list[RuleLine], states: int) -> dict[int, Colour]:
    """Return the colours by state. Four numbers give one state's, and six a gradient over all but 0."""
    colours = {}
    for line in lines:
        before_remark = re.split(r"[^0-9\s,]", line.text)[0]
        numbers = [int(word) for word in re.findall("[0-9]{1,9}", before_remark)[:6]]
        if len(numbers) == 6:
            gradient = np.linspace(numbers[:3], numbers[3:], states - 1).round().astype(int).tolist()
            colours.update({state: _colour(rgb, line) for state, rgb in enumerate(gradient, 1)})
        elif len(numbers) >= 4 and numbers[0] < states:  # Golly passes over any other line too
            colours[numbers[0]] = _colour(numbers[1:4], line)
    return colours


def _colour(numbers: list[int], line: RuleLine) -> Colour:
    """Return red, green and blue as a colour."""
    red, green, blue = (line.integer(str(number), "Red, green or blue", 0, 255) for number in numbers)
    return red, green, blue
