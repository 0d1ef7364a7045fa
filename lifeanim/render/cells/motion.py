"""Tells which live cells belong to something that moves, so that a whole shape has one colour."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

MOTION_BORDER = 5  # steps from a change, through live cells that touch: enough to cross a common still life


def moving_cells(changed: Mask, alive: Mask) -> Mask:
    """Return the live cells that are joined to a birth or a death, inside a border of `MOTION_BORDER`."""
    moving = changed
    for distance in range(1, MOTION_BORDER + 1):
        moving = moving[:-2] | moving[1:-1] | moving[2:]
        moving = moving[:, :-2] | moving[:, 1:-1] | moving[:, 2:]
        moving &= alive[distance:-distance, distance:-distance]
    return moving
