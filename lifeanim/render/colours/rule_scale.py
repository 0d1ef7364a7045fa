"""The scale of a rule: ages and trails for Life, and a colour for each state of a rule table."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain

from lifeanim.errors import UsageError
from lifeanim.life.rule import Rule, history
from lifeanim.render.colours.mixing import Colour, colour, is_light, mix, ramp
from lifeanim.render.colours.palette import dying_colours
from lifeanim.render.colours.scale import (
    Key,
    Scale,
    Swatch,
    ageless,
    check_table,
    colours_in_table,
    spread_hues,
)
from lifeanim.render.colours.theme import Theme

TOO_CLOSE = 40  # in RGB: a colour this near the background cannot be seen
TOO_ALIKE = 90  # and one this near a live cell's would be taken for it
GOLLY_BACKGROUND = (48, 48, 48)  # rule files repeat it as state 0, without meaning anything by it
_ON_DARK = "#ff6b6b #ffd166 #5aa9ff #c792ff #6ff0c4 #ff9f43 #f5f7ff #ff8ad8 #a8e05f #3dd6f5 #8a93b2"
_ON_LIGHT = "#d62839 #e09f00 #1f6fd6 #7b3fc4 #0b9a6d #e8680c #22262f #d23c9b #5f9412 #0e93ad #7a8299"


def rule_scale(theme: Theme, rule: Rule, given_names: Mapping[float, str] | None = None) -> Scale:
    """Return the scale of a rule. States that the user has named or coloured get one colour each."""
    if strangers := [state for state in given_names or () if state not in range(rule.states)]:
        raise UsageError(f"states names {strangers[0]:g}, but {rule.name} has states 0 to {rule.states - 1}.")
    names: Mapping[float, str] = given_names or dict(rule.state_names.items())
    check_table(theme, names.values())
    has_own_look = rule.state_meaning == "life" and rule.colours and theme.yields_to_rule
    if rule.state_meaning == "distinct" or has_own_look or given_names or theme.table:
        theme, colours = _one_colour_each(theme, rule, colours_in_table(theme, names))
        shown = names if given_names else range(rule.states)
        key = []
        for state in shown:
            key.append(Swatch(names.get(state, str(state)), colours.get(int(state), theme.background)))
        return Scale(theme, rule.states, colours, tuple(key))
    if rule.state_meaning == "history":
        theme, marks = replace(theme, trail=()), _history_marks(theme)
        swatches = (Swatch(names.get(state, str(state)), mark) for state, mark in marks.items())
        return Scale(theme, rule.states, marks, (*key_of_ages(theme), *swatches), has_envelope=True)
    if rule.state_meaning == "dying":
        dying = Swatch("dying", dying_colours(theme, 1)[0])
        return Scale(theme, rule.states, key=(*key_of_ages(replace(theme, trail=())), dying))
    return Scale(theme, key=key_of_ages(theme))


def key_of_ages(theme: Theme) -> Key:
    """Return the key to a theme's live cells and its trail."""
    young, old = ("changing", "still") if theme.shows_motion else ("newborn", "old")
    alive = [Swatch(young, theme.alive[0]), Swatch(old, theme.alive[-1])]
    died = [Swatch("just died", theme.trail[0])] if theme.trail else []
    return (*(alive if len(theme.alive) > 1 else [Swatch("alive", theme.alive[0])]), *died)


def _history_marks(theme: Theme) -> dict[int, Colour]:
    """Colour a History rule's marks: live ones bright, and dead ones dim enough not to be taken for cells."""
    red, yellow = _first_colours(theme)[:2]
    return {
        history.ENVELOPE: theme.envelope,
        history.MARKED_ALIVE: mix(red, theme.text, 0.45),
        history.MARKED_DEAD: mix(theme.background, red, 0.4),
        history.START: yellow,
        history.WALL: mix(theme.background, theme.text, 0.45),
    }


def _one_colour_each(
    theme: Theme, rule: Rule, table: Mapping[float, Colour]
) -> tuple[Theme, dict[int, Colour]]:
    """Give each state its own colour: the user's, or else the rule's, or else a distinct one."""
    states, own = range(1, rule.states), dict(rule.colours or {})
    has_own_background = theme.yields_to_rule and own.get(0, GOLLY_BACKGROUND) != GOLLY_BACKGROUND
    background = table.get(0, own[0] if has_own_background else None)
    if background:
        text = colour("black" if is_light(background) else "white")
        grid, text = mix(background, text, 0.08), mix(background, text, 0.85)
        theme = replace(theme, background=background, grid=grid, text=text)
    if theme.colormap:
        colours = dict(zip(states, ramp(theme.alive[::-1], max(len(states), 2)), strict=False))
    elif not theme.is_built_in and len(theme.alive) > 1:
        colours = dict(zip(states, chain(theme.listed[1:] or theme.alive, _distinct(theme)), strict=False))
    else:
        others = _distinct(replace(theme, alive=theme.alive[:1]))
        colours = {state: theme.alive[0] if state == 1 else next(others) for state in states}
        colours |= {state: _visible(own[state], theme) for state in states if state in own}
    colours |= {state: table[state] for state in states if state in table}
    return ageless(theme, colours[1]), colours


def _distinct(theme: Theme) -> Iterator[Colour]:
    """Yield colours that differ from each other and from the theme's live cells, the clearest first."""
    for candidate in _first_colours(theme):
        if all(math.dist(candidate, alive) > TOO_ALIKE for alive in (theme.alive[0], theme.alive[-1])):
            yield candidate
    yield from spread_hues(theme.background)


def _first_colours(theme: Theme) -> list[Colour]:
    """Return the first distinct colours that suit the theme's background."""
    return [colour(text) for text in (_ON_LIGHT if is_light(theme.background) else _ON_DARK).split()]


def _visible(wanted: Colour, theme: Theme) -> Colour:
    """Return a rule's colour, moved towards the theme's text if it would vanish on the background."""
    return mix(wanted, theme.text, 0.3) if math.dist(wanted, theme.background) < TOO_CLOSE else wanted
