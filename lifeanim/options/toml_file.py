"""Reads a file of options: a film file or a manifest."""

import tomllib
from pathlib import Path
from typing import Any

from lifeanim.errors import LifeanimError, UsageError, reason_of
from lifeanim.options import parsers
from lifeanim.options.text_migration import migrate_file_text

MAX_TEXT_BYTES = 64 << 20


def read_text(path: Path, encoding_name: str = "UTF-8") -> str:
    """Return the text of a file of options. `encoding_name` is what its editor calls UTF-8."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise UsageError(f"It is larger than the limit of {MAX_TEXT_BYTES >> 20} MiB.")
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"It is not UTF-8 text. Save it as {encoding_name}.") from None
    except (OSError, ValueError) as error:
        raise LifeanimError(f"Cannot read it: {reason_of(error)}.") from None


def read_toml(path: Path, version: int) -> dict[str, Any]:
    """Return a file's tables, and refuse one of a later version. An error does not name the file."""
    text = read_text(path)
    try:
        document = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " In a path, write / for each backslash." if "\\" in text else ""
        raise UsageError(f"It is not valid TOML: {error}.{hint}") from None
    found = parsers.parse("version", parsers.whole(1, 10**9), document.get("version", 1))
    if found > version:
        raise UsageError(f"version is {found}, and this lifeanim reads {version}. Upgrade it.")
    return migrate_file_text(document) if found == 1 else document
