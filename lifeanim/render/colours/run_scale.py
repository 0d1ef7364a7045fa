"""The scale of a model's run: a colouring for each field and for any agents, and a page that suits them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.colours.mixing import Colour, colour, is_light, mix
from lifeanim.render.colours.rule_scale import key_of_ages
from lifeanim.render.colours.scale import ColourBar, Scale, Swatch, ageless, check_table, colours_in_table
from lifeanim.render.colours.theme import Theme
from lifeanim.render.colours.values import (
    Colouring,
    ValueSet,
    choose_colouring,
    distinct_colours,
    usual_colours,
)

BOARD_TINT = 0.09  # of the text's colour: it sets an empty board off from the page around it
AGENT_INKS = 16  # the most colours that agents add to a palette
_DARK_PAGE, _LIGHT_PAGE = (colour("#121417"), colour("#dcdfe4")), (colour("white"), colour("#24282e"))
_WALLS = tuple(map(colour, ("#70747c", "#b6b9be", "#3e4147")))
_AGENT_RAMP = tuple(map(colour, ("#d9366b", "#fb8b3b", "#fff0a0")))


class RunValues(NamedTuple):
    """What values a film of a model has."""

    fields: Mapping[str, ValueSet]
    agent_numbers: ValueSet = ValueSet()
    agent_names: tuple[str, ...] = ()
    agent_states: Mapping[float, str] | None = None  # if `states` names the agents, and not the cells

    def with_agents_named(self, states: Mapping[float, str]) -> "RunValues":
        """Return these values with `states` as the agents', if it fits them and the cells are all alike."""
        is_blank = all(one.lowest == one.highest for one in self.fields.values())
        present = {*(self.agent_numbers.distinct or ()), *self.agent_names}
        if is_blank and present and present <= {*states, *states.values()}:
            return RunValues(self.fields, ValueSet(), tuple(states.values()), states)
        return self

    def union(self, other: "RunValues") -> "RunValues":
        """Return the values of two films that have the same fields."""
        return RunValues(
            {name: values.union(other.fields[name]) for name, values in self.fields.items()},
            self.agent_numbers.union(other.agent_numbers),
            self.agent_names if self.agent_states else tuple(sorted({*self.agent_names, *other.agent_names})),
            self.agent_states,
        )


class RunStyle(NamedTuple):
    """What the options ask of a run's colours."""

    theme: Theme
    names: Mapping[str, Mapping[float, str]]  # of the values of each field that has named states
    value_range: tuple[float, float] | None = None
    may_age: bool = True  # two values may have Life's ages and trails
    has_margin: bool = False  # the page shows around the board
    on_paper: bool = False
    transparent: bool = False


@dataclass(frozen=True, eq=False)
class RunScale(Scale):
    """A scale that also turns a board's values into its states."""

    fields: Mapping[str, tuple[Colouring, int]] = field(default_factory=dict)  # each with its first state
    agent_colouring: Colouring | None = None  # for states that are numbers
    agent_colours: Mapping[str | float, Colour] = field(default_factory=dict)  # and for named ones

    def states_of(self, name: str, values: NDArray[Any], walls: NDArray[np.bool_] | None) -> NDArray[Any]:
        """Return the states of one field. Walls have the last state."""
        colouring, first = self.fields[name]
        dtype = np.min_scalar_type(self.state_count - 1)
        states = colouring.states_of(values).astype(dtype, copy=False)
        states = states + dtype.type(first) if first else states
        return states if walls is None else np.where(walls, dtype.type(self.state_count - 1), states)

    def colour_of_agent(self, state: float | str) -> Colour:
        """Return the colour of an agent."""
        if isinstance(state, str) or not self.agent_colouring:
            return self.agent_colours.get(state, self.theme.text)
        return self.agent_colouring.colours[self.agent_colouring.states_of(np.array([state]))[0]]


def run_scale(values: RunValues, style: RunStyle) -> RunScale:
    """Return the scale for the values of a film."""
    named = [name for names in style.names.values() for name in names.values()]
    check_table(style.theme, [*named, *values.agent_names])
    theme = _with_page(values, style)
    is_life, has_several = _is_like_life(values, style), len(values.fields) > 1
    colours = [theme.background] if has_several else []  # between fields is the page
    fields, key = {}, list(key_of_ages(theme)) if is_life else []
    for name, own_values in values.fields.items():
        colouring = _colouring(name, values, style, theme)
        fields[name] = colouring, len(colours)
        clear = colouring.colours[0] if style.transparent else None
        colours += [theme.background if one == clear else one for one in colouring.colours]
        is_blank = own_values.distinct == (0,) and not style.names
        if not (is_life or is_blank):
            key += [_named_for(name, entry) if has_several else entry for entry in colouring.key]
    if len(colours) == 1:  # a scale has at least two states
        colours.append(theme.alive[-1])
    if not is_life:
        has_ramp = any(isinstance(entry, ColourBar) for entry in key)
        theme = ageless(replace(theme, lined=theme.lined and not has_ramp), colours[-1])
    by_state = {} if is_life else dict(enumerate(colours))
    if any(one.has_walls for one in values.fields.values()):
        by_state[len(colours)] = wall = _wall_colour(theme, colours)
        key.append(Swatch("wall", wall))
    scale = RunScale(
        theme,
        state_count=max([1, *by_state]) + 1,
        colours=by_state,
        key=tuple(key),
        is_sparse=is_life,
        has_own_colours=any(one.are_colours for one in values.fields.values()),
        fields=fields,
    )
    return _with_agents(scale, values)


