"""What every engine offers."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.life.pattern import Pattern


class Universe(Protocol):
    """A running world. Engines differ in speed only, never in an answer."""

    @property
    def generation(self) -> int:
        """Generations since the pattern it was made from."""

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that are not dead."""

    def advance(self, generations: int) -> None:
        """Move on by any number of generations, 0 included."""

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and give the population after each generation on the way."""

    def window(self, box: Box) -> Grid:
        """A new array of the states in any box. Whatever lies off a board is dead."""

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        """The population of each square of side `2 ** shift`, exact until rounded once to float32.

        Block (i, j) starts at cell `(i << shift, j << shift)`. The cost follows the number of blocks.
        """

    def snapshot(self) -> Pattern:
        """The world as it is now: a universe made from it carries on exactly as this one does."""

    def copy(self) -> "Universe":
        """An independent universe at the same generation."""
