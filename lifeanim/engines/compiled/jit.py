"""How functions are compiled and cached.

Compiled code allocates nothing: Python owns every array. It holds no GIL, and returns every few hundredths
of a second so that Python can see a Ctrl-C.
"""

import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

from lifeanim.engines.code_cache import fingerprint
from lifeanim.engines.loading import note_compilation

Function = TypeVar("Function", bound=Callable[..., Any])

# Without `_nrt`, numba counts no references to arrays, which would cost more than a tile does.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINED: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code on disk.

    Call it with one set of types only: processes that save different ones at once can mix them up.
    """
    # numba checks only the function's own file for changes. The name of its cache covers the others.
    function.__qualname__ += f"_{fingerprint()}"
    compiled: Any = njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # neither the package nor the user's cache folder can be written
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


def picture_entry(function: Function) -> dict[np.dtype[Any], Function]:
    """Compile a function as `entry` does, for each dtype of picture: uint8 for states, float32 for counts."""
    copies: dict[np.dtype[Any], Any] = {}
    for dtype in map(np.dtype, ("uint8", "float32")):
        copy = FunctionType(function.__code__, function.__globals__)
        copy.__qualname__ += f"_{dtype}"
        copies[dtype] = entry(copy)
    return copies


def inner(function: Function) -> Function:
    """Compile a function into the compiled code that calls it."""
    return cast(Function, njit(function, **_OPTIONS, **_INLINED))


class _CheckedCode(CompileResultCacheImpl):
    """Stores machine code with a checksum, since running a damaged copy would crash the process."""

    def reduce(self, cres: Any) -> Any:
        """Return what to store."""
        code = dumps(super().reduce(cres))
        return zlib.crc32(code), code

    def rebuild(self, target_context: Any, payload: Any) -> Any:
        """Return the function that was stored, or None if it is damaged."""
        checksum, code = payload
        return super().rebuild(target_context, pickle.loads(code)) if zlib.crc32(code) == checksum else None


class _Cache(FunctionCache):
    """What `cache=True` installs, but quicker to load, and never the reason that a job fails."""

    _impl_class = _CheckedCode

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Return the cached function for a signature, or None."""
        # The base class first imports the whole compiler: half of the cost of loading numba.
        with suppress(Exception):  # a damaged file is a miss
            return self._load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Cache a function, if the disk allows it."""
        with suppress(OSError):
            super().save_overload(sig, data)


class _Notice(event.Listener):
    """Tells the user why nothing happens while an engine is compiled."""

    def on_start(self, event: Any) -> None:
        """Announce it, if the function is one of ours."""
        note_compilation(begins=True)
        if str(event.data["dispatcher"].py_func.__module__).startswith(__package__):
            _announce()

    def on_end(self, event: Any) -> None:
        """Note that the compiler is free again."""
        note_compilation(begins=False)


@cache
def _announce() -> None:
    """Log the notice, once."""
    logging.getLogger("lifeanim.compiling").warning(
        "Compiling an engine for large worlds. This takes some seconds, and is kept for later runs."
    )


event.register("numba:compile", _Notice())
