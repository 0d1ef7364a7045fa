"""Chooses a film's colours, the shape of its cells, and when its grid shows."""

import math

from lifeanim.direction.taste import ASKED_GRID_FROM, GRID_FROM, ZOOMING_GRID_FADE, ZOOMING_GRID_FROM
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.render.palette import Palette
from lifeanim.render.raster import RasterStyle
from lifeanim.render.theme import DEFAULT_THEME, find_theme


def choose_style(
    scene: Scene, pattern: Pattern, colour_reduction: int = 0, zooms: bool = False
) -> RasterStyle:
    """Return how the cells are drawn. `zooms` is whether the camera does."""
    theme = find_theme(scene.theme or DEFAULT_THEME).plainer(colour_reduction)
    transparent = bool(scene.transparent)
    palette = Palette(theme, pattern.rule.states, transparent, gaps=transparent and not scene.grid)
    round_cells = scene.shape == "round"
    if scene.grid:
        return RasterStyle(palette, ASKED_GRID_FROM, round_cells)
    if scene.grid is False or not theme.lined:
        return RasterStyle(palette, math.inf, round_cells)
    if zooms:
        return RasterStyle(palette, ZOOMING_GRID_FROM, round_cells, ZOOMING_GRID_FADE)
    return RasterStyle(palette, GRID_FROM, round_cells)
