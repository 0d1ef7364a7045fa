"""Chooses a film's palette, the shape of its cells, and when its grid shows."""

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from lifeanim.direction import taste
from lifeanim.options import Options
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.mixing import Colour, mix
from lifeanim.render.colours.palette import MOST_ENTRIES, Palette
from lifeanim.render.colours.scale import Scale
from lifeanim.render.colours.theme import PAPER_THEME, THEMES, Theme, find_theme
from lifeanim.render.overlays.counts import count_overprints
from lifeanim.render.overlays.labels import Label

COUNTED_GRID_CONTRAST = Fraction(3, 10)  # of the text's, which survives the compression of a video
RAMP_LEVELS = (MOST_ENTRIES, 64, 32)  # at each level of a size budget's reduction of colours


def choose_style(
    options: Options,
    scale: Scale,
    colour_reduction: int = 0,
    zooms: bool = False,
    inks: Iterable[Colour] = (),
    grid_contrast: Fraction = COUNTED_GRID_CONTRAST,
) -> RasterStyle:
    """Return how the cells are drawn. `zooms` is whether the camera does, and `inks` are those of curves."""
    theme, transparent = scale.theme.with_fewer_colours(colour_reduction), bool(options.transparent)
    has_clear_grid = options.counts and grid_contrast and options.grid is not False
    if has_clear_grid:
        theme = replace(theme, lined=True, grid=mix(theme.background, theme.text, float(grid_contrast)))
    overprints = count_overprints(theme) if options.counts else []
    overprints += [pair for table in options.all_labels for pair in Label.of(table).overprints(theme)]
    has_words = options.title or options.caption or options.sayings
    if has_words or options.axes or options.has_legend or options.has_graph or len(scale.key) > 1:
        inks = [theme.text, *inks]
    if options.envelope or options.counts:  # trails would obscure them
        theme = replace(theme, trail=())
    palette = Palette(
        replace(scale, theme=theme),
        transparent,
        gaps=transparent and not (options.grid or has_clear_grid),
        with_envelope=bool(options.envelope) or scale.has_envelope,
        overprints=overprints,
        inks=[*inks, *scale.inks],
        most_colours=MOST_ENTRIES if scale.is_sparse else RAMP_LEVELS[min(colour_reduction, 2)],
    )
    round_cells = options.shape == "round"
    if options.grid:
        return RasterStyle(palette, taste.ASKED_GRID_FROM, round_cells)
    if options.grid is False or not theme.lined:
        return RasterStyle(palette, math.inf, round_cells)
    if zooms:
        return RasterStyle(palette, taste.ZOOMING_GRID_FROM, round_cells, taste.ZOOMING_GRID_FADE)
    return RasterStyle(palette, taste.GRID_FROM if scale.is_sparse else taste.DENSE_GRID_FROM, round_cells)


def choose_theme(options: Options, other_names: Iterable[str] = (), on_paper: bool = False) -> Theme:
    """Return the chosen theme, in its colours for an unknown background if the film is transparent.

    `other_names` are those of states that have them from elsewhere than the `states` option.
    """
    theme = find_theme(options.theme, [*(options.states or {}).values(), *other_names])
    if on_paper and not isinstance(options.theme, str) and theme.is_built_in:  # the default, with any table
        return replace(THEMES[PAPER_THEME], table=theme.table)
    if options.transparent and theme.on_transparent:
        return replace(theme.on_transparent, table=theme.table)
    return theme


def text_palette(options: Options, colour_reduction: int = 0) -> Palette:
    """Return the colours of a picture that has text but no cells."""
    return choose_style(options, Scale(choose_theme(options)), colour_reduction).palette
