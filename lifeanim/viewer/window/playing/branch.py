"""The runs that a player goes through: that of what was opened, and one more for each edit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from threading import Lock
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from lifeanim.direction.recorded import unless_all_rows
from lifeanim.direction.simulation import Series, Simulation
from lifeanim.engines import launch
from lifeanim.engines.world import World
from lifeanim.life.pattern import BasePattern
from lifeanim.simulations.watched import WatchedModel

MOST_CHECKPOINTS = 128
MOST_CELLS = 2_000_000  # in the checkpoints of one branch: 17 bytes each
MOST_BRANCHES = 64  # drawing while it plays makes one with every frame,
DELAY_SECONDS = 0.15  # so only the last is worth looking ahead in
MOST_ROWS = 8000  # of a pattern's numbers: several for each pixel of the timeline


@dataclass(eq=False)
class Branch(ABC):
    """A run from one generation on, and what has been seen of it."""

    _: KW_ONLY
    generation: int = 0
    frame: int = 0
    edited: bool = False  # it is not what was opened
    drawn: bool = False  # by hand, so it is worth saving

    @property
    @abstractmethod
    def cells_held(self) -> int:
        """How much memory it takes, in cells."""

    @abstractmethod
    def launcher_before(self, generation: int, simulation: Simulation) -> tuple[int, Callable[[], World]]:
        """Return the nearest generation up to this one at which a world can start, and what starts it."""

    @abstractmethod
    def series(self) -> Series:
        """Return the numbers of the generations that have been seen, in order."""

    def note(self, generation: int, world: Any, simulation: Any, spacing: int) -> None:  # noqa: B027
        """Remember whatever helps to plot a generation, and to come back to within `spacing` of it."""


@dataclass(eq=False)
class PatternBranch(Branch):
    """Finds any generation by running on from a checkpoint, in bounded memory. Threads may share it."""

    pattern: BasePattern
    _lock: Lock = field(default_factory=Lock)

    def __post_init__(self) -> None:
        """Begin with the pattern as the one checkpoint."""
        self._checkpoints = {self.generation: self.pattern}
        self._rows = {self.generation: {"population": self.pattern.population}}

    @property
    def cells_held(self) -> int:
        with self._lock:
            return sum(pattern.population for pattern in self._checkpoints.values())

    def launcher_before(self, generation: int, simulation: Simulation) -> tuple[int, Callable[[], World]]:
        with self._lock:
            found = max((at for at in self._checkpoints if at <= generation), default=self.generation)
            return found, partial(launch, self._checkpoints[found], simulation.options.engine)

    def series(self) -> Series:
        with self._lock:
            generations, rows = np.fromiter(self._rows, np.int64), list(self._rows.values())
        order = generations.argsort()
        columns = {name: np.array([row.get(name, np.nan) for row in rows])[order] for name in rows[-1]}
        return {"generation": generations[order], **columns}

    def note(self, generation: int, world: Any, simulation: Any, spacing: int) -> None:
        numbers = simulation.numbers_to_plot(world)
        is_due = generation - self.launcher_before(generation, simulation)[0] >= spacing
        pattern = world.snapshot() if is_due and numbers["population"] <= MOST_CELLS // 2 else None
        with self._lock:
            self._rows[generation] = numbers
            if len(self._rows) > MOST_ROWS:
                self._thin_rows()
            if pattern:
                self._checkpoints[generation] = pattern
                self._thin_checkpoints(generation)

    def forget_after(self, generation: int) -> None:
        """Drop the checkpoints past a generation."""
        with self._lock:
            self._checkpoints = {at: cells for at, cells in self._checkpoints.items() if at <= generation}

    def _thin_rows(self) -> None:
        """Keep half as many rows, evenly spread over what has been seen."""
        width = (max(self._rows) - self.generation) * 2 // MOST_ROWS + 1
        kept = {known // width: known for known in sorted(self._rows, reverse=True)}
        self._rows = {known: self._rows[known] for known in kept.values()}

    def _thin_checkpoints(self, newest: int) -> None:
        """Drop checkpoints until they fit, so that those near the newest stay closest together."""
        known = sorted(self._checkpoints)
        cells = sum(self._checkpoints[later].population for later in known[1:])
        while len(known) > MOST_CHECKPOINTS or cells > MOST_CELLS:
            others = (place for place in range(1, len(known)) if known[place] != newest)
            least_missed = min(others, key=lambda at: (known[at] - known[at - 1]) / abs(known[at] - newest))
            cells -= self._checkpoints.pop(known.pop(least_missed)).population


@dataclass(eq=False)
class ModelBranch(Branch):
    """Reads any generation from a recording, whose own generation 0 is the branch's first."""

    simulation: WatchedModel  # of as much of the recording as can be shown
    has_failed: bool = False  # somewhere ahead of the position
    seconds_a_frame: float = 0  # that the model took last
    made_at: float = field(default_factory=perf_counter)

    @property
    def cells_held(self) -> int:
        board = self.simulation.topology  # its boards are in a temporary file, where room is cheaper
        cells = self.simulation.recording.count * board.width * board.height
        return max(cells // 100, MOST_CELLS // MOST_BRANCHES)

    @property
    def last_recorded(self) -> int:
        """The last generation that the model has made."""
        return self.generation + self.simulation.recording.count - 1

    def launcher_before(self, generation: int, simulation: Simulation) -> tuple[int, Callable[[], World]]:
        return self.generation, simulation.launcher()

    def series(self) -> Series:
        series = self.simulation.recorded_series()
        return series | {"generation": series["generation"] + self.generation}

    def record(self, generation: int) -> None:
        """Run the model on to a generation that is to be shown."""
        recording, began = self.simulation.recording, perf_counter()
        if generation > self.last_recorded:
            own = generation - self.generation
            recording.reach(own, unless_all_rows(recording, [own]))
            self.seconds_a_frame = perf_counter() - began

    def show_up_to(self, generation: int) -> None:
        """Make the scale and the numbers hold the generations up to this one, or refuse their values."""
        recorded, stop = self.simulation.recorded, generation - self.generation + 1
        if stop > recorded.stop:
            longer = replace(self.simulation, recorded=range(recorded.start, stop))
            _ = longer.scale
            self.simulation = longer


AnyBranch = TypeVar("AnyBranch", bound=Branch)


def bounded(branches: tuple[AnyBranch, ...]) -> tuple[AnyBranch, ...]:
    """Return the first branch, which Home returns to, and as many of the latest as there is room for."""
    later = list(branches[1:][-MOST_BRANCHES:])
    while len(later) > 1 and sum(branch.cells_held for branch in later) > MOST_CELLS:
        del later[0]
    return branches[0], *later


def seen_series(branches: Sequence[Branch], first: int, last: int, needed: Iterable[str]) -> Series:
    """Return the rows from one generation to another. What is `needed` but not known yet is NaN."""
    parts, stops = list[Series](), [*(one.generation for one in branches[1:]), last + 1]
    for branch, stop in zip(branches, stops, strict=True):
        series = branch.series()
        rows = slice(*np.searchsorted(series["generation"], (first, stop)))
        parts.append({name: column[rows] for name, column in series.items()})
    if last not in series["generation"]:
        parts.append({"generation": np.array([last])})
    return {
        name: np.concatenate([one.get(name, np.full(len(one["generation"]), np.nan)) for one in parts])
        for name in (*series, *needed)
    }
