"""The `envelope` option: which cells have ever lived."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.world import World
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid

MAX_ENVELOPE_CELLS = 4096 * 4096
MAX_ENVELOPE_GENERATIONS = 10_000_000  # since every one has to be looked at


class Envelope:
    """Remembers every cell of a box that has been alive."""

    def __init__(self, box: Box, are_alive: Callable[[Grid], NDArray[np.bool_]]) -> None:
        if box.area > MAX_ENVELOPE_CELLS:
            raise UsageError(
                f"envelope would have to watch {box.width:,}x{box.height:,} cells, and its limit is "
                f"{MAX_ENVELOPE_CELLS:,}. Give a smaller view."
            )
        self.box, self._are_alive = box, are_alive
        self._ever = np.zeros((box.height, box.width), bool)

    def add(self, world: World) -> None:
        """Note the cells that are alive now."""
        if (bounds := world.bounds) and (part := bounds.overlap(self.box)):
            self._ever[part.slices_in(self.box)] |= self._are_alive(world.window(part))

    def window(self, box: Box) -> NDArray[np.bool_]:
        """Return whether each cell of any box has lived. Those that were not watched have not."""
        ever = np.zeros((box.height, box.width), bool)
        if part := box.overlap(self.box):
            ever[part.slices_in(box)] = self._ever[part.slices_in(self.box)]
        return ever


def check_envelope_length(generation: int) -> None:
    """Refuse an envelope that would take too long to find."""
    if generation > MAX_ENVELOPE_GENERATIONS:
        raise UsageError(
            f"envelope has to look at every generation, and its limit is {MAX_ENVELOPE_GENERATIONS:,}. "
            "Lower start, step or until, or use a History rule such as LifeHistory."
        )
