"""Parsers for the options that describe a model: its states, its parameters and its curves."""

import re
from collections.abc import Mapping
from enum import EnumMeta
from typing import Any

from lifeanim.errors import UsageError
from lifeanim.options import parsers

MAX_STATES = 256
MAX_CURVES = 24
_RESERVED = ("generation", "population")  # these name other columns of a series
_name = parsers.text(80)


def states(value: object) -> dict[float, str]:
    """Parse the names of states: a list for 0, 1, 2 and so on, a table by value, or an enumeration."""
    value = parsers.structured(value)
    if isinstance(value, EnumMeta):
        value = [(member.value, member.name) for member in value]  # type: ignore[var-annotated]
    elif isinstance(value, Mapping):
        value = list(value.items())
    elif isinstance(value, str) and "=" in value:
        value = [entry.split("=", 1) for entry in value.split(",")]
    else:
        listed = parsers.parts(value, ",")
        value = list(enumerate(listed)) if len(listed) > 1 else []  # one word is more likely a count
    try:
        names = {_value(key): _name(name).strip() for key, name in value}
    except ValueError:
        names = {}
    if not (0 < len(names) == len(value) <= MAX_STATES and all(names.values())):
        raise ValueError(
            f"up to {MAX_STATES} names, such as empty,tree,fire, or by value, such as -1=down,1=up"
        )
    for name in names.values():
        if name in _RESERVED or list(names.values()).count(name) > 1:
            raise UsageError(f"states: {name!r} already names something else. Give each state its own name.")
    return names


def params(value: Any) -> dict[str, Any]:
    """Parse a table of a model's parameters. Values that are text are read when the model is known."""
    value = parsers.structured(value)
    if isinstance(value, str):
        entries = (entry.partition("=") for entry in re.split(r",\s*(?=\w+\s*=)", value))
        value = {name.strip() if equals else "": text.strip() for name, equals, text in entries}
    are_names = isinstance(value, Mapping) and all(
        isinstance(key, str) and key.isidentifier() for key in value
    )
    if not are_names:
        raise ValueError("names with their values, such as growth=0.02,size=100")
    return dict(value)


def curves(value: object) -> tuple[str, ...]:
    """Parse the names of curves."""
    names = parsers.parts(parsers.structured(value), ",")
    are_short_texts = all(isinstance(name, str) and len(name) <= 80 for name in names)
    if not (0 < len(names) <= MAX_CURVES and are_short_texts):
        raise ValueError(f"up to {MAX_CURVES} names, such as infected,recovered")
    return tuple(dict.fromkeys(str(name).strip() for name in names))


def field(value: object) -> str:
    """Parse the name of a field, which for a tuple is its number."""
    return str(value) if isinstance(value, int) else _name(value)


def function(value: object) -> Any:
    """Check a Python function."""
    if not callable(value):
        raise ValueError("a Python function")
    return value


def _value(key: object) -> float:
    """Parse the value of a state."""
    number = parsers.number(-(2**53), 2**53)(int(key) if isinstance(key, bool) else key)
    return int(number) if number.denominator == 1 else float(number)
