"""Plays a user's own simulation as a universe."""

import copy
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.checks import check_window
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.pattern import Pattern
from lifeanim.life.recording import Board, Recording
from lifeanim.life.rule.recorded import RUNS_NO_OTHER_CELLS, Recorded


class Playback:
    """Shows board k of a recording as generation k. Advancing past its last board raises `RunEnded`."""

    def __init__(self, pattern: Pattern, rule: Recorded) -> None:
        if not pattern.topology.board:
            raise LifeanimError(RUNS_NO_OTHER_CELLS)
        self._pattern, self._box = pattern, pattern.topology.board
        self._rule = _continuing(rule, pattern.cells.expanded().window(self._box))
        self.generation = 0
        self.advance(0)

    @property
    def population(self) -> int:
        """The number of cells whose state is not 0."""
        return int(np.count_nonzero(self._states))

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells whose state is not 0."""
        xs, ys = (np.flatnonzero(self._states.any(axis=axis)).tolist() for axis in (0, 1))
        return Box.between(xs[0], ys[0], xs[-1] + 1, ys[-1] + 1) if xs else None

    def advance(self, generations: int) -> None:
        """Move on to a later board."""
        self._values = self._rule.recording.board(self._rule.generation + self.generation + generations)
        self._states = self._rule.states_of(self._values)
        self.generation += generations

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Advance, and return the population after each generation on the way."""
        populations = np.empty(generations, np.int64)
        for number in range(generations):
            self.advance(1)
            populations[number] = self.population
        return populations

    def window(self, box: Box) -> Grid:
        """Return the states in a box."""
        return self._cut(self._states, box)

    def values(self, box: Box) -> Board:
        """Return the user's own values in a box."""
        return self._rule.recording.as_given(self._cut(self._values, box))

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        """Return the population of each block of side `2 ** shift`."""
        ys, xs = (places >> min(shift, 62) for places in np.nonzero(self._states))
        if not (seen := blocks.overlap(self._box)):
            return np.zeros((blocks.height, blocks.width), np.float32)
        inside = (xs >= seen.x) & (xs < seen.right) & (ys >= seen.y) & (ys < seen.bottom)
        places = (ys[inside] - blocks.y) * blocks.width + xs[inside] - blocks.x
        return np.bincount(places, minlength=blocks.area).reshape(blocks.height, -1).astype(np.float32)

    def snapshot(self) -> Pattern:
        """Return the board as a pattern, which carries on with the same recording."""
        cells = Cells.from_grid(self._states)
        return replace(self._pattern, cells=cells, rule=self._rule.after(self.generation))

    def copy(self) -> "Playback":
        """Return an independent universe at the same generation."""
        return copy.copy(self)

    def _cut(self, board: Board, box: Box) -> Board:
        """Return a new array of the part of a board that lies in a box, with zeros around it."""
        check_window(box)
        part = np.zeros((box.height, box.width), board.dtype)
        if shared := box.overlap(self._box):
            part[shared.slices_in(box)] = board[shared.slices_in(self._box)]
        return part


def _continuing(rule: Recorded, states: Grid) -> Recorded:
    """Return the rule that goes on from these states. After an edit, a step function starts a new run."""
    recording = rule.recording
    if np.array_equal(states, rule.states_of(recording.board(rule.generation))):
        return rule
    if not recording.step:
        raise LifeanimError("A recorded run cannot be changed. To edit one, give its step function as rule.")
    return replace(
        rule, recording=Recording.of_function(rule.values_of(states), recording.step), generation=0
    )
