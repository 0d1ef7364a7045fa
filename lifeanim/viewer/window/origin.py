"""What a clip was opened from, and how the window notices that it was saved."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lifeanim.clips import Clip
from lifeanim.opening import open_clip


class Origin(NamedTuple):
    """What a clip was opened from, so that it can be opened again."""

    source: str
    options: Mapping[str, Any]
    trust: bool = False  # a film file may run the Python files that it names

    def open(self, **more: object) -> Clip:
        """Return the clip as its files now are, with any more options."""
        return open_clip(self.source, {**self.options, **more}, trust=self.trust)


class Watcher:
    """Polls some files. An editor may save in several steps, so a change counts once it has held still."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = [path for path in paths if path.is_file()]  # a pipe cannot be read again
        self._loaded = self._last_seen = [*map(_version, self._paths)]

    def changed(self) -> bool:
        """Return whether the files differ from when this was last true, but not from the last call."""
        before, self._last_seen = self._last_seen, [*map(_version, self._paths)]
        if before != self._last_seen or before == self._loaded:
            return False
        self._loaded = before
        return True


def _version(path: Path) -> object:
    """Return a file's time, size and identity, or None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
