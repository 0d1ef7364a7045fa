"""Runs ahead of the film to learn what its pace, its camera and its graph need."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis import DEFAULT_LIMIT, Ending, Findings, examine, parts
from lifeanim.analysis.action import Action, find_action
from lifeanim.analysis.isolation import Cycle
from lifeanim.analysis.ships import AT_REST, Velocity
from lifeanim.direction.timeline import Timeline
from lifeanim.engines import Universe, launch, obstacle
from lifeanim.engines.auto import leaps_within
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.marks import without_marks
from lifeanim.life.pattern import BasePattern

# Populations, summed over generations, that may be spent on looking for an ending to time a film by.
GLANCE_EFFORT = 3e7  # a second or so on any engine
LOOK_EFFORT = 1e9  # a few seconds on tiles
GROWTH_EFFORT_SHARE = 0.4  # of either, for following growth that has no ending
GLANCE_LIMIT = 15_000  # generations, under a rule that tiles cannot run
LEAP_WORK = 3e9  # in units of roughly a nanosecond
MOST_CELLS_TO_LOOK = 1_500_000  # a larger pattern gets only a glance
WIDEST_TO_LOOK = 10_000  # cells: so does a wider one, whose scattered cells are slow to run
ACTION_SAMPLES = 150
ACTION_EFFORT = 6_000  # cells for each sample: a larger world is sampled less often
FEWEST_ACTION_SAMPLES = 12
EMPTY_WORLD = Box(0, 0, 10, 10)  # what is shown of a world with no cells


class Measurements(NamedTuple):
    """What one run through a timeline's frames shows."""

    extent: Box  # around every cell of every frame, as seen when moving at the velocity asked for
    populations: NDArray[np.float64]  # one for each source frame


