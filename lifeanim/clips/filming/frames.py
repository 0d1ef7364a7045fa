"""Runs a simulation along a plan, and draws each frame."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from lifeanim.clips.filming.drawing import Drawer, Drawing
from lifeanim.direction.plan import Cue, Plan
from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.render.cells.envelope import Envelope, check_envelope_length
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.frame import Frame, Subject
from lifeanim.render.painter import Painter
from lifeanim.render.picture import Picture

FASTEST_PAN = 4  # pictures' worth of cells that are followed for their trails: a faster pan shows none


@dataclass(frozen=True, eq=False)
class Filming:
    """All that is needed to draw the frames of a shot."""

    drawer: Drawer
    plan: Plan
    style: RasterStyle

    def frames(self, first: int) -> Iterator[Frame]:
        """Yield each frame from number `first`."""
        replay = _Replay(self._launcher, self.drawer.simulation.cells_in)
        for cue, world, drawing in self._drawings(range(first, self.plan.timeline.frames), False):
            replay.filmed, at = world, world.generation
            cells, population = partial(replay.cells, at), partial(replay.population, at)
            subject = Subject(cue.view, self.plan.crop, cells, population, drawing.layout.cell_area)
            yield drawing.frame(int(cue.generation), subject)

    def pictures(self, numbers: Iterable[int]) -> Iterator[Picture]:
        """Yield the pictures of these frames, whose numbers must not fall."""
        return (drawing.picture() for _, _, drawing in self._drawings(numbers, True))

    def _drawings(self, numbers: Iterable[int], all_values: bool) -> Iterator[tuple[Cue, World, Drawing]]:
        """Yield the cue, the world and the drawing of each of these frames."""
        painter, ahead = self._new_painter(), None
        for number in numbers:
            cue = self.plan.cue(number)
            self._advance(painter, int(cue.generation), number)
            is_between = self.drawer.simulation.options.smooth and cue.generation % 1
            if is_between:
                ahead = ahead or self._new_painter()
                self._advance(ahead, int(cue.generation) + 1, number)
            yield (
                cue,
                painter.world,
                self.drawer.draw(painter, cue, ahead if is_between else None, all_values),
            )

    @property
    def _lead(self) -> int:
        """The generations that a loop runs unseen. A ship's envelope must first leave the picture."""
        loop = self.plan.timeline.loop
        if not (loop and loop.lead):
            return 0
        if not (self.style.palette.envelope and any(loop.displacement)):
            return loop.lead
        cells = self.plan.camera.view_at(0).cells
        return loop.lead + loop.period * (max(cells[2:]) // max(map(abs, loop.displacement)) + 1)

    @property
    def _launcher(self) -> Callable[[], World]:
        """What starts a world. A ship starts as far back as it flies unseen."""
        loop = self.plan.timeline.loop
        turns, (dx, dy) = (self._lead // loop.period, loop.displacement) if loop else (0, (0, 0))
        return self.drawer.simulation.launcher((-dx * turns, -dy * turns))

    def _new_painter(self) -> Painter:
        """Return a painter at generation 0."""
        simulation, plan, envelope = self.drawer.simulation, self.plan, None
        if simulation.options.envelope:
            check_envelope_length(plan.timeline.generations_spanned[-1])
            envelope = Envelope(_cells_ever_shown(plan), simulation.are_alive)
        return Painter(self._launcher(), self.style, plan.crop, envelope)

    def _advance(self, painter: Painter, generation: int, number: int) -> None:
        """Bring a painter to a generation of the film, for frame `number` and those after it."""
        goal = generation + self._lead
        if goal > painter.world.generation:
            painter.advance_to(goal, _cells_soon_shown(self.plan, number, self.style.palette.history_length))


class _Replay:
    """Reads the world at any generation, so that a frame need hold no cells until it is asked for them."""

    def __init__(self, launch: Callable[[], World], read_cells: Callable[[Any, Box], Any]) -> None:
        self._launch, self._read_cells = launch, read_cells
        self.filmed: World | None = None
        self._spare: World | None = None

    def cells(self, generation: int, box: Box) -> Any:
        """Return the cells in a box."""
        return self._read_cells(self._at(generation), box)

    def population(self, generation: int) -> int:
        """Return the population."""
        return self._at(generation).population

    def _at(self, generation: int) -> World:
        """Return the world that is being filmed if it is still there, and else run a second one."""
        if self.filmed and self.filmed.generation == generation:
            return self.filmed
        if not self._spare or self._spare.generation > generation:
            self._spare = self._launch()
        self._spare.advance(generation - self._spare.generation)
        return self._spare

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle without the running worlds, so that a frame can be sent to another process."""
        return _Replay, (self._launch, self._read_cells)


def _cells_ever_shown(plan: Plan) -> Box:
    """Return the cells that any frame shows."""
    frames = range(plan.timeline.source_frames if plan.camera.moves else 1)
    seen = reduce(Box.union, (plan.camera.view_at(frame).cells for frame in frames))
    return (plan.crop and plan.crop.overlap(seen)) or seen


def _cells_soon_shown(plan: Plan, first: int, history_length: int) -> Box | None:
    """Return the cells of every frame whose shades depend on the generations up to frame `first`."""
    timeline = plan.timeline
    horizon = timeline.generation(timeline.source_frame(first)) + history_length
    seen = None
    for number in range(first, timeline.frames if plan.camera.moves else first + 1):
        source_frame = timeline.source_frame(number)
        if timeline.generation(source_frame) >= horizon:
            break
        view = plan.camera.view_at(source_frame)
        if view.zoom >= 1:
            wider = view.cells.union(seen)
            if wider.area > FASTEST_PAN * (view.width + 2) * (view.height + 2):
                break
            seen = wider
    return seen
