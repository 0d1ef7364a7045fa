"""Films a source once for each value of a parameter or an option, in titled panels."""

import math
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

from lifeanim.clips import Clip
from lifeanim.clips.composites.base import WHOLE_FILM_OPTIONS
from lifeanim.clips.composites.panels import Panels, read_columns
from lifeanim.errors import UsageError, naming, suggestion
from lifeanim.models.files import function_of, read_model_file
from lifeanim.models.kinds import AnySource
from lifeanim.models.parameters import default_options, parameters_of
from lifeanim.opening import open_clip
from lifeanim.options import OPTIONS, merge, parsers
from lifeanim.options.limits import MAX_PARTS
from lifeanim.options.sweeps import read_sweep, sweep_values
from lifeanim.recipes.embedded import embedded_recipe
from lifeanim.render.overlays.templates import placeholders_in
from lifeanim.simulations import report_new_seed
from lifeanim.sources.files import expanded

Sweep = str | Mapping[str, Any]
LONGEST_NUMBER = 8  # characters: a longer fraction is rounded in a title


def open_sweep(
    source: AnySource, sweep: object, columns: object, options: Mapping[str, Any], trust: bool = False
) -> Panels:
    """Return a panel for each value of one name, or rows for one name and columns for another."""
    source = read_model_file(source) or source
    parameters, params = _parameters(source), merge(options).params or {}
    own, shared = Panels.split_options(options)
    axes = _read_axes(sweep, parameters, shared, params)
    if callable(source) and "seed" not in {*axes, *default_options(source)} and shared.get("seed") is None:
        shared["seed"] = report_new_seed()  # it may use `random`, though it has no `rng`

    first: Clip | None = None
    panels = []
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        changes = {name: value for name, value in point.items() if name not in parameters}
        if swept := {name: value for name, value in point.items() if name in parameters}:
            changes["params"] = swept
        with naming(f"{_label(point)}: "):
            # The others are made from the first, so that they have its seed.
            if first:
                panel = first.with_options(changes)
            else:
                panel = first = open_clip(source, merge(shared, changes).given(), trust=trust)
            title = _title(point, shared.get("title"))
            panels.append(panel if "title" in changes else panel.with_options({"title": title}))
    *rows, across = axes.values()
    return Panels(tuple(panels), merge(own), columns=read_columns(columns) or (len(across) if rows else None))


def _parameters(source: AnySource) -> Collection[str]:
    """Return the parameters of the model that a source is, or whose recipe it carries."""
    if isinstance(source, str | os.PathLike) and embedded_recipe(expanded(source)):
        simulation = open_clip(source, {}).contents.simulation
        source = simulation.source if simulation else source
    function = function_of(source)
    return parameters_of(function) if callable(function) else ()


def _read_axes(
    sweep: object, parameters: Collection[str], options: Mapping[str, Any], params: Collection[str]
) -> dict[str, list[Any]]:
    """Return the values of each swept name, and refuse a sweep that panels cannot show."""
    axes = {}
    for name, given in parsers.parse("sweep", read_sweep, sweep).items():
        if name not in parameters and name not in OPTIONS:
            known = f" The model has {', '.join(parameters)}." if parameters else ""
            hint = suggestion(str(name), [*parameters, *OPTIONS])
            raise UsageError(f"sweep: {name!r} is no parameter and no option.{known}{hint}")
        if name not in parameters and name in WHOLE_FILM_OPTIONS:
            raise UsageError(f"sweep: {name} is the same for all panels. `lifeanim batch` can sweep it.")
        is_set = name in params if name in parameters else options.get(name) is not None
        if is_set:
            raise UsageError(f"{name} is both set and swept. Give one.")
        with naming(f"sweep.{name}: "):
            axes[name] = parsers.parse("it", lambda values: sweep_values(values, MAX_PARTS), given)
    if not 1 <= len(axes) <= 2:
        raise UsageError(f"sweep takes one name, or two for rows and columns, not {len(axes)}.")
    if math.prod(map(len, axes.values())) > MAX_PARTS:
        raise UsageError(f"sweep: That makes more panels than the limit of {MAX_PARTS:,}.")
    return axes


def _title(point: Mapping[str, Any], title: str | None) -> str:
    """Return a panel's title: a line for each value that `title` omits, then `title` if it shows any."""
    shown = placeholders_in(title or "")
    labels = (_label({name: value}) for name, value in point.items() if name not in shown)
    lines = [label.replace("{", "{{").replace("}", "}}") for label in labels]
    return "\n".join([*lines, title] if title and shown else lines)


def _label(point: Mapping[str, Any]) -> str:
    """Return text such as `density = 0.1, vmax = 5`."""
    return ", ".join(f"{name} = {_as_text(value)}" for name, value in point.items())


def _as_text(value: object) -> str:
    """Return a value as it was typed, but short."""
    text = str(getattr(value, "__name__", value))
    if "." in text and len(text) > LONGEST_NUMBER:
        with suppress(ValueError):
            return f"{float(text):.6g}"
    return text if len(text) <= 40 else f"{text[:37]}..."
