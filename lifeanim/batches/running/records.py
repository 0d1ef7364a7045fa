"""What earlier runs have done: a file of JSON lines, to which each outcome is added as it arrives.

The first line has the version. A line that is cut short or damaged is passed over, and its job is done again.
Version 2 adds `backdrop` to an outcome, and `gave_up_at` and `objects` to its facts. It omits null facts.
"""

import hashlib
import json
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from lifeanim.batches.names import PRIVATE, job_of
from lifeanim.batches.running.folder import write_file
from lifeanim.batches.tasks import Facts, Media, Outcome, Task, TaskInput, digest
from lifeanim.errors import LifeanimError
from lifeanim.sources import MAX_SEED, draw_seed
from lifeanim.version import __version__

log = logging.getLogger("lifeanim")

VERSION = 2
FILE = f"{PRIVATE}/records.jsonl"
_HEADER = "lifeanim_records"
_LARGEST_NUMBER = 2**128


def key_of(task: Task, digest_of: Callable[[str], str]) -> str:
    """Return a key that changes with all that can change a task's outcome. Files count by their content."""
    first, *others = (_made_from(film, digest_of) for film in task.inputs)
    files = [task.name, *task.formats] if task.formats else []
    asked = [name for name in ("census", "shows_ending", "is_mosaic") if getattr(task, name)]
    made_from = [__version__, *first, files, task.limit, *asked, *others]
    text = json.dumps(made_from, sort_keys=True, default=id)  # a function counts only within this run
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _made_from(film: TaskInput, digest_of: Callable[[str], str]) -> tuple[str, dict[str, Any]]:
    """Return a film's source and options, with a digest in place of each file."""
    digests = {name: digest_of(path) + film.options.get(name, "") for name, path in film.files.items()}
    options = film.options | digests
    options.pop("engine", None)
    return options.pop("source", film.source), options


class Records:
    """The outcomes of the tasks that were done in one output folder."""

    def __init__(self, folder: Path, writable: bool) -> None:
        self._folder, self._writable = folder, writable
        self._path = folder / FILE
        self._outcomes: dict[str, Outcome] = {}
        self._seed: int | None = None
        self._appended = False
        if not self._read() and writable:
            self._rewrite()

    def find(self, key: str) -> Outcome | None:
        """Return an outcome, but only while its files are exactly as they were written."""
        outcome = self._outcomes.get(key)
        with suppress(OSError, ValueError):
            if outcome and all(digest(self._folder / f) == was for f, was in (outcome.digests or {}).items()):
                return outcome
        return None

    def written(self) -> dict[str, set[str]]:
        """Return every file that a batch has written here, with the digest of each version of it."""
        files = defaultdict(set)
        for outcome in self._outcomes.values():
            for file, was in (outcome.digests or {}).items():
                files[file].add(was)
        return files

    def add(self, outcomes: Iterable[tuple[str, Outcome]]) -> None:
        """Record outcomes. Failures are not kept, so that the next run tries again."""
        kept = {key: outcome for key, outcome in outcomes if not outcome.error}
        self._outcomes |= kept
        self._append(_entry(key, outcome) for key, outcome in kept.items())

    def seed(self) -> int:
        """Return the seed for soups that have none. It is drawn once, so that a soup resumes as itself."""
        if self._seed is None:
            self._seed = draw_seed()
            if self._writable:
                self._append([{"seed": self._seed}])
                log.warning("Drew seed %d. Give it as the seed to get this soup again.", self._seed)
        return self._seed

    def tidy(self) -> None:
        """Drop repeats, and the order in which the workers happened to finish."""
        if self._appended:
            self._rewrite()

    def _read(self) -> bool:
        """Read the file. Return whether it is whole and of this version, so that lines can be added."""
        whole = False
        try:
            with self._path.open("rb") as file:
                for line in file:
                    try:
                        whole = self._take(json.loads(line), whole) and line.endswith(b"\n")
                    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                        whole = False
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise LifeanimError(f"Cannot read {self._path}: {error.strerror}.") from None
        return whole

    def _take(self, entry: Any, whole: bool) -> bool:
        """Note one line, and return whether the file is whole so far."""
        if _HEADER in entry:
            if entry[_HEADER] not in range(1, VERSION + 1):
                raise LifeanimError(
                    f"{self._path} has version {entry[_HEADER]!r:.20}. Upgrade lifeanim, or give another out."
                )
            return bool(entry[_HEADER] == VERSION)
        if "key" in entry:
            self._outcomes[str(entry["key"])] = _outcome(entry)
        elif isinstance(entry["seed"], int) and 0 <= entry["seed"] <= MAX_SEED:
            self._seed = entry["seed"]
        return whole

    def _append(self, entries: Iterable[dict[str, Any]]) -> None:
        """Add lines to the file."""
        self._appended = True
        try:
            with self._path.open("ab") as file:
                file.writelines(map(_line, entries))
        except OSError as error:
            raise LifeanimError(
                f"Cannot write {self._path}: {error.strerror}. Run again to resume."
            ) from None

    def _rewrite(self) -> None:
        """Write the whole file anew, in the order of its keys."""
        lines = [_line({_HEADER: VERSION}), *([] if self._seed is None else [_line({"seed": self._seed})])]
        lines += (_line(_entry(key, self._outcomes[key])) for key in sorted(self._outcomes))
        write_file(self._folder, FILE, b"".join(lines))


