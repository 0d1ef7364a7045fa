"""The world in the window: its time, its looks and what is drawn on it. No screen is needed."""

from bisect import bisect_right
from collections import deque
from dataclasses import replace
from fractions import Fraction

import numpy as np

from lifeanim import sources
from lifeanim.clips import Shot
from lifeanim.direction.style import choose_style
from lifeanim.direction.taste import DEFAULT_FPS
from lifeanim.direction.zoom import margin_for
from lifeanim.engines import launch
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.limits import REACH
from lifeanim.life.pattern import Pattern
from lifeanim.options import merge
from lifeanim.render.painter import Painter
from lifeanim.render.palette import Indices
from lifeanim.render.theme import THEMES
from lifeanim.render.view import View
from lifeanim.viewer.history import MOST_CELLS, Checkpoint, History, Moment, UndoStack
from lifeanim.viewer.viewport import Viewport

CHECKPOINT_EVERY = 64  # source_frames
GRAPHED = 600  # frames
LARGEST_SOUP = 512  # cells along a side, on the plane
_SPEEDS = [*map(Fraction, (0.25, 0.5, 1, 2, 3, 5, 10, 15, 20, 30, 60, 120, 250, 500, 1000, 2500, 10_000))]


class Editor:
    """Plays the plan's frames, and on past their end. A film of a given length pauses there."""

    def __init__(self, shot: Shot) -> None:
        plan = shot.plan
        self.scene, self._timeline = shot.scene, plan.timeline
        self.viewport = Viewport(plan.camera, steady=not plan.camera.zooms)
        self.fps = self.scene.fps or DEFAULT_FPS
        self.running = shot.pattern.population > 0
        self.populations: deque[int] = deque(maxlen=GRAPHED)
        self._last_source_frame = (
            plan.timeline.source_frames - 1 if self.scene.has_length and not self.scene.seamless else None
        )
        self.world, self._style = shot.pattern, shot.style
        self._undo_stack = UndoStack()
        self._pending: list[Cells] = []

        start = plan.timeline.start if self.scene.seamless else self.scene.start or 0
        self._history = History.beginning(shot.pattern)
        self._first_generation = start
        self._seek(0)

    @property
    def generation(self) -> int:
        return self._launched_at + self._painter.world.generation

    @property
    def population(self) -> int:
        return self.painter.world.population

    @property
    def painter(self) -> Painter:
        self._apply_drawing()
        return self._painter

    @property
    def view(self) -> View:
        return self.viewport.view(self.source_frame)

    @property
    def step(self) -> Fraction:
        """Generations a source_frame."""
        return self._timeline.step or Fraction(1)

    def pattern(self) -> Pattern:
        return self.painter.world.snapshot()

    def paint(self) -> Indices:
        return self.painter.paint(self.view)

    def play(self, source_frames: int) -> None:
        """Cells drawn since the last frame land after the move, so that they are seen before they die."""
        source_frame = self.source_frame + source_frames
        if (
            self._last_source_frame is not None
            and self.source_frame < self._last_source_frame <= source_frame
        ):
            source_frame, self.running = self._last_source_frame, False
        self._run_to(source_frame)

    def step_forward(self) -> None:
        self._pause()
        ahead = range(self.source_frame, self.source_frame + 2**25)
        self._run_to(self.source_frame + bisect_right(ahead, self.generation, key=self._generation_at))

    def step_back(self) -> None:
        self._pause()
        earlier = bisect_right(range(self.source_frame), self.generation - 1, key=self._generation_at) - 1
        if earlier < self._history.checkpoints[0].source_frame:
            raise LifeanimError(
                "History ends here. Home returns to the start." if self.source_frame else "This is the start."
            )
        self._go_back(earlier)

    def restart(self) -> None:
        self._pause()
        self._go_back(0)

    def change_speed(self, faster: bool) -> None:
        beyond = [speed for speed in _SPEEDS if (speed > self.fps if faster else speed < self.fps)]
        self.fps = beyond[0 if faster else -1] if beyond else self.fps

    def begin_edit(self) -> None:
        """Whatever is drawn from here to the next edit is undone together."""
        self._undo_stack.remember(self._now())

    def draw(self, cells: Cells) -> None:
        """Cells of state 0 erase. They are gathered, so a drag costs one relaunch a frame."""
        self._pending.append(self.within_world(cells))

    def within_world(self, cells: Cells) -> Cells:
        return cells.where(cells.inside(self._extent))

    def clear(self) -> None:
        self._pause()
        self._begin_again(Cells.of())

    def new_soup(self, seed: int) -> str:
        """Fills the board, or on the plane the middle of the view. Gives the soup as a source."""
        box = self.world.topology.board
        if not box:
            seen = self.view.cells.overlap(self._extent) or Box(0, 0, 1, 1)
            side = max(min(min(seen.width, seen.height) * 2 // 3, LARGEST_SOUP), 1)
            box = Box(seen.x + (seen.width - side) // 2, seen.y + (seen.height - side) // 2, side, side)
        source, options = f"soup:{box.width}x{box.height}", self.scene.world()
        soup = sources.load(source, seed=seed, density=options["density"], symmetry=options["symmetry"])
        self._begin_again(soup.cells.expanded().moved(box.x, box.y))
        return source

    def undo(self) -> None:
        self._restore(self._undo_stack.undo(self._now()), "Nothing to undo.")

    def redo(self) -> None:
        self._restore(self._undo_stack.redo(self._now()), "Nothing to redo.")

    def fit(self) -> None:
        cells = self.painter.world.bounds or Box(0, 0, 40, 20)
        self.viewport.fit(self.world.topology.board or cells.grown(margin_for(cells)))

    def next_theme(self) -> str:
        names, theme = list(THEMES), self._style.palette.theme
        now = next((n for n, name in enumerate(names) if THEMES[name] == theme), -1)
        self._restyle(theme=(name := names[(now + 1) % len(names)]))
        return name

    def toggle_grid(self) -> None:
        self._restyle(grid=self.view.zoom < self._style.grid_from)

    @property
    def _extent(self) -> Box:
        return self.world.topology.extent(REACH)

    def _generation_at(self, source_frame: int) -> int:
        return self._first_generation + self._timeline.elapsed(source_frame)

    def _pause(self) -> None:
        self._apply_drawing()
        self.running = False

    def _now(self) -> Moment:
        self._apply_drawing()
        return Moment(self._history, self.source_frame, self._first_generation)

    def _restore(self, moment: Moment | None, otherwise: str) -> None:
        if not moment:
            raise LifeanimError(otherwise)
        self._history, source_frame, self._first_generation = moment
        self.running = False
        self._seek(source_frame)

    def _go_back(self, source_frame: int) -> None:
        if any(
            checkpoint.drawn and checkpoint.source_frame > source_frame
            for checkpoint in self._history.checkpoints
        ):
            self.begin_edit()  # or the drawing would be lost
        self._history = self._history.up_to(source_frame)
        self._seek(source_frame)

    def _begin_again(self, cells: Cells) -> None:
        self.begin_edit()
        self.viewport.hold(self.source_frame)
        self._history = History.beginning(replace(self.world, cells=cells, name=None))
        self._first_generation, self._last_source_frame = 0, None
        self._seek(0)

    def _seek(self, source_frame: int) -> None:
        checkpoint = self._history.checkpoint_before(
            self._generation_at(source_frame) - self._style.palette.history_length
        )
        universe = launch(checkpoint.pattern, self.scene.engine)
        self._painter = Painter(universe, self._style, self.world.topology.board)
        self._launched_at = checkpoint.generation
        self.populations.clear()
        self._run_to(source_frame)

    def _run_to(self, source_frame: int) -> None:
        view, goal = self.viewport.view(source_frame), self._generation_at(source_frame) - self._launched_at
        if goal > self._painter.world.generation:
            self._painter.advance_to(goal, view.cells if view.zoom >= 1 else None)
        self.source_frame, universe = source_frame, self._painter.world
        self.populations.append(universe.population)
        if (
            source_frame >= self._history.checkpoints[-1].source_frame + CHECKPOINT_EVERY
            and self.populations[-1] <= MOST_CELLS // 2
        ):
            self._history = self._history.including(
                Checkpoint(source_frame, self.generation, universe.snapshot())
            )

    def _apply_drawing(self) -> None:
        if not self._pending:
            return
        strokes, self._pending = self._pending, []
        before = self._painter.world.snapshot()
        layers = [(cells.xs, cells.ys, cells.states) for cells in (before.cells.expanded(), *strokes)]
        after = replace(before, cells=Cells.of(*map(np.concatenate, zip(*layers, strict=True))), name=None)
        self._launched_at = self.generation
        self._painter.swap(launch(after, self.scene.engine))
        self._history = self._history.including(
            Checkpoint(self.source_frame, self.generation, after, drawn=True)
        )

    def _restyle(self, **options: object) -> None:
        self.scene = merge(options, base=self.scene)
        self._style = choose_style(self.scene, self.world, zooms=self.scene.zooms)
        if "theme" in options:
            self._painter = Painter(self._painter.world, self._style, self._painter.crop)
        self._painter.style = self._style
