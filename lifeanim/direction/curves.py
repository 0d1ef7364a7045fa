"""Chooses the colour of each curve of a graph."""

import numpy as np

from lifeanim.direction.simulation import Simulation
from lifeanim.render.colours.mixing import Colour, contrast, mix
from lifeanim.render.colours.scale import Swatch
from lifeanim.render.colours.values import distinct_colours
from lifeanim.render.overlays.graph import Curve

FAINTEST_CURVE = 1.7  # its ratio of contrast with the page


def curve_colours(simulation: Simulation) -> dict[str, Colour]:
    """Return a colour for each curve: that of its state, if it counts one, and else a colour of its own."""
    theme, states = simulation.scale.theme, _state_colours(simulation)
    spare, colours = distinct_colours(theme.background, states.values() if len(states) < 6 else ()), {}
    for name in simulation.curve_names:
        colour = states.get(name) or next(spare)
        is_faint = contrast(colour, theme.background) < FAINTEST_CURVE
        colours[name] = mix(colour, theme.text, 0.55) if is_faint else colour
    return colours


def curves_of(simulation: Simulation) -> list[Curve]:
    """Return the curves that a simulation's graph shows."""
    series, states = simulation.plotted_series(), _state_colours(simulation)
    every_panel, curves = [series, *(one.plotted_series() for one in simulation.group)], []
    for name, colour in curve_colours(simulation).items():
        numbers = np.concatenate([one[name] for one in every_panel if name in one])
        known = numbers[np.isfinite(numbers)]
        limits = (known.min(), known.max()) if len(known) else (0, 0)
        is_in_legend = name in states and simulation.options.has_legend
        curves.append(Curve(name, series[name], limits, colour, name in states, is_in_legend))
    return curves


def _state_colours(simulation: Simulation) -> dict[str, Colour]:
    """Return the colour of each named state."""
    return {entry.name: entry.colour for entry in simulation.scale.key if isinstance(entry, Swatch)}
