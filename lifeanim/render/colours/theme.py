"""The colours of a film: built-in themes, matplotlib colormaps and the user's own."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lifeanim.errors import UsageError, suggestion
from lifeanim.render.colours.mixing import Colour, colour, fading, mix, ramp

MAX_SHADES = 12  # of age, and of trail: what a 256-colour palette has room for, with their mixes
DEFAULT_THEME = "mint"
_DARKEST_CELL = 85  # lightness, of 255: the darker colours of a colormap are not given to live cells
ENVELOPE_SHARE = 0.24  # of a settled cell's colour, over the background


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
    shows_motion: bool = False  # the first of its two live colours is for all of a shape that changes
    gradient: tuple[Colour, ...] = ()  # for continuous values, from low to high
    on_transparent: "Theme | None" = None  # colours that read on a light page as well as a dark one
    is_users: bool = False  # its colours were given by the user, and so beat a rule's own
    yields_to_rule: bool = False  # a rule's own colours replace even its background and its live cells'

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


def find_theme(choice: str | Mapping[str, Any]) -> Theme:
    """Return the theme for a built-in name, a colormap's name, `background,alive,...` or a table."""
    if not isinstance(choice, str):
        return _own_theme(choice)
    if choice.lower() in THEMES:
        return THEMES[choice.lower()]
    if "," in choice:
        background, *alive = choice.split(",")
        return _own_theme({"background": background, "alive": alive})
    return _colormap_theme(choice)


def _own_theme(table: Mapping[str, Any]) -> Theme:
    """Return the theme for the user's own table of colours."""
    keys = ("background", "alive", "trail", "grid", "text")
    for key in table:
        if key not in keys:
            raise UsageError(f"theme: unknown key {key!r}.{suggestion(str(key), keys)}")
    if "background" not in table or not table.get("alive"):
        raise UsageError("theme: your own colours need at least `background` and `alive`.")

    def shades(key: str) -> tuple[Colour, ...]:
        listed = table.get(key, [])
        listed = listed if isinstance(listed, list | tuple) else [listed]
        if len(listed) > MAX_SHADES:
            raise UsageError(f"theme: `{key}` has {len(listed)} colours, and the limit is {MAX_SHADES}.")
        return tuple(map(colour, listed))

    background, alive = colour(table["background"]), shades("alive")
    grid = colour(table["grid"]) if "grid" in table else mix(background, alive[-1], 0.15)
    text = colour(table["text"]) if "text" in table else alive[-1]
    return Theme(background, alive, shades("trail"), grid, text, lined="grid" in table, is_users=True)


def _colormap_theme(name: str) -> Theme:
    """Return the theme in which cells age along a matplotlib colormap."""
    from matplotlib import colormaps

    if name not in colormaps:
        raise UsageError(
            f"theme: {name!r} is neither a theme nor a matplotlib colormap."
            f"{suggestion(name, [*THEMES, *colormaps])} `lifeanim themes` lists the themes."
        )
    background = colour("#0d0d12")
    samples = colormaps[name](np.linspace(1, 0, 64), bytes=True)[:, :3]
    # Only the part that stands out from the background, lightest end first.
    lightness = samples @ (0.3, 0.59, 0.11)
    visible = lightness >= min(_DARKEST_CELL, lightness.max())
    stops = samples[visible][:: 1 if lightness[visible][0] >= lightness[visible][-1] else -1]
    alive = ramp([tuple(stop) for stop in stops.tolist()], MAX_SHADES)
    trail = fading(mix(background, alive[-1], 0.35), background, 5)
    gradient = tuple(map(tuple, colormaps[name](np.linspace(0, 1, 256), bytes=True)[:, :3].tolist()))
    return Theme(
        background, alive, trail, colour("#191921"), colour("#d8d8e0"), gradient=gradient, is_users=True
    )
