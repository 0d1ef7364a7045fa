"""Models in Python files: the user's own, and the built-in ones, which are run in the same way."""

import inspect
import linecache
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from lifeanim.errors import LifeanimError, UsageError, suggestion
from lifeanim.life.rule.names import plain_name
from lifeanim.models.model import users_error
from lifeanim.models.parameters import DEFAULT_OPTIONS
from lifeanim.models.seeding import RandomStates
from lifeanim.sources.files import content_of, expanded

BUILT_IN_FOLDER = Path(__file__).with_name("built_in")
MODULE_NAME = "__lifeanim_model__"  # the `__name__` of a model file
_PYTHON_FILE = re.compile(r"(?!text:)(.+\.py)(?::(\w+))?", re.IGNORECASE)
_GLOBAL_RANDOM = re.compile(rb"\brandom(\.(?!default_rng|Generator)| import )|import .*\brandom\b")


@dataclass(frozen=True)
class ModelFile:
    """A Python file as it was when it was read. It is a source, and it runs when its function is needed."""

    label: str  # the source as it was given
    data: bytes = field(repr=False)
    path: Path | None = None  # absolute; None if it is built in
    function_name: str | None = None  # None for the file's one model

    @property
    def built_in(self) -> str | None:
        """Its name, if it is a built-in model."""
        return None if self.path else self.label

    @property
    def uses_random(self) -> bool:
        """Whether its text uses the global generators of `random` or `numpy.random`."""
        return bool(_GLOBAL_RANDOM.search(self.data))

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The model, to read its parameters and options from."""
        states = RandomStates(0)
        with states.in_use():
            function = self._load()
        if states == RandomStates(0):  # else each run has to draw those numbers from its own seed
            vars(self)["unused"] = function
        return function

    def function_for_a_run(self) -> Callable[..., Any]:
        """Return the model with globals that no other run has changed."""
        return vars(self).pop("unused", None) or self._load()

    @contextmanager
    def importing_neighbours(self) -> Iterator[None]:
        """Let the block import from the file's folder, and write no __pycache__ there."""
        if not self._folder:
            yield
            return
        folder, wrote_none = self._folder, sys.dont_write_bytecode
        sys.path.insert(0, folder)
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            sys.dont_write_bytecode = wrote_none
            sys.path.remove(folder)

    @cached_property
    def _folder(self) -> str:
        """The file's folder, which is needed at every step of a run."""
        return str(self.path.parent) if self.path else ""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the file without the functions that it made."""
        return ModelFile, (self.label, self.data, self.path, self.function_name)

    def _load(self) -> Callable[..., Any]:
        """Run the file as an import would, and return its model."""
        path = self.path or _built_in_path(self.label)
        module = sys.modules[MODULE_NAME] = ModuleType(MODULE_NAME)  # dataclasses look for it there
        module.__file__ = str(path)
        code = self._compiled(path)
        try:
            with self.importing_neighbours(), _as_a_script(path):
                exec(code, vars(module))
        except (Exception, SystemExit) as error:
            raise users_error(path.name, "while it loaded", error) from error
        return _model_in(vars(module), self.function_name, path.name)

    def _compiled(self, path: Path) -> Any:
        """Return the file's code. Errors will quote these lines, even if the file is changed or far away."""
        try:
            code = compile(self.data, path, "exec", dont_inherit=True)
            lines = decode_source(self.data).splitlines(keepends=True)
        except SyntaxError as error:
            where = f"\n  {path.name}, line {error.lineno}: {(error.text or '').strip()}" * bool(error.lineno)
            raise LifeanimError(f"{path.name} has a {type(error).__name__}: {error.msg}{where}") from error
        except (ValueError, RecursionError, MemoryError) as error:
            raise LifeanimError(f"{path.name} cannot be read as Python: {error}") from error
        linecache.cache[str(path)] = len(self.data), None, lines, str(path)
        return code


def split_name(source: str) -> tuple[str, str | None]:
    """Return the two parts of FILE.py:NAME. Any other source has no NAME."""
    found = _PYTHON_FILE.fullmatch(source)
    return (found[1], found[2]) if found else (source, None)


def names_python_file(source: object) -> bool:
    """Return whether a source is FILE.py or FILE.py:NAME."""
    return isinstance(source, str | os.PathLike) and bool(_PYTHON_FILE.fullmatch(os.fsdecode(source)))


