"""Turns whatever the user gives into a clip: a source, or media that carries a recipe."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifeanim.clips import Shot, recipe
from lifeanim.export.embedded import embedded_recipe
from lifeanim.options import merge
from lifeanim.sources.simulations import AnySource


def open_shot(source: AnySource, options: Mapping[str, Any]) -> Shot:
    """Return the shot of a source. If the source has a recipe, the options go on top of the recipe's."""
    given = merge(options)
    if isinstance(source, str | os.PathLike) and (text := embedded_recipe(Path(source))):
        with recipe.reading(text, os.fspath(source)) as data:
            stored = recipe.Recipe.from_data(data)
        return Shot.from_recipe(stored, options)
    return Shot.of(source, given)
