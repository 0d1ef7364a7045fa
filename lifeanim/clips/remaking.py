"""Makes any kind of clip again from its recipe.

A card's recipe has the key "card". That of a composite has a list of its parts' recipes, each with its own
plan, under "panels", "sequence" or "sheet". Any other is a shot's.
"""

from collections.abc import Mapping
from typing import Any

from lifeanim.clips.card import Card
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.panels import Panels, read_columns
from lifeanim.clips.composites.sequence import Sequence, read_fade
from lifeanim.clips.composites.sheet import Sheet
from lifeanim.clips.recipe import PART_KEYS, Recipe, options_from_data
from lifeanim.clips.shot import Shot
from lifeanim.options import parsers
from lifeanim.options.limits import MAX_FRAMES, MAX_PARTS, MAX_PIXELS, MAX_SIDE

_RESOLVED: dict[str, parsers.Parser] = {
    "fps": parsers.number(1e-6, 1000),
    "extra_crf": parsers.whole(0, 63),
    "tile": parsers.dimensions(MAX_SIDE, MAX_PIXELS),
}
_RESOLVED_PANELS = _RESOLVED | {
    "columns": parsers.whole(1, MAX_PARTS),
    "gap": parsers.whole(0, MAX_SIDE),
    "frames": parsers.whole(1, MAX_FRAMES),
}


def is_of_one_shot(data: Mapping[str, Any]) -> bool:
    """Return whether a recipe is of one run of one pattern."""
    return not any(key in data for key in ("card", *PART_KEYS))


def remake(data: Mapping[str, Any]) -> Shot | Card | Composite:
    """Return the clip of a recipe. Call it within `recipe.reading`."""
    if is_of_one_shot(data):
        return Shot.from_recipe(Recipe.from_data(data), {})
    scene = options_from_data(data["options"])
    if "card" in data:
        return Card.of(data["card"], scene.given())
    if Sheet.recipe_key in data:
        (film,) = data[Sheet.recipe_key]
        if not scene.sheet:
            raise ValueError
        return Sheet((remake(film),), scene, _resolved(data, _RESOLVED_PANELS))
    if Panels.recipe_key in data:
        parts, stored = tuple(map(remake, data[Panels.recipe_key])), _resolved(data, _RESOLVED_PANELS)
        return Panels(parts, scene, stored, columns=read_columns(data.get("columns")))
    parts, stored = tuple(map(remake, data[Sequence.recipe_key])), _resolved(data, _RESOLVED)
    return Sequence(parts, scene, stored, fade=read_fade(data["fade"]))


def _resolved(data: Mapping[str, Any], wanted: Mapping[str, parsers.Parser]) -> dict[str, Any]:
    """Read what a composite chose."""
    return {key: parser(data["resolved"][key]) for key, parser in wanted.items()}
