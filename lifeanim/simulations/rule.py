"""The simulation of a pattern under a rule that lifeanim can run."""

import logging
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim import sources
from lifeanim.analysis import Ending, Progress, examine
from lifeanim.analysis.action import Action
from lifeanim.analysis.ships import Velocity
from lifeanim.direction.lookahead import Lookahead
from lifeanim.direction.pacing import choose_timeline
from lifeanim.direction.simulation import About, Series, Simulation
from lifeanim.direction.style import choose_style, choose_theme
from lifeanim.direction.timeline import Timeline
from lifeanim.engines import Universe, launch
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_SERIES
from lifeanim.life.pattern import BasePattern
from lifeanim.life.topology import Topology
from lifeanim.models.arrays import read_array_file
from lifeanim.options import MODEL_OPTIONS, Options
from lifeanim.render.colours.rule_scale import rule_scale
from lifeanim.render.colours.scale import Scale
from lifeanim.render.overlays.counts import changing_count_marks, check_countable
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.view import View
from lifeanim.sources.files import signature

log = logging.getLogger("lifeanim")

PLOT_EFFORT = 2e9  # populations, summed over generations, that a graph may cost: some seconds
GENERATION_EFFORT = 2000  # what a generation costs however few cells it has
COUNTING_COST = 100  # counting the cells of each state is this much slower than running them
STRETCH = 256  # generations that are run between two looks at the effort


