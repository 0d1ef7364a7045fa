"""`Universe`, the base class of every engine. It checks each request, so that no engine has to."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.jumps import run_watched
from lifeanim.engines.world import World
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Grid
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.life.pattern import BasePattern

MEMORY_CAP = 2**30  # bytes for one universe's tiles or nodes
MAX_ARRAY = 2**28  # entries in one window, pooled picture or series of populations


class Universe(World):
    """A world that can also be stored. Engines differ in speed only, never in an answer."""

    def advance(self, generations: int) -> None:
        """Move on by any number of generations, 0 included."""
        check_advance(self.generation, generations)
        run_watched(self, int(generations), self._advance)

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and return the population after each generation on the way."""
        check_advance(self.generation, generations)
        if generations > MAX_ARRAY:
            raise LifeanimError(
                f"A series of {generations:,} generations is past the limit of {MAX_ARRAY:,}."
            )
        return run_watched(self, int(generations), self._populations)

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


def check_advance(generation: int, generations: int) -> None:
    """Refuse to go backwards, or past the last generation."""
    if generations < 0:
        raise LifeanimError(f"Life does not run backwards: cannot advance by {generations:,} generations.")
    if generation + generations > MAX_GENERATION:
        raise LifeanimError(
            f"Generation {generation + generations:,} is past the limit of {MAX_GENERATION:,}."
        )


def check_window(box: Box) -> None:
    """Refuse a window that is too large to hold."""
    if box.width < 0 or box.height < 0 or box.area > MAX_ARRAY:
        raise LifeanimError(
            f"Cannot read a window of {box.width:,}x{box.height:,}: the limit is {MAX_ARRAY:,} cells."
        )
