"""What the batches of one folder have done, kept in SQLite so that a batch writes only its own part."""

import hashlib
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from lifeanim.batches.names import PRIVATE, job_of
from lifeanim.batches.tasks import Outcome, Task, TaskInput, literal, short_hash
from lifeanim.errors import LifeanimError
from lifeanim.version import __version__

VERSION = 3
FILE = f"{PRIVATE}/records.sqlite"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT);
CREATE TABLE IF NOT EXISTS outcomes (key TEXT PRIMARY KEY, outcome TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (file TEXT, digest TEXT, PRIMARY KEY (file, digest)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS names (identity TEXT PRIMARY KEY, name TEXT, folded TEXT) WITHOUT ROWID;
-- What the table and the gallery list, in the order of their rowids: see reporting/listing.py.
CREATE TABLE IF NOT EXISTS batches (number INTEGER PRIMARY KEY, data TEXT);
CREATE TABLE IF NOT EXISTS rows (name TEXT UNIQUE, batch INTEGER, surveyed INTEGER, width INTEGER, line BLOB);
CREATE TABLE IF NOT EXISTS entries (name TEXT, kind TEXT, batch INTEGER, files TEXT, data TEXT, html TEXT);
CREATE INDEX IF NOT EXISTS entries_name ON entries (name);
"""


def key_of(task: Task, digest_of: Callable[[str], str], version: str = __version__) -> str:
    """Return a key that changes with all that can change a task's outcome. Files count by their content."""
    first, *others = [_made_from(one, digest_of) for one in task.inputs]
    files = [task.name, *task.formats] if task.formats else []
    asked = ["census"] * task.census + ["shows_ending"] * task.shows_ending + ["is_mosaic"] * task.is_mosaic
    return short_hash([version, *first, files, task.limit, *asked, *others])


def _made_from(one: TaskInput, digest_of: Callable[[str], str]) -> tuple[str, dict[str, Any]]:
    """Return a source and its options, with a digest in place of each file."""
    digests = {name: digest_of(path) + one.options.get(name, "") for name, path in one.files.items()}
    options = one.options | digests
    options.pop("engine", None)
    source = options.pop("source", one.source)
    if one.model:
        source += one.model.member + hashlib.sha256(one.model.pickled).hexdigest()
        options["params"] = {name: literal(x) or id(x) for name, x in options.get("params", {}).items()}
    return source, options


@contextmanager
def open_records(folder: Path, writable: bool) -> Iterator["Records"]:
    """Give a folder's records, or a copy of them in memory. What is not committed is dropped in the end."""
    path = folder / FILE
    try:
        with closing(sqlite3.connect(path if writable else ":memory:", timeout=60)) as database:
            if not writable and path.is_file():
                with closing(sqlite3.connect(path, timeout=60)) as stored:
                    stored.backup(database)
            database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
            yield Records(database)
    except sqlite3.Error as error:
        remedy = "Run again to resume"
        if not isinstance(error, sqlite3.OperationalError):
            remedy = "Restore it, or delete it and give --force"
        raise LifeanimError(f"Cannot use {path}: {error}. {remedy}.") from None


class Records:
    """The outcomes of tasks, the files that they wrote, and which job has which name."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def note(self, key: str) -> Any:
        """Return something that holds for the whole folder, or None."""
        return json.loads(self.first("SELECT value FROM notes WHERE key = ?", key) or "null")

    def set_note(self, key: str, value: object) -> None:
        """Store something that holds for the whole folder."""
        self.database.execute("REPLACE INTO notes VALUES (?, ?)", (key, json.dumps(value)))

    def outcome(self, key: str) -> Outcome | None:
        """Return the outcome of a task, if it has been done."""
        text = self.first("SELECT outcome FROM outcomes WHERE key = ?", key)
        return Outcome.from_data(json.loads(text)) if text else None

    def add_outcomes(self, outcomes: Iterable[tuple[str, Outcome]]) -> None:
        """Record outcomes and their files. Failures are not kept, so that the next run tries again."""
        for key, outcome in outcomes:
            if not outcome.error:
                text = json.dumps(outcome.data())
                self.database.execute("REPLACE INTO outcomes VALUES (?, ?)", (key, text))
                self.add_files(outcome.digests or {})
        self.database.commit()

    def add_files(self, digests: Mapping[str, str]) -> None:
        """Record that we write files with these digests. Earlier versions of them still count as ours."""
        self.database.executemany("REPLACE INTO files VALUES (?, ?)", digests.items())

    def wrote(self, file: str, digest: str) -> bool:
        """Return whether a batch has written this very file."""
        return bool(self.first("SELECT 1 FROM files WHERE file = ? AND digest = ?", file, digest))

    def files(self) -> list[str]:
        """Return every file that a batch has written here. None lies outside the folder."""
        return [file for (file,) in self.database.execute("SELECT DISTINCT file FROM files") if job_of(file)]

    def names(self) -> dict[str, str]:
        """Return the name that was given to each identity."""
        return dict(self.database.execute("SELECT identity, name FROM names"))

    def change_names(self, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        """Store what has changed in that."""
        self.database.executemany("DELETE FROM names WHERE identity = ?", zip(before.keys() - after.keys()))
        changed = sorted((x, name, name.casefold()) for x, name in after.items() if before.get(x) != name)
        self.database.executemany("REPLACE INTO names VALUES (?, ?, ?)", changed)

    def forget(self, files: Iterable[str], but_names: Set[str]) -> None:
        """Forget some files, and free every name but some."""
        self.database.executemany("DELETE FROM files WHERE file = ?", zip(files))
        names = self.names()
        self.change_names(names, {identity: name for identity, name in names.items() if name in but_names})

    def first(self, query: str, *parameters: str) -> Any:
        """Return the first value that a query gives, or None."""
        return (self.database.execute(query, parameters).fetchone() or [None])[0]
