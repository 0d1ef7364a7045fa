"""Writes options as they are typed on the command line."""

import json
import re
from typing import Any

from lifeanim.guesses import flag
from lifeanim.options.schema import Options
from lifeanim.shell import escaped


def as_flags(options: Options) -> list[str]:
    """Return the options that were given as command-line arguments."""
    arguments = []
    for name, value in options.as_data().items():
        if isinstance(value, bool):
            arguments.append(flag(name if value else f"no_{name}"))
        else:
            arguments += [flag(name), _as_typed(name, value)]
    return arguments


def numbers_as_text(name: str, numbers: list[Any]) -> str:
    """Return the numbers of an option as they are typed, such as 640x480 or 0,0,20,20."""
    return ("," if name in ("view", "value_range") else "x").join(map(str, numbers))


def _as_typed(name: str, value: Any) -> str:
    """Return an option's value as text. It is JSON only if nothing plainer reads back the same."""
    if isinstance(value, str):
        return escaped(value) if name in ("title", "caption") else value
    if isinstance(value, list) and not any(isinstance(one, str | dict) for one in value):
        return numbers_as_text(name, value)
    return _with_commas(name, value) or json.dumps(value)


def _with_commas(name: str, value: Any) -> str | None:
    """Return a list or a table as entries between commas, if the option can be typed so."""
    if name == "states" and list(value) == list(range(len(value))):
        value = list(value.values())
    if name in ("theme", "states", "curves") and isinstance(value, list):
        entries, plain_entry = value, r"[^,=\[{]+"
    elif name in ("states", "params"):
        entries, plain_entry = [f"{key}={one}" for key, one in value.items()], r"[^,=\[{]+=[^,=]+"
    else:
        return None
    return ",".join(entries) if all(re.fullmatch(plain_entry, entry) for entry in entries) else None