def names_model(source: object) -> bool:
    """Return whether a source is a model file or a built-in model, without reading it."""
    return isinstance(source, ModelFile) or names_python_file(source) or bool(_built_in_source(source))


def read_model_file(source: object) -> ModelFile | None:
    """Read the model file or the built-in model that a source names, if it names one. Nothing runs yet."""
    if isinstance(source, ModelFile):
        return source
    if not (isinstance(source, str | os.PathLike) and names_python_file(source)):
        return _built_in_source(source)
    file, function_name = split_name(label := os.fsdecode(source))
    content = content_of(Path(file))
    assert content
    return ModelFile(label, content.data, content.path, function_name)


def function_of(source: Any) -> Any:
    """Return the function in a model file, which runs the file. Any other source is returned as it is."""
    return file.function if (file := read_model_file(source)) else source


def untrusted(source: object) -> UsageError:
    """Return the error for Python that was named by a file, and not by the user."""
    return UsageError(
        f"{Path(str(source)).name} is Python, which can do anything that you can. If you trust it, give "
        "--trust, or trust=True in Python."
    )


@cache
def built_in_models() -> dict[str, str]:
    """Return the first line of each built-in model's docstring, by name."""
    return {
        path.stem.replace("_", "-"): path.read_text("utf-8").partition("\n")[0].strip('"')
        for path in sorted(BUILT_IN_FOLDER.glob("*.py"))
    }


def built_in_model(name: str) -> ModelFile | None:
    """Return the built-in model of a name. Case, spaces and punctuation do not matter."""
    if any(mark in name for mark in "./\\$!:"):  # a path or RLE, whatever letters it has
        return None
    known = next((known for known in built_in_models() if plain_name(known) == plain_name(name)), None)
    return ModelFile(known, _built_in_path(known).read_bytes()) if known else None


def _built_in_source(source: object) -> ModelFile | None:
    """Return the built-in model that a source names, unless a file has that name."""
    found = built_in_model(source) if isinstance(source, str) else None
    return found if found and not expanded(str(source)).is_file() else None


def _built_in_path(name: str) -> Path:
    """Return the file of a built-in model."""
    return BUILT_IN_FOLDER / f"{name.replace('-', '_')}.py"


@contextmanager
def _as_a_script(path: Path) -> Iterator[None]:
    """Hide our arguments from the block, and afterwards forget the neighbours that it imported.

    They may be edited before the next load, and another folder may have others of the same names.
    """
    arguments, imported, sys.argv = sys.argv, set(sys.modules), [str(path)]
    try:
        yield
    finally:
        sys.argv = arguments
        for name in sys.modules.keys() - imported:
            package = name.partition(".")[0]
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            is_neighbour = file == path.with_stem(package) or file.is_relative_to(path.parent / package)
            if is_neighbour and package not in imported:
                del sys.modules[name]


def _model_in(names: dict[str, Any], wanted: str | None, file_name: str) -> Callable[..., Any]:
    """Return the function that was asked for, or else the one model among a file's global names."""
    functions = {name: one for name, one in names.items() if callable(one)}
    own = {name: one for name, one in functions.items() if getattr(one, "__module__", "") == MODULE_NAME}
    public = {name: one for name, one in own.items() if not name.startswith("_")}
    models = (
        {one: name for name, one in own.items() if hasattr(one, DEFAULT_OPTIONS)}
        or {one: name for name, one in public.items() if inspect.isgeneratorfunction(inspect.unwrap(one))}
        or {one: name for name, one in public.items() if isinstance(one, type) and hasattr(one, "step")}
    )
    listed = ", ".join(models.values())
    if wanted and wanted not in functions:
        hint = suggestion(wanted, own) or f" It has {listed}." * bool(models)
        raise UsageError(f"{file_name} has no function {wanted}.{hint}")
    if not (wanted or models):
        raise LifeanimError(
            f"{file_name} has no model: a function that yields each board. `lifeanim new sir` writes one."
        )
    if not wanted and len(models) > 1:
        raise UsageError(
            f"{file_name} has several models: {listed}. Give one, as in "
            f"{file_name}:{next(iter(models.values()))}, or mark one alone with @lifeanim.model."
        )
    return functions[wanted] if wanted else next(iter(models))