@dataclass(frozen=True, eq=False)
class RuleSimulation(Simulation):
    """A pattern, whose worlds an engine runs."""

    lookahead: Lookahead

    def __post_init__(self) -> None:
        """Refuse the options that this pattern cannot use."""
        for name in self.options.given().keys() & MODEL_OPTIONS:
            raise UsageError(f"{name} is only for your own simulation, not for a pattern. Leave it out.")
        if self.options.counts:
            check_countable(self.pattern.rule)
        _ = self.scale, self.curve_names  # working these out refuses any name that is wrong

    @classmethod
    def of(cls, source: Any, options: Options) -> "RuleSimulation":
        """Load a source."""
        source = sources.snapshot(source)
        is_npz = isinstance(source, sources.FileContent) and signature(source.data).startswith(b"PK")
        file = read_array_file(source) if is_npz else None
        readable: Any = file.arrays if file else source
        return cls(
            options, None, source, Lookahead(sources.load(readable, **options.world()), options.engine)
        )

    def under(self, options: Options, stored_timeline: Timeline | None = None) -> "RuleSimulation":
        lookahead = self.lookahead
        if options.world() != self.options.world():
            same_rule = (options.rule, options.rules) == (self.options.rule, self.options.rules)
            lookahead = self.of(self.source, self.with_rule_text(options) if same_rule else options).lookahead
        elif options.engine != self.options.engine:
            lookahead = Lookahead(self.pattern, options.engine)
        return replace(self, options=options, stored_timeline=stored_timeline, lookahead=lookahead)

    def with_rule_text(self, options: Options) -> Options:
        """Return options that need no rule file: they hold the text of the one that was read."""
        assert not callable(options.rule)
        return replace(options, rule=sources.portable_rule(options.rule, self.pattern.rule), rules=None)

    @property
    def pattern(self) -> BasePattern:
        return self.lookahead.pattern

    @cached_property
    def about(self) -> About:
        return About(self.pattern.name, self.pattern.rule.name, getattr(self.source, "path", None))

    @property
    def topology(self) -> Topology:
        return self.pattern.topology

    @cached_property
    def scale(self) -> Scale:
        theme = choose_theme(self.options, self._counted_states.values(), self.on_paper)
        return rule_scale(theme, self.pattern.rule, self.options.states)

    def _choose_timeline(self) -> Timeline:
        history_length = choose_style(self.options, self.scale).palette.history_length
        return choose_timeline(self.options, self.lookahead, history_length)

    def launcher(self, shift: tuple[int, int] = (0, 0)) -> Callable[[], Universe]:
        return partial(
            launch, self.pattern.moved(*shift) if any(shift) else self.pattern, self.options.engine
        )

    def ending(self, limit: int, progress: Progress | None = None) -> Ending:
        return examine(self.pattern, limit, self.options.engine, progress=progress).ending

    def actions(self) -> list[Action]:
        return self.lookahead.actions(self.timeline)

    def extent(self, velocity: Velocity) -> Box:
        return self.lookahead.extent(self.timeline, velocity)

    def first_pattern(self) -> BasePattern:
        universe = self.lookahead.launch()
        universe.advance(self.options.start or 0)
        return universe.snapshot()

    @property
    def still_frame(self) -> None:
        return None

    @staticmethod
    def cells_in(world: Universe, box: Box) -> NDArray[np.uint8]:
        return world.window(box)

    def are_alive(self, states: NDArray[Any]) -> NDArray[np.bool_]:
        return states & self.pattern.rule.counted_bits != 0

    def marks(self, painter: Painter, view: View, ahead: Painter | None, phase: float) -> list[Mark]:
        if not self.options.counts:
            return []
        return changing_count_marks(painter, ahead, phase, self.pattern, view, self.options.font)

    def text_values(self, world: Universe, generation: int) -> dict[str, object]:
        return self._text_values(generation, self._numbers_of(world))

    def extreme_values(self, names: Collection[str]) -> list[dict[str, object]]:
        numbers = dict.fromkeys(["population", *self._counted_states.values()], 0)
        if any(name in names for name in self._counted_states.values()):
            numbers = {name: column.max() for name, column in self._series_of_frames.items()}
        elif "population" in names:
            numbers["population"] = int(self.lookahead.populations(self.timeline).max())
        return [self._text_values(self.timeline.generations_spanned[-1], numbers)]

    def series(self) -> Series:
        if len(self.timeline.generations_spanned) > MAX_SERIES:
            raise UsageError(f"A series has at most {MAX_SERIES:,} generations. Give a shorter film.")
        series = self._series_within(np.inf, with_states=True)
        assert series
        return series

    def plotted_series(self) -> Series:
        return self._plotted_series

    @cached_property
    def _plotted_series(self) -> Series:
        """The series of every generation, or of the frames alone if that would take too long."""
        with_states = bool({*self.curve_names} - {"population"})
        if every := self._series_within(PLOT_EFFORT, with_states):
            return every
        log.warning("The film has too many generations to count each, so the graph is of its frames alone.")
        return self._series_of_frames

    @property
    def _curves(self) -> tuple[Collection[str], Collection[str]]:
        names, options = self._counted_states, self.options
        usual = [name for state, name in names.items() if state or options.states]
        return ["population", *names.values()], usual if options.has_legend or options.states else ()

    @cached_property
    def _counted_states(self) -> dict[int, str]:
        """The names of the states whose cells can be counted. On the plane, empty ones cannot."""
        rule = self.pattern.rule
        names = self.options.states or (rule.state_names if rule.state_meaning == "distinct" else {})
        return {int(state): name for state, name in names.items() if state or self.topology.board}

    def _text_values(self, generation: int, numbers: dict[str, Any]) -> dict[str, object]:
        """Return the values for a text."""
        shown = generation + (self.options.count_from or 0)
        counts = {name: number for name, number in numbers.items() if name != "generation"}
        return {"generation": shown, **counts, "rule": self.about.rule_name, "name": self.about.name or ""}

    def _numbers_of(self, world: Universe) -> dict[str, int]:
        """Return a world's population, and the count of each named state."""
        numbers = {"population": world.population}
        if self._counted_states:
            counts = np.bincount(world.snapshot().cells.expanded().states, minlength=256)
            counts[0] = self.topology.width * self.topology.height - counts.sum()
            numbers |= {name: int(counts[state]) for state, name in self._counted_states.items()}
        return numbers

    def _series_within(self, effort: float, with_states: bool) -> Series | None:
        """Return the series of every generation, or None if that takes more effort."""
        generations, world = self.timeline.generations_spanned, self.lookahead.launch()
        if len(generations) <= self.timeline.source_frames:
            effort = np.inf  # the film itself runs them all
        counts_states = with_states and self._counted_states
        cost = COUNTING_COST if counts_states else 1
        if len(generations) * cost * (world.population + GENERATION_EFFORT) > effort:
            return None
        if counts_states:
            return self._series_at(generations)
        world.advance(generations.start)
        populations = [np.array([world.population])]
        for first in generations[1::STRETCH]:
            populations.append(world.populations(min(STRETCH, generations.stop - first)))
            effort -= populations[-1].sum(dtype=float)
            if effort < 0:
                return None
        return {"generation": self._numbered(generations), "population": np.concatenate(populations)}

    @cached_property
    def _series_of_frames(self) -> Series:
        """The series of the generations that frames show."""
        return self._series_at(dict.fromkeys(self.timeline.generations()))

    def _series_at(self, generations: Collection[int]) -> Series:
        """Return the series of some generations, which must rise."""
        world, rows = self.lookahead.launch(), []
        for generation in generations:
            world.advance(generation - world.generation)
            numbers = self._numbers_of(world)
            rows.append(tuple(numbers.values()))
        columns = dict(zip(numbers, np.array(rows).T, strict=True))
        return {"generation": self._numbered(generations), **columns}

    def _numbered(self, generations: Iterable[int]) -> NDArray[np.int64]:
        """Return generations as {generation} counts them."""
        return np.fromiter(generations, np.int64) + (self.options.count_from or 0)
