"""The patterns that `load` gives, which can also run and show themselves."""

from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import NDArray

from lifeanim.clips import Shot
from lifeanim.engines import launch
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_GENERATION, MAX_SERIES
from lifeanim.life.pattern import BasePattern
from lifeanim.life.topology import Topology
from lifeanim.models.recording import RecordedBoard, Recording
from lifeanim.simulations.model import ModelSimulation
from lifeanim.simulations.rule import RuleSimulation
from lifeanim.viewer.notebook import pattern_png


class Pattern(BasePattern):
    """Cells, with the rule and the world that they live in. Make one with `load`.

    It is immutable. On a board, cells are in the board's coordinates and all lie on it.
    """

    def after(self, generations: int) -> "Pattern":
        """Return the pattern as it is this many generations on.

        >>> lifeanim.load("acorn").after(5206).population
        633
        """
        universe = launch(self)
        universe.advance(_count(generations, MAX_GENERATION))
        later = universe.snapshot()
        return replace(self, cells=later.cells, rule=later.rule)

    def populations(self, generations: int) -> NDArray[np.int64]:
        """Return the population of each generation from 0 to `generations`.

        >>> lifeanim.load("beacon").populations(3).tolist()
        """
        return np.append(self.population, launch(self).populations(_count(generations, MAX_SERIES)))

    def _repr_png_(self) -> bytes:
        """Return the picture that a notebook shows."""
        return pattern_png(self)


@dataclass(frozen=True, eq=False, repr=False)
class ModelPattern(Pattern, RecordedBoard):
    """One generation of a user's own model. Its cells are those that are not background."""

    @classmethod
    def at(cls, recording: Recording, generation: int) -> Self:
        """Return a generation of a recording."""
        if recording.reach(generation) < generation:
            raise LifeanimError(f"The recorded run ends at generation {recording.count - 1:,}.")
        field = next(iter(recording.board(generation).fields.values()))
        if field.has_colours:
            alive = field.cells[..., :3].any(axis=2)
        else:
            alive = field.cells != _background(recording)
        grid = np.atleast_2d(alive if field.walls is None else alive & ~field.walls).view(np.uint8)
        board = Topology("P", grid.shape[1], grid.shape[0])
        return cls(recording, generation, Cells.from_grid(grid), topology=board, name=recording.model.name)

    def to_array(self, *, marks: bool = False) -> Any:
        return self.recording.board(self.generation).cells_as_given()

    def after(self, generations: int) -> "ModelPattern":
        return self.at(self.recording, self.generation + _count(generations, MAX_GENERATION))

    def populations(self, generations: int) -> NDArray[np.int64]:
        span = range(self.generation, self.after(generations).generation + 1)
        return next(iter(self.recording.fields.values())).populations(_background(self.recording), span)

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        """Refuse to change the board, since the recording holds the future of no other."""
        raise UsageError("A board of your own simulation is changed with numpy: `to_array` gives it.")

    moved = flipped = rotated = __or__ = __ror__ = _refuse

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ModelPattern):
            return False
        return self.recording.digest(self.generation) == other.recording.digest(other.generation)

    __hash__ = Pattern.__hash__

    def __repr__(self) -> str:
        return f"<Pattern: generation {self.generation:,} of {self.recording.model.rule_name}>"


def pattern_of(shot: Shot) -> Pattern:
    """Return generation 0 of a shot."""
    simulation = shot.simulation
    if isinstance(simulation, ModelSimulation):
        return ModelPattern.at(simulation.recording, 0)
    assert isinstance(simulation, RuleSimulation)
    first = simulation.pattern
    return Pattern(first.cells, first.rule, first.topology, first.name, shot.is_of_image)


def _background(recording: Recording) -> float:
    """Return the value of the first field that its population leaves out, going by the boards so far."""
    return next(iter(recording.fields.values())).value_set(range(recording.count)).background({})


def _count(generations: object, most: int) -> int:
    """Return a number of generations as an int, and refuse anything but a whole number from 0 to `most`."""
    is_number = isinstance(generations, int | float | np.integer) and not isinstance(generations, bool)
    if not (is_number and 0 <= generations <= most and generations % 1 == 0):  # type: ignore[operator]
        raise UsageError(f"generations must be a whole number from 0 to {most:,}, not {generations!r:.60}.")
    return int(generations)  # type: ignore[call-overload]
