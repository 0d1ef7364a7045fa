"""The errors a user can cause."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class LifeanimError(Exception):
    """Work that cannot be done. The message names the cause and the remedy."""


class UsageError(LifeanimError):
    """An option that is wrong in itself, or contradicts another."""


class ParseError(LifeanimError):
    """A fault in a source or a rule file. Its reader knows the line, and the caller adds the file's name."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        """Keep the line apart from the cause."""
        super().__init__(cause)
        self.line = line

    def within(self, name: str) -> LifeanimError:
        """Return the error with the name of its file, and its line, before the cause."""
        return LifeanimError(f"{name}, line {self.line}: {self}" if self.line else f"{name}: {self}")


@contextmanager
def naming(where: str) -> Iterator[None]:
    """Put `where` before any error's message in the block, to say which part of the input is at fault."""
    try:
        yield
    except LifeanimError as error:
        raise type(error)(f"{where}{error}") from None


def reason_of(error: Exception) -> str:
    """Return what the system says of an error, without its number and file name."""
    return str(getattr(error, "strerror", None) or error)


def printable(text: str) -> str:
    """Return text with its control characters escaped, so that a file's text cannot steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda match: ascii(match[0])[1:-1], text)


def excerpt(text: str) -> str:
    """Return a user's text short, quoted and safe to print."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a sentence to append to an error, if `word` is a near miss for something known."""
    close = get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
