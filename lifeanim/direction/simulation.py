"""What a shot films. `lifeanim.simulations` has the two kinds: a rule's run, and a model's."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis import Ending, Progress
from lifeanim.analysis.action import Action
from lifeanim.analysis.ships import Velocity
from lifeanim.direction.timeline import Timeline
from lifeanim.engines.world import World
from lifeanim.errors import UsageError, suggestion
from lifeanim.life.box import Box
from lifeanim.life.pattern import BasePattern
from lifeanim.life.topology import Topology
from lifeanim.options import Options
from lifeanim.render.colours.scale import Scale
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.view import View

Series = dict[str, NDArray[Any]]  # columns of numbers by name, of which the first is "generation"


class About(NamedTuple):
    """What is known of a simulation's source without running it."""

    name: str | None
    rule_name: str  # or its model's
    path: Path | None  # of the file that it came from
    may_end: bool = False  # it may have a last generation


@dataclass(frozen=True, eq=False)
class Simulation(ABC):
    """A source under a shot's options: it has a timeline and a scale, and launches worlds.

    It is immutable, and runs nothing until it is asked. Its copies share whatever has been run.
    """

    options: Options
    stored_timeline: Timeline | None  # from a recipe, to be followed
    source: Any  # in a form that can be opened again
    _: KW_ONLY
    group: tuple["Simulation", ...] = ()  # those of the panels whose scale and axes it shares
    shared_bars: frozenset[str] = frozenset()  # of "legend" and "graph", those that a composite draws for it
    generations: tuple[int, ...] = ()  # those of its frames, if a sheet lists them
    on_paper: bool = False  # it is in a figure, whose page is white by default

    @abstractmethod
    def under(self, options: Options, stored_timeline: Timeline | None = None) -> "Simulation":
        """Return it under other options. Its source is opened again only if they change the cells."""

    # What it is

    @property
    @abstractmethod
    def about(self) -> About:
        """Its name, and where it came from."""

    @property
    @abstractmethod
    def topology(self) -> Topology:
        """The shape of its world."""

    @property
    def pattern(self) -> BasePattern | None:
        """The cells at generation 0, if they are under a rule that lifeanim can run on any others."""
        return None

    @property
    def field_boxes(self) -> dict[str, Box]:
        """Where each field lies, if there are several side by side."""
        return {}

    @property
    @abstractmethod
    def scale(self) -> Scale:
        """The colours of its states."""

    @property
    def scale_group(self) -> Hashable:
        """What it has in common with the simulations whose panels are to share its scale, or None."""
        return None

    # Running it

    @cached_property
    def timeline(self) -> Timeline:
        """The generation of each frame."""
        if self.generations:
            return Timeline.through(self.generations)
        return self.stored_timeline or self._choose_timeline()

    @abstractmethod
    def _choose_timeline(self) -> Timeline:
        """Return the timeline that the options ask for."""

    @abstractmethod
    def launcher(self, shift: tuple[int, int] = (0, 0)) -> Callable[[], World]:
        """Return a function that gives a new world at generation 0, with its cells moved by `shift`."""

    @abstractmethod
    def ending(self, limit: int, progress: Progress | None = None) -> Ending:
        """Return what it ends as, looking at up to `limit` generations."""

    @abstractmethod
    def actions(self) -> list[Action]:
        """Return where things are happening, at evenly spread frames."""

    @abstractmethod
    def extent(self, velocity: Velocity) -> Box:
        """Return the box around every cell of every frame, as seen when moving so far with each."""

    @abstractmethod
    def first_pattern(self) -> BasePattern:
        """Return the cells at generation `start`, for a file that holds a pattern."""

    @property
    @abstractmethod
    def still_frame(self) -> int | None:
        """The frame of the film that is its still, or None if a still is better planned by itself."""

    # Reading one of its worlds

    @staticmethod
    @abstractmethod
    def cells_in(world: Any, box: Box) -> Any:
        """Return the cells in a box as the user knows them."""

    def are_alive(self, states: NDArray[Any]) -> NDArray[np.bool_]:
        """Return which states count towards the population."""
        return states != 0

    @abstractmethod
    def marks(self, painter: Painter, view: View, ahead: Painter | None, phase: float) -> list[Mark]:
        """Return what it draws over its cells, `phase` of the way to the generation of `ahead`."""

    def own_colours(self, world: Any, box: Box) -> NDArray[np.uint8] | None:
        """Return the RGBA of each cell in a box, if its values are colours."""
        return None

    def scrolls_after(self, generation: int) -> bool:
        """Return whether the next generation moves the whole picture, so that nothing lies between."""
        return False

    # Its numbers

    @abstractmethod
    def text_values(self, world: Any, generation: int) -> dict[str, object]:
        """Return what each name in a text stands for, in a world that shows a generation."""

    @abstractmethod
    def extreme_values(self, names: Collection[str]) -> list[dict[str, object]]:
        """Return values of every name, among which are those that make the film's text longest in `names`."""

    @abstractmethod
    def series(self) -> Series:
        """Return its numbers in every generation of the film."""

    @abstractmethod
    def plotted_series(self) -> Series:
        """Return all that a graph may show, in as many generations as can be afforded."""

    @property
    @abstractmethod
    def _curves(self) -> tuple[Collection[str], Collection[str]]:
        """The names that a graph can show, and those that it shows by default."""

    @cached_property
    def curve_names(self) -> tuple[str, ...]:
        """The names of the curves to plot on axes. A pattern's population alone needs no axes."""
        if not self.options.has_graph:
            return ()
        known, usual = self._curves
        for name in self.options.curves or ():
            if name not in known:
                hint = suggestion(name, known)
                hint = hint or " Name states with states, and other numbers with a Board's values."
                raise UsageError(
                    f"curves: there is no curve named {name!r}. There are {', '.join(known)}.{hint}"
                )
        return tuple(self.options.curves or usual)

    @property
    def has_margin(self) -> bool:
        """Whether a board is set on a page with other things, rather than filling the picture's width."""
        return bool(self.options.has_legend or self.curve_names or self.field_boxes)
