"""Finding the compiled engines' machine code on disk, without the cost of importing numba."""

import os
import sys
import zlib
from functools import cache
from pathlib import Path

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
    return place is not None and any(any(place.glob(inner + name)) for inner in ("", "compiled_*/"))


@cache
def folder() -> Path | None:
    """Return the folder in which numba keeps our code, or None if it can write to none."""
    system_caches = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}
    user_caches = system_caches.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    places = os.environ.get("NUMBA_CACHE_DIR"), f"{_COMPILED}/__pycache__", f"{user_caches}/numba"
    for place in filter(None, places):  # in numba's own order
        try:
            (path := Path(place).expanduser().absolute()).mkdir(parents=True, exist_ok=True)
        except (OSError, RuntimeError):
            continue
        if os.access(path, os.W_OK):
            return path
    return None
