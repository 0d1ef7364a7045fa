"""The `counts` option: each cell shows its number of live neighbours, in the colour of its fate."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.edges import window_across_edges
from lifeanim.errors import UsageError
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import Rule
from lifeanim.render.camera import EASINGS
from lifeanim.render.colours.mixing import Colour, clearest, colour
from lifeanim.render.colours.palette import Overprint
from lifeanim.render.colours.theme import Theme
from lifeanim.render.overlays.marks import Mark, Repeated, RoundedBox, Text
from lifeanim.render.overlays.text import TextStyle
from lifeanim.render.painter import Painter
from lifeanim.render.picture import cropped
from lifeanim.render.view import View

SMALLEST_COUNTED_CELL = 12  # pixels: a digit in anything less cannot be read
DIGIT_SIZE, DIGITS_WIDTH = 0.52, 0.78  # shares of a cell: the type, and the most that a long number takes
DIGIT_EMS = 0.7  # the width of a bold digit
RING_INSET, RING_STROKE, RING_RADIUS = 0.1, 0.05, 0.14  # shares of a cell: the outline of a birth to come
ZERO_OPACITY, DEAD_OPACITY = 0.125, 0.625  # of the numbers on cells that stay dead
GREENS = colour("#74f5c8"), colour("#0a8a5f")  # for a birth: on a dark background, and on a light one
REDS = colour("#ff7d8a"), colour("#d1103a"), colour("#7a0018")  # for a death: whichever shows on the cell
# With `smooth`, the stretches of a generation in which the numbers go, the cells change and the next numbers
# come. Before these, the numbers stay to be read.
COUNTS_GO, CELLS_CHANGE, COUNTS_COME = (0.62, 0.74), (0.6, 0.92), (0.88, 1)
_DEAD, _BORN, _DIES, _SURVIVES = range(4)  # 2 if it is alive now, and 1 more if it will be


def check_countable(rule: Rule) -> None:
    """Refuse a rule that has no number of live neighbours."""
    if rule.neighbour_counts(np.zeros((2 * rule.radius + 1,) * 2, np.uint8)) is None:
        raise UsageError(
            "counts needs a rule that counts live neighbours. It does not work with a rule table, Wolfram's "
            "rules or a rule with B0. Leave it out."
        )


def count_overprints(theme: Theme) -> list[Overprint]:
    """Return the colours that counts add to a palette, each with the colour that it is written on."""
    cells = theme.alive[0], theme.alive[-1]
    on_cells = [(_ink(theme, fate, cell), cell) for cell in cells for fate in (_DIES, _SURVIVES)]
    return [(_ink(theme, _BORN, theme.background), theme.background), *on_cells]


def changing_count_marks(
    now: Painter, ahead: Painter | None, phase: float, pattern: BasePattern, view: View, font: str | None
) -> list[Mark]:
    """Return the counts `phase` of the way from one painter's generation to the next."""
    if ahead and (coming := eased(phase, COUNTS_COME)):
        return _count_marks(ahead, pattern, view, font, coming)
    return _count_marks(now, pattern, view, font, 1 - eased(phase, COUNTS_GO))


def eased(phase: float, stretch: tuple[float, float]) -> float:
    """Return a share that rises gently from 0 to 1 as `phase` goes through a stretch."""
    return EASINGS["smooth"](min(max((phase - stretch[0]) / (stretch[1] - stretch[0]), 0), 1))


def _count_marks(
    painter: Painter, pattern: BasePattern, view: View, font: str | None, opacity: float
) -> list[Mark]:
    """Return the number of each cell in view, and a ring in each cell that is about to be born.

    The faint zeros of empty space ignore `opacity`, or the whole picture would flash.
    """
    if view.zoom < SMALLEST_COUNTED_CELL:
        return []
    box, rule, palette = view.cells, pattern.rule, painter.style.palette
    padded = window_across_edges(painter.world, pattern.topology, box.grown(rule.radius))
    counts = rule.neighbour_counts(padded)
    assert counts is not None
    alive, will_live = (_is_alive(world.window(box), rule) for world in (painter.world, painter.next_world))
    ys, xs = np.nonzero(cropped(np.ones(counts.shape, np.uint8), box, painter.crop))
    fates, live_shades = 2 * alive + will_live, painter.shades(box) * alive
    kinds = np.column_stack([fates[ys, xs], counts[ys, xs], live_shades[ys, xs]])
    zoom, line = float(view.zoom), painter.style.line_width(view.zoom)
    centres = np.floor(view.centres(xs, ys, line) + 0.5).astype(np.intp)
    digits = len(str(kinds[:, 1].max(initial=0)))
    size = round(zoom * min(DIGIT_SIZE, DIGITS_WIDTH / (DIGIT_EMS * digits)))
    marks: list[Mark] = []
    for kind in np.unique(kinds, axis=0):
        (fate, count, shade), places = kind.tolist(), centres[(kinds == kind).all(axis=1)]
        ink = palette.entry_for(_ink(palette.theme, fate, tuple(palette.flattened[shade].tolist())))
        strength = opacity
        if fate == _DEAD:
            strength = opacity * DEAD_OPACITY if count else ZERO_OPACITY
        style, text = TextStyle(size, font, bold=fate != _DEAD), str(count)
        number = Text(text, style, -style.width(text) // 2, -style.line_height // 2, ink, strength)
        marks.append(Repeated(number, places))
        if fate == _BORN:
            side = 2 * round(zoom * (0.5 - RING_INSET))
            radius = side / 2 if view.hexagonal or painter.style.round_cells else zoom * RING_RADIUS
            stroke = max(zoom * RING_STROKE, 1)
            ring = RoundedBox(-side // 2, -side // 2, side, side, radius, ink, opacity, stroke)
            marks.append(Repeated(ring, places))
    return marks


def _ink(theme: Theme, fate: int, cell: Colour) -> Colour:
    """Return the colour of the number on a cell of some colour."""
    if fate == _SURVIVES:
        return clearest((theme.background, theme.text), cell)
    if fate == _DIES:
        return clearest(REDS[:2], cell, or_else=REDS[2])
    return clearest(GREENS, cell) if fate == _BORN else theme.text


def _is_alive(states: NDArray[np.uint8], rule: Rule) -> NDArray[np.bool_]:
    """Return which cells count as live neighbours."""
    return (states & 1 if rule.state_meaning == "history" else states) == 1
