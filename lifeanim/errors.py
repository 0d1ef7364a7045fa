"""The errors a user can cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class LifeanimError(Exception):
    """Work that cannot be done. The message names the cause and the remedy."""


class UsageError(LifeanimError):
    """An option that is wrong in itself, or contradicts another."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, when `word` is a near miss for something known."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
