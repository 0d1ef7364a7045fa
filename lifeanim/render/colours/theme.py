"""The colours of a film: built-in themes, matplotlib colormaps and the user's own."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from lifeanim.errors import UsageError, suggestion
from lifeanim.render.colours.mixing import Colour, colour, fading, hex_of, is_light, mix, ramp

MAX_SHADES = 12  # of age, and of trail: what a 256-colour palette has room for, with their mixes
DEFAULT_THEME, PAPER_THEME = "mint", "frost"
_DARKEST_CELL = 85  # lightness, of 255: the darker colours of a colormap are not given to live cells
ENVELOPE_SHARE = 0.24  # of a settled cell's colour, over the background
LONGEST_LIST = 20  # colours: a ListedColormap with no more, such as tab10, is a list of them
COLORMAP_LEVELS, MOST_LEVELS = 256, 1024  # of our own ramps, and of the user's colormaps
THEME_KEYS = ("background", "alive", "trail", "grid", "text")
NEEDS_BOTH = "theme: your own colours need at least `background` and `alive`."
ThemeChoice = str | Sequence[str] | Mapping[str, Any]


class Colormap(NamedTuple):
    """Colours from low values to high, and any for values that are past the ends or missing."""

    colours: tuple[Colour, ...]
    under: Colour | None = None
    over: Colour | None = None
    bad: Colour | None = None


@dataclass(frozen=True)
class Theme:
    """The colours of a film."""

    background: Colour
    alive: tuple[Colour, ...]  # by age: newborn first, and the last for every older cell
    trail: tuple[Colour, ...]  # by generations since death
    grid: Colour
    text: Colour
    lined: bool = True  # whether the grid is drawn by default
    description: str = ""
    is_built_in: bool = False  # else its colours are the user's
    shows_motion: bool = False  # the first of its two live colours is for all of a shape that changes
    gradient: tuple[Colour, ...] = ()  # the stops of its ramp, if those are not its other colours
    on_transparent: "Theme | None" = None  # colours that read on a light page as well as a dark one
    yields_to_rule: bool = False  # a rule's own colours replace even its background and its live cells'
    # What the user gave, to which each scale gives its own meaning:
    listed: tuple[Colour, ...] = ()
    colormap: Colormap | None = None
    table: tuple[tuple[str, Colour], ...] = ()  # by a value or a state's name

    @property
    def envelope(self) -> Colour:
        """The tint of a cell that has lived."""
        return mix(self.background, self.alive[-1], ENVELOPE_SHARE)

    def with_fewer_colours(self, level: int) -> "Theme":
        """Return the theme with fewer colours. Level 1 has no trails; level 2 one colour and no grid."""
        if level >= 2:
            alive = self.alive[:1] if self.shows_motion else self.alive[-1:]
            return replace(self, alive=alive, trail=(), lined=False, shows_motion=False)
        return replace(self, trail=()) if level else self


def _built_in(
    description: str, background: str, alive: str, trail: str, grid: str, text: str, lined: bool = True
) -> Theme:
    """Return a built-in theme. `alive` and `trail` are colour stops, and then a number of generations."""
    *alive_stops, ages = alive.split()
    first_trail, length = trail.split() or (background, 0)
    return Theme(
        colour(background),
        ramp([colour(stop) for stop in alive_stops], int(ages)),
        fading(colour(first_trail), colour(background), int(length)),
        colour(grid),
        colour(text),
        lined,
        description,
        is_built_in=True,
    )


_MINT = replace(
    _built_in(
        "Mint for what moves and blue for what is still, on night blue",
        "#0b1021", "#74f5c8 #549dfa 2", "#1a2247 1", "#141b31", "#cfd8f2",
    ),
    shows_motion=True,
    gradient=tuple(map(colour, ("#0b1021", "#23307a", "#3474dc", "#41c4dc", "#74f5c8", "#f4ffe8"))),
    yields_to_rule=True,
)  # fmt: skip
_MIDTONES = replace(_MINT, alive=(colour("#0ba878"), colour("#3f7fe6")), text=colour("#76809a"))

THEMES = {
    "mint": replace(_MINT, on_transparent=_MIDTONES),
    "aurora": _built_in(
        "Mint cells that age to blue and leave violet trails, on night blue",
        "#0b1021", "#e4fff3 #5cf2c0 #38c8e8 #4f9dff 7", "#3a2f78 6", "#151c33", "#c9d4f2",
    ),
    "paper": _built_in(
        "Vermilion births that dry to ink, on warm paper",
        "#fbf8f1", "#e0532f #8f2f4f #22304f 5", "#f1d9bd 4", "#ebe5d8", "#3a3f4d",
    ),
    "ember": _built_in(
        "Sparks that cool from white to orange, with long glowing trails",
        "#120a08", "#fff6d6 #ffc247 #ff7a2e #e8492c 8", "#5e1c14 10", "#1f1310", "#f3d9c4",
    ),
    "age": _built_in(
        "Twelve generations of age, from yellow through pink to violet, without trails",
        "#101018", "#fff27a #ffa24c #f0568c #8f6bff 12", "", "#1b1b27", "#d8d8e8",
    ),
    "phosphor": _built_in(
        "One green, with the slow afterglow of an old screen",
        "#04100a", "#63ff9b 1", "#15703a 12", "#0a1c12", "#8ff0b4",
    ),
    "frost": _built_in(
        "Sky-blue births that deepen to navy, on white",
        "#ffffff", "#1c9be8 #1560c4 #10285c 5", "#cfe6f8 5", "#eaeff5", "#24324a",
    ),
    "colourblind": _built_in(
        "Yellow births, sky-blue survivors and grey deaths: apart in lightness as well as hue",
        "#111111", "#f0e442 #3d9fdc 2", "#444444 1", "#232323", "#eeeeee",
    ),
    "teaching": _built_in(
        "Green for a birth, navy for a survivor and pink for a death",
        "#ffffff", "#12a672 #1d2b53 2", "#ffc4c4 1", "#cdd3dc", "#1d2b53",
    ),
    "wiki": _built_in(
        "Black on white with a grey grid, in LifeWiki's style",
        "#ffffff", "#000000 1", "", "#c6c6c6", "#000000",
    ),
    "mono": _built_in(
        "White on black, and nothing else",
        "#000000", "#ffffff 1", "", "#333333", "#ffffff", lined=False,
    ),
}  # fmt: skip


def find_theme(choice: ThemeChoice | None, state_names: Collection[str] = ()) -> Theme:
    """Return the theme for a built-in name, a colormap, a list of colours or a table.

    In a table, a key that is one of `state_names` means that state, even if it is also one of a theme's.
    """
    if isinstance(choice, Mapping):
        return _table_theme(choice, state_names)
    if isinstance(choice, str | None):
        name = DEFAULT_THEME if choice is None else choice
        if name.lower() in THEMES:
            return THEMES[name.lower()]
        choice = re.split(r",(?![^(]*\))", name)  # but not within rgb(...)
        if len(choice) == 1:
            return _named_colormap(name)
    background, *alive = listed = tuple(map(colour, choice))
    ages = ramp(alive, min(len(alive), MAX_SHADES))
    return Theme(background, ages, (), mix(background, ages[-1], 0.15), ages[-1], lined=False, listed=listed)


def colormap_as_data(colormap: Any) -> str | list[str] | dict[str, Any]:
    """Return a matplotlib colormap as a choice of theme that can be stored: its name, or else its colours."""
    from matplotlib import colormaps

    if colormap.name in colormaps and colormaps[colormap.name] == colormap:
        return colormap.name
    sampled = _sampled(colormap)
    colours = list(map(hex_of, sampled.colours))
    extremes = {key: hex_of(one) for key, one in zip(sampled._fields[1:], sampled[1:], strict=True) if one}
    return colours if _is_a_list(colormap) and not extremes else {"colormap": colours, **extremes}


def _table_theme(choice: Mapping[str, Any], state_names: Collection[str]) -> Theme:
    """Return the theme for a table: of a colormap's colours, or of a theme's and those of any states."""
    if not choice:
        raise UsageError(NEEDS_BOTH)
    if isinstance(choice.get("colormap"), list):
        extremes = (colour(choice[key]) if key in choice else None for key in Colormap._fields[1:])
        return _colormap_theme(Colormap(tuple(map(colour, choice["colormap"])), *extremes))
    own = {key: value for key, value in choice.items() if key in THEME_KEYS and key not in state_names}
    if "background" in own and len(own) < len(choice):  # beside the colours of states
        own.setdefault("alive", "#222222" if is_light(colour(own["background"])) else "#eeeeee")
    if not own.keys() >= {"background", "alive"}:
        own = {}  # they may yet prove to be the names of states
    table = tuple((key, colour(value)) for key, value in choice.items() if key not in own)
    return replace(_own_theme(own) if own else THEMES[DEFAULT_THEME], table=table)


def _own_theme(table: Mapping[str, Any]) -> Theme:
    """Return the theme for the user's own background, ages and trail."""
    if not table["alive"]:
        raise UsageError(NEEDS_BOTH)

    def shades(key: str) -> tuple[Colour, ...]:
        listed = table.get(key, [])
        listed = listed if isinstance(listed, list | tuple) else [listed]
        if len(listed) > MAX_SHADES:
            raise UsageError(f"theme: `{key}` has {len(listed)} colours, and the limit is {MAX_SHADES}.")
        return tuple(map(colour, listed))

    background, alive = colour(table["background"]), shades("alive")
    grid = colour(table["grid"]) if "grid" in table else mix(background, alive[-1], 0.15)
    text = colour(table["text"]) if "text" in table else alive[-1]
    return Theme(background, alive, shades("trail"), grid, text, lined="grid" in table)


