"""Reads a TOML manifest, and checks its outline."""

from pathlib import Path
from typing import Any

from lifeanim.batches.reading.settings import KEYS, unknown_key_hint
from lifeanim.errors import UsageError, suggestion
from lifeanim.options.toml_file import read_toml

VERSION = 1
BATCH_WIDE_KEYS = ("mosaic", "exclude")  # at the top of a manifest, they count as defaults
_TOP_KEYS = ("version", "out", "title", "defaults", "job", *BATCH_WIDE_KEYS)


def read_manifest(path: Path) -> dict[str, Any]:
    """Return a manifest's document. Its `job` is a list of tables, and its `defaults`, if any, a table."""
    document = read_toml(path, VERSION)
    if "shot" in document:
        raise UsageError("It is a film, not a manifest of jobs. Give it to `lifeanim render`.")
    for key in document:
        if key not in _TOP_KEYS:
            misplaced = key in (*KEYS, "source")
            hint = " Put it under [defaults] or [[job]]." if misplaced else suggestion(key.lower(), _TOP_KEYS)
            raise UsageError(f"Unknown key {key!r}.{hint or unknown_key_hint(key)}")
    if not isinstance(document.get("defaults", {}), dict):
        raise UsageError("defaults must be one table, headed [defaults].")
    jobs = document.get("job")
    if not jobs or not isinstance(jobs, list) or not all(isinstance(job, dict) for job in jobs):
        raise UsageError("It needs one or more tables headed [[job]], in double brackets.")
    return document
