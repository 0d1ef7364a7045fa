"""Simulations for the window, which plays a run before its future is known."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from lifeanim.direction.simulation import Series
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.track import Track
from lifeanim.engines import Universe
from lifeanim.render.colours.run_scale import RunValues
from lifeanim.simulations.model import ModelSimulation
from lifeanim.simulations.playback import Playback
from lifeanim.simulations.rule import RuleSimulation

Seen = Callable[[Collection[str]], Series]  # gives at least these series, with NaN for what is yet to come

ROOM_TO_GROW = 10  # a text leaves room for this many times the highest population so far


@dataclass(frozen=True, eq=False)
class WatchedRule(RuleSimulation):
    """A pattern whose numbers are those that have been seen of it, so that laying it out runs nothing."""

    seen: Seen
    sampled: Sequence[int]  # generations that are evenly spread along a graph of the population

    def _choose_timeline(self) -> Timeline:
        pace = Track.through(enumerate(self.sampled))
        return Timeline(0, Fraction(1), len(self.sampled), Fraction(1), pace=pace)

    def numbers_to_plot(self, world: Universe) -> dict[str, int]:
        """Return a world's population, and the counts of its states only if a graph shows them."""
        return self._numbers_of(world) if self.curve_names else {"population": world.population}

    def plotted_series(self) -> Series:
        series = self.seen(self.curve_names)
        return series if self.curve_names else series | {"population": np.nan_to_num(series["population"])}

    def extreme_values(self, names: Collection[str]) -> list[dict[str, object]]:
        most = ROOM_TO_GROW * int(np.nan_to_num(self.seen(())["population"]).max())
        area = self.topology.width * self.topology.height
        counts = dict.fromkeys(self._counted_states.values(), area or most)
        return [self._text_values(self.sampled[-1], {"population": most} | counts)]


@dataclass(frozen=True, eq=False)
class WatchedModel(ModelSimulation):
    """A model whose scale and numbers are those of the generations so far, and not of a whole film."""

    recorded: range
    earlier_values: RunValues | None = None  # of the run that this one was drawn on, whose scale it keeps
    seen: Seen | None = None  # for a graph that has more than the generations recorded

    @cached_property
    def all_values(self) -> RunValues:
        return self.values.union(self.earlier_values) if self.earlier_values else self.values

    @cached_property
    def main_series(self) -> str:
        """The name of the series that says most about the run."""
        is_counted = all(values.are_whole for values in self.values.fields.values())
        usual = ["population"] if is_counted else self._series.means
        return next(iter([*(self.options.curves or ()), *self._series.values, *usual]), "population")

    def recorded_series(self) -> Series:
        """Return all its numbers, with the generations as the recording counts them."""
        return self._series.columns | {"generation": np.arange(self.recorded.start, self.recorded.stop)}

    def plotted_series(self) -> Series:
        return self.seen(self.curve_names) if self.seen else self._series.columns

    def text_values(self, world: Playback, generation: int) -> dict[str, object]:
        shown = generation + (self.options.count_from or 0)  # after an edit, the recording counts from there
        return super().text_values(world, world.generation) | {"generation": shown}

    def extreme_values(self, names: Collection[str]) -> list[dict[str, object]]:
        last = {"generation": int(self.plotted_series()["generation"][-1])}
        return [values | last for values in super().extreme_values(names)]

    @cached_property
    def _generations(self) -> range:
        return self.recorded
