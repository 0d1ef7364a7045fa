"""Plays one shot's world, which can be looked at from anywhere, edited, and run without end."""

import math
from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import lru_cache
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifeanim.clips import Shot
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.simulation import Series, Simulation
from lifeanim.direction.taste import DEFAULT_FPS, WIDEST_BESIDE_GRAPH
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.zoom import margin_for
from lifeanim.engines import loading
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.life.pattern import BasePattern
from lifeanim.options import Options, merge
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.painter import Painter
from lifeanim.render.view import Size, View
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.playing.branch import Branch, Kind, bounded
from lifeanim.viewer.window.playing.look import Look
from lifeanim.viewer.window.playing.player import SHORTEST_TIMELINE, Displayed, Player, Position
from lifeanim.viewer.window.playing.runner import Runner
from lifeanim.viewer.window.playing.series import sampled_generations, seen_series
from lifeanim.viewer.window.playing.viewport import Viewport, size_within

Result = TypeVar("Result")

EMPTY_VIEW = Box(0, 0, 40, 20)  # what Fit shows of a plane with no cells
LARGER_MARGINS = 1.06  # the margins around a board grow with the whole picture
UNNOTICED_WORK = 3_000_000  # for one picture, in units of roughly a nanosecond
AIM_EVERY_SECONDS = 0.2  # finding the action is too slow to do for each frame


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


