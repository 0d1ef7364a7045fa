"""Text on a command line: its escapes, and its quoting for a POSIX shell or for cmd.exe on Windows."""

import re
import shlex
import sys
from collections.abc import Iterable


def unescaped(typed: str) -> str:
    r"""Return typed text with each \n as a line break and each \\ as a backslash. Other backslashes stay."""
    return re.sub(r"\\([n\\])", lambda escape: escape[1].replace("n", "\n"), typed)


def escaped(text: str) -> str:
    """Return what to type for a text: the inverse of `unescaped`."""
    return text.replace("\\", "\\\\").replace("\n", "\\n")


def command_line(words: Iterable[str]) -> str:
    """Join words into a command, quoted so that this system's shell passes each on unchanged."""
    return " ".join(map(_quoted_for_cmd if sys.platform == "win32" else shlex.quote, words))


def _quoted_for_cmd(word: str) -> str:
    """Quote a word for cmd.exe. `subprocess.list2cmdline` would leave `^`, `&` and `%` to the shell."""
    # A % is special even within quotes, so it goes between them.
    return "^%".join(map(_double_quoted, word.split("%"))) or '""'


def _double_quoted(text: str) -> str:
    """Put text in double quotes, if it needs them, as a Windows program reads its arguments."""
    if re.fullmatch(r"[\w./\\:+-]*", text):
        return text
    text = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text)  # backslashes count double before a quote
    return '"' + text.replace('"', '""') + '"'
