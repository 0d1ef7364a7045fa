"""Parses the options that explain a film: `labels`, and `cues`, which tell a shot in order."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from lifeanim.errors import UsageError
from lifeanim.life.limits import MAX_COORDINATE, MAX_GENERATION
from lifeanim.options import parsers
from lifeanim.options.compound import parse_table, point
from lifeanim.options.limits import MAX_CUES, MAX_LABEL_CELLS, MAX_LABELS, MAX_SECONDS, MAX_TEXT
from lifeanim.render.colours.mixing import colour, hex_of

Table = dict[str, Any]
speed = parsers.number(1e-4, 10**15)  # generations a second

_TIMING_OPTIONS = ("frames", "duration", "until", "step", "seamless")
_PLACES = ("at", "box", "cells", "arrow")
_generation = parsers.whole(0, MAX_GENERATION)


def cues(value: object) -> tuple[Table, ...]:
    """Parse a list of cues, or one by itself."""
    tables = _tables(value, MAX_CUES, '{"to": 30, "seconds": 3, "say": "Watch"}')
    found = tuple(_cue(f"cues: cue {number}", table) for number, table in enumerate(tables, 1))
    if not found:
        raise UsageError("cues: the list is empty. Give a cue, or leave it out.")
    if sum(len(cue.get("labels", ())) for cue in found) > MAX_CUES:
        raise UsageError(f"cues: they have more labels in all than the limit of {MAX_CUES:,}.")
    return found


def fault_in_cues(options: Mapping[str, Any]) -> str | None:
    """Return a message if a shot's cues go backwards, or cannot hold together with its other options."""
    camera, generation = options.get("camera"), options.get("start", 0)
    for number, cue in enumerate(options.get("cues", ()), 1):
        name, to = f"cues: cue {number}", cue.get("to", generation)
        if isinstance(camera, tuple):
            return f"{name} cannot come with camera keyframes. Leave out camera, and give the cues a view."
        if camera == "track":
            return f"{name} sets the pace, which camera track cannot follow. Give the cues a view."
        if others := [one for one in _TIMING_OPTIONS if options.get(one, False) is not False]:
            return f"{name} sets the length and the pace, by to and seconds. Leave out {others[0]}."
        if to < generation:
            return f"{name} goes back to generation {to:,} from {generation:,}. To go back, begin a new shot."
        if "speed" in cue and to == generation:
            return (
                f"{name} has a speed, but stands still at generation {to:,}. Give it a later to, or seconds."
            )
        if "view" in cue and (others := [one for one in ("view", "camera", "cell") if one in options]):
            return f"{name} has a view, which sets the camera and the zoom. Leave out the shot's {others[0]}."
        generation = to
    return None


def labels(value: object, owner: str = "labels") -> tuple[Table, ...]:
    """Parse a list of labels, or one by itself."""
    tables = _tables(value, MAX_LABELS, '{"text": "Here", "at": [3, 4]}')
    return tuple(_label(f"{owner}: label {number}", table) for number, table in enumerate(tables, 1))


def _tables(value: object, most: int, example: str) -> list[object]:
    """Return the items of a list of tables, which may be JSON."""
    value = parsers.structured(value)
    tables = [value] if isinstance(value, Mapping) else value
    if not isinstance(tables, list | tuple) or len(tables) > most:
        raise ValueError(f"a list of at most {most:,} tables, such as [{example}]")
    return list(tables)


def _cue(name: str, table: object) -> Table:
    """Parse one cue."""
    if not isinstance(table, Mapping):
        raise UsageError(f"{name} must be a table with any of to, seconds, speed, view, say and labels.")
    keys: dict[str, parsers.Parser] = {
        "to": _generation,
        "seconds": parsers.seconds(0.001, MAX_SECONDS),
        "speed": speed,
        "view": parsers.word_or("fit", parsers.box),
        "say": parsers.text(MAX_TEXT),
        "labels": lambda value: labels(value, name),
    }
    if not (cue := parse_table(name, table, keys)):
        raise UsageError(f"{name} is empty. Give it any of to, seconds, speed, view, say and labels.")
    if "seconds" in cue and "speed" in cue:
        raise UsageError(f"{name}: seconds and speed both set its length. Give one.")
    return cue


def _label(name: str, table: object) -> Table:
    """Parse one label."""
    if not isinstance(table, Mapping):
        raise UsageError(f"{name} must be a table with text, and at, box, cells or arrow.")
    keys: dict[str, parsers.Parser] = {
        **{"text": parsers.text(MAX_TEXT), "colour": _colour, "fill": _colour, "spotlight": parsers.switch},
        **{"at": point, "box": parsers.box, "cells": _cells, "arrow": _arrow},
        **{"from": _generation, "to": _generation, "follow": parsers.switch},
    }
    label = parse_table(name, table, keys)
    if sum(place in label for place in _PLACES) != 1:
        raise UsageError(
            f"{name} needs one place: at = [x, y], box = [x, y, width, height], cells = [[x, y], ...], "
            "or arrow = [[x, y], [x, y]]."
        )
    if "arrow" in label and (others := [key for key in ("fill", "spotlight", "follow") if label.get(key)]):
        raise UsageError(
            f"{name}: {others[0]} needs cells, and an arrow has none. Give it a label of its own."
        )
    if label.get("from", 0) > label.get("to", MAX_GENERATION):
        raise UsageError(f"{name}: to ({label['to']}) is before from ({label['from']}).")
    return {"text": ""} | label


def _cells(value: Any) -> tuple[tuple[int, ...], ...]:
    """Parse a list of cells."""
    try:
        cells = tuple(tuple(map(parsers.whole(-MAX_COORDINATE, MAX_COORDINATE), cell)) for cell in value)
    except (TypeError, ValueError):
        cells = ()
    if not 1 <= len(cells) <= MAX_LABEL_CELLS or any(len(cell) != 2 for cell in cells):
        raise ValueError(f"a list of 1 to {MAX_LABEL_CELLS:,} cells, such as [[0, 1], [2, 1]]")
    return cells


def _arrow(value: Any) -> tuple[tuple[Fraction, ...], ...]:
    """Parse the two ends of an arrow."""
    try:
        ends = tuple(map(point, value))
    except (TypeError, ValueError):
        ends = ()
    if len(ends) != 2 or ends[0] == ends[1]:
        raise ValueError("two different cells, from its tail to its head, such as [[0, 0], [4, 4]]")
    return ends


def _colour(value: object) -> str:
    """Check a colour, and return its name or its #rrggbb."""
    try:
        rgb = colour(value)
    except UsageError:
        raise ValueError("a colour: #rrggbb, or a name such as teal") from None
    return value if isinstance(value, str) else hex_of(rgb)
