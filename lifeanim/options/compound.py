"""Parsers for the options that have parts of their own: camera, theme and caption."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lifeanim.errors import UsageError, suggestion
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.options import parsers
from lifeanim.options.limits import MAX_CELL, MAX_SECONDS, MAX_TEXT
from lifeanim.render.camera import EASINGS, Keyframe
from lifeanim.render.caption_bar import check_fields
from lifeanim.render.theme import find_theme

CAMERAS = ("fixed", "fit", "track")


def _centre(value: object) -> tuple[Fraction, ...]:
    """Parse a keyframe's [x, y]."""
    centre = tuple(map(parsers.number(-MAX_COORDINATE, MAX_COORDINATE), parsers.parts(value, ",")))
    if len(centre) != 2:
        raise ValueError("[x, y]")
    return centre


_KEYFRAME_PARSERS: dict[str, parsers.Parser] = {
    "time": parsers.number(0, MAX_SECONDS),
    "centre": _centre,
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
    given = {}
    for key, value in table.items():
        key = "centre" if key == "center" else key
        if key not in _KEYFRAME_PARSERS:
            raise UsageError(f"{name}: unknown key {key!r}.{suggestion(str(key), _KEYFRAME_PARSERS)}")
        given[key] = parsers.parse(f"{name}: {key}", _KEYFRAME_PARSERS[key], value)
    if missing := [
        key for key in (("time",) if previous else ("time", "centre", "zoom")) if key not in given
    ]:
        raise UsageError(f"{name} needs {' and '.join(missing)}.")
    return replace(previous, **{"easing": "smooth", **given}) if previous else Keyframe(**given)


def theme(value: object) -> str | dict[str, Any]:
    """Parse a theme's name or colours, and check that they make a theme."""
    value = parsers.structured(value)
    if isinstance(value, list | tuple) and len(value) > 1:
        value = {"background": value[0], "alive": value[1:]}
    if isinstance(value, Mapping):
        value = parsers.plain(value)
    if not isinstance(value, str | dict):
        raise ValueError("a theme's name, a colormap's name, or colours")
    find_theme(parsers.text(300)(value) if isinstance(value, str) else value)
    return value


def with_fields(name: str) -> parsers.Parser:
    """Return a parser of text that may have fields, such as {generation}."""

    def parser(value: object) -> str:
        template = parsers.text(MAX_TEXT)(value)
        check_fields(name, template)
        return template

    return parser
