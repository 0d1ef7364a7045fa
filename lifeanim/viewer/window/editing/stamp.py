"""A pattern that is in hand, ready to be put down."""

from dataclasses import dataclass
from functools import cache

from lifeanim import sources
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.rule import LIFE, Rule
from lifeanim.sources import catalogue
from lifeanim.sources.catalogue import Entry
from lifeanim.viewer.window.editing.shapes import Cell

# Kinds of pattern that sooner or later run into their own output on a board.
KINDS_THAT_NEED_THE_PLANE = ("gun", "puffer", "rake", "breeder", "spacefiller", "replicator")


@dataclass(frozen=True)
class Stamp:
    """Some cells, and where they came from."""

    cells: Cells
    name: str
    rule: Rule | None = None  # that they were made for, if it is known
    entry: Entry | None = None

    @classmethod
    @cache
    def of_entry(cls, entry: Entry) -> "Stamp":
        """Return the stamp of a pattern in the catalogue."""
        pattern = sources.load(sources.FileContent(entry.name, entry.rle.encode()), rule=entry.rule)
        return cls(pattern.cells.expanded(), entry.name, pattern.rule, entry)

    @classmethod
    def of_text(cls, text: str, world_rule: Rule) -> "Stamp":
        """Return the stamp of any text that is a source. Text that names no rule is read in the world's."""
        if text.strip() in ("", "-"):
            raise LifeanimError("The clipboard holds no pattern. Copy some RLE, a grid or a name first.")
        source = text if "\n" in text.strip() else text.strip()
        if entry := catalogue.find(source):
            return cls.of_entry(entry)
        names_rule = "rule" in text.lower()
        has_states = world_rule.states > 2
        pattern = sources.load(
            source,
            seed=sources.draw_seed() if sources.is_soup(source) else None,
            rule=world_rule if has_states and not names_rule else None,
        )
        if not pattern.cells.population:
            raise LifeanimError("The pattern on the clipboard has no cells.")
        rule = pattern.rule if names_rule or pattern.rule != LIFE else None
        return cls(pattern.cells.expanded(), pattern.name or "the pasted pattern", rule)

    @property
    def bounds(self) -> Box:
        """The box around the cells, of which there is always one."""
        assert self.cells.bounds
        return self.cells.bounds

    @property
    def grows(self) -> bool:
        """Whether the pattern is known to need the plane."""
        return bool(self.entry and self.entry.kind in KINDS_THAT_NEED_THE_PLANE)

    def centred_on(self, cell: Cell) -> Cells:
        """Return the cells with the middle of their box on a cell."""
        box = self.bounds
        return self.cells.moved(cell[0] - box.x - box.width // 2, cell[1] - box.y - box.height // 2)


def entries_for(rule: Rule) -> list[Entry]:
    """Return the catalogue's patterns for a rule, or Life's if it has none."""
    own = [entry for entry in catalogue.entries() if entry.rule == rule.name]
    return own or entries_for(LIFE)


def browsed(stamp: Stamp | None, rule: Rule, step: int, by_kind: bool = False) -> Stamp:
    """Return the catalogue's next or previous pattern, or the first of its next kind. It starts at a ship."""
    entries = entries_for(rule)
    if not stamp or stamp.entry not in entries:
        return Stamp.of_entry(next((entry for entry in entries if entry.kind == "spaceship"), entries[0]))
    now = entries.index(stamp.entry)
    next_kind = next((entry for entry in entries[now:] if entry.kind != entries[now].kind), entries[0])
    return Stamp.of_entry(next_kind if by_kind else entries[(now + step) % len(entries)])
