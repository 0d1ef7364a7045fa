"""The catalogue pattern that is in hand, ready to be stamped."""

from lifeanim import sources
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import Pattern
from lifeanim.life.rule import LIFE, Rule
from lifeanim.sources import catalogue


class Stamp:
    """Offers the patterns of the world's rule, or Life's if it has none. It starts as a spaceship."""

    def __init__(self, rule: Rule) -> None:
        by_rule = ([e for e in catalogue.entries() if e.rule == name] for name in (rule.name, LIFE.name))
        self._entries = next(filter(None, by_rule))
        self._pattern: Pattern
        self._pick(next((n for n, entry in enumerate(self._entries) if entry.kind == "spaceship"), 0))

    @property
    def label(self) -> str:
        return f"{self._entry.name} ({self._entry.kind})"

    def browse(self, step: int) -> None:
        self._pick((self._number + step) % len(self._entries))

    def next_kind(self) -> None:
        later = range(self._number, len(self._entries))
        self._pick(next((n for n in later if self._entries[n].kind != self._entry.kind), 0))

    def rotate(self) -> None:
        self._pattern = self._pattern.rotated()

    def flip(self) -> None:
        self._pattern = self._pattern.flipped()

    def centred_on(self, x: int, y: int) -> Cells:
        box = self._pattern.bounds
        assert box
        return self._pattern.cells.expanded().moved(x - box.x - box.width // 2, y - box.y - box.height // 2)

    def _pick(self, number: int) -> None:
        self._number, self._entry = number, self._entries[number]
        self._pattern = sources.read_bytes(self._entry.rle.encode(), self._entry.name, rule=self._entry.rule)
