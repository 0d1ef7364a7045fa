"""Parsers for the options that have parts of their own: camera and theme."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from lifeanim.errors import UsageError, suggestion
from lifeanim.life.limits import MAX_COORDINATE, MAX_GENERATION
from lifeanim.options import parsers
from lifeanim.options.limits import MAX_CELL, MAX_PARTS, MAX_SECONDS
from lifeanim.render.camera import EASINGS, Keyframe
from lifeanim.render.colours.mixing import colour, hex_of
from lifeanim.render.colours.theme import COLORMAP_LEVELS, ThemeChoice, colormap_as_data, find_theme

CAMERAS = ("fixed", "fit", "track")
_SPELLINGS = {"center": "centre", "color": "colour"}


def point(value: object) -> tuple[Fraction, ...]:
    """Parse [x, y]."""
    point = tuple(map(parsers.number(-MAX_COORDINATE, MAX_COORDINATE), parsers.parts(value, ",")))
    if len(point) != 2:
        raise ValueError("[x, y]")
    return point


_KEYFRAME_PARSERS: dict[str, parsers.Parser] = {
    "time": parsers.seconds(0, MAX_SECONDS),
    "centre": point,
    "zoom": parsers.number(1e-13, MAX_CELL),
    "easing": parsers.one_of(EASINGS),
    "speed": parsers.number(0, 10**15),
}


def camera(value: object) -> str | tuple[Keyframe, ...]:
    """Parse a camera's name, or a list of keyframes."""
    value = parsers.structured(value)
    if not isinstance(value, list | tuple) or not value:
        return parsers.one_of(CAMERAS)(value)
    keys: list[Keyframe] = []
    for table in map(parsers.plain, value):
        keys.append(_keyframe(f"camera keyframe {len(keys) + 1}", table, keys[-1] if keys else None))
    if any(later.time <= earlier.time for earlier, later in pairwise(keys)):
        raise UsageError("camera: each keyframe's time must be later than the one before.")
    if keys[0].speed is None and keys[-1].speed is not None:
        raise UsageError("camera: if any keyframe has a speed, the first needs one too.")
    return tuple(keys)


def _keyframe(name: str, table: object, previous: Keyframe | None) -> Keyframe:
    """Parse one keyframe. What it leaves out stays as in the one before."""
    if not isinstance(table, Mapping):
        raise UsageError(f"{name} must be a table with time, centre and zoom.")
    given = parse_table(name, table, _KEYFRAME_PARSERS)
    needed = ("time",) if previous else ("time", "centre", "zoom")
    if missing := [key for key in needed if key not in given]:
        raise UsageError(f"{name} needs {' and '.join(missing)}.")
    return replace(previous, **{"easing": "smooth", **given}) if previous else Keyframe(**given)


def theme(value: Any) -> ThemeChoice:
    """Parse a theme's name, a colormap, or a list or a table of colours, and check the colours."""
    value = parsers.structured(value)
    if hasattr(value, "resampled"):
        value = colormap_as_data(value)
    elif isinstance(value, Mapping):
        value = {_state_key(key): _colour_names(one) for key, one in value.items() if one is not None}
    elif not isinstance(value, str):
        value = _colour_names(list(value)) if isinstance(value, Iterable) else None
    is_colour_list = isinstance(value, list) and 1 < len(value) <= COLORMAP_LEVELS
    if not (is_colour_list or isinstance(value, str | dict)):
        raise ValueError(f"a theme's name, a colormap, or from 2 to {COLORMAP_LEVELS} colours")
    find_theme(parsers.text(3000)(value) if isinstance(value, str) else value)
    return value


def _state_key(key: object) -> str:
    """Return a key of a table of colours as text, which is how it is stored."""
    if isinstance(key, Enum) and not isinstance(key, int):
        return key.name
    return str(int(key) if isinstance(key, int | np.bool_) else key)


def _colour_names(given: Any) -> Any:
    """Return a colour, or a list of them, with any that is numbers written as #rrggbb."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    parts = list(given)
    return hex_of(colour(parts)) if parts and isinstance(parts[0], Real) else list(map(_colour_names, parts))


def parse_table(name: str, table: Mapping[Any, Any], keys: Mapping[str, parsers.Parser]) -> dict[str, Any]:
    """Parse each value of a table, and refuse an unknown key."""
    given = {}
    for key, value in table.items():
        key = _SPELLINGS.get(key, key)
        if key not in keys:
            raise UsageError(f"{name}: unknown key {key!r}.{suggestion(str(key), keys)}")
        if value is not None:
            given[key] = parsers.parse(f"{name}: {key}", keys[key], value)
    return given


def sheet(value: object) -> tuple[int, int] | str:
    """Parse COLUMNSxROWS, or a list of generations, which stays text to tell the two apart."""
    listed = parsers.parts(value, ",")
    if len(listed) < 2 or (len(listed) == 2 and not isinstance(value, str) and listed[0] != 0):
        with suppress(ValueError):
            return parsers.dimensions(MAX_PARTS, MAX_PARTS)(value)
    else:
        with suppress(ValueError):
            generations = list(map(parsers.whole(0, MAX_GENERATION), listed))
            if len(generations) <= MAX_PARTS and all(a < b for a, b in pairwise(generations)):
                return ",".join(map(str, generations))
    raise ValueError(
        f"COLUMNSxROWS or generations that rise, such as 3x2 or 0,10,50, for at most {MAX_PARTS:,} frames"
    )