class Lookahead:
    """Answers questions about one pattern's future. It remembers costly answers, so a second plan is cheap.

    A velocity here is in cells per source frame.
    """

    def __init__(self, pattern: BasePattern, engine: str | None) -> None:
        """Run nothing yet."""
        self.pattern, self.engine = pattern, engine
        self._settled: Findings | None = None
        self._unsettled: dict[tuple[int, float], Findings] = {}
        self._measurements: dict[Timeline, dict[Velocity, Measurements]] = {}
        self._actions: dict[Timeline, list[Action]] = {}
        self._checkpoint: Universe | None = None

    def launch(self) -> Universe:
        """Return the pattern running, at generation 0."""
        return launch(self.pattern, self.engine)

    def at(self, generation: int) -> Universe:
        """Return the live cells at a generation, running on from the last one asked for if it can."""
        if not self._checkpoint or self._checkpoint.generation > generation:
            self._checkpoint = launch(without_marks(self.pattern), self.engine)
        self._checkpoint.advance(generation - self._checkpoint.generation)
        return self._checkpoint.copy()

    def findings(self, limit: int = DEFAULT_LIMIT, effort: float = math.inf) -> Findings:
        """Return what `limit` generations and that much effort show of the pattern's ending."""
        if not self._settled and (limit, effort) not in self._unsettled:
            # The effort is the same on every engine, as the film must be, but only `auto` can afford it.
            found = examine(self.pattern, limit, None if effort == LOOK_EFFORT else self.engine, effort)
            if found.ending.period:
                self._settled = found
            else:
                self._unsettled[limit, effort] = found
        return self._settled or self._unsettled[limit, effort]

    def quick_findings(self) -> Findings:
        """Return what a few seconds show of the ending, for a film of no given length."""
        return self.findings(*self._budget)

    def can_afford(self, generation: int, population: int) -> bool:
        """Return whether planning may follow growth up to a generation, with about so many cells."""
        limit, effort = self._budget
        return generation <= limit and generation * population <= effort * GROWTH_EFFORT_SHARE

    def can_leap(self, generation: int) -> bool:
        """Return whether HashLife reaches a generation within a few seconds."""
        return leaps_within(self.pattern, generation, LEAP_WORK)

    @cached_property
    def _budget(self) -> tuple[int, float]:
        """The generations and the effort that may be spent on a film of no given length."""
        side = max((self.pattern.bounds or EMPTY_WORLD)[2:])
        is_large = self.pattern.population > MOST_CELLS_TO_LOOK or side > WIDEST_TO_LOOK
        if is_large or obstacle("tiles", without_marks(self.pattern)):
            return GLANCE_LIMIT, GLANCE_EFFORT
        return DEFAULT_LIMIT, LOOK_EFFORT

    @cached_property
    def arranged_cells(self) -> Cells:
        """The cells of generation 0 that are in ships, or in objects that are still or blink."""
        return parts.arranged_cells(self.at(0))

    def lost_cells(self, ending: Ending) -> Cells:
        """Return the cells of generation 0 that are gone, whole periods later, once it has settled."""
        assert ending.period and ending.displacement and ending.settles_at is not None
        cycle = Cycle(ending.period, ending.displacement)
        return parts.lost_cells(self.at(0), cycle, turns=math.ceil(ending.settles_at / ending.period))

    def side_at(self, generation: int) -> int:
        """Return the longer side of the action at a generation."""
        universe, first = self.at(generation), self.pattern.bounds or EMPTY_WORLD
        has_spread = first.union(universe.bounds) != first  # else no ship can have escaped
        return max(((find_action(universe).box if has_spread else universe.bounds) or EMPTY_WORLD)[2:])

    def extent(self, timeline: Timeline, velocity: Velocity = AT_REST) -> Box:
        """Return the box around every cell of every frame, as seen when moving at `velocity`."""
        return self._measure(timeline, velocity).extent

    def populations(self, timeline: Timeline) -> NDArray[np.float64]:
        """Return the population of each source frame."""
        # Any earlier run will do.
        velocity = next(iter(self._measurements.get(_generations_of(timeline), ())), AT_REST)
        return self._measure(timeline, velocity).populations

    def actions(self, timeline: Timeline) -> list[Action]:
        """Return where things are happening, at evenly spread frames. Each has a box."""
        timeline = _generations_of(timeline)
        if timeline not in self._actions:
            frames = timeline.sample_frames(ACTION_SAMPLES)
            self._actions[timeline] = self._sample(list(map(timeline.generation, frames)))
        return self._actions[timeline]

    def _sample(self, generations: list[int]) -> list[Action]:
        """Return the action at each generation. In a large world, some take that of their neighbours."""
        universe, actions, skipped = self.launch(), [Action(None, self.pattern.bounds or EMPTY_WORLD)], 0
        for number, generation in enumerate(generations):
            gap = min(universe.population // ACTION_EFFORT, ACTION_SAMPLES // FEWEST_ACTION_SAMPLES)
            if 0 < number < len(generations) - 1 and skipped < gap:
                skipped += 1
                continue
            universe.advance(generation - universe.generation)
            action = find_action(universe) if universe.population else actions[-1]
            actions += [action.union(actions[-1])] * skipped + [action]
            skipped = 0
        return actions[1:]

    def _measure(self, timeline: Timeline, velocity: Velocity) -> Measurements:
        """Run through a timeline, unless that was done before."""
        known = self._measurements.setdefault(_generations_of(timeline), {})
        if velocity not in known:
            universe, extent, populations = self.launch(), None, np.empty(timeline.source_frames)
            for frame, generation in enumerate(timeline.generations()):
                universe.advance(generation - universe.generation)
                populations[frame] = universe.population
                if box := universe.bounds:
                    if velocity != AT_REST:
                        box = box.moved(*(-round(frame * pace) for pace in velocity))
                    extent = box.union(extent)
            known[velocity] = Measurements(extent or EMPTY_WORLD, populations)
        return known[velocity]


def _generations_of(timeline: Timeline) -> Timeline:
    """Return a timeline without what a lookahead does not depend on, so that a thinned one shares answers."""
    return replace(timeline, fps=Fraction(1), frames_kept=None)
