"""Commands for people to paste into their shell: a POSIX one, or cmd.exe on Windows."""

import re
import shlex
import sys
from collections.abc import Iterable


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
