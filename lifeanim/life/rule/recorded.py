"""A user's own simulation as a rule: the next generation is whatever the recording holds."""

from dataclasses import dataclass, replace

import numpy as np

from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Grid
from lifeanim.life.recording import Board, Recording
from lifeanim.life.rule.base import MAX_STATES, Rule, StateMeaning

RUNS_NO_OTHER_CELLS = "This needs a rule that lifeanim can run on any cells, not your own simulation."
_TOP = MAX_STATES - 1


@dataclass(frozen=True)
class Recorded(Rule):
    """Turns a recording's values into states. As a rule, it lets a run go wherever a pattern can."""

    recording: Recording
    name: str
    states: int
    aged: bool  # the first boards held only 0 and 1, so cells of state 1 have ages and leave trails
    lowest: int = 0  # of the whole numbers that can be told apart. A negative one is taken modulo 256.
    value_range: tuple[float, float] | None = None  # if values are levels on a colormap, its two ends
    generation: int = 0  # the board of the recording that the cells at hand are

    @property
    def state_meaning(self) -> StateMeaning:
        """Return life or distinct. Levels count as distinct, and have a `value_range`."""
        return "life" if self.aged else "distinct"

    @property
    def cell_cost(self) -> float:
        """The cost of reading a cell back."""
        return 1

    def after(self, generations: int) -> "Recorded":
        """Return the rule for carrying on from a later board."""
        return replace(self, generation=self.generation + generations)

    def step(self, padded: Grid) -> Grid:
        """Refuse, since a recording says nothing of any cells but its own."""
        raise LifeanimError(RUNS_NO_OTHER_CELLS)

    def states_of(self, board: Board) -> Grid:
        """Return the state of each cell of one of the recording's boards."""
        if self.value_range:
            low, high = self.value_range
            levels = np.subtract(board, low, dtype=np.float64) * (_TOP / (high - low))
            return np.rint(levels.clip(0, _TOP, out=levels), out=levels).astype(np.uint8)
        if board.dtype == np.uint8 and not self.lowest:
            return board
        fractional = board.dtype.kind == "f" and (board != np.rint(board)).any()
        if fractional or board.min() < self.lowest or board.max() > self.lowest + _TOP:
            raise LifeanimError(
                f"{self.recording.label} began with whole numbers, which get distinct colours from "
                f"{self.lowest} to {self.lowest + _TOP}, but a later board has others. Give value_range."
            )
        return board.astype(np.int64).astype(np.uint8)

    def values_of(self, states: Grid) -> Board:
        """Return the user's own values where these states are the recording's, and else typical ones."""
        values = self.recording.as_given(self.recording.board(self.generation))
        typical = self._typical_values(states).astype(values.dtype)
        if states.shape != values.shape:
            return typical
        return np.where(states == self.states_of(values), values, typical)

    def _typical_values(self, states: Grid) -> Board:
        """Return values that have these states, for cells that were drawn by hand."""
        if self.value_range:
            low, high = self.value_range
            return low + states * ((high - low) / _TOP)
        return (states.astype(np.int64) - self.lowest) % MAX_STATES + self.lowest
