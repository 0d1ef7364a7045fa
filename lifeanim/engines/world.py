"""`World`, which is all that a film needs of a run."""

from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.life.cells import Grid


class World(Protocol):
    """A running world, as the painter and the camera see it. It only moves forwards."""

    @property
    def generation(self) -> int:
        """The generations since the pattern that it was made from."""

    @property
    def population(self) -> int:
        """The number of cells that are not dead."""

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that are not dead."""

    def advance(self, generations: int) -> None:
        """Move on by any number of generations, 0 included."""

    def window(self, box: Box) -> Grid:
        """Return a new array of the states in any box. Whatever lies off a board is dead."""

    def copy(self) -> Self:
        """Return an independent world at the same generation."""

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        """Return the population of each square of side `2 ** shift`, exact until rounded once to float32.

        Block (i, j) starts at cell `(i << shift, j << shift)`. The cost follows the number of blocks.
        """
