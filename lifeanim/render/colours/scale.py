"""A scale: the colour of each state of a world, and the key that explains them."""

import colorsys
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from lifeanim.errors import UsageError, suggestion
from lifeanim.render.colours.mixing import Colour, is_light
from lifeanim.render.colours.theme import NEEDS_BOTH, THEME_KEYS, Theme

GOLDEN_TURN = 0.381966  # of the hue circle: each hue falls into the widest gap that those before it left


class Swatch(NamedTuple):
    """A colour and its name, in a legend."""

    name: str
    colour: Colour
    is_round: bool = False  # as an agent is


class ColourBar(NamedTuple):
    """Colours that run evenly from a low value to a high one, or if `steps` are given, one for each."""

    colours: Sequence[Colour]
    low: float
    high: float
    steps: Sequence[float] = ()
    name: str = ""


Key = tuple[Swatch | ColourBar, ...]


@dataclass(frozen=True, eq=False)
class Scale:
    """How the states of a world are drawn. A `Palette` is made from it."""

    theme: Theme  # the page, the text and the grid; and the ages and the trail of state 1
    state_count: int = 2
    colours: Mapping[int, Colour] = field(default_factory=dict)  # with none, states past 1 are dying cells
    key: Key = ()
    is_sparse: bool = True  # cells lie in empty space, so from afar their density can stand for them
    has_envelope: bool = False  # one of its states marks the cells that have lived
    has_own_colours: bool = False  # some cells are colours, which no palette holds
    inks: tuple[Colour, ...] = ()  # of its agents

    @cached_property
    def meets_the_page(self) -> bool:
        """Whether some cells have so nearly the page's colour that a board's edge would be lost."""
        colours = (self.colours.get(state, self.theme.background) for state in range(self.state_count))
        return any(math.dist(one, self.theme.background) < 12 for one in colours)


def ageless(theme: Theme, alive: Colour) -> Theme:
    """Return a theme with one colour of live cell, which is also that of cells too small to tell apart."""
    return replace(theme, alive=(alive,), trail=(), shows_motion=False, on_transparent=None)


def spread_hues(background: Colour) -> Iterator[Colour]:
    """Yield colours without end, each as far as it can be from those before it."""
    lightnesses = (0.3, 0.42, 0.52) if is_light(background) else (0.72, 0.58, 0.45)
    for number in count():
        rgb = colorsys.hls_to_rgb(number * GOLDEN_TURN % 1, lightnesses[number % 3], 0.75)
        yield tuple(round(255 * channel) for channel in rgb)


def colours_in_table(theme: Theme, names: Mapping[float, str]) -> dict[float, Colour]:
    """Return the colours that the user's table gives, by value. `names` are those of the values."""
    value_of = {name: value for value, name in names.items()}
    found = ((value_of.get(key, _number(key)), colour) for key, colour in theme.table)
    return {value: colour for value, colour in found if value is not None}


def check_table(theme: Theme, names: Collection[str]) -> None:
    """Refuse a key in the user's table that is neither a number nor a name."""
    for key, _ in sorted(theme.table, key=lambda entry: entry[0] in THEME_KEYS):
        if key not in names and _number(key) is None:
            if key in THEME_KEYS:
                raise UsageError(NEEDS_BOTH)
            hint = suggestion(key, [*names, *THEME_KEYS]) or " Name the states with states."
            raise UsageError(f"theme: unknown key {key!r}.{hint}")


def _number(key: str) -> float | None:
    """Return the number that a key spells, if it does."""
    try:
        return float(key)
    except ValueError:
        return None
