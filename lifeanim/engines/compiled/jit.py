"""How functions are compiled and cached.

Compiled code allocates nothing: Python owns every array. It holds no GIL, and returns every few hundredths
of a second so that Python can see a Ctrl-C.
"""

import logging
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Without `_nrt`, numba counts no references to arrays, which would cost more than a tile does.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_SOURCES = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk."""
    # numba checks only the function's own file for changes. The name of its cache covers the others.
    function.__qualname__ += f"_{_SOURCES:08x}"
    try:
        return cast(Function, njit(function, cache=True, nogil=True, **_OPTIONS))
    except RuntimeError:  # neither the package nor the user's cache folder can be written
        return cast(Function, njit(function, nogil=True, **_OPTIONS))


def inner(function: Function) -> Function:
    """Compile a function into the compiled code that calls it."""
    return cast(Function, njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


class _Notice(event.Listener):  # type: ignore[misc, unused-ignore]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith(__package__):
            _announce()

    def on_end(self, compilation: Any) -> None:
        """numba requires it."""


@cache
def _announce() -> None:
    logging.getLogger("lifeanim").warning(
        "Compiling an engine for large worlds. This takes some seconds, and is kept for later runs."
    )


event.register("numba:compile", _Notice())