class WorldPlayer(Player, Generic[Kind]):
    """Plays the frames of a shot's plan, and goes on past their end. A subclass runs one kind of simulation.

    Each edit begins a new branch. The position and the marks always lie in the last one: going back before
    an edit removes it. So whatever is marked can be made again from one pattern or board.
    """

    unit = "generation"
    is_editable = True
    has_own_rule = False  # and board, which then cannot be changed

    def __init__(self, shot: Shot, plan: Plan, timeline: Timeline, branch: Kind, waiter: Waiter) -> None:
        """Play a timeline, which may begin earlier than the plan's."""
        super().__init__(shot, waiter, timeline.fps)
        self.shot, self.options, self.plan = shot, shot.options, plan
        self.timeline, self.branches = timeline, tuple[Kind, ...]((branch,))
        self.looks: dict[str, object] = {}  # the options that the user has changed
        self.chapters = shot.info.chapters if self.options.cues else ()
        earlier = plan.timeline.start - timeline.start
        self.viewport = Viewport(plan.camera, plan.crop, lead=earlier and earlier // timeline.step)
        self.size = self.viewport.size
        self.before_removing_edits: Callable[[], None] = lambda: None
        if self.options.has_length and not self.options.seamless:
            self.end = self.pause_at = plan.timeline.source_frames - 1
        elif not plan.timeline.loop:
            self.end = plan.timeline.source_frames - 1
        self.end = max(self.end, 1)
        self.look = Look(shot, plan)
        self._runners: list[Runner] = []
        self._drawn_for: object = None
        self._aimed_at = self._glided_at = 0.0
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
    def _keys(self) -> tuple[object, object]:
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
    def _branch_of(self, pattern: BasePattern, before: BasePattern | None, **fields: Any) -> Kind:
        """Return the branch that begins with a pattern, made from the present one or else from nothing."""

    @abstractmethod
    def _look_ahead(self) -> None:
        """See to it that the position can be shown, and go on filling in the timeline."""

    @staticmethod
    @abstractmethod
    def _action_in(world: Any) -> Box | None:
        """Return the box that a camera which keeps fitting has to hold."""

    @property
    def headline(self) -> str:
        """The name of the series that the timeline shows."""
        return "population"

    @property
    def branch(self) -> Kind:
        """The branch that is playing."""
        return self.branches[-1]

    @property
    def generation(self) -> int:
        """The generation at the position."""
        return self.number_at(self.position)

    @property
    def generations_a_frame(self) -> Fraction:
        """The step between frames, at the position. It is 0 where the film holds still."""
        timeline, frame = self.timeline, self.position.frame
        if timeline.pace is None:
            return timeline.step or Fraction(1)
        return Fraction(timeline.elapsed(frame + 4) - timeline.elapsed(frame), 4)  # to even out rounding

    @property
    def view(self) -> View:
        """The view at the position."""
        self.viewport.board = self.world.topology.board
        self.viewport.hexagonal = (self.options.shape or self.world.rule.lattice) == "hex"
        return self.viewport.view(self.position.frame)

    @property
    def shows_grid(self) -> bool:
        """Whether there are grid lines at this zoom."""
        return self.view.zoom >= self.look.style.grid_from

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
        self.size = self.viewport.best_size(largest)[0], largest[1]
        for _ in range(3):  # the size of the text follows the room, which includes the text
            self._lay_out()
            bars = self.size[1] - self.viewport.size[1]
            width, height = self.viewport.best_size((largest[0], max(largest[1] - bars, 1)))
            self.size = width, height + bars
        if height < (film := self.viewport.camera_view(0)).height:
            # In a wider window, any graph and legend lie beside the cells.
            wide = film.width / WIDEST_BESIDE_GRAPH, film.height + self.look.drawer.layout.cell_area.y
            width, height = (
                min(round(side * LARGER_MARGINS), most) for side, most in zip(wide, largest, strict=True)
            )
            stacked, self.size = self.size, (width, height)
            self._lay_out()
            self.size = self.size if self.look.drawer.layout.beside else stacked
        return self.size

    def number_at(self, position: Position) -> int:
        """Return the generation at a position."""
        return self.timeline.start + self.timeline.elapsed(position.frame) + position.offset

    def position_of(self, number: int) -> Position:
        """Return the first position that shows a generation, even if that lies between two frames."""
        frame = self._frames_up_to(number - 1)
        if self.number_at(Position(frame)) != number:
            frame = max(frame - 1, 0)
        return Position(frame, number - self.number_at(Position(frame)))

    def go_to(self, position: Position) -> None:
        """Move to a position, and remove any edits that were made after it."""
        position = min(position, self.position_of(MAX_GENERATION)) if position.frame > self.end else position
        generation = self.number_at(position._replace(frame=max(position.frame, 0)))
        if generation < self.branch.generation:
            self.before_removing_edits()
            self.branches = tuple(one for one in self.branches if one.generation <= generation)
        super().go_to(position)

    def curve(self, count: int) -> NDArray[np.float64]:
        """Return the `headline` at places evenly spread over the timeline, or NaN where it is not known."""
        sampled = sampled_generations(self.timeline, self.end)
        wanted = np.interp(
            np.linspace(0, len(sampled) - 1, count), range(len(sampled)), np.array(sampled, float)
        )
        series = seen_series(self.branches, sampled[0], sampled[-1], ())
        return np.interp(wanted, series["generation"], series[self.headline])

    def restyle(self, **options: object) -> None:
        """Change options that affect only the look, unless they do not suit this world."""
        self._lay_out(merge(options, base=self.options))
        self.looks |= options

    def fit(self) -> None:
        """Show the whole board, or all the cells."""
        box = self.world.topology.board
        if not box:
            cells = self._with_painters(lambda painter: painter.world.bounds) or EMPTY_VIEW
            box = cells.grown(margin_for(cells))
        self.viewport.fit(box)

    def edit(self, change: Callable[[BasePattern], BasePattern], by_hand: bool = False) -> None:
        """Begin a new branch at the position, with what `change` makes of its cells."""
        before, generation, frame = self.pattern(), self.generation, self.position.frame
        fields = {"generation": generation, "frame": frame, "drawn": by_hand or self.branch.drawn}
        branch = self._waiter.run("Editing", lambda _: self._branch_of(change(before), before, **fields))
        kept = (one for one in self.branches if one.generation < generation)
        self.branches = bounded((*kept, branch))
        for runner in self._runners:
            runner.edit = branch
        self.mark_in = self.mark_in and max(self.mark_in, self.position)
        if self.mark_out and self.mark_out <= self.position:
            self.clear_marks()
        if self.pause_at is None:
            self.end = max(self.end, frame + SHORTEST_TIMELINE)

    def begin_again(self, pattern: BasePattern) -> None:
        """Start from generation 0 with other cells, at an even pace."""
        self.branches = (self._branch_of(pattern, None),)
        self.viewport.hold(self.position.frame)
        if self.fps == self.plan.timeline.fps:
            self.fps = self.options.fps or DEFAULT_FPS  # the film's may have been slowed for being short
        self.timeline, self.position = even_timeline(self.options, self.plan.timeline, 0), Position(0)
        self.end, self.pause_at = SHORTEST_TIMELINE, None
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
            self._keep_fitting()
        if self._drawn_for != self._wanted:
            self.picture, self._drawn_for = self._draw(), self._wanted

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
                self.restyle(**older.looks)
            if not older.viewport.follows_camera and older.world.topology == self.world.topology:
                self.viewport = copy(older.viewport)
            self.fps = self.fps if older.fps == older.timeline.fps else older.fps

    def close(self) -> None:
        """Let go of the running world."""
        super().close()
        self._runners = []

    @property
    def _wanted(self) -> object:
        """All that the picture depends on."""
        return self.branch, self.position, self.view, self.look.drawer

    def _plotted_series(self, curve_names: Iterable[str]) -> Series:
        """Return the numbers along the timeline, for a graph."""
        first, *_, last = sampled_generations(self.timeline, self.end)
        series = seen_series(self.branches, first, last, curve_names)
        return series | {"generation": series["generation"] + (self.options.count_from or 0)}

    def _lay_out(self, options: Options | None = None) -> None:
        """Bring the look up to date, under these options or the present ones, which an error leaves."""
        options, (scale, numbers) = options or self.options, self._keys
        self.look.update(
            options, self.size, self.viewport, self._watched, scale, (self.branch, self.end, numbers)
        )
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

    def _draw(self) -> Displayed:
        """Return the picture at the position."""
        cue, position, draw, simulation = (
            self._cue(),
            self.position,
            self.look.draw,
            self.look.drawer.simulation,
        )

        def drawn(painter: Painter, ahead: Painter | None = None) -> Displayed:
            drawing = draw(painter, cue, ahead)
            frame, corner = drawing.frame(int(cue.generation)), drawing.layout.cell_area[:2]
            world, name = painter.world, self.headline
            number = world.population if name == "population" else simulation.text_values(world, 0)[name]
            return Displayed(position, frame, number, cue.view, corner, painter.crop)

        picture = self._with_painters(drawn, 2 if self.options.smooth and cue.generation % 1 else 1)
        loading.discount_numpy_work(UNNOTICED_WORK)  # or a light world would stop midway, to load numba
        return picture

    def _neighbour(self, forwards: bool) -> Position:
        """Return the nearest position that shows another generation, which in slow motion is frames away."""
        if self.timeline.genre and (forwards or self.generation > self.timeline.start):
            return self.position_of(self.generation + (1 if forwards else -1))  # the user chose no step
        offset = self.position.offset
        on_the_grid = self.generation - offset
        frame = self._frames_up_to(on_the_grid) if forwards else self._frames_up_to(on_the_grid - 1) - 1
        return Position(max(frame, 0), offset)

    def _frames_up_to(self, generation: int) -> int:
        """Return how many frames show this generation or an earlier one."""
        return _frames_within(self.timeline, generation - self.timeline.start)

    def _with_painters(self, use: Callable[..., Result], count: int = 1) -> Result:
        """Return what `use` makes of painters at `count` generations from the position, in the background."""
        self._lay_out()
        branch, generation, look, view = self.branch, self.generation, self.look, self.view
        simulation, style, step = look.drawer.simulation, look.style, math.ceil(self.timeline.step or 1)
        runners = self._runners or [Runner(step), Runner(step)]
        self._runners = []  # a job that fails or is cancelled keeps them, and they may be in any state

        def work(job: Job[Any]) -> Result:
            return use(
                *(
                    runners[n].reach(branch, generation + n, simulation, style, view, job)
                    for n in range(count)
                )
            )

        result = self._waiter.run(f"Going to generation {generation:,}", work)
        self._runners = runners
        return result

    def _keep_fitting(self) -> None:
        """Aim the camera at the action now and then, and move it."""
        now = perf_counter()
        moved = not (self.picture and self.picture.position == self.position) or not self.running
        if moved and now >= self._aimed_at:
            if action := self._with_painters(lambda painter: self._action_in(painter.world)):
                self.viewport.aim(action, self.world.topology.board)
            self._aimed_at = now + max(AIM_EVERY_SECONDS, 4 * (perf_counter() - now))
        self.viewport.glide(self.position.frame, min(now - self._glided_at, 0.1))
        self._glided_at = now


def even_timeline(options: Options, planned: Timeline, start: int) -> Timeline:
    """Return a timeline at the user's step, for cells that the plan was not made for."""
    step = planned.step if options.has_length and planned.pace is None else options.step
    return Timeline(start, step or Fraction(1), 1, planned.fps)


@lru_cache(maxsize=64)  # the timeline's scale asks the same for every frame
def _frames_within(timeline: Timeline, generations: int) -> int:
    """Return how many frames lie at most this many generations after the start."""
    return bisect_right(range(2**62), generations, key=timeline.elapsed)
