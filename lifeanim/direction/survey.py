"""Runs ahead of the film to learn what its pace, its camera and its graph need. It keeps no cells."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis import Ending, action_box, find_ending
from lifeanim.direction.timeline import Timeline
from lifeanim.engines import Universe, launch
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern

# Populations, summed over generations, that may be spent on an ending which nobody asked for.
GLANCE_EFFORT = 3e7
ACTION_SAMPLES = 150
EMPTY_WORLD = Box(0, 0, 10, 10)  # what is shown of a world with no cells

Velocity = tuple[Fraction, Fraction]  # cells per source frame
AT_REST = (Fraction(0), Fraction(0))


class Measurements(NamedTuple):
    """What one run through a timeline's frames shows."""

    extent: Box  # around every cell of every frame, as seen when moving at the velocity asked for
    populations: NDArray[np.float64]  # one for each source frame


class Survey:
    """Answers questions about one pattern's future. It remembers each answer, so a second plan is cheap."""

    def __init__(self, pattern: Pattern, engine: str | None) -> None:
        self.pattern, self.engine = pattern, engine
        self._endings: dict[tuple[int, float], Ending] = {}
        self._measurements: dict[Timeline, dict[Velocity, Measurements]] = {}
        self._actions: dict[Timeline, list[Box]] = {}

    def launch(self) -> Universe:
        """Return the pattern running, at generation 0."""
        return launch(self.pattern, self.engine)

    def ending(self, limit: int, effort: float = float("inf")) -> Ending:
        """Return what the pattern ends as, as far as `limit` generations and that much effort show."""
        if (limit, effort) not in self._endings:
            self._endings[limit, effort] = find_ending(self.pattern, limit, self.engine, effort)[0]
        return self._endings[limit, effort]

    def extent(self, timeline: Timeline, velocity: Velocity = AT_REST) -> Box:
        """Return the box around every cell of every frame, as seen when moving at `velocity`."""
        return self._measure(timeline, velocity).extent

    def populations(self, timeline: Timeline) -> NDArray[np.float64]:
        """Return the population of each source frame."""
        velocity = next(
            iter(self._measurements.get(_generations_of(timeline), ())), AT_REST
        )  # any earlier run will do
        return self._measure(timeline, velocity).populations

    def actions(self, timeline: Timeline) -> list[Box]:
        """Return the box around all but the escaping ships, at evenly spread frames."""
        timeline = _generations_of(timeline)
        if timeline not in self._actions:
            count = timeline.source_frames
            frames = np.linspace(0, count - 1, min(count, ACTION_SAMPLES)).tolist()
            boxes = [self.pattern.bounds or EMPTY_WORLD]
            for universe in self._run(timeline.generation(round(frame)) for frame in frames):
                boxes.append(action_box(universe) or boxes[-1])
            self._actions[timeline] = boxes[1:]
        return self._actions[timeline]

    def _measure(self, timeline: Timeline, velocity: Velocity) -> Measurements:
        """Run through a timeline, unless that was done before."""
        known = self._measurements.setdefault(_generations_of(timeline), {})
        if velocity not in known:
            extent, populations = None, np.empty(timeline.source_frames)
            for frame, universe in enumerate(self._run(timeline.generations())):
                populations[frame] = universe.population
                if box := universe.bounds:
                    if velocity is not AT_REST:
                        box = box.moved(*(-round(frame * pace) for pace in velocity))
                    extent = box.union(extent)
            known[velocity] = Measurements(extent or EMPTY_WORLD, populations)
        return known[velocity]

    def _run(self, generations: Iterable[int]) -> Iterator[Universe]:
        """Yield one universe at each of these generations in turn."""
        universe = self.launch()
        for generation in generations:
            universe.advance(generation - universe.generation)
            yield universe


def _generations_of(timeline: Timeline) -> Timeline:
    """Return a timeline without what a survey does not depend on, so that a thinned one shares answers."""
    return replace(timeline, fps=Fraction(1), kept=None)
