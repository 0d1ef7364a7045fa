"""Chooses a colour for each state of a rule whose cells are more than alive, dead or dying."""

import colorsys
import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

from lifeanim.life.rule import Rule, history
from lifeanim.life.rule.recorded import Recorded
from lifeanim.render.colours.mixing import Colour, colour, mix, ramp
from lifeanim.render.colours.theme import Theme

StateColours = dict[int, Colour]

COLORMAP_LEVELS = 128  # too many to see a step between two, and half the noise of 256 for a GIF to code
TOO_CLOSE = 40  # in RGB: a colour this near the background cannot be seen
TOO_ALIKE = 90  # and one this near a live cell's would be taken for it
GOLLY_BACKGROUND = (48, 48, 48)  # rule files repeat it as state 0, without meaning anything by it
GOLDEN_TURN = 0.381966  # of the hue circle: each hue falls into the widest gap that those before it left
_ON_DARK = "#ff6b6b #ffd166 #5aa9ff #c792ff #6ff0c4 #ff9f43 #f5f7ff #ff8ad8 #a8e05f #3dd6f5 #8a93b2"
_ON_LIGHT = "#d62839 #e09f00 #1f6fd6 #7b3fc4 #0b9a6d #e8680c #22262f #d23c9b #5f9412 #0e93ad #7a8299"


def colour_states(theme: Theme, rule: Rule) -> tuple[Theme, StateColours]:
    """Return the theme as it suits a rule, and colours for the states that ages and trails do not cover."""
    if isinstance(rule, Recorded) and rule.value_range:
        return _colormap_levels(theme, rule.states)
    if rule.state_meaning == "history":
        return replace(theme, trail=()), _history_marks(theme)
    if rule.state_meaning == "dying":
        return theme, {}
    if rule.state_meaning == "life" and not (rule.colours and theme.yields_to_rule):
        return theme, dict(zip(range(2, rule.states), _distinct(theme), strict=False))
    return _one_colour_each(theme, rule)


def _colormap_levels(theme: Theme, states: int) -> tuple[Theme, StateColours]:
    """Spread the states along the theme's colormap, or from its background up to its newborn colour."""
    levels = ramp(theme.gradient or (theme.background, *theme.alive[::-1]), COLORMAP_LEVELS)
    colours = {state: levels[state * COLORMAP_LEVELS // states] for state in range(1, states)}
    return _ageless(replace(theme, background=levels[0], lined=False), levels[-1]), colours


def _history_marks(theme: Theme) -> StateColours:
    """Colour a History rule's marks: live ones bright, and dead ones dim enough not to be taken for cells."""
    red, yellow = _first_colours(theme)[:2]
    return {
        history.ENVELOPE: theme.envelope,
        history.MARKED_ALIVE: mix(red, theme.text, 0.45),
        history.MARKED_DEAD: mix(theme.background, red, 0.4),
        history.START: yellow,
        history.WALL: mix(theme.background, theme.text, 0.45),
    }


def _one_colour_each(theme: Theme, rule: Rule) -> tuple[Theme, StateColours]:
    """Give each state its own colour: the user's, or else the rule's, or else a distinct one."""
    states, own = range(1, rule.states), dict(rule.colours or {})
    if theme.yields_to_rule and own.get(0, GOLLY_BACKGROUND) != GOLLY_BACKGROUND:
        text = colour("black" if _is_light(own[0]) else "white")
        theme = replace(theme, background=own[0], grid=mix(own[0], text, 0.08), text=mix(own[0], text, 0.85))
    if theme.is_users and theme.gradient:
        colours = dict(zip(states, ramp(theme.alive[::-1], max(len(states), 2)), strict=False))
    elif theme.is_users and len(theme.alive) > 1:
        colours = dict(zip(states, chain(theme.alive, _distinct(theme)), strict=False))
    else:
        others = _distinct(replace(theme, alive=theme.alive[:1]))
        colours = {state: theme.alive[0] if state == 1 else next(others) for state in states}
        colours |= {state: _visible(own[state], theme) for state in states if state in own}
    return _ageless(theme, colours[1]), colours


def _ageless(theme: Theme, alive: Colour) -> Theme:
    """Return a theme with one colour of live cell, which is also that of cells too small to tell apart."""
    return replace(theme, alive=(alive,), trail=(), shows_motion=False, on_transparent=None)


def _distinct(theme: Theme) -> Iterator[Colour]:
    """Yield colours that differ from each other and from the theme's live cells, the clearest first."""
    for candidate in _first_colours(theme):
        if all(math.dist(candidate, alive) > TOO_ALIKE for alive in (theme.alive[0], theme.alive[-1])):
            yield candidate
    lightnesses = (0.3, 0.42, 0.52) if _is_light(theme.background) else (0.72, 0.58, 0.45)
    for number in count():
        rgb = colorsys.hls_to_rgb(number * GOLDEN_TURN % 1, lightnesses[number % 3], 0.75)
        yield tuple(round(255 * channel) for channel in rgb)


def _first_colours(theme: Theme) -> list[Colour]:
    """Return the first distinct colours that suit the theme's background."""
    return [colour(text) for text in (_ON_LIGHT if _is_light(theme.background) else _ON_DARK).split()]


def _visible(wanted: Colour, theme: Theme) -> Colour:
    """Return a rule's colour, moved towards the theme's text if it would vanish on the background."""
    return mix(wanted, theme.text, 0.3) if math.dist(wanted, theme.background) < TOO_CLOSE else wanted


def _is_light(background: Colour) -> bool:
    """Return whether dark colours stand out on a background."""
    return sum(background) > 3 * 128
