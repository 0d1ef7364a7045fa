"""`Universe`, the base class of every engine. It checks each request, so that no engine has to."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.checks import MAX_ARRAY, check_advance, check_window
from lifeanim.engines.jumps import showing_jump
from lifeanim.engines.world import World
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.life.pattern import BasePattern


class Universe(World):
    """A world that can also be stored. Engines differ in speed only, never in an answer."""

    def advance(self, generations: int) -> None:
        """Move on by any number of generations, 0 included."""
        check_advance(self.generation, generations)
        with showing_jump(self, generations):
            self._advance(int(generations))

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and return the population after each generation on the way."""
        check_advance(self.generation, generations)
        if generations > MAX_ARRAY:
            raise LifeanimError(
                f"A series of {generations:,} generations is past the limit of {MAX_ARRAY:,}."
            )
        with showing_jump(self, generations):
            return self._populations(int(generations))

    def window(self, box: Box) -> Grid:
        """Return a new array of the states in any box. Whatever lies off a board is dead."""
        check_window(box)
        self._draw(states := np.zeros((box.height, box.width), np.uint8), box, 0)
        return states

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        """Return the population of each block of side `2 ** shift`."""
        check_window(blocks)
        self._draw(counts := np.zeros((blocks.height, blocks.width), np.float32), blocks, shift)
        return counts

    @abstractmethod
    def snapshot(self) -> BasePattern:
        """Return the world as it is now: a universe made from it carries on exactly as this one does."""

    @abstractmethod
    def _advance(self, generations: int) -> None:
        """Move on by some generations."""

    @abstractmethod
    def _populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and return the population after each generation."""

    @abstractmethod
    def _draw(self, picture: NDArray[Any], blocks: Box, shift: int) -> None:
        """Draw blocks of side `2 ** shift` on a picture of zeros: states if it is bytes, or else counts."""