def _is_like_life(values: RunValues, style: RunStyle) -> bool:
    """Return whether a run is of two whole numbers, with nothing asked of their colours."""
    (only, *others), theme = values.fields.values(), style.theme
    is_asked = theme.listed or theme.colormap or theme.table or style.names or style.value_range
    is_binary = only.are_whole and len(only.distinct or ()) <= 2 and not only.are_colours
    has_agents = values.agent_names or values.agent_numbers != ValueSet()
    return is_binary and style.may_age and not (others or is_asked or has_agents)


def _colouring(name: str, values: RunValues, style: RunStyle, theme: Theme) -> Colouring:
    """Return the colouring of one field."""
    own, names = values.fields[name], style.names.get(name, {})
    ground = mix(theme.background, theme.text, BOARD_TINT) if style.has_margin else theme.background
    first = () if theme.is_built_in else theme.alive  # a theme of the user's own gives its colours in turn
    if len(names or own.distinct or ()) <= 2 and not theme.table:
        first = theme.alive[:1] if theme.shows_motion else theme.alive[-1:]
    if len(names) > 2 and theme.is_built_in:
        given = colours_in_table(theme, names)
        others = [names[value] for value in list(names)[1:] if value not in given]
        usual = usual_colours(theme.background, others, given.values())
        theme = replace(theme, table=(*usual.items(), *theme.table))
    spare = distinct_colours(theme.background, [*first, *(given for _, given in theme.table)])
    colouring = choose_colouring(own, theme, names, style.value_range, chain([ground], first, spare))
    if style.has_margin and any(isinstance(entry, ColourBar) and not entry.steps for entry in colouring.key):
        # Its bar needs every colour of the ramp, and not only those that cells have.
        return choose_colouring(own._replace(distinct=None), theme, names, style.value_range, ())
    return colouring


def _with_page(values: RunValues, style: RunStyle) -> Theme:
    """Return the theme, with a neutral page if the colour of the background cells is the user's."""
    theme, (name, first) = style.theme, next(iter(values.fields.items()))
    names = style.names.get(name, {})
    if not (theme.listed or theme.colormap or first.background(names) in colours_in_table(theme, names)):
        return theme
    ground = _colouring(name, values, style, theme).colours[0]
    page, text = _LIGHT_PAGE if style.on_paper or is_light(ground) else _DARK_PAGE
    grid = mix(ground, colour("black" if is_light(ground) else "white"), 0.15)
    return replace(theme, background=page, text=text, grid=grid, lined=False)


def _named_for(field_name: str, entry: Swatch | ColourBar) -> Swatch | ColourBar:
    """Return an entry of one field's key, saying which field it is of unless it has a name of its own."""
    if isinstance(entry, ColourBar):
        return entry._replace(name=field_name)
    is_number = entry.name.lstrip("-")[0].isdigit()
    return entry._replace(name=f"{field_name} = {entry.name}") if is_number else entry


def _wall_colour(theme: Theme, colours: list[Colour]) -> Colour:
    """Return the colormap's own colour for missing values, or else a grey that no value has."""
    if theme.colormap and theme.colormap.bad:
        return theme.colormap.bad
    return max(_WALLS, key=lambda grey: min(40, *(math.dist(grey, one) for one in colours)))


def _with_agents(scale: RunScale, values: RunValues) -> RunScale:
    """Return a scale with colours for the agents, unlike those of the cells that they stand on."""
    theme, numbers = scale.theme, values.agent_numbers
    swatches = {entry.name: entry.colour for entry in scale.key if isinstance(entry, Swatch)}
    on_ramps = [one for entry in scale.key if isinstance(entry, ColourBar) for one in entry.colours]
    given = swatches | dict(theme.table)
    taken = [*given.values(), *on_ramps]
    given = usual_colours(theme.background, values.agent_names, taken) | given
    spare = distinct_colours(theme.background, [*given.values(), *taken])
    by_name = {name: given.get(name) or next(spare) for name in values.agent_names}
    key = [*scale.key, *(Swatch(name, one, True) for name, one in by_name.items() if name not in swatches)]
    inks, colouring = list(by_name.values()), None
    if numbers.lowest <= numbers.highest:
        plain = replace(theme, listed=(), colormap=None, gradient=_AGENT_RAMP)
        colouring = choose_colouring(numbers._replace(has_zero=False), plain, {}, None, spare)
        shades = colouring.key[0].colours if isinstance(colouring.key[0], ColourBar) else colouring.colours
        inks += shades[:: math.ceil(len(shades) / AGENT_INKS)]
        for entry in colouring.key:
            if isinstance(entry, ColourBar):
                key.append(entry._replace(name="agents"))
            else:
                name = "agents" if len(colouring.key) == 1 else f"agent {entry.name}"
                key.append(Swatch(name, entry.colour, is_round=True))
    named: dict[Any, Colour] = {value: by_name[name] for value, name in (values.agent_states or {}).items()}
    return replace(
        scale, key=tuple(key), inks=tuple(inks), agent_colouring=colouring, agent_colours=named | by_name
    )
