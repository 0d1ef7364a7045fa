"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import BinaryIO

from lifeanim.errors import LifeanimError, reason_of

PARTIAL_GLOB = ".lifeanim-*.part"


def check_writable(path: Path) -> None:
    """Says now what would otherwise be found after the work."""
    try:
        if path.is_dir():
            raise LifeanimError(f"Cannot write {path}: it is a folder. Give a file name.")
        if not path.parent.is_dir():
            raise LifeanimError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.")
        if path.exists() and not path.is_file():
            raise LifeanimError(f"Cannot write {path}: it is not an ordinary file.")
        with Staging() as trial:
            trial.open(path)
    except (OSError, ValueError) as error:
        raise write_failure(path, error) from error


def write_failure(path: Path, error: Exception) -> LifeanimError:
    return LifeanimError(f"Cannot write {path}: {reason_of(error)}. No file was changed.")


class Staging:
    """Each file is written beside its destination. `publish` moves them all; otherwise they are removed."""

    def __init__(self) -> None:
        self._partials: list[tuple[Path, Path]] = []
        self._open: list[BinaryIO] = []

    def open(self, destination: Path) -> BinaryIO:
        destination = Path(os.path.realpath(destination))  # a link stays a link
        partial = destination.with_name(PARTIAL_GLOB.replace("*", secrets.token_hex(8)))
        self._partials.append((partial, destination))
        file = partial.open("x+b")
        self._open = [*(other for other in self._open if not other.closed), file]
        return file

    def publish(self) -> None:
        for file in self._open:
            file.close()
        for partial, destination in self._partials:
            if destination.exists():
                shutil.copymode(destination, partial)
            partial.replace(destination)
        self._partials.clear()

    def __enter__(self) -> "Staging":
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        for file in self._open:
            with suppress(OSError):  # flushing to a full disk fails again, and the file is going anyway
                file.close()
        for partial, _ in self._partials:
            with suppress(OSError):
                partial.unlink()
