"""What passes to a worker and back. It is plain data, so that it can cross a network and be recorded."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple


class Task(NamedTuple):
    name: str
    source: str
    path: Path | None  # of the source, if it is a file
    options: dict[str, Any]
    formats: tuple[str, ...]  # none for a survey
    limit: int | None  # generations in which to find the ending; None if a survey has found it
    timeout: float


class Facts(NamedTuple):
    title: str | None = None  # the name that the pattern gives itself
    rule: str | None = None
    kind: str | None = None
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    settles_at: int | None = None
    population: int | None = None


class Media(NamedTuple):
    file: str
    width: int | None
    height: int | None
    frames: int
    seconds: float | None
    bytes: int


class Outcome(NamedTuple):
    facts: Facts | None = None
    media: tuple[Media, ...] = ()
    digests: Mapping[str, str] | None = None  # of every file written, by its path within the folder
    notes: tuple[str, ...] = ()  # warnings
    error: str | None = None


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
