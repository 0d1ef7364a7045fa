"""Moves through the generations of one shot's world and of its edits, without end."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.action import find_action
from lifeanim.clips import Shot
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.simulation import Series, Simulation
from lifeanim.direction.taste import DEFAULT_FPS
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.zoom import margin_for
from lifeanim.engines import Universe
from lifeanim.engines.world import World
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.life.pattern import BasePattern
from lifeanim.options import Options, merge
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.view import Size, View
from lifeanim.viewer.window.background import Waiter
from lifeanim.viewer.window.playing import positions
from lifeanim.viewer.window.playing.branch import AnyBranch, Branch, bounded, seen_series
from lifeanim.viewer.window.playing.player import SHORTEST_TIMELINE, Player
from lifeanim.viewer.window.playing.positions import Position
from lifeanim.viewer.window.playing.viewport import Viewport, size_within
from lifeanim.viewer.window.playing.world_drawer import WorldDrawer

Result = TypeVar("Result")

EMPTY_VIEW = Box(0, 0, 40, 20)  # what Fit shows of a plane with no cells


class WorldState(NamedTuple):
    """All that undo puts back."""

    branches: tuple[Branch, ...]
    timeline: Timeline
    position: Position
    mark_in: Position | None
    mark_out: Position | None
    end: int
    pause_at: int | None


class Pen(NamedTuple):
    """A state that the pencil can draw."""

    name: str
    meaning: str
    colour: Colour


class WorldPlayer(Player, Generic[AnyBranch]):
    """Plays the frames of a shot's plan, and goes on past their end. A subclass runs one kind of simulation.

    Each edit begins a new branch. The position and the marks always lie in the last one: going back before
    an edit removes it. So whatever is marked can be made again from one pattern or board.
    """

    unit = "generation"
    is_editable = True
    has_own_rule = False  # and board, which then cannot be changed

    def __init__(self, shot: Shot, plan: Plan, timeline: Timeline, branch: AnyBranch, waiter: Waiter) -> None:
        """Play a timeline, which may begin earlier than the plan's."""
        super().__init__(shot, waiter, timeline.fps)
        self.shot, self.options, self.plan = shot, shot.options, plan
        self.timeline, self.branches = timeline, tuple[AnyBranch, ...]((branch,))
        self.restyled: dict[str, object] = {}  # the options that the user has changed
        self.chapters = shot.info.chapters if self.options.cues else ()
        earlier = plan.timeline.start - timeline.start
        lead = earlier and earlier // timeline.step
        self.viewport = Viewport(plan.camera, plan.crop, lead, lambda: self.position.frame)
        self.size = self.viewport.size
        self.before_removing_edits: Callable[[], None] = lambda: None
        if self.options.has_length and not self.options.seamless:
            self.pause_at = plan.timeline.source_frames - 1
        if self.pause_at is not None or not plan.timeline.loop:
            self.end = max(plan.timeline.source_frames - 1, 1)
        self.drawer = WorldDrawer(shot, plan, self.viewport, waiter)
        self._drawn_for: object = None
        self._has_plan = True

    @property
    @abstractmethod
    def world(self) -> BasePattern:
        """A pattern with the rule and the board that edits are made under."""

    @property
    @abstractmethod
    def is_looking_ahead(self) -> bool:
        """Whether the timeline's numbers are still being filled in."""

    @property
    @abstractmethod
    def _layout_keys(self) -> tuple[object, object]:
        """What changes with its scale, and what changes whenever a graph is worth drawing anew."""

    @abstractmethod
    def pattern(self) -> BasePattern:
        """Return the cells at the position."""

    @abstractmethod
    def pen(self, state: int) -> Pen:
        """Return what the pencil draws as one of the states of `world`."""

    @abstractmethod
    def as_file(self, generation: int) -> tuple[str, bytes]:
        """Return the suffix and the bytes of a file of the present generation, or the branch's first."""

    @abstractmethod
    def _watched(self, options: Options) -> Simulation:
        """Return the simulation of the branch, as far as it is known."""

    @abstractmethod
    def _branch_of(self, pattern: BasePattern, before: BasePattern | None, **fields: Any) -> AnyBranch:
        """Return the branch that begins with a pattern, made from the present one or else from nothing."""

    @abstractmethod
    def _look_ahead(self) -> None:
        """See to it that the position can be shown, and go on filling in the timeline."""

    @property
    def main_series(self) -> str:
        """The name of the series that the timeline shows."""
        return "population"

    @property
    def branch(self) -> AnyBranch:
        """The branch that is playing."""
        return self.branches[-1]

    @property
    def generation(self) -> int:
        """The generation at the position."""
        return self.number_at(self.position)

    @property
    def view(self) -> View:
        """The view at the position."""
        return self.viewport.view()

    @property
    def shows_grid(self) -> bool:
        """Whether there are grid lines at this zoom."""
        return self.view.zoom >= self.drawer.style.grid_from

    @property
    def first(self) -> Position:
        """The position of the last edit, or the start."""
        frame, generation = self.branch.frame, self.branch.generation
        return Position(frame, generation - self.number_at(Position(frame)) if frame or generation else 0)

    @property
    def film_end(self) -> int | None:
        """The last frame of the film that was planned, unless that is a loop or the cells were changed."""
        is_planned = self._has_plan and not (self.branch.edited or self.timeline.loop)
        return self.pause_at or (self.timeline.source_frames - 1 if is_planned else self.final)

    def best_size(self, largest: Size) -> Size:
        """Return the film's own size with its text, if that fits."""
        if self.options.size:
            return size_within(self.plan.room, largest)
        return self.drawer.best_size(largest, lambda size: self._lay_out(size=size))

    def number_at(self, position: Position) -> int:
        return positions.generation_at(self.timeline, position.frame) + position.offset

    def position_of(self, number: int) -> Position:
        return positions.first_position(self.timeline, number)

    def go_to(self, position: Position) -> None:
        """Move to a position, and remove any edits that were made after it."""
        position = min(position, self.position_of(MAX_GENERATION)) if position.frame > self.end else position
        generation = self.number_at(position._replace(frame=max(position.frame, 0)))
        if generation < self.branch.generation:
            self.before_removing_edits()
            self.branches = tuple(one for one in self.branches if one.generation <= generation)
        super().go_to(position)

    def curve(self, count: int) -> NDArray[np.float64]:
        """Return the main series at places evenly spread over the timeline, or NaN where it is unknown."""
        sampled = positions.sampled_generations(self.timeline, self.end)
        places = np.linspace(0, len(sampled) - 1, count)
        wanted = np.interp(places, range(len(sampled)), np.array(sampled, float))
        series = seen_series(self.branches, sampled[0], sampled[-1], ())
        return np.interp(wanted, series["generation"], series[self.main_series])

    def restyle(self, **options: object) -> None:
        """Change options that affect only the look, unless they do not suit this world."""
        self._lay_out(merge(options, base=self.options))
        self.restyled |= options

    def fit(self) -> None:
        """Show the whole board, or all the cells."""
        box = self.world.topology.board
        if not box:
            cells = self._read_world(lambda world: world.bounds) or EMPTY_VIEW
            box = cells.grown(margin_for(cells))
        self.viewport.fit(box)

    def edit(self, change: Callable[[BasePattern], BasePattern], by_hand: bool = False) -> None:
        """Begin a new branch at the position, with what `change` makes of its cells."""
        before, generation, frame = self.pattern(), self.generation, self.position.frame
        fields = {"generation": generation, "frame": frame, "drawn": by_hand or self.branch.drawn}
        branch = self._waiter.run("Editing", lambda _: self._branch_of(change(before), before, **fields))
        kept = (one for one in self.branches if one.generation < generation)
        self.branches = bounded((*kept, branch))
        for runner in self.drawer.runners:
            runner.edit = branch
        self.mark_in = self.mark_in and max(self.mark_in, self.position)
        if self.mark_out and self.mark_out <= self.position:
            self.clear_marks()
        if self.pause_at is None:
            self.end = max(self.end, frame + SHORTEST_TIMELINE)

    def begin_again(self, pattern: BasePattern) -> None:
        """Start from generation 0 with other cells, at an even pace."""
        self.branches = (self._branch_of(pattern, None),)
        self.viewport.hold()
        if self.fps == self.plan.timeline.fps:
            self.fps = self.options.fps or DEFAULT_FPS  # the film's may have been slowed for being short
        self.timeline = positions.even_timeline(self.options, self.plan.timeline, 0)
        self.position, self.end, self.pause_at = Position(0), SHORTEST_TIMELINE, None
        self.clear_marks()

    def state(self) -> WorldState:
        """Return what `restore` needs to come back to this moment."""
        return WorldState(*(getattr(self, name) for name in WorldState._fields))

    def restore(self, state: WorldState) -> None:
        """Go back to an earlier moment, and pause there."""
        topology = self.world.topology
        vars(self).update(state._asdict())
        self.running, self.selection = False, None
        if self.world.topology != topology:
            self.fit()

    def refresh(self) -> None:
        """Run the world to the position, and draw the view."""
        self._look_ahead()
        self._lay_out()
        if self.viewport.keeps_fitting:
            has_changed = not (self.running and self.picture and self.picture.position == self.position)
            self.viewport.keep_fitting(lambda: self._read_world(_action_in), has_changed)
        if self._drawn_for != (wanted := self._wanted):
            self.picture = self.drawer.draw(self.branch, self.position, self._cue(), self.main_series)
            self._drawn_for = wanted

    def give_up(self) -> None:
        """Pause at what is on screen, and ask for no other picture until something changes."""
        super().give_up()
        self.position = max(self.position, self.first) if self.branch.generation else self.position
        self.viewport.keeps_fitting = False
        self._drawn_for = self._wanted

    def keep_view_of(self, older: Player) -> None:
        """Also take its look, and any view and speed that the user has chosen."""
        super().keep_view_of(older)
        if isinstance(older, WorldPlayer):
            with suppress(UsageError):
                self.restyle(**older.restyled)
            if not older.viewport.follows_camera and older.world.topology == self.world.topology:
                self.viewport.take_view_of(older.viewport)
            self.fps = self.fps if older.fps == older.timeline.fps else older.fps

    def close(self) -> None:
        """Let go of the running world."""
        super().close()
        self.drawer.runners = []

    @property
    def _wanted(self) -> object:
        """All that the picture depends on."""
        return self.branch, self.position, self.view, self.drawer.simulation

    def _plotted_series(self, curve_names: Iterable[str]) -> Series:
        """Return the numbers along the timeline, for a graph."""
        first, *_, last = positions.sampled_generations(self.timeline, self.end)
        series = seen_series(self.branches, first, last, curve_names)
        return series | {"generation": series["generation"] + (self.options.count_from or 0)}

    def _lay_out(self, options: Options | None = None, size: Size | None = None) -> None:
        """Bring the drawer up to date, under these options or the present ones, which an error leaves."""
        options, keys = options or self.options, (*self._layout_keys, self.branch, self.end)
        self.drawer.lay_out(options, size or self.size, self._watched, keys)
        self.options = options

    def _cue(self) -> Cue:
        """Return what to show at the position: the film's own cue, as long as the film is followed."""
        (frame, offset), timeline = self.position, self.timeline
        if timeline == self.plan.timeline and frame < timeline.frames and not (offset or self.branch.edited):
            cue = self.plan.cue(frame)._replace(view=self.view)
        else:
            cue = self.plan.cue_for(self.generation, self.view)
            phase = frame * timeline.step % 1 if timeline.step < 1 and not timeline.pace else 0
            labels = {} if self.branch.edited else cue.labels
            cue = cue._replace(generation=cue.generation + phase, labels=labels)
        return cue._replace(progress=frame / max(self.end, 1))

    def _neighbour(self, forwards: bool) -> Position:
        return positions.neighbour(self.timeline, self.position, forwards)

    def _read_world(self, read: Callable[[Any], Result]) -> Result:
        """Return what `read` finds in the running world, at the position."""
        self._lay_out()
        return self.drawer.with_painters(self.branch, self.generation, lambda painter: read(painter.world))


def _action_in(world: World) -> Box | None:
    """Return the box that a camera which keeps fitting has to hold."""
    return find_action(world).box if isinstance(world, Universe) else world.bounds
