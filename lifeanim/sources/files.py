"""Getting the bytes of a file or of standard input."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lifeanim.errors import LifeanimError, reason_of
from lifeanim.sources.parsing.checks import MAX_FILE_BYTES

# For finding patterns in a folder. Images, .txt and .csv load too, but there they are seldom patterns.
_SUFFIXES = (".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".npy", ".npz")
PATTERN_SUFFIXES = (*_SUFFIXES, *(suffix + ".gz" for suffix in _SUFFIXES))


@dataclass(frozen=True)
class FileContent:
    """A file as it was when it was read. It is a source, whatever happens to the file afterwards."""

    label: str  # the path as it was given, for messages
    data: bytes = field(repr=False)
    path: Path | None = None  # absolute; None for standard input


def content_of(source: object) -> FileContent | None:
    """Read the file that a source names, or return None if it names none.

    At most one byte past the limit is read, which is enough to refuse the file.
    """
    if isinstance(source, str) and source == "-":
        try:
            return FileContent("stdin", sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
        except (AttributeError, OSError, ValueError):
            raise LifeanimError("stdin: There is no standard input to read. Give a file instead.") from None
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _is_file(expanded(source))):
        label = os.fsdecode(source)
        try:
            with (path := expanded(label)).open("rb") as file:
                return FileContent(label, file.read(MAX_FILE_BYTES + 1), path.absolute())
        except (OSError, ValueError) as error:
            raise LifeanimError(f"{label}: Cannot read the file: {reason_of(error)}.") from None
    return None


def expanded(path: str | os.PathLike[str]) -> Path:
    """Return a path with its ~ expanded. Unlike pathlib, os.path leaves one that it cannot expand."""
    with suppress(ValueError):  # such as text with a null character, which is no path
        return Path(os.path.expanduser(path))  # noqa: PTH111
    return Path(path)


def _is_file(path: Path) -> bool:
    """Return whether a path is a file or a pipe. Unlike pathlib, os.path accepts text too long for a name."""
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112
