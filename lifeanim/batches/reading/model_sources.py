"""Prepares a model for a batch: learns its parameters, and gathers the code that a worker needs."""

import ast
import os
import sys
import sysconfig
from collections.abc import Callable, Mapping
from contextlib import ExitStack, chdir, redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lifeanim.batches.tasks import ModelCode
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.models import parameters
from lifeanim.models.files import ModelFile, function_of
from lifeanim.options import OPTIONS


@dataclass(frozen=True, eq=False)
class ModelSource:
    """A function, a Python file or a built-in model."""

    function: Callable[..., Any] | None  # None if its file is faulty, which each of its jobs will report
    code: ModelCode
    neighbours: dict[str, str] = field(default_factory=dict)  # the files that it imports, by relative path

    @classmethod
    def of_file(cls, file: Path | ModelFile, member: str, folder: Path) -> "ModelSource":
        """Load a Python file, or a built-in model."""
        function = None
        with suppress(LifeanimError), chdir(folder), redirect_stdout(sys.stderr):  # stdout may be JSON
            function = function_of(f"{file}{member}" if isinstance(file, Path) else file)
        if isinstance(file, ModelFile):
            return cls(function, ModelCode())
        return cls(function, ModelCode(member, folder=str(folder)), _neighbours(file))

    @classmethod
    def of_function(cls, function: Callable[..., Any], folder: Path) -> "ModelSource":
        """Take a function as it is now, with the globals that it uses."""
        return cls(function, ModelCode(pickled=_pickled(function), folder=str(folder)))

    def means_parameter(self, name: str) -> bool:
        """Return whether a swept name is a parameter. One that is no option is, if only a mistyped one."""
        return not self.function or name not in OPTIONS or name in parameters.parameters_of(self.function)

    def typed(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return parameters in the types of their defaults. Wrong ones stay, to fail their own job."""
        params = {name: x.item() if isinstance(x, np.generic) else x for name, x in given.items()}
        with suppress(UsageError):
            bound = parameters.bind(self.function, params) if self.function else params
            return {name: bound[name] for name in params}
        return params


def _neighbours(file: Path) -> dict[str, str]:
    """Return the modules and packages beside a file that it imports, and those that they import."""
    found, files = {}, [file]
    for importer in files:
        for name in _imported_names(importer) - {"lifeanim"}:
            for path in [*file.parent.glob(f"{name}.py"), *file.parent.glob(f"{name}/**/*.py")]:
                if path not in files:
                    files.append(path)
                    found[path.relative_to(file.parent).as_posix()] = str(path)
    return dict(sorted(found.items()))


def _imported_names(file: Path) -> set[str]:
    """Return the top-level names that a file imports anywhere."""
    names: list[str] = []
    with suppress(OSError, SyntaxError, ValueError, RecursionError):  # its jobs say what is wrong
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names += (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return {name.partition(".")[0] for name in names}


def _pickled(function: Callable[..., Any]) -> bytes:
    """Return a function with all that it uses of the user's own modules, and not just their names.

    So a worker need not have those modules, and the bytes change when their code does.
    """
    import cloudpickle

    home = sys.modules.get(getattr(function, "func", function).__module__)
    file = Path(getattr(home, "__file__", None) or "notebook").absolute()
    folder = next(parent for parent in file.parents if not (parent / "__init__.py").is_file())
    is_installed = any(map(folder.is_relative_to, map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))))
    with ExitStack() as stack:
        for name, module in () if is_installed else list(sys.modules.items()):
            package, path = name.partition(".")[0], str(getattr(module, "__dict__", {}).get("__file__"))
            is_own = module is home or path.startswith(
                (f"{folder / package}.py", f"{folder / package}{os.sep}")
            )
            if is_own and package != "lifeanim" and module.__name__ == name:
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(function))
        except Exception as error:  # pickling runs the user's code
            raise UsageError(
                f"{parameters.describe(function)} cannot be sent to a worker: {error}. Make that object "
                "inside the function, or give the model as a .py file."
            ) from None
