"""Turns a clip into its recipe."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from lifeanim.clips.card import Card
from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.mapped import Mapped
from lifeanim.clips.shot import Shot
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.fonts import font_name
from lifeanim.life.pattern import BasePattern
from lifeanim.models.files import ModelFile
from lifeanim.models.parameters import bind
from lifeanim.options import WORLD_OPTIONS, Options, merge, parsers, with_preset
from lifeanim.recipes.format import (
    MADE_BY_USERS_CODE,
    MOST_COMPOSITE_BYTES,
    MOST_RLE_BYTES,
    PART_KEYS,
    VERSION,
    Data,
    packed,
    shots_and_cards,
)
from lifeanim.recipes.plans import plan_to_data
from lifeanim.render.colours.theme import DEFAULT_THEME
from lifeanim.simulations.rule import RuleSimulation
from lifeanim.sources import is_soup, rle
from lifeanim.sources.depictions import kind_depicted

MOST_PLAIN_BYTES = 2_000  # longer RLE is compressed,
MOST_PACKED_BYTES = 48_000  # and if it is still longer than this, left out
MOST_CELLS = 500_000
LONGEST_NAME = 200  # characters, of the name that stands in for what is left out
_IN_THE_CELLS = {*WORLD_OPTIONS} - {"font"}  # options that stored cells make needless


class WrittenRecipe(NamedTuple):
    """What a clip's files carry."""

    text: str | None  # in ASCII
    why_not: str | None = None  # why the film cannot be made again from it, if the user would expect that


def write_recipe(clip: Clip) -> WrittenRecipe:
    """Return the recipe for a clip's files."""
    data = None if clip.options.recipe is False else _data(clip)
    if not data:
        return WrittenRecipe(None)
    if not clip.options.recipe and any(one.get("image") == "cropped" for one in shots_and_cards(data)):
        return WrittenRecipe(
            None, "it would hold the whole image, which the film does not show. Give --recipe to save it."
        )
    is_too_large = "omitted" in data and data != MADE_BY_USERS_CODE
    text = json.dumps({"lifeanim": VERSION, **data}, separators=(",", ":"))
    return WrittenRecipe(text, "its cells are too many to embed." if is_too_large else None)


def _data(clip: Clip) -> Data | None:
    """Return JSON data from which a clip can be made again, or None if it is of a kind that has no recipe."""
    match clip:
        case Shot():
            return _shot(clip)
        case Card():
            return {"card": clip.text, "options": _options(merge(clip.choices, base=clip.given))}
        case Composite():
            return _composite(clip)
        case Mapped():
            return MADE_BY_USERS_CODE
        case WrappedClip(follows_from_options=True):
            return _data(clip.inner)
    return None


def _shot(shot: Shot) -> Data:
    """Return a shot's recipe. A soup is stored by its seed, and all else by its cells, rule and board."""
    simulation = shot.simulation
    if not isinstance(simulation, RuleSimulation):
        return _model(shot)
    pattern, options = simulation.pattern, _options(simulation.with_rule_text(shot.given))
    data: dict[str, Any]
    # Only cells, and the rule after them, are compressed.
    if is_soup(simulation.source) and len(pattern.rule.definition or "") <= MOST_PACKED_BYTES:
        data = {"soup": simulation.source, "options": options}
    else:
        data = _cells(pattern)
        if "omitted" in data:
            return data
        data["options"] = {name: value for name, value in options.items() if name not in _IN_THE_CELLS}
    if kind := kind_depicted(simulation.source, shot.options.alive, shot.options.world()["light_cells"]):
        data["depicts"] = kind
    if shot.is_of_image:
        bounds, seen = pattern.cells.bounds, shot.plan.camera.view_at(0).cells
        shows_all = not shot.options.start and (not bounds or bounds.overlap(seen) == bounds)
        data["image"] = "whole" if shows_all else "cropped"
    return data | _plan(shot)


def _model(shot: Shot) -> Data:
    """Return the recipe of a built-in model: its name, and all its parameters. Other code is not stored."""
    file, options = shot.simulation.source, shot.given
    if not (isinstance(file, ModelFile) and file.built_in) or options.observe:
        return MADE_BY_USERS_CODE
    params = bind(file.function, options.params or {})
    if not all(isinstance(value, int | float) for value in params.values()):
        return MADE_BY_USERS_CODE
    return {"model": file.built_in, "options": _options(replace(options, params=params)), **_plan(shot)}


def _plan(shot: Shot) -> dict[str, Any]:
    """Return what was chosen for a shot."""
    return {"resolved": plan_to_data(shot.square_plan) | ({"still": True} if shot.is_still else {})}


def _cells(pattern: BasePattern) -> dict[str, Any]:
    """Return a pattern as RLE, compressed if it is long, or only its name if it is too long even then."""
    if pattern.population <= MOST_CELLS:
        text = rle.dumps(pattern)
        if len(text) <= MOST_PLAIN_BYTES:
            return {"rle": text}
        compressed = packed(text.encode()) if len(text) <= MOST_RLE_BYTES else None
        if compressed and len(compressed) <= MOST_PACKED_BYTES:
            return {"rle_zlib": compressed}
    return {"omitted": {"name": (pattern.name or "")[:LONGEST_NAME], "population": pattern.population}}


def _composite(whole: Composite) -> Data | None:
    """Return a composite's recipe, which holds those of its parts as they are shown."""
    parts = list(map(_data, whole.fitted_parts))
    if None in parts:
        return None
    if MADE_BY_USERS_CODE in parts:
        return MADE_BY_USERS_CODE
    if len(json.dumps(parts)) > MOST_COMPOSITE_BYTES or any("omitted" in (part or ()) for part in parts):
        return {"omitted": {"name": (whole.contents.name or "")[:LONGEST_NAME]}}
    own = {name: getattr(whole, name, None) for name in ("fade", "columns")}
    options = _options(merge({"theme": whole.options.theme}, base=whole.given))
    return {
        PART_KEYS[type(whole)]: parts,
        "options": options,
        **parsers.plain(own | {"resolved": whole.choices}),
    }


def _options(options: Options) -> dict[str, Any]:
    """Return the options to store: with the theme named, and a font by its name, since there is no path."""
    theme = with_preset(options).theme or DEFAULT_THEME
    keywords = merge({"theme": theme, "engine": None}, base=options).as_data()
    return keywords | ({"font": font_name(options.font)} if options.font else {})
