"""What is remembered of a pattern's future, in bounded memory."""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines import Universe
from lifeanim.life.pattern import Pattern

MOST_CHECKPOINTS = 128
MOST_CELLS = 2_000_000  # in the checkpoints of one run: 17 bytes each
MOST_RUNS = 64  # drawing while it plays makes one with every frame
MOST_POPULATIONS = 8000  # several for each pixel of the timeline


class Run:
    """A pattern as it was opened or last edited, and what has been seen of its later generations.

    Any generation is found by running on from the checkpoint before it. Threads may share a run.
    """

    def __init__(
        self, pattern: Pattern, generation: int = 0, frame: int = 0, edited: bool = False, drawn: bool = False
    ) -> None:
        """Begin a run. `edited` is for any change to what was opened, and `drawn` for one made by hand."""
        self.drawn = drawn
        self.pattern, self.generation, self.frame, self.edited = pattern, generation, frame, edited
        self._checkpoints = {generation: pattern}
        self._populations = {generation: pattern.population}
        self._lock = Lock()

    @property
    def cells_held(self) -> int:
        """The cells in all checkpoints together."""
        with self._lock:
            return sum(pattern.population for pattern in self._checkpoints.values())

    def checkpoint_before(self, generation: int) -> tuple[int, Pattern]:
        """Return the last checkpoint up to a generation, or else the start: its generation and its cells."""
        with self._lock:
            found = max(
                (known for known in self._checkpoints if known <= generation), default=self.generation
            )
            return found, self._checkpoints[found]

    def note(self, generation: int, universe: Universe, spacing: int) -> None:
        """Note a generation's population, and its cells unless a checkpoint lies within `spacing` before."""
        population = universe.population
        is_due = generation - self.checkpoint_before(generation)[0] >= spacing
        pattern = universe.snapshot() if is_due and population <= MOST_CELLS // 2 else None
        with self._lock:
            self._populations[generation] = population
            if len(self._populations) > MOST_POPULATIONS:
                self._thin_populations()
            if pattern:
                self._checkpoints[generation] = pattern
                self._thin_checkpoints(generation)

    def forget_after(self, generation: int) -> None:
        """Drop the checkpoints past a generation."""
        with self._lock:
            self._checkpoints = {
                known: cells for known, cells in self._checkpoints.items() if known <= generation
            }

    def populations(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the generations that have been seen, in order, and the population of each."""
        with self._lock:
            count = len(self._populations)
            generations = np.fromiter(self._populations, float, count)
            populations = np.fromiter(self._populations.values(), float, count)
        order = generations.argsort()
        return generations[order], populations[order]

    def _thin_populations(self) -> None:
        """Keep half as many populations, evenly spread over what has been seen."""
        width = (max(self._populations) - self.generation) * 2 // MOST_POPULATIONS + 1
        kept = {known // width: known for known in sorted(self._populations, reverse=True)}
        self._populations = {known: self._populations[known] for known in kept.values()}

    def _thin_checkpoints(self, newest: int) -> None:
        """Drop checkpoints until they fit, so that those near the newest stay closest together."""
        known = sorted(self._checkpoints)
        cells = sum(self._checkpoints[later].population for later in known[1:])
        while len(known) > MOST_CHECKPOINTS or cells > MOST_CELLS:
            others = (place for place in range(1, len(known)) if known[place] != newest)
            least_missed = min(others, key=lambda at: (known[at] - known[at - 1]) / abs(known[at] - newest))
            cells -= self._checkpoints.pop(known.pop(least_missed)).population


def bounded(runs: tuple[Run, ...]) -> tuple[Run, ...]:
    """Return the first run, which Home returns to, and as many of the latest as there is room for."""
    later = list(runs[1:][-MOST_RUNS:])
    while len(later) > 1 and sum(run.cells_held for run in later) > MOST_CELLS:
        del later[0]
    return runs[0], *later
