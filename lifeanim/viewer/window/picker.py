"""A panel in which the user types to narrow down some choices, and picks one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from lifeanim.life.rule.names import plain_name
from lifeanim.render.colours.mixing import Colour
from lifeanim.sources.catalogue import Entry

LONGEST_TEXT = 2000  # as long as the longest rule


class Choice(NamedTuple):
    """One thing that can be picked."""

    label: str
    detail: str
    pick: Callable[[], object]
    entry: Entry | str | None = None  # for a thumbnail: a pattern of the catalogue, or a model's name
    colours: tuple[Colour, ...] = ()  # for swatches
    note: str = ""  # a sentence, shown while the choice is highlighted
    keywords: str = ""  # more words by which it is found


@dataclass
class Picker:
    """The state of such a panel."""

    title: str
    hint: str  # shown in the empty field
    listed: list[Choice]  # while nothing is typed
    # Is given what is typed and the listed choices that match it, and returns the choices to show.
    for_text: Callable[[str, list[Choice]], list[Choice]] = lambda _, matching: matching
    text: str = ""
    index: int = 0  # of the highlighted choice
    first_row: int = 0
    grid: tuple[int, int] = (1, 1)  # the columns and rows in sight
    choices: list[Choice] = field(init=False)

    def __post_init__(self) -> None:
        """Find the first choices."""
        self.choices = self._choices_for(self.text)

    def lay_out(self, columns: int, rows: int) -> None:
        """Note how many choices are in sight. If that has changed, scroll to the highlighted one."""
        if self.grid != (columns, rows):
            self.grid, self.first_row = (columns, rows), 0
            self.move(0, 0)

    def type(self, text: str) -> None:
        """Replace what has been typed, and find its choices."""
        self.text, self.index, self.first_row = text[:LONGEST_TEXT], 0, 0
        self.choices = self._choices_for(self.text.strip())

    def move(self, across: int, down: int) -> None:
        """Move the highlight, and scroll to keep it in sight."""
        columns, rows = self.grid
        self.index = max(0, min(self.index + across + down * columns, len(self.choices) - 1))
        row = self.index // columns
        self.first_row = min(max(self.first_row, row - rows + 1), row)

    def scroll(self, rows: int) -> None:
        """Scroll by whole rows."""
        last_top = -(-len(self.choices) // self.grid[0]) - self.grid[1]
        self.first_row = max(0, min(self.first_row + rows, last_top))

    def _choices_for(self, text: str) -> list[Choice]:
        """Return the choices for a text, with the closest match first."""
        if not text:
            return self.listed
        ranked = [(rank, choice) for choice in self.listed if (rank := _rank(choice, text)) is not None]
        return self.for_text(text, [choice for _, choice in sorted(ranked, key=lambda pair: pair[0])])


def _rank(choice: Choice, text: str) -> int | None:
    """Return a choice's rank if it has every word: in its label, then its detail, then the rest."""
    label, detail, rest = map(plain_name, (choice.label, choice.detail, choice.keywords))
    texts = label, f"{label} {detail}", f"{label}{detail}{rest}"
    matches = [plain_name(text) == known for known in (label, detail)]
    matches += [all(plain_name(word) in known for word in text.split()) for known in texts]
    return matches.index(True) if any(matches) else None
