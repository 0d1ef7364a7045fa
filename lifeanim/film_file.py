"""Reads a film file: TOML that lists shots, each a source, a card or panels. It is checked as it is read."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from lifeanim import guesses
from lifeanim.clips import Clip
from lifeanim.clips.card import Card, options_for_card
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.panels import Panels, read_columns
from lifeanim.clips.composites.sequence import Sequence, read_fade
from lifeanim.clips.composites.tiled import Tiled
from lifeanim.clips.shot import options_for_source
from lifeanim.errors import LifeanimError, UsageError, naming
from lifeanim.models.files import split_name
from lifeanim.options import OPTIONS, OUTPUT_OPTIONS, Options, check_options, merge, with_preset
from lifeanim.options.limits import MAX_NESTING, MAX_SHOTS
from lifeanim.options.merge import preset_values
from lifeanim.options.toml_file import read_toml
from lifeanim.render.view import Size
from lifeanim.sources.files import expanded
from lifeanim.sources.rule_files import located_rule

VERSION = 1
Table = Mapping[str, Any]
Opener = Callable[[str, Table], Clip]  # gives the clip of a source, with options

_FILM_KEYS = ("version", "fade", "shot")
_SHOT_KEYS = ("source", "panel", "columns")
_ONLY_AT_THE_TOP = {"fade", "version", "plays", *OUTPUT_OPTIONS}
_MAY_BE_FILES = ("source", "rule", "rules", "font")  # these are looked for beside the film file first


class _Layers(NamedTuple):
    """The options that reach a table from outside it."""

    beneath: tuple[Table, ...]  # from the tables around it, outermost first
    above: Table  # from the command line


def is_film_file(source: object) -> bool:
    """Return whether a source names a film file."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    return name.lower().endswith(".toml") and not name.lower().startswith("text:")


def read_film(path: Path, keywords: Table, open_source: Opener) -> Clip:
    """Return the film in a file, with `options` on top of all that it says."""
    check_options(keywords)  # so that a fault in these is not blamed on the file
    keywords = {**preset_values(keywords), **keywords}
    with naming(f"{path}: "):
        document = read_toml(path, VERSION)
        if "job" in document:
            raise UsageError("It is a manifest of jobs, not a film. Give it to `lifeanim batch`.")
        _count_shots(document, (path.resolve(),), {})
        reader = _FilmReader(path.absolute().parent, open_source)
        top = reader.options_in(document, _FILM_KEYS)
        shots, options = reader.parts(Sequence, document.get("shot"), top, _Layers((), keywords))
        written_for = with_preset(merge(top, keywords if "camera" in keywords else {})).size
        shots = tuple(_with_keyframes_at(written_for, shot) for shot in shots)
        return Sequence(shots, options, own_files=(path.absolute(),), fade=read_fade(document.get("fade")))


def _count_shots(table: Table, within: tuple[Path, ...], known: dict[Path, int]) -> int:
    """Return the shots and panels in a table, and refuse too many before any is opened.

    `within` has the film file of each table around it. Other faults are left for the reader to name.
    """
    if len(within) > MAX_NESTING + 1:
        raise UsageError(f"Its films and panels are nested deeper than the limit of {MAX_NESTING}.")
    parts, source = table.get("shot", table.get("panel")), table.get("source")
    if isinstance(parts, list):
        count = 0
        for part in parts:
            around = (*within, within[-1]) if "panel" in table else within
            count += _count_shots(part, around, known) if isinstance(part, dict) else 1
            if count > MAX_SHOTS:
                raise UsageError(f"It has more shots and panels in all than the limit of {MAX_SHOTS:,}.")
        return count
    if not (isinstance(source, str) and is_film_file(source)):
        return 1
    path = expanded(_located(within[-1].parent, "source", source)).resolve()
    if path not in known and path not in within:
        document: Table = {}
        with suppress(LifeanimError):
            document = read_toml(path, VERSION)
        known[path] = _count_shots(document, (*within, path), known)
    return known.get(path, 1)


