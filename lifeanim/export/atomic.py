"""Files that appear whole or not at all."""

import os
import platform
import re
import secrets
import shutil
import stat
import zlib
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO

from lifeanim.errors import LifeanimError, UsageError, reason_of

# A hidden file's name says which process writes it, on which machine, since a folder may be shared.
_PREFIX = f".lifeanim-{zlib.crc32(platform.node().encode(errors='replace')):08x}-"
_ANY_WRITE_PERMISSION = 0o222


def check_writable(path: Path) -> None:
    """Refuse now a path that could not be written after the work."""
    try:
        if not path.parent.is_dir():
            raise LifeanimError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
        with Staging() as trial:
            trial.open(path)
    except (OSError, ValueError) as error:
        raise write_failure(path, error) from error


def remove_abandoned(folder: Path) -> None:
    """Remove the hidden files that were being written in a folder by processes that have been killed."""
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (several times quicker in a large folder)
            if name.startswith(_PREFIX) and (
                found := re.fullmatch(r"(\d{1,9})-\w+\.part", name[len(_PREFIX) :])
            ):
                import psutil  # type: ignore[import-untyped]

                if not psutil.pid_exists(int(found[1])):
                    with suppress(OSError):
                        (folder / name).unlink()


def write_failure(path: Path, error: Exception) -> LifeanimError:
    """Return the error for a file that could not be written."""
    return LifeanimError(f"Cannot write {path}: {reason_of(error)}. No file was changed.")


class Staging:
    """Holds files beside their destinations. `publish` moves them all there, or else they are removed."""

    def __init__(self) -> None:
        self._partials: dict[Path, Path] = {}  # by destination
        self._open: list[BinaryIO] = []

    def open(self, destination: Path) -> BinaryIO:
        """Return a new hidden file that will become `destination`."""
        check_replaceable(destination)
        destination = Path(os.path.realpath(destination))  # a link stays a link
        partial = _hidden_beside(destination, ".part")
        self._stage(destination, partial)
        file = partial.open("x+b")
        self._open = [*(other for other in self._open if not other.closed), file]
        return file

    def take_over(self, other: "Staging") -> None:
        """Take the files of another staging."""
        for destination, partial in other._partials.items():
            self._stage(destination, partial)
        self._open += other._open
        other._partials, other._open = {}, []

    def withdraw(self, destination: Path) -> None:
        """Remove the hidden file that was to become `destination`, if there is one."""
        if partial := self._partials.pop(Path(os.path.realpath(destination)), None):
            partial.unlink()

    def publish(self) -> None:
        """Move every file into place. If one cannot be moved, those before it are put back as they were."""
        for file in self._open:
            file.close()
        set_aside: dict[Path, Path | None] = {}  # the old file of each destination, if it had one
        try:
            for destination, partial in self._partials.items():
                # Not a .part file: if this process is killed now, it is the only copy.
                old = _hidden_beside(destination, ".old") if destination.exists() else None
                if old:
                    shutil.copymode(destination, partial)
                if len(self._partials) > 1:  # a lone file is replaced in one step, and so is never absent
                    set_aside[destination] = old
                    if old:
                        destination.replace(old)
                partial.replace(destination)
        except BaseException as error:
            _put_back(set_aside)
            if isinstance(error, OSError):
                raise write_failure(destination, error) from error
            raise
        self._partials = {destination: old for destination, old in set_aside.items() if old}
        self._discard()

    def __enter__(self) -> "Staging":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._discard()

    def _stage(self, destination: Path, partial: Path) -> None:
        """Note a hidden file, unless another has the same destination."""
        if destination in self._partials:
            raise UsageError(f"Two outputs would both be {destination.name}. Give one of them another name.")
        self._partials[destination] = partial

    def _discard(self) -> None:
        """Remove the hidden files."""
        for file in self._open:
            with suppress(OSError):  # flushing to a full disk fails again, and the file is going anyway
                file.close()
        for partial in self._partials.values():
            with suppress(OSError):
                partial.unlink()
        self._partials = {}


def check_replaceable(path: Path) -> None:
    """Refuse to replace anything but an ordinary file that may be written."""
    try:
        mode = path.stat().st_mode  # from Python 3.14, `exists` hides such errors as a name that is too long
    except (FileNotFoundError, NotADirectoryError):
        return
    if stat.S_ISDIR(mode):
        raise LifeanimError(f"Cannot write {path}: it is a folder. Give a file name.")
    if not stat.S_ISREG(mode):
        raise LifeanimError(f"Cannot write {path}: it is not an ordinary file.")
    if not (mode & _ANY_WRITE_PERMISSION and os.access(path, os.W_OK)):
        raise LifeanimError(
            f"Cannot write {path}: it is write-protected. Allow writing, or give another name."
        )


def _hidden_beside(destination: Path, suffix: str) -> Path:
    """Return an unused hidden name in the same folder, from which a file moves in one step."""
    return destination.with_name(f"{_PREFIX}{os.getpid()}-{secrets.token_hex(8)}{suffix}")


def _put_back(set_aside: dict[Path, Path | None]) -> None:
    """Undo a publication that stopped halfway."""
    for destination, old in set_aside.items():
        with suppress(OSError):  # the move that failed left nothing to undo
            if old:
                old.replace(destination)
            else:
                destination.unlink()