def _named_colormap(name: str) -> Theme:
    """Return the theme of one of matplotlib's colormaps."""
    from matplotlib import colormaps

    if name not in colormaps:
        raise UsageError(
            f"theme: {name!r} is neither a theme nor a matplotlib colormap."
            f"{suggestion(name, [*THEMES, *colormaps])} `lifeanim themes` lists the themes."
        )
    colormap = _sampled(colormaps[name])
    theme = _colormap_theme(colormap)
    if name.endswith("_r"):
        theme = replace(theme, alive=theme.alive[::-1])
    return replace(theme, listed=colormap.colours) if _is_a_list(colormaps[name]) else theme


def _is_a_list(colormap: Any) -> bool:
    """Return whether a matplotlib colormap is a short list of colours."""
    return hasattr(colormap, "colors") and 1 < colormap.N <= LONGEST_LIST


def _sampled(colormap: Any) -> Colormap:
    """Return the colours of a matplotlib colormap, as `imshow` rounds them."""
    colormap = colormap.resampled(MOST_LEVELS) if colormap.N > MOST_LEVELS else colormap
    rows = colormap(range(-1, colormap.N + 1), bytes=True).tolist()
    under, *colours, over = (tuple(row[:3]) for row in rows)
    *bad, opacity = map(int, colormap(np.nan, bytes=True))
    return Colormap(
        tuple(colours),
        None if under == colours[0] else under,
        None if over == colours[-1] else over,
        tuple(bad) if opacity else None,
    )


def _colormap_theme(colormap: Colormap) -> Theme:
    """Return the theme in which cells age along a colormap, from its lightest end."""
    background, count = colour("#0d0d12"), len(colormap.colours)
    samples = np.array(colormap.colours).take((np.linspace(1, 0, 64) * count).astype(int), 0, mode="clip")
    lightness = samples @ (0.3, 0.59, 0.11)
    visible = lightness >= min(_DARKEST_CELL, lightness.max())  # the part that stands out from the background
    stops = samples[visible][:: 1 if lightness[visible][0] >= lightness[visible][-1] else -1]
    alive = ramp([tuple(stop) for stop in stops.tolist()], MAX_SHADES)
    trail = fading(mix(background, alive[-1], 0.35), background, 5)
    return Theme(background, alive, trail, colour("#191921"), colour("#d8d8e0"), colormap=colormap)
