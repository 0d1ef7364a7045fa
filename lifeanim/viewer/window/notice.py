"""What the window tells its user."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

NOTICE_SECONDS = 5


class Offer(NamedTuple):
    """A remedy that a notice has a button for."""

    label: str
    take: Callable[[], object]


@dataclass(frozen=True)
class Notice:
    """A message over the picture. Any input removes it, unless it is lasting."""

    text: str
    offer: Offer | None = None
    is_error: bool = False
    is_lasting: bool = False
    shown_at: float = field(default_factory=perf_counter)

    @property
    def has_expired(self) -> bool:
        """Whether it has been up for long enough. One that asks something of the user stays."""
        return not (self.is_error or self.offer) and perf_counter() > self.shown_at + NOTICE_SECONDS
