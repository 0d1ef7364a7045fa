"""What passes to a worker and back. It is plain data, so that it can cross a network and be recorded."""

import ast
import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_as_json = json.JSONEncoder(sort_keys=True, default=id, check_circular=False).encode


class ModelCode(NamedTuple):
    """What a worker needs to run a model, besides its files."""

    member: str = ""  # `:NAME`, to pick one of a file's functions
    pickled: bytes = b""  # a function that was given in Python
    folder: str = ""  # where the user's code runs, so that it finds its data


class TaskInput(NamedTuple):
    """A source, and the options to open it with. Paths are text: Linux cannot unpickle a Windows Path."""

    source: str
    options: dict[str, Any]  # without paths, as `option_files.py` explains
    files: dict[str, str]  # by option, by "source", or for a module by its path from the source's folder
    model: ModelCode | None = None
    rules: tuple[str, str] | None = None  # the folder that was given, and its public path: for an error


class Task(NamedTuple):
    """One survey, one job's rendering, or one mosaic."""

    name: str
    inputs: tuple[TaskInput, ...]  # one, but for a mosaic
    formats: tuple[str, ...]  # none for a survey
    limit: int | None  # generations in which to find the ending; None if it is not wanted
    timeout: float
    census: bool = False
    one_of_many: bool = False  # so many like it follow that a compiled engine is sure to repay its loading
    shows_ending: bool = False  # the job was kept for what it ends as, so its thumbnail shows that
    is_mosaic: bool = False

    def with_files(self, moved: Callable[[str, str], str]) -> "Task":
        """Return the task with each path replaced by a function of its name in `files` and the path."""
        inputs = (one._replace(files={k: moved(k, x) for k, x in one.files.items()}) for one in self.inputs)
        return self._replace(inputs=tuple(inputs))

    @property
    def is_repeatable(self) -> bool:
        """Whether it is sure to come out the same again. A Python object among its options may change."""
        for options in (one.options for one in self.inputs):
            has_objects = "params" in options and not all(map(literal, options["params"].values()))
            if has_objects or "observe" in options or callable(options.get("rule")):
                return False
        return True


class Facts(NamedTuple):
    """What a pattern is and what it ends as, or the numbers of a model's run."""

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
    numbers: dict[str, float | None] | None = None  # `generation`, and each series' NAME and NAME_mean
    first_generation: int | None = None  # of those that the means are of
    agent_states: Sequence[str] | None = None  # the names that its agents had

    def named(self, name: str) -> Any:
        """Return what `keep` means by a name, or None if that is not known."""
        return getattr(self, name, None) if self.numbers is None else self.numbers.get(name)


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

    def data(self) -> dict[str, Any]:
        """Return it as JSON data, without what is empty."""
        facts = self.facts and {name: x for name, x in self.facts._asdict().items() if x is not None}
        data = self._asdict() | {"facts": facts, "media": [media._asdict() for media in self.media]}
        return {name: value for name, value in data.items() if value}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Outcome":
        """Return the outcome that `data` gave, in this release or an earlier one."""
        facts = Facts(**data["facts"]) if "facts" in data else None
        media = tuple(Media(**media) for media in data.get("media", ()))
        digests = dict(data["digests"]) if "digests" in data else None
        return cls(facts, media, digests, tuple(data.get("notes", ())), data.get("backdrop"))

    def is_intact(self, folder: Path) -> bool:
        """Return whether its files are in a folder, exactly as they were written."""
        if not self.digests:
            return True
        with suppress(OSError, ValueError):
            files = self.digests.items()
            return all((folder / file).is_file() and digest(folder / file) == was for file, was in files)
        return False


def literal(value: object) -> str | None:
    """Return a parameter as Python text, unless it is an array or another object that text cannot hold."""
    with suppress(ValueError, SyntaxError, TypeError, RecursionError):
        if isinstance(value, float) or ast.literal_eval(repr(value)) == value:
            return repr(value)
    return None


def short_hash(data: object) -> str:
    """Return a hash of JSON data. A function in it counts only within this process."""
    return hashlib.sha256(_as_json(data).encode()).hexdigest()[:32]


def digest(path: str | Path) -> str:
    """Return a short hash of a file's content."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