def _with_keyframes_at(size: Size | None, clip: Clip) -> Clip:
    """Return a shot whose keyframes' zooms hold at the size that the file gives it, whatever it gets."""
    if not size or clip.options.size:
        return clip
    if keyframes := clip.options.keyframes:
        return clip.with_options({"size": size, "camera": keyframes})
    if isinstance(clip, Tiled) and any(part.options.keyframes for part in clip.parts):
        tile = clip.fitted(size).choices["tile"]
        return replace(clip, parts=tuple(_with_keyframes_at(tile, part) for part in clip.parts))
    return clip


class _FilmReader:
    """Turns the tables of one film file into clips."""

    def __init__(self, folder: Path, open_source: Opener) -> None:
        self._folder, self._open_source = folder, open_source

    def options_in(self, table: Table, other_keys: tuple[str, ...]) -> Table:
        """Return a table's options, and refuse a wrong value or an unknown key."""
        for key in table.keys() - OPTIONS.keys() - {*other_keys}:
            if key in _SHOT_KEYS:
                raise UsageError(f"Unknown key {key!r}. Put it under [[shot]].")
            raise UsageError(f"Unknown key {key!r}.{guesses.hint(key, [*other_keys, *OPTIONS])}")
        options = {
            key: _located(self._folder, key, value) for key, value in table.items() if key not in other_keys
        }
        check_options(options)
        return options

    def parts(
        self, kind: type[Composite], tables: object, options: Table, layers: _Layers
    ) -> tuple[tuple[Clip, ...], Options]:
        """Return the parts of a composite that has these options, and the options of the whole."""
        if not tables or not isinstance(tables, list) or not all(isinstance(one, dict) for one in tables):
            heading = "shot" if kind is Sequence else "shot.panel"
            raise UsageError(f"It needs one or more tables headed [[{heading}]], in double brackets.")
        every_layer = (*layers.beneath, options, layers.above)
        own, handed_down = zip(*map(kind.split_options, every_layer), strict=True)
        parts = []
        for number, table in enumerate(tables, 1):
            with naming(f"{kind.part_name} {number}: "):
                parts.append(self._clip(table, _Layers(handed_down[:-1], handed_down[-1])))
        return tuple(parts), merge(*own)

    def _clip(self, table: Table, layers: _Layers) -> Clip:
        """Return the clip of one shot or panel."""
        for key in table.keys() & _ONLY_AT_THE_TOP:
            raise UsageError(f"{key} is for the whole film. Put it at the top, above the first [[shot]].")
        keywords = self.options_in(table, _SHOT_KEYS)
        if "panel" in table:
            if "source" in table:
                raise UsageError("It has both source and panel. Give each panel its source.")
            panels, options = self.parts(Panels, table["panel"], keywords, layers)
            return Panels(panels, options, columns=read_columns(table.get("columns")))
        if "columns" in table:
            raise UsageError("columns is for a shot that has a list of panels, under the key panel.")
        if "source" in table:
            source = _located(self._folder, "source", table["source"])
            if not isinstance(source, str):
                raise UsageError(f'source must be text, such as "glider", not {source!r:.60}.')
            *beneath, above = (options_for_source(source, one) for one in (*layers.beneath, layers.above))
            return self._open_source(source, merge(*beneath, keywords, above).given())
        if "title" not in keywords:
            raise UsageError('It needs a source, such as source = "glider", or a title, or a list of panels.')
        *beneath, above = map(options_for_card, (*layers.beneath, layers.above))
        return Card.of(keywords["title"], merge(*beneath, keywords, above).given())


def _located(folder: Path, key: str, value: Any) -> Any:
    """Return a value as a full path if it names a file beside the film file, and else as it is."""
    if key not in _MAY_BE_FILES or not isinstance(value, str):
        return value
    if key == "rule":
        return located_rule(value, folder)
    path = folder / expanded(value)
    is_there = os.path.isdir if key == "rules" else os.path.isfile  # these accept any text
    return str(path) if is_there(split_name(str(path))[0]) else value
