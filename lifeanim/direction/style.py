"""Chooses a film's colours, the shape of its cells, and when its grid shows."""

import math
from dataclasses import replace

from lifeanim.direction.taste import ASKED_GRID_FROM, GRID_FROM, ZOOMING_GRID_FADE, ZOOMING_GRID_FROM
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import Palette
from lifeanim.render.colours.states import colour_states
from lifeanim.render.colours.theme import DEFAULT_THEME, Theme, find_theme
from lifeanim.render.overlays.counts import count_overprints
from lifeanim.render.overlays.labels import Label


def choose_style(
    scene: Scene, pattern: Pattern, colour_reduction: int = 0, zooms: bool = False
) -> RasterStyle:
    """Return how the cells are drawn. `zooms` is whether the camera does."""
    theme, state_colours = colour_states(choose_theme(scene), pattern.rule)
    theme = theme.with_fewer_colours(colour_reduction)
    transparent = bool(scene.transparent)
    palette = Palette(
        replace(theme, trail=()) if scene.envelope or scene.counts else theme,  # it would obscure them
        pattern.rule.states,
        transparent,
        gaps=transparent and not scene.grid,
        state_colours=state_colours,
        with_envelope=bool(scene.envelope) or pattern.rule.state_meaning == "history",
        overprints=[
            *(count_overprints(theme) if scene.counts else ()),
            *(Label.of(table).colours(theme) for table in scene.labels or ()),
        ],
    )
    round_cells = scene.shape == "round"
    if scene.grid:
        return RasterStyle(palette, ASKED_GRID_FROM, round_cells)
    if scene.grid is False or not theme.lined:
        return RasterStyle(palette, math.inf, round_cells)
    if zooms:
        return RasterStyle(palette, ZOOMING_GRID_FROM, round_cells, ZOOMING_GRID_FADE)
    return RasterStyle(palette, GRID_FROM, round_cells)


def choose_theme(scene: Scene) -> Theme:
    """Return the scene's theme, in its colours for an unknown background if the film is transparent."""
    theme = find_theme(scene.theme or DEFAULT_THEME)
    return (scene.transparent and theme.on_transparent) or theme


def draws_hexagons(scene: Scene, pattern: Pattern) -> bool:
    """Return whether cells are hexagons: if that was asked for, or by default under a hexagonal rule."""
    return (scene.shape or pattern.rule.lattice) == "hex"
