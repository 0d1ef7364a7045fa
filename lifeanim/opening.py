"""Turns whatever the user gives into a clip: a source, a film file, or media that carries a recipe."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from lifeanim.clips import Clip, Shot
from lifeanim.clips.composites.panels import Panels, read_columns
from lifeanim.clips.composites.tiled import Tiled
from lifeanim.clips.shot import options_for_source
from lifeanim.errors import UsageError, naming
from lifeanim.film_file import is_film_file, read_film
from lifeanim.models.files import names_python_file, read_model_file, untrusted
from lifeanim.models.kinds import AnySource
from lifeanim.options import check_options, merge
from lifeanim.recipes.embedded import embedded_recipe
from lifeanim.recipes.reading import read_recipe
from lifeanim.simulations import uses_seed
from lifeanim.sources.files import expanded


def open_clip(
    source: AnySource,
    options: Mapping[str, Any],
    within: tuple[Path, ...] = (),
    for_cells: bool = False,
    trust: bool = False,
) -> Clip:
    """Return the clip of any source. The options go on top of those of a film file or a recipe.

    `within` holds the film files that led to this source. `for_cells` says that no film will be made.
    `trust` lets a film file run the Python files that it names.
    """
    # With no film to match, a photo's dark pixels are alive. A recipe keeps the cells of its own film.
    given = merge({**options, "theme": "paper"} if for_cells else options)
    if within and names_python_file(source) and not trust:
        raise untrusted(source)
    source = read_model_file(source) or source
    if not isinstance(source, str | os.PathLike):
        return Shot.of(source, given)
    path = expanded(source)
    if is_film_file(source):
        if path.resolve() in within:
            raise UsageError(f"source: {path.name} cannot be a shot of itself. Give another source.")
        return read_film(path, options, partial(open_clip, within=(*within, path.resolve()), trust=trust))
    wants_pixels = given.alive or given.dither or (isinstance(given.board, tuple) and None in given.board)
    text = None if wants_pixels else embedded_recipe(path)
    if not text:
        return Shot.of(source, given)
    file_bytes = None if for_cells or given.has_length else path.stat().st_size
    clip = read_recipe(text, os.fspath(source), file_bytes).with_options(options)
    return replace(clip, own_files=(path.absolute(),))


def open_shot(source: AnySource, options: Mapping[str, Any], for_cells: bool = False) -> Shot:
    """Return the clip of a source that has to be one run of one pattern."""
    clip = None if is_film_file(source) else open_clip(source, options, for_cells=for_cells)
    if not isinstance(clip, Shot):
        raise UsageError(f"{source} is a film, not one pattern. Give it to `render` or `preview`.")
    return clip


def open_panels(
    sources: Sequence[AnySource], columns: object, options: Mapping[str, Any], trust: bool = False
) -> Clip:
    """Return several sources side by side. One source that is itself panels is laid out anew."""
    check_options(options)
    own, handed_down = Panels.split_options(options)
    sources = [read_model_file(source) or source for source in sources]
    any_seed, parts = any(map(uses_seed, sources)), []
    for number, source in enumerate(sources, 1):
        with naming(f"{Panels.part_name} {number}: "):
            usable = options_for_source(source, handed_down) if any_seed else handed_down
            parts.append(open_clip(source, usable, trust=trust))
    if len(parts) == 1 and isinstance(parts[0], Tiled):
        return replace(parts[0].with_options(own), columns=read_columns(columns), stored=None)
    return Panels(tuple(parts), merge(own), columns=read_columns(columns))
