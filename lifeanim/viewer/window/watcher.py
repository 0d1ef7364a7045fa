"""Notices when files are saved."""

from collections.abc import Iterable
from pathlib import Path

Signature = tuple[int, int, int] | None


class Watcher:
    """Polls some files. An editor may save in several steps, so a change counts once it has held still."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = [path for path in paths if path.is_file()]  # a pipe cannot be read again
        self._loaded = self._last_seen = self._signatures()

    def changed(self) -> bool:
        """Return whether the files differ from when this was last true, but not from the last call."""
        before, self._last_seen = self._last_seen, self._signatures()
        if before != self._last_seen or before == self._loaded:
            return False
        self._loaded = before
        return True

    def _signatures(self) -> list[Signature]:
        """Return what tells each file's versions apart."""
        return [_signature(path) for path in self._paths]


def _signature(path: Path) -> Signature:
    """Return a file's time, size and identity, or None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
