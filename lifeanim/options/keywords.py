"""The options as keyword arguments: their types for editors and mypy, and their text for `help`.

A type checker cannot run `schema.py`, so the names are listed here once more. A test fails
if the two lists differ.
"""

import inspect
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, SupportsIndex, TypedDict, TypeVar

from numpy.typing import NDArray

from lifeanim.options.schema import OPTIONS

if TYPE_CHECKING:
    from matplotlib.colors import Colormap

# Whatever can be typed on the command line, such as "1/8" or "640x480", can be given in Python too.
Number = float | Fraction | SupportsIndex | str | None
Numbers = Sequence[Any] | NDArray[Any] | None
Function = TypeVar("Function", bound=Callable[..., Any])


class WorldKeywords(TypedDict, total=False):
    """The options that decide which cells there are, and how they live."""

    rule: str | os.PathLike[str] | Callable[..., Any] | None
    rules: str | os.PathLike[str] | None
    board: Numbers
    edges: str | None
    seed: Number
    density: Number
    symmetry: str | None
    alive: str | int | None
    dither: bool | None
    font: str | os.PathLike[str] | None
    params: str | Mapping[str, Any] | None
    observe: Callable[[Any], Any] | None
    time_axis: Number
    engine: str | None


class Keywords(WorldKeywords, total=False):
    """Every option of an animation."""

    start: Number
    count_from: Number
    step: Number
    speed: Number
    cues: str | Sequence[Mapping[str, Any]] | None
    frames: Number
    duration: Number
    until: Number
    fps: Number
    seamless: bool | None
    order: str | None
    smooth: bool | None
    pause: Number
    hold: Number
    plays: Number

    cell: Number
    size: Numbers
    view: Numbers
    camera: str | Sequence[Mapping[str, Any]] | None
    theme: "str | Sequence[Any] | Mapping[Any, Any] | Colormap | None"
    value_range: Numbers
    states: str | Sequence[str] | Mapping[Any, str] | type[Enum] | None
    legend: bool | None
    field: str | int | None
    shape: str | None
    envelope: bool | None
    grid: bool | None
    title: str | None
    caption: str | None
    labels: str | Sequence[Mapping[str, Any]] | None
    counts: bool | None
    graph: bool | None
    curves: str | Sequence[str] | None
    transparent: bool | None
    axes: bool | None

    sheet: str | Sequence[int] | None
    quality: str | None
    max_size: Number
    preset: str | None
    recipe: bool | None


def documented(*groups: str, others: Iterable[str] = ()) -> Callable[[Function], Function]:
    """Return a decorator that lists the options of these groups, or of all, in a function's help.

    They and any `others` also join its signature, which is what notebooks complete from.
    """
    chosen = {name: option for name, option in OPTIONS.items() if not groups or option.group in groups}

    def decorate(function: Function) -> Function:
        sections = [inspect.cleandoc(function.__doc__ or "")]
        for group, members in groupby(chosen.items(), lambda item: item[1].group):
            entries = (_entry(name, option.metavar, option.help) for name, option in members)
            title = f"{group} options"
            sections.append("\n".join([title, "-" * len(title), *entries]))
        function.__doc__ = "\n\n".join(sections)

        signature = inspect.signature(function)
        *named, catch_all = signature.parameters.values()
        names = dict.fromkeys([*chosen, *others])
        keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in names]
        vars(function)["__signature__"] = signature.replace(parameters=[*named, *keywords, catch_all])
        return function

    return decorate


@cache  # several functions share each, and wrapping text would slow every start
def _entry(name: str, metavar: str | None, meaning: str) -> str:
    """Return one option's help, laid out as numpy's docstrings are."""
    return f"{name} : {metavar or 'bool'}\n{textwrap.indent(textwrap.fill(meaning, 90), '    ')}"
