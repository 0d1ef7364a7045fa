"""Plays one shot's world, which can be looked at from anywhere, edited, and run without end."""

import math
from collections.abc import Callable
from fractions import Fraction
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.action import find_action
from lifeanim.clips import Shot
from lifeanim.direction.style import choose_style, choose_theme
from lifeanim.direction.taste import DEFAULT_FPS
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.zoom import margin_for
from lifeanim.engines import launch, loading
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.life.pattern import Pattern
from lifeanim.options import merge
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import Indices
from lifeanim.render.colours.rule_scale import rule_scale
from lifeanim.render.frame import Frame
from lifeanim.render.overlays.counts import check_countable
from lifeanim.render.overlays.marks import draw_marks
from lifeanim.render.view import Size, View
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.playing.lookahead import SAMPLES, look_ahead
from lifeanim.viewer.window.playing.overlays import marks_over
from lifeanim.viewer.window.playing.pace import (
    even_timeline,
    frames_within,
    generations_along,
    opening_timeline,
    step_at,
)
from lifeanim.viewer.window.playing.player import SHORTEST_TIMELINE, Displayed, Player, Position
from lifeanim.viewer.window.playing.run import Run, bounded
from lifeanim.viewer.window.playing.simulation import Simulation
from lifeanim.viewer.window.playing.text_bars import TextBars, has_text
from lifeanim.viewer.window.playing.viewport import Viewport

Result = TypeVar("Result")

EMPTY_VIEW = Box(0, 0, 40, 20)  # what Fit shows of a plane with no cells
GRAPH_STAGES = 20
UNNOTICED_WORK = 3_000_000  # for one picture, in units of roughly a nanosecond
AIM_EVERY_SECONDS = 0.2  # finding the action is too slow to do for each frame


class WorldState(NamedTuple):
    """All that undo puts back."""

    runs: tuple[Run, ...]
    timeline: Timeline
    position: Position
    mark_in: Position | None
    mark_out: Position | None
    end: int
    pause_at: int | None


