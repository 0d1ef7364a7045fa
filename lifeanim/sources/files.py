"""Getting the bytes of a file or of standard input, which may be gzipped."""

import gzip
import io
import os
import sys
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from lifeanim.errors import LifeanimError, ParseError, reason_of
from lifeanim.sources.parsing.checks import MAX_FILE_BYTES

SIGNATURE_REACH = 4096  # bytes of a file that `signature` looks at
_GZIP_MAGIC = b"\x1f\x8b"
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


def unpacked(data: bytes) -> bytes:
    """Return a file's bytes, unpacked if they are gzipped, and refuse more than the limit."""
    subject = "It is"
    if data.startswith(_GZIP_MAGIC) and len(data) <= MAX_FILE_BYTES:
        try:
            subject, data = (
                "Unpacked, it is",
                gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1),
            )
        except (OSError, EOFError, zlib.error):
            raise ParseError("The gzip data is damaged or cut short.") from None
    if len(data) > MAX_FILE_BYTES:
        raise ParseError(f"{subject} larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
    return data


def signature(data: bytes) -> bytes:
    """Return the first bytes of a file, which tell its kind. If it is gzipped, only those are unpacked."""
    with suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(data[:SIGNATURE_REACH], 16)
    return data[:16]


def expanded(path: str | os.PathLike[str]) -> Path:
    """Return a path with its ~ expanded. Unlike pathlib, os.path leaves one that it cannot expand."""
    with suppress(ValueError):  # such as text with a null character, which is no path
        return Path(os.path.expanduser(path))  # noqa: PTH111
    return Path(path)


def _is_file(path: Path) -> bool:
    """Return whether a path is a file or a pipe. Unlike pathlib, os.path accepts text too long for a name."""
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112
