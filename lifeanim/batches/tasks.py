"""What passes to a worker and back. It is plain data, so that it can cross a network and be recorded."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple


class Film(NamedTuple):
    """A source, and the options to open it with."""

    source: str
    options: dict[str, Any]  # without paths, as `option_files.py` explains
    files: dict[str, Path]  # the file of "source", and of each option that has one


class Task(NamedTuple):
    """One survey, one job's rendering, or one mosaic."""

    name: str
    films: tuple[Film, ...]  # one, but for a mosaic
    formats: tuple[str, ...]  # none for a survey
    limit: int | None  # generations in which to find the ending; None if it is not wanted
    timeout: float
    census: bool = False
    one_of_many: bool = False  # so many like it follow that a compiled engine is sure to repay its loading
    shows_ending: bool = False  # the job was kept for what it ends as, so its thumbnail shows that
    is_mosaic: bool = False

    def paths(self) -> Iterator[Path]:
        """Yield every file that the task reads."""
        return (path for film in self.films for path in film.files.values())

    def relocated(self, new_path: Callable[[Path], Path]) -> "Task":
        """Return the same task, reading copies of its files."""
        films = (f._replace(files={key: new_path(path) for key, path in f.files.items()}) for f in self.films)
        return self._replace(films=tuple(films))

    @property
    def is_repeatable(self) -> bool:
        """Whether it is sure to come out the same again. A rule that is a Python function may change."""
        return not any(callable(film.options.get("rule")) for film in self.films)


class Facts(NamedTuple):
    """What a pattern is, and what it ends as."""

    title: str | None = None  # the name that the pattern gives itself
    rule: str | None = None
    kind: str | None = None
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    settles_at: int | None = None
    population: int | None = None
    gave_up_at: int | None = None  # the last generation looked at, if no ending was found
    objects: dict[str, int] | None = None  # the census


class Media(NamedTuple):
    """One saved file, or one folder of numbered pictures."""

    file: str
    width: int | None
    height: int | None
    frames: int
    seconds: float | None
    bytes: int


class Outcome(NamedTuple):
    """What came of a task: facts and files, or an error."""

    facts: Facts | None = None
    media: tuple[Media, ...] = ()
    digests: Mapping[str, str] | None = None  # of every file written, by its path within the folder
    notes: tuple[str, ...] = ()  # warnings
    backdrop: str | None = None  # the colour to show the film on, as #rrggbb
    error: str | None = None


def digest(path: Path) -> str:
    """Return a short hash of a file's content."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
