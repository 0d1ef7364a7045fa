"""The lines of a rule file, and what can be wrong with them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lifeanim.errors import ParseError, excerpt, suggestion

Place = tuple[int, int]  # (dx, dy) from a cell to a neighbour
C, N, NE, E, SE, S, SW, W, NW = (0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)


class RuleLine(NamedTuple):
    """A line without its comment and outer blanks, and its number in the file."""

    number: int
    text: str

    def fault(self, cause: str) -> ParseError:
        """Return an error that points to this line."""
        return ParseError(cause, self.number)

    def integer(self, word: str, what: str, low: int, high: int) -> int:
        """Return the number that a word of this line spells, and refuse any outside `low` to `high`."""
        if not (re.fullmatch("[0-9]{1,9}", word) and low <= int(word) <= high):
            raise self.fault(f"{what} must be a number from {low} to {high:,}, not {excerpt(word)}.")
        return int(word)

    def choice(self, word: str, what: str, choices: Iterable[str]) -> str:
        """Return the choice that a word of this line spells, in any case."""
        by_lower = {choice.lower(): choice for choice in choices}
        if word.lower() not in by_lower:
            known = by_lower.values()
            hint = suggestion(word[:40], known)
            raise self.fault(f"{what} must be one of {', '.join(known)}, not {excerpt(word)}.{hint}")
        return by_lower[word.lower()]


def sections(text: str) -> dict[str, list[RuleLine]]:
    """Return the lines of each section by its name, such as @TABLE, starting with its heading.

    Blank lines are left out. As in Golly, only the first section of each name counts.
    """
    found: dict[str, list[RuleLine]] = {}
    section: list[RuleLine] = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line := raw.partition("#")[0].strip():
            if heading := re.match("@[A-Z]+", line):
                section = []
                found.setdefault(heading[0], section)
            section.append(RuleLine(number, line))
    return found


def settings(section: list[RuleLine], names: Sequence[str]) -> tuple[list[RuleLine], list[RuleLine]]:
    """Return the value of each setting in a section, such as `n_states:4`, and the other lines.

    As in Golly, the last value of a setting holds for the whole section.
    """
    heading, values, others = section[0], {}, []
    for line in section[1:]:
        if setting := re.fullmatch(r"([^\W\d]\w*)\s*[:=]\s*(.*)", line.text):
            values[line.choice(setting[1], "A setting", names)] = RuleLine(line.number, setting[2])
        else:
            others.append(line)
    if missing := [name for name in names if name not in values]:
        raise heading.fault(f"{heading.text[:6].strip()} must start by setting {' and '.join(missing)}.")
    return [values[name] for name in names], others
