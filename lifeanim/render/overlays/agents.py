"""A model's agents, as discs over its cells."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.colours.palette import BACKGROUND
from lifeanim.render.overlays.marks import Mark, Repeated, RoundedBox
from lifeanim.render.view import View

Places = NDArray[np.float64]  # rows of x and y, in cells
DISC_SHARE, SMALLEST_DISC, OUTLINED_FROM = 0.84, 4, 6  # of a cell, and pixels
LONGEST_STRIDE = 2  # cells: when agents come or go, one that is further from its place is taken for another


def agent_marks(
    places: Places,
    states: NDArray[Any],
    colour_of: Callable[[Any], Colour],
    view: View,
    style: RasterStyle,
    shown: Box,
) -> list[Mark]:
    """Return a disc for each agent on the cells that are `shown`. A dark rim sets it off from them."""
    inside = ((places >= np.subtract(shown[:2], 0.5)) & (places <= (shown.right, shown.bottom))).all(axis=1)
    line = style.line_width(view.zoom)
    side = max(round((float(view.zoom) - line) * DISC_SHARE), SMALLEST_DISC)
    side += (side + round(view.zoom - line)) % 2  # so that it can lie in the very middle of a cell
    offsets = places[inside] - view.cells[:2]
    corners = np.floor(view.centres(offsets[:, 0], offsets[:, 1], line) - side / 2 + 0.5).astype(np.intp)
    distinct, of_agent = np.unique(states[inside], return_inverse=True)
    inks = np.array([style.palette.entry_for(colour_of(state)) for state in distinct.tolist()], int)[of_agent]
    rim = Repeated(RoundedBox(-1, -1, side + 2, side + 2, side, BACKGROUND, 0.75), corners)
    discs = [
        Repeated(RoundedBox(0, 0, side, side, side, ink), corners[inks == ink]) for ink in set(inks.tolist())
    ]
    return [rim, *discs] if side >= OUTLINED_FROM and style.palette.rgba[BACKGROUND, 3] else [*discs]


def gliding(before: Places, after: Places, share: float, size: tuple[int, int]) -> Places:
    """Return agents `share` of the way to their next places. One that crosses an edge of the board jumps."""
    goals = _goals(before, after)
    moves = np.nan_to_num(goals - before)
    wraps = (np.abs(moves) > np.maximum(np.divide(size, 2), 1)).any(axis=1, keepdims=True)
    return before + moves * np.where(wraps, round(share), share)


def _goals(before: Places, after: Places) -> Places:
    """Return where each agent is next. If some have left or come, the rest are taken to keep their order."""
    if len(before) == len(after):
        return after
    goals, old, new = before.copy(), 0, 0
    while old < len(before) and new < len(after):
        surplus = (len(before) - old) - (len(after) - new)
        is_near = np.abs(after[new] - before[old]).max() <= LONGEST_STRIDE
        if is_near:
            goals[old] = after[new]
        if is_near or surplus >= 0:
            old += 1
        if is_near or surplus <= 0:
            new += 1
    return goals
