"""Runs ahead of the film to learn what the camera and the graph need. It keeps no cells."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis import DEFAULT_LIMIT, action_box, find_ending
from lifeanim.engines import launch
from lifeanim.engines.universe import Universe
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.plan.timeline import Timeline

ACTION_SAMPLES = 150
NOTHING = Box(0, 0, 10, 10)


class Survey:
    """Each answer costs one run, and only if it is asked for."""

    def __init__(self, pattern: Pattern, timeline: Timeline, engine: str | None) -> None:
        self._pattern, self._timeline, self._engine = pattern, timeline, engine

    @cached_property
    def extent(self) -> Box:
        """Around every cell of every frame."""
        return _around(universe.bounds for universe in self._run(self._timeline.generations()))

    @cached_property
    def actions(self) -> list[Box]:
        """Around all but the escaping ships, at evenly spread frames."""
        beats = np.linspace(0, self._timeline.beats - 1, min(self._timeline.beats, ACTION_SAMPLES))
        generations = (self._timeline.generation(round(beat)) for beat in beats.tolist())
        boxes = [self._pattern.bounds or NOTHING]
        for universe in self._run(generations):
            boxes.append(action_box(universe) or boxes[-1])
        return boxes[1:]

    @cached_property
    def action_extent(self) -> Box:
        return _around(self.actions)

    @cached_property
    def populations(self) -> NDArray[np.float64]:
        """One for each beat."""
        return np.fromiter(
            (universe.population for universe in self._run(self._timeline.generations())), float
        )

    @cached_property
    def cells_per_beat(self) -> tuple[Fraction, Fraction]:
        """How fast the ship moves."""
        loop = self._timeline.loop
        known = loop or find_ending(self._pattern, DEFAULT_LIMIT // 10, self._engine)[0]
        if not known.period or not known.displacement or not any(known.displacement):
            raise LifeanimError(
                "camera track follows a spaceship on the plane, and this is none. Try camera fit."
            )
        pace = self._timeline.step / known.period
        return known.displacement[0] * pace, known.displacement[1] * pace

    @cached_property
    def tracked_extent(self) -> Box:
        """Around every cell of every frame, as seen when moving with the ship."""
        vx, vy = self.cells_per_beat
        return _around(
            box.moved(-round(beat * vx), -round(beat * vy))
            for beat, universe in enumerate(self._run(self._timeline.generations()))
            if (box := universe.bounds)
        )

    def _run(self, generations: Iterable[int]) -> Iterator[Universe]:
        universe = launch(self._pattern, self._engine)
        for generation in generations:
            universe.advance(generation - universe.generation)
            yield universe


def _around(boxes: Iterable[Box | None]) -> Box:
    total = None
    for box in boxes:
        total = box.union(total) if box else total
    return total or NOTHING
