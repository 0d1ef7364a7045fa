"""From a model's values to colours. Each way is a `Colouring`, and `choose_colouring` picks one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.colours.mixing import Colour, colour, even_ramp, is_light, lightness, ramp
from lifeanim.render.colours.scale import ColourBar, Key, Swatch, colours_in_table, spread_hues
from lifeanim.render.colours.theme import COLORMAP_LEVELS, Colormap, Theme

MOST_DISTINCT = 12  # whole numbers that get a colour each: more get a ramp
TOO_ALIKE = 100  # in RGB: a colour this near another would be taken for it
ROUNDING_ERROR = 1e-3  # of the range: values that cross 0 by less do not make it a diverging one
# Any two differ by 18 or more in CIELAB, also as seen without red, green or blue cones; the first five by 30.
_ON_DARK = "#74f5c8 #fb5b4b #4b8bf3 #fbd33b #a33393 #cbe3fb #0f7a6c #5b43db #db8bb3 #8b5b13 #93c3fb"
_ON_LIGHT = "#23a37b #d34b13 #234bbb #fbc32b #1b1b1b #9bc3fb #7b1b53 #cb83b3 #ab8bfb #13531b #8bb363"
# The states of which readers expect a colour, and its place in each list. Trees are dark, so that fire shows.
_USUAL_PLACES = {
    "tree forest grass": (6, 0),
    "fire burning infected infectious sick i": (1, 1),
    "recovered removed immune water r": (2, 2),
    "exposed": (3, 3),
}
_DIVERGING_ON_DARK = "#b8ecff #3f97e8 #1f3c82 #12131f #7d2a2e #ee6a3c #ffe0a3"
_DIVERGING_ON_LIGHT = "#123a7a #3b82cc #abcfea #f8f7f5 #f5bda0 #d2573b #741320"


class ValueSet(NamedTuple):
    """What values there are in a film. It has no others if `lowest` is above `highest`."""

    lowest: float = math.inf
    highest: float = -math.inf
    distinct: tuple[float, ...] | None = ()  # ascending, or None if there are very many
    has_zero: bool = False
    has_walls: bool = False
    are_colours: bool = False  # they are red, green and blue

    @classmethod
    def of(cls, values: Iterable[float]) -> "ValueSet":
        """Return the set of these values."""
        distinct = tuple(sorted(set(values)))
        return cls(distinct[0], distinct[-1], distinct, 0 in distinct) if distinct else cls()

    @property
    def are_whole(self) -> bool:
        """Whether they are a few whole numbers."""
        return self.distinct is not None and not any(value % 1 for value in self.distinct)

    def union(self, other: "ValueSet") -> "ValueSet":
        """Return the values of both."""
        distinct = None
        if self.distinct is not None and other.distinct is not None:
            distinct = tuple(sorted({*self.distinct, *other.distinct}))
        return ValueSet(
            min(self.lowest, other.lowest),
            max(self.highest, other.highest),
            distinct,
            self.has_zero or other.has_zero,
            self.has_walls or other.has_walls,
            self.are_colours or other.are_colours,
        )

    def background(self, names: Mapping[float, str]) -> float:
        """Return the value that `population` does not count. A board of one value is full, unless of 0."""
        return next(iter(names), 0 if self.has_zero or self.lowest == self.highest else self.lowest)


class Colouring(ABC):
    """Turns values into states, each of which has a colour. State 0 is the background, or unused."""

    colours: Sequence[Colour]
    key: Key

    @abstractmethod
    def states_of(self, values: NDArray[Any]) -> NDArray[np.unsignedinteger]:
        """Return the state of each value."""


@dataclass(frozen=True)
class Lookup(Colouring):
    """A colour for each of a few values. Any other value takes that of the next above it."""

    values: Sequence[float]
    colours: Sequence[Colour]
    key: Key

    def states_of(self, values: NDArray[Any]) -> NDArray[np.unsignedinteger]:
        if values.dtype.itemsize == 1:  # it is quicker to look up every byte than every cell
            every_byte = np.arange(256, dtype=np.uint8).view(values.dtype).astype(float)
            return self.states_of(every_byte).take(values.view(np.uint8))
        order = np.argsort(self.values).astype(np.min_scalar_type(len(self.values)))
        return order.take(np.searchsorted(np.take(self.values, order), values), mode="clip")


class Gradient(Colouring):
    """Spreads a colormap evenly from a low value to a high one, as matplotlib does."""

    def __init__(self, colormap: Colormap, low: float, high: float) -> None:
        first, last = colormap.colours[0], colormap.colours[-1]
        self.colours = (first, colormap.under or first, *colormap.colours, colormap.over or last)
        self.key = (ColourBar(colormap.colours, low, high),)
        self._low, self._high, self._levels = low, high, len(colormap.colours)

    def states_of(self, values: NDArray[Any]) -> NDArray[np.unsignedinteger]:
        levels = np.subtract(values, self._low, dtype=float)
        levels /= (self._high - self._low or math.inf) / self._levels
        levels += 2  # past the unused state, and the one for values that are too low
        states = levels.clip(1, self._levels + 1, out=levels).astype(np.uint16)
        return states + (values > self._high) if self.colours[-1] != self.colours[-2] else states


class OwnColours(Colouring):
    """For values that are colours already. Their one state marks where they are to be drawn."""

    STAND_IN = colour("#848484")
    colours, key = (colour("#7c7c7c"), STAND_IN), ()

    def states_of(self, values: NDArray[Any]) -> NDArray[np.unsignedinteger]:
        return np.ones(values.shape[:2], np.uint8)


def choose_colouring(
    values: ValueSet,
    theme: Theme,
    names: Mapping[float, str],
    value_range: tuple[float, float] | None,
    spare: Iterable[Colour],
) -> Colouring:
    """Return the colouring that some values call for, under the user's options.

    Values that get a colour each, and have none from the user, take the `spare` ones, background first.
    """
    if values.are_colours:
        return OwnColours()
    if names:
        values = ValueSet.of(names)
    low, high = value_range or (values.lowest, values.highest)
    if values.distinct is None:
        return Gradient(_colormap(theme, low, high), low, high)
    in_order = tuple(dict.fromkeys([values.background(names), *(names or values.distinct)]))
    colours = None if value_range else _one_each(values, in_order, theme, names, iter(spare))
    key: Key = ()
    if not colours:
        gradient = Gradient(_colormap(theme, low, high), low, high)
        colours = {value: gradient.colours[gradient.states_of(np.array([value]))[0]] for value in in_order}
        has_steps = values.are_whole and not value_range and 1 < len(values.distinct) <= MOST_DISTINCT
        if not names:
            stepped = ColourBar([colours[value] for value in values.distinct], low, high, values.distinct)
            key = (stepped,) if has_steps else gradient.key
    if not key:
        key = tuple(Swatch(names.get(one, f"{one:g}"), colours[one]) for one in names or values.distinct)
    return Lookup(in_order, [colours.get(value, theme.background) for value in in_order], key)


def distinct_colours(page: Colour, taken: Iterable[Colour] = ()) -> Iterator[Colour]:
    """Yield colours that are easy to tell apart on a page and from those `taken`, the clearest first."""
    taken = list(taken)
    for one in map(colour, (_ON_LIGHT if is_light(page) else _ON_DARK).split()):
        if all(math.dist(one, other) > TOO_ALIKE for other in taken):
            yield one
    yield from spread_hues(page)


def usual_colours(page: Colour, names: Sequence[str], taken: Collection[Colour]) -> dict[str, Colour]:
    """Return the colours that some names suggest, such as red for fire, but for those like one `taken`."""
    choices, colours = (_ON_LIGHT if is_light(page) else _ON_DARK).split(), {}
    for usual, (on_dark, on_light) in _USUAL_PLACES.items():
        name = next((name for name in names if name.lower() in usual.split()), None)
        one = colour(choices[on_light if is_light(page) else on_dark])
        if name and all(math.dist(one, its) > TOO_ALIKE for its in taken):
            colours[name] = one
    return colours


def _one_each(
    values: ValueSet,
    in_order: Sequence[float],
    theme: Theme,
    names: Mapping[float, str],
    spare: Iterator[Colour],
) -> dict[float, Colour] | None:
    """Return a colour for each value, or None if they are to lie on a ramp."""
    distinct, listed, table = values.distinct or (), theme.listed, colours_in_table(theme, names)
    if listed and values.are_whole and 0 <= values.lowest <= values.highest < len(listed):
        return dict(enumerate(listed))
    if len(listed) == len(distinct):
        return dict(zip(distinct, listed, strict=True))
    is_few = values.are_whole and len(distinct) <= MOST_DISTINCT
    if listed or theme.colormap or not (names or is_few or table.keys() & distinct):
        return None
    colours = {in_order[0]: next(spare)} | table
    return {value: colours.get(value) or next(spare) for value in in_order}


def _colormap(theme: Theme, low: float, high: float) -> Colormap:
    """Return the user's colormap, or the theme's ramp: a diverging one if the values have both signs."""
    if theme.colormap:
        return theme.colormap
    if theme.listed:
        return Colormap(ramp(theme.listed, COLORMAP_LEVELS))
    reach = max(-low, high)
    if min(-low, high) > ROUNDING_ERROR * reach:
        stops = (_DIVERGING_ON_LIGHT if is_light(theme.background) else _DIVERGING_ON_DARK).split()
        both_sides = ramp(list(map(colour, stops)), 2 * COLORMAP_LEVELS + 1)
        middles = low + (np.arange(COLORMAP_LEVELS) + 0.5) * (high - low) / COLORMAP_LEVELS
        return Colormap(tuple(both_sides[round(COLORMAP_LEVELS * (1 + at / reach))] for at in middles))
    own = sorted({theme.background, *theme.alive}, key=lightness, reverse=is_light(theme.background))
    return Colormap(even_ramp(theme.gradient or own, COLORMAP_LEVELS))
