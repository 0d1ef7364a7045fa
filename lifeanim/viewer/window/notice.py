"""What the window tells its user."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from lifeanim.errors import LifeanimError
from lifeanim.viewer.window.background import Cancelled

NOTICE_SECONDS = 5


class Offer(NamedTuple):
    """A remedy that a notice has a button for."""

    label: str
    take: Callable[[], object]


class ErrorWithOffer(LifeanimError):
    """An error whose notice may have such a button."""

    def __init__(self, text: str, offer: Offer | None) -> None:
        super().__init__(text)
        self.offer = offer


@dataclass(frozen=True)
class Notice:
    """A message over the picture. Any input removes it, unless it is lasting."""

    text: str
    offer: Offer | None = None
    is_error: bool = False
    is_lasting: bool = False
    shown_at: float = field(default_factory=perf_counter)


class Notifier(logging.Handler):
    """Holds the notice on screen. It shows logged warnings too, since the terminal may be out of sight."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.current: Notice | None = None
        self._warnings: deque[str] = deque(maxlen=3)

    def say(self, text: str, offer: Offer | None = None) -> None:
        """Show a notice."""
        self.current = Notice(text, offer)

    @contextmanager
    def showing_errors(self, is_lasting: bool = False) -> Iterator[None]:
        """Turn an error into a notice."""
        try:
            yield
        except Cancelled:
            self.say("Cancelled.")
        except (LifeanimError, MemoryError) as error:
            offer = error.offer if isinstance(error, ErrorWithOffer) else None
            self.current = Notice(str(error) or "Out of memory.", offer, True, is_lasting)

    def emit(self, record: logging.LogRecord) -> None:
        """Keep a warning, from any thread, for `poll` to show."""
        self._warnings.append(record.getMessage())

    def poll(self) -> None:
        """Show the next warning, or remove an old notice. One that asks something of the user stays."""
        if (notice := self.current) and notice.is_error:
            return
        if self._warnings:
            self.say(self._warnings.popleft())
        elif notice and not notice.offer and perf_counter() > notice.shown_at + NOTICE_SECONDS:
            self.current = None
