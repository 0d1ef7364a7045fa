"""What earlier runs have done: a file of JSON lines, to which each outcome is added as it arrives.

The first line has the version. A line that a kill has cut short is passed over, and its job is done again.
"""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifeanim.batches.names import PRIVATE
from lifeanim.batches.tasks import Facts, Media, Outcome, Task, digest
from lifeanim.errors import LifeanimError
from lifeanim.export.atomic import Staging, write_failure
from lifeanim.sources import draw_seed
from lifeanim.version import __version__

log = logging.getLogger("lifeanim")

VERSION = 1
_HEADER = "lifeanim_records"


def key_of(task: Task, content: str | None) -> str:
    """Changes with all that can change the outcome. `content` is the digest of a source that is a file."""
    options = {name: value for name, value in task.options.items() if name != "engine"}
    files = [task.name, *task.formats] if task.formats else []
    made_from = [__version__, content or task.source, options, files, task.limit]
    return hashlib.sha256(json.dumps(made_from, sort_keys=True).encode()).hexdigest()[:32]


class Records:
    def __init__(self, folder: Path, writable: bool) -> None:
        self._folder, self._writable = folder, writable
        self._path = folder / PRIVATE / "records.jsonl"
        self._outcomes: dict[str, Outcome] = {}
        self._seed: int | None = None
        self._appended = False
        if not self._read() and writable:
            self._rewrite()

    def find(self, key: str) -> Outcome | None:
        """An outcome counts only while its files are exactly as they were written."""
        outcome = self._outcomes.get(key)
        with suppress(OSError, ValueError):
            if outcome and all(digest(self._folder / f) == was for f, was in (outcome.digests or {}).items()):
                return outcome
        return None

    def add(self, outcomes: Iterable[tuple[str, Outcome]]) -> None:
        """Failures are not kept, so that the next run tries again."""
        kept = {key: outcome for key, outcome in outcomes if not outcome.error}
        self._outcomes |= kept
        self._append(_entry(key, outcome) for key, outcome in kept.items())

    def seed(self) -> int:
        """For soups that have none. It is drawn once for the folder, so that a soup resumes as itself."""
        if self._seed is None:
            self._seed = draw_seed()
            if self._writable:
                self._append([{"seed": self._seed}])
                log.warning("Drew seed %d. Give it as the seed to get this soup again.", self._seed)
        return self._seed

    def tidy(self) -> None:
        """Drops repeats, and the order in which the workers happened to finish."""
        if self._appended:
            self._rewrite()

    def _read(self) -> bool:
        """Whether the file is there and whole, so that lines can be added."""
        whole = False
        try:
            with self._path.open("rb") as file:
                for line in file:
                    try:
                        whole = self._take(json.loads(line), whole) and line.endswith(b"\n")
                    except (ValueError, KeyError, TypeError, RecursionError):
                        whole = False
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise LifeanimError(f"Cannot read {self._path}: {error.strerror}.") from None
        return whole

    def _take(self, entry: Any, whole: bool) -> bool:
        if _HEADER in entry:
            if entry[_HEADER] != VERSION:
                raise LifeanimError(
                    f"{self._path} has version {entry[_HEADER]!r:.20}. Upgrade lifeanim, or give another out."
                )
            return True
        if "key" not in entry:
            self._seed = int(entry["seed"])
            return whole
        self._outcomes[entry["key"]] = Outcome(
            Facts(**entry["facts"]) if "facts" in entry else None,
            tuple(Media(**media) for media in entry.get("media", ())),
            dict(entry["digests"]) if "digests" in entry else None,
            tuple(entry.get("notes", ())),
        )
        return whole

    def _append(self, entries: Iterable[dict[str, Any]]) -> None:
        self._appended = True
        try:
            with self._path.open("ab") as file:
                file.writelines(map(_line, entries))
        except OSError as error:
            raise LifeanimError(
                f"Cannot write {self._path}: {error.strerror}. Run again to resume."
            ) from None

    def _rewrite(self) -> None:
        opening = [{_HEADER: VERSION}, *([] if self._seed is None else [{"seed": self._seed}])]
        try:
            with Staging() as staging:
                file = staging.open(self._path)
                file.writelines(map(_line, opening))
                file.writelines(_line(_entry(key, self._outcomes[key])) for key in sorted(self._outcomes))
                staging.publish()
        except OSError as error:
            raise write_failure(self._path, error) from None


def _entry(key: str, outcome: Outcome) -> dict[str, Any]:
    entry = {
        "key": key,
        "facts": outcome.facts and outcome.facts._asdict(),
        "media": [media._asdict() for media in outcome.media],
        "digests": outcome.digests,
        "notes": outcome.notes,
    }
    return {name: value for name, value in entry.items() if value}


def _line(entry: dict[str, Any]) -> bytes:
    return json.dumps(entry).encode() + b"\n"
