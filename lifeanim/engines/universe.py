"""What every engine offers."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.world import World
from lifeanim.life.pattern import Pattern


class Universe(World, Protocol):
    """A world that can also be stored. Engines differ in speed only, never in an answer."""

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and return the population after each generation on the way."""

    def snapshot(self) -> Pattern:
        """Return the world as it is now: a universe made from it carries on exactly as this one does."""
