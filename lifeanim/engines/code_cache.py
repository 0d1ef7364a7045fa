"""Finding the compiled engines' machine code on disk."""

import sys
import zlib
from functools import cache
from pathlib import Path
from types import FunctionType

_COMPILED = Path(__file__).with_name("compiled")
_LARGEST_FUNCTION = {"tiles": "tile_steps.run", "hashlife": "hash_steps.descend"}


@cache
def fingerprint() -> str:
    """Return a checksum of the source of all compiled code, which is part of each cached file's name."""
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in sorted(_COMPILED.glob('*.py')))):08x}"


def holds(engine: str) -> bool:
    """Return whether an engine seems to be compiled already. A wrong answer costs only time."""
    name = f"{_LARGEST_FUNCTION[engine]}_{fingerprint()}-*.py{sys.version_info[0]}{sys.version_info[1]}*.nbc"
    place = folder()
    return place is not None and any(place.glob(name))


@cache
def folder() -> Path | None:
    """Return the folder in which numba keeps our code, or None if it can write to none."""
    from numba.core.caching import FunctionCache

    # numba chooses by the folder of a function's source, so any function from there will do.
    code = compile("", _COMPILED / "__init__.py", "exec")
    try:
        return Path(FunctionCache(FunctionType(code, {})).cache_path)
    except RuntimeError:
        return None