def _entry(key: str, outcome: Outcome) -> dict[str, Any]:
    """Return an outcome as JSON data."""
    entry = {
        "key": key,
        "facts": outcome.facts and {name: x for name, x in outcome.facts._asdict().items() if x is not None},
        "media": [media._asdict() for media in outcome.media],
        "digests": outcome.digests,
        "notes": outcome.notes,
        "backdrop": outcome.backdrop,
    }
    return {name: value for name, value in entry.items() if value}


def _outcome(entry: dict[str, Any]) -> Outcome:
    """Return the outcome in a line of either version. Raise ValueError if no worker could have given it."""
    outcome = Outcome(
        Facts(**entry["facts"]) if "facts" in entry else None,
        tuple(Media(**media) for media in entry.get("media", ())),
        dict(entry["digests"]) if "digests" in entry else None,
        tuple(entry.get("notes", ())),
        entry.get("backdrop"),
    )
    digests = outcome.digests or {}
    written = {file.partition("/")[0] for file in digests}
    if not (
        (outcome.facts is None or _facts_are_sound(outcome.facts))
        and all(_has_its_types(media) and media.file in written for media in outcome.media)
        and all(map(job_of, digests))  # so that none lies outside the folder
        and all(isinstance(text, str) for text in (*digests.values(), *outcome.notes))
        and (outcome.backdrop is None or re.fullmatch("#[0-9a-f]{6}", outcome.backdrop))
    ):
        raise ValueError
    return outcome


def _facts_are_sound(facts: Facts) -> bool:
    """Return whether facts have their types, and an ending is either whole or absent."""
    counts = (facts.period, facts.settles_at, facts.population)
    return (
        _has_its_types(facts, skipped="objects")
        and facts.kind is not None
        and (facts.kind == "unknown" or all(count is not None and count >= 0 for count in counts))
        and (facts.kind != "unknown" or counts == (None, None, None))
        and (facts.objects is None or all(type(count) is int for count in facts.objects.values()))
    )


def _has_its_types(record: Facts | Media, skipped: str = "") -> bool:
    """Return whether each field has its declared type, and no number is absurd."""
    return all(
        isinstance(value := getattr(record, name), declared)
        and not (isinstance(value, int | float) and not abs(value) < _LARGEST_NUMBER)
        for name, declared in type(record).__annotations__.items()
        if name != skipped
    )


def _line(entry: dict[str, Any]) -> bytes:
    """Return an entry as a line of the file."""
    return json.dumps(entry).encode() + b"\n"
