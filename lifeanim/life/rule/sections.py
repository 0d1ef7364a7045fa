"""The lines of a rule file, and what can be wrong with them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lifeanim.errors import LifeanimError, suggestion

Place = tuple[int, int]  # (dx, dy) from a cell to a neighbour
C, N, NE, E, SE, S, SW, W, NW = (0, 0), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)

_LONGEST_QUOTE = 40


class RuleFileError(LifeanimError):
    """A fault in a rule file. The caller knows what the file is called, and adds that."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


class Line(NamedTuple):
    """A line without its comment and outer blanks, and its number in the file."""

    number: int
    text: str

    def fault(self, cause: str) -> RuleFileError:
        """Return an error that points to this line."""
        return RuleFileError(cause, self.number)

    def integer(self, word: str, what: str, low: int, high: int) -> int:
        """Return the number that a word of this line spells, and refuse any outside `low` to `high`."""
        if not (re.fullmatch("[0-9]{1,9}", word) and low <= int(word) <= high):
            raise self.fault(f"{what} must be a number from {low} to {high:,}, not {quoted(word)}.")
        return int(word)

    def choice(self, word: str, what: str, choices: Iterable[str]) -> str:
        """Return the choice that a word of this line spells, in any case."""
        by_lower = {choice.lower(): choice for choice in choices}
        if word.lower() not in by_lower:
            known = by_lower.values()
            raise self.fault(
                f"{what} must be one of {', '.join(known)}, not {quoted(word)}.{suggestion(word[:40], known)}"
            )
        return by_lower[word.lower()]


def quoted(word: str) -> str:
    """Return a word from the file, short and safe to print."""
    return repr(word[:_LONGEST_QUOTE])


def sections(text: str) -> dict[str, list[Line]]:
    """Return the lines of each section by its name, such as @TABLE, starting with its heading.

    Blank lines are left out. As in Golly, only the first section of each name counts.
    """
    found: dict[str, list[Line]] = {}
    section: list[Line] = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", text), 1):
        if line := raw.partition("#")[0].strip():
            if heading := re.match("@[A-Z]+", line):
                section = []
                found.setdefault(heading[0], section)
            section.append(Line(number, line))
    return found


def settings(section: list[Line], names: Sequence[str]) -> tuple[list[Line], list[Line]]:
    """Return the value of each setting that opens a section, such as `n_states:4`, and the lines after."""
    heading, lines, values = section[0], section[1:], {}
    for line in lines[: len(names)]:
        if setting := re.fullmatch(r"(\w+)\s*[:=]\s*(.*)", line.text):
            values[line.choice(setting[1], "A setting", names)] = Line(line.number, setting[2])
    if missing := [name for name in names if name not in values]:
        raise heading.fault(f"{heading.text[:6].strip()} must start by setting {' and '.join(missing)}.")
    return [values[name] for name in names], lines[len(names) :]