class WorldPlayer(Player):
    """Plays the frames of a shot's plan, and goes on past their end.

    Each edit begins a new run. The position and the marks always lie in the last one: going back before
    an edit removes it. So whatever is marked can be made again from one pattern.
    """

    unit = "generation"

    def __init__(self, shot: Shot, waiter: Waiter) -> None:
        plan, self.scene, self.shot = shot.plan, shot.scene, shot
        pattern = shot.simulation.pattern
        assert pattern
        has_cells = pattern.population > 0
        super().__init__(shot, waiter, plan.timeline.fps if has_cells else self.scene.fps or DEFAULT_FPS)
        self.running = has_cells
        self.timeline = opening_timeline(shot)
        earlier = plan.timeline.start - self.timeline.start
        self.viewport = Viewport(plan.camera, lead=earlier and earlier // self.timeline.step)
        self.size = self.viewport.size
        self.runs: tuple[Run, ...] = (Run(pattern),)
        self.before_removing_edits: Callable[[], None] = lambda: None
        if self.scene.has_length and not self.scene.seamless:
            self.end = self.pause_at = plan.timeline.source_frames - 1
        elif not plan.timeline.loop and has_cells:
            self.end = plan.timeline.source_frames - 1
        self.end = max(self.end, 1)
        self._style = shot.style
        self._styled_for = self.scene, pattern.rule.name, self.viewport.zooms
        self._simulation: Simulation | None = None
        self._lookahead: Job[None] | None = None
        self._drawn_for: object = None
        self._looked_ahead_for: object = None
        self._bars: TextBars | None = None
        self._laid_out_for: object = None
        self._aimed_at = self._glided_at = 0.0
        self._has_plan = has_cells
        self._opened_as = self._choices

    @property
    def run(self) -> Run:
        """The run that is playing."""
        return self.runs[-1]

    @property
    def world(self) -> Pattern:
        """The pattern that the run began with, which has its rule and its board."""
        return self.run.pattern

    @property
    def generation(self) -> int:
        """The generation at the position."""
        return self.number_at(self.position)

    @property
    def generations_a_frame(self) -> Fraction:
        """The step between frames, at the position."""
        return step_at(self.timeline, self.position.frame)

    @property
    def view(self) -> View:
        """The view at the position."""
        self.viewport.hexagonal = (self.scene.shape or self.world.rule.lattice) == "hex"
        return self.viewport.view(self.position.frame)

    @property
    def style(self) -> RasterStyle:
        """How the cells are drawn, under the options and the rule now in force."""
        if self._styled_for != (wanted := (self.scene, self.world.rule.name, self.viewport.zooms)):
            self._styled_for = wanted
            self._style = choose_style(
                self.scene,
                rule_scale(choose_theme(self.scene), self.world.rule, self.scene.states),
                zooms=self.viewport.zooms,
            )
        return self._style

    @property
    def shows_grid(self) -> bool:
        """Whether there are grid lines at this zoom."""
        return self.view.zoom >= self.style.grid_from

    @property
    def first(self) -> Position:
        """The position of the last edit, or the start."""
        own = self.number_at(Position(self.run.frame))
        is_start = not (self.run.frame or self.run.generation)
        return Position(self.run.frame, 0 if is_start else self.run.generation - own)

    @property
    def film_end(self) -> int | None:
        """The last frame of the film that was planned, unless that is a loop or the cells were changed."""
        is_planned = self._has_plan and not (self.run.edited or self.timeline.loop)
        return self.pause_at or (self.timeline.source_frames - 1 if is_planned else self.final)

    @property
    def is_looking_ahead(self) -> bool:
        """Whether the timeline's populations are still being filled in."""
        return bool(self._lookahead and not self._lookahead.wait(0))

    def best_size(self, largest: Size) -> Size:
        """Return the film's own size with its text, if that fits."""
        self.size, bars = self.viewport.best_size(largest), 0
        for _ in range(2):  # the size of the text follows the room, which includes the text
            self._lay_out()
            bars = self.size[1] - self.viewport.size[1]
            width, height = self.viewport.best_size((largest[0], max(largest[1] - bars, 1)))
            self.size = width, height + bars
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
        if generation < self.run.generation:
            self.before_removing_edits()
            self.runs = tuple(run for run in self.runs if run.generation <= generation)
        super().go_to(position)

    def populations(self, count: int) -> NDArray[np.float64]:
        """Return the population at places evenly spread over the timeline, or NaN where it is not known."""
        wanted, found = generations_along(self.timeline, self.end, count), np.full(count, np.nan)
        for run in self.runs:
            own = wanted >= run.generation
            found[own] = np.interp(wanted[own], *run.populations(), right=np.nan)
        return found

    def run_without_a_plan(self) -> None:
        """Treat the shot as a first frame only: run on without end, and on the plane keep fitting."""
        self.end, self.pause_at, self._has_plan = SHORTEST_TIMELINE, None, False
        self.fps = self.scene.fps or DEFAULT_FPS
        if not (self.world.topology.board or self.scene.view or self.scene.cell):
            self.viewport.toggle_fitting(0)
        self._opened_as = self._choices

    @property
    def is_as_opened(self) -> bool:
        """Whether the user has left the play, the look and the camera alone."""
        return self._choices == self._opened_as

    def restyle(self, **options: object) -> None:
        """Change options that affect only the look."""
        self.scene = merge(options, base=self.scene)

    def fit(self) -> None:
        """Show the whole board, or all the cells."""
        box = self.world.topology.board
        if not box:
            cells = self._with_simulation(lambda simulation: simulation.painter.world.bounds) or EMPTY_VIEW
            box = cells.grown(margin_for(cells))
        self.viewport.fit(box)

    def pattern(self) -> Pattern:
        """Return the cells at the position."""
        return self._with_simulation(lambda simulation: simulation.universe.snapshot())

    def edit(self, change: Callable[[Pattern], Pattern], by_hand: bool = False) -> None:
        """Begin a new run at the position, with what `change` makes of its cells."""
        generation, frame, drawn = self.generation, self.position.frame, by_hand or self.run.drawn

        def edited(simulation: Simulation) -> Run:
            before = simulation.universe.snapshot()
            run = Run(change(before), generation, frame, edited=True, drawn=drawn)
            if (run.pattern.rule, run.pattern.topology) == (before.rule, before.topology):
                simulation.carry_on_with(run)
            else:
                self._check(run.pattern)
            return run

        run = self._with_simulation(edited)
        self.run.forget_after(generation)
        self.runs = bounded((*(older for older in self.runs if older.generation < generation), run))
        self.mark_in = self.mark_in and max(self.mark_in, self.position)
        if self.mark_out and self.mark_out <= self.position:
            self.clear_marks()
        if self.pause_at is None:
            self.end = max(self.end, frame + SHORTEST_TIMELINE)

    def begin_again(self, pattern: Pattern) -> None:
        """Start from generation 0 with other cells, at an even pace."""
        self._check(pattern)
        self.viewport.hold(self.position.frame)
        if self.fps == self.shot.plan.timeline.fps:
            self.fps = self.scene.fps or DEFAULT_FPS  # the film's may have been slowed for being short
        self.runs, self.position = (Run(pattern, edited=True),), Position(0)
        self.timeline, self.end, self.pause_at = even_timeline(self.shot, 0), SHORTEST_TIMELINE, None
        self.clear_marks()

    def state(self) -> WorldState:
        """Return what `restore` needs to come back to this moment."""
        return WorldState(*(getattr(self, name) for name in WorldState._fields))

    def restore(self, state: WorldState) -> None:
        """Go back to an earlier moment, and pause there."""
        topology = self.world.topology
        vars(self).update(state._asdict())
        self.running = False
        if self.world.topology != topology:
            self.fit()

    def refresh(self) -> None:
        """Run the world to the position, and paint the view."""
        self._lay_out()
        if self.viewport.keeps_fitting:
            self._keep_fitting()
        if self._drawn_for != self._wanted:
            self.picture, self._drawn_for = self._paint(), self._wanted
        if self._looked_ahead_for != (self.run, self.end):
            self._look_ahead()

    def give_up(self) -> None:
        """Pause at what is on screen, and ask for no other picture until something changes."""
        super().give_up()
        self.position = max(self.position, self.first) if self.run.generation else self.position
        self.viewport.keeps_fitting = False
        self._drawn_for = self._wanted

    def carry_on_from(self, older: Player) -> None:
        """Also keep the look, and the view if the user has chosen it."""
        super().carry_on_from(older)
        if isinstance(older, WorldPlayer):
            changed = ("theme", "grid") if older.scene is not older.shot.scene else ()
            self.restyle(**{name: getattr(older.scene, name) for name in changed})
            self.viewport = self.viewport if older.viewport.follows_camera else older.viewport

    def close(self) -> None:
        """Stop looking ahead, and let go of the running world."""
        super().close()
        if self._lookahead:
            self._lookahead.cancel()
        self._simulation = self._looked_ahead_for = None

    @property
    def _choices(self) -> object:
        """What the user can set, other than the cells."""
        camera = self.viewport.follows_camera, self.viewport.keeps_fitting
        return self.running, self.looping, self.marked, self.fps, self.scene, camera

    @property
    def _wanted(self) -> object:
        """All that the picture depends on."""
        return self.run, self.position, self.view, self.style, self._bars

    def _check(self, pattern: Pattern) -> None:
        """Refuse a world that cannot be run or drawn, before it takes the place of one that can."""
        launch(pattern, self.scene.engine)
        if self.scene.counts:
            check_countable(pattern.rule)

    def _lay_out(self) -> None:
        """Share the room between the cells and any text. A graph is plotted anew as more of it is known."""
        known = self.is_looking_ahead and 1 + GRAPH_STAGES * self.position.frame // max(self.end, 1)
        if self._laid_out_for != (wanted := (self.style, self.size, self._looked_ahead_for, known)):
            self._laid_out_for, self._bars = wanted, None
            if has_text(self.scene, self.size):
                populations = self.populations(min(self.end + 1, SAMPLES))
                last = self.number_at(Position(self.end))
                self._bars = TextBars(
                    self.scene, self.world, self.style.palette, self.size, last, populations
                )
        taken = self._bars.above + self._bars.below if self._bars else 0
        self.viewport.size = self.size[0], max(self.size[1] - taken, 1)

    def _paint(self) -> Displayed:
        """Return the picture at the position."""
        run, view, bars, generation = self.run, self.view, self._bars, self.generation

        def paint(simulation: Simulation) -> tuple[Indices, int]:
            pixels, painter = simulation.paint(view), simulation.painter
            draw_marks(pixels, marks_over(self.shot, run, painter, generation, view), painter.style.palette)
            return pixels, painter.world.population

        pixels, population = self._with_simulation(paint)
        loading.discount_numpy_work(UNNOTICED_WORK)  # or a light world would stop midway, to load numba
        if bars:
            pixels = bars.around(pixels, generation, population, self.position.frame / max(self.end, 1))
        frame = Frame(generation, pixels, self.style.palette.rgba)
        return Displayed(self.position, frame, population, view, bars.above if bars else 0)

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
        return frames_within(self.timeline, generation - self.timeline.start)

    def _with_simulation(self, use: Callable[[Simulation], Result]) -> Result:
        """Return what `use` makes of the world at the position. Both are done in the background."""
        run, generation, style, view = self.run, self.generation, self.style, self.view
        step = math.ceil(self.timeline.step or 1)
        simulation = self._simulation or Simulation(self.scene.engine, step, bool(self.scene.envelope))
        self._simulation = None  # a job that fails or is cancelled keeps it, and it may be in any state

        def work(job: Job[Any]) -> Result:
            simulation.reach(run, generation, style, view, job)
            return use(simulation)

        result = self._waiter.run(f"Going to generation {generation:,}", work)
        self._simulation = simulation
        return result

    def _keep_fitting(self) -> None:
        """Aim the camera at the action now and then, and move it."""
        now = perf_counter()
        moved = not (self.picture and self.picture.position == self.position) or not self.running
        if moved and now >= self._aimed_at:
            if action := self._with_simulation(lambda simulation: find_action(simulation.universe).box):
                self.viewport.aim(action, self.world.topology.board)
            self._aimed_at = now + max(AIM_EVERY_SECONDS, 4 * (perf_counter() - now))
        self.viewport.glide(self.position.frame, min(now - self._glided_at, 0.1))
        self._glided_at = now

    def _look_ahead(self) -> None:
        """Start filling in the populations of the run's part of the timeline."""
        if self._lookahead:
            self._lookahead.cancel()
        first, count = self.run.frame, min(max(self.end - self.run.frame, 1), SAMPLES)
        frames = (first + (self.end - first) * sample // count for sample in range(count + 1))
        generations = [self.number_at(Position(frame)) for frame in frames]
        self._lookahead = look_ahead(self.run, generations, self.scene.engine, lambda: self.running)
        self._looked_ahead_for = self.run, self.end
