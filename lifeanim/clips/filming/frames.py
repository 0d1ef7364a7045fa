"""Runs a pattern along a plan, and draws each frame."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce

import numpy as np

from lifeanim.clips.filming.overlays import Overlays
from lifeanim.direction.layout import Layout, field_values
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.timeline import Loop
from lifeanim.engines import launch
from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.render.camera import EASINGS
from lifeanim.render.cells import growth
from lifeanim.render.cells.envelope import Envelope, check_envelope_length
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.drawing import draw_indexed
from lifeanim.render.frame import Frame, Subject
from lifeanim.render.overlays.bars import TextBar
from lifeanim.render.overlays.fields import fill_fields
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.picture import Part, Picture, ShadedCells

FASTEST_PAN = 4  # pictures' worth of cells that are followed for their trails: a faster pan shows none
# With `smooth` and `counts`, the stretches of a generation in which the numbers go, the cells change and the
# next numbers come. Before these, the numbers stay to be read.
COUNTS_GO, CELLS_CHANGE, COUNTS_COME = (0.62, 0.74), (0.6, 0.92), (0.88, 1)


@dataclass(frozen=True, eq=False)
class Filming:
    """All that is needed to draw the frames of a shot."""

    scene: Scene
    pattern: Pattern
    plan: Plan
    style: RasterStyle
    layout: Layout
    overlays: Overlays

    def frames(self, first: int) -> Iterator[Frame]:
        """Yield each frame from number `first`."""
        run, layout, palette = _Run(self), self.layout, self.style.palette
        replay = _Replay(run.pattern, self.scene.engine, run.painter.world)
        has_text = bool(self.scene.title or self.scene.caption or self.plan.labels)
        for number in range(first, self.plan.timeline.frames):
            cue = self.plan.cue(number)
            run.advance(cue, number)
            generation, population = int(cue.generation), run.painter.world.population if has_text else 0
            pixels = draw_indexed(run.picture(cue, population))
            if bars := self._bars(generation, population):
                cells, pixels = pixels, np.zeros(layout.size[::-1], np.uint8)
                pixels[layout.cell_area.y : layout.cell_area.bottom] = cells
                for bar, text in bars:
                    pixels[layout.top_of(bar) :][: bar.height] = bar.draw(text, cue.progress)
            subject = Subject(cue.view, self.plan.crop, partial(replay.at, generation + run.lead))
            yield Frame(generation, pixels, palette.rgba, subject)

    def pictures(self, numbers: Iterable[int]) -> Iterator[Picture]:
        """Yield the pictures of these frames, whose numbers must not fall."""
        run, layout, palette = _Run(self), self.layout, self.style.palette
        for number in numbers:
            cue = self.plan.cue(number)
            run.advance(cue, number)
            generation, population = int(cue.generation), run.painter.world.population
            parts = [Part(*layout.cell_area[:2], run.picture(cue, population))]
            for bar, text in self._bars(generation, population):
                parts.append(Part(0, layout.top_of(bar), bar.picture(text, cue.progress)))
            fields = field_values(self.scene, self.pattern, generation, population)
            yield Picture(layout.size, palette, parts=tuple(parts), fields=fields)

    def _bars(self, generation: int, population: int) -> list[tuple[TextBar, str]]:
        """Return the title and the caption, if there are any, each with its text."""
        bars = (self.layout.title_bar, self.scene.title), (self.layout.caption_bar, self.scene.caption)
        values = partial(field_values, self.scene, self.pattern, generation, population)
        return [(bar, fill_fields(text or "", values())) for bar, text in bars if bar]


class _Run:
    """One pass through a shot's frames."""

    def __init__(self, filming: Filming) -> None:
        self._filming, self._timeline = filming, filming.plan.timeline
        self.lead = _unseen_generations(filming.plan, bool(filming.style.palette.envelope))
        self.pattern = _moved_back(filming.pattern, self._timeline.loop, self.lead)
        self.painter = self._new_painter()

    def advance(self, cue: Cue, number: int) -> None:
        """Bring the world to the cue of frame `number`, and a second one past it if cells are growing."""
        self._advance(self.painter, int(cue.generation), number)
        if self._filming.scene.smooth and cue.generation % 1:
            self._advance(self._painter_ahead, int(cue.generation) + 1, number)

    def picture(self, cue: Cue, population: int) -> Picture:
        """Return the cells of the cue that was reached, and what lies over them."""
        overlays, view = self._filming.overlays, cue.view
        cells = self.painter.cells(view)
        if self._filming.scene.smooth and (phase := cue.generation % 1):
            cells, counts = self._between_generations(cells, float(phase))
        else:
            counts = overlays.counts(self.painter, view)
        marks = (*counts, *overlays.labels(cue, population))
        return Picture((view.width, view.height), self._filming.style.palette, cells, marks)

    @cached_property
    def _painter_ahead(self) -> Painter:
        """A second painter, which keeps one generation ahead."""
        return self._new_painter()

    def _new_painter(self) -> Painter:
        """Return a painter at generation 0."""
        scene, plan, envelope = self._filming.scene, self._filming.plan, None
        if scene.envelope:
            check_envelope_length(plan.timeline.generation(plan.timeline.source_frames - 1))
            envelope = Envelope(_cells_ever_shown(plan), self.pattern.rule)
        return Painter(launch(self.pattern, scene.engine), self._filming.style, plan.crop, envelope)

    def _advance(self, painter: Painter, generation: int, number: int) -> None:
        """Bring a painter to a generation of the film, for frame `number` and those after it."""
        if generation + self.lead > painter.world.generation:
            soon = _cells_soon_shown(self._filming.plan, number, painter.style.palette.history_length)
            painter.advance_to(generation + self.lead, soon)

    def _between_generations(self, before: ShadedCells, phase: float) -> tuple[ShadedCells, list[Mark]]:
        """Return the cells and their counts at a share of the way to the next generation."""
        view, now, ahead, overlays = before.view, self.painter, self._painter_ahead, self._filming.overlays
        going, coming = _eased(phase, COUNTS_GO), _eased(phase, COUNTS_COME)
        counts = overlays.counts(ahead, view, coming) if coming else overlays.counts(now, view, 1 - going)
        share = _eased(phase, CELLS_CHANGE if self._filming.scene.counts else (0, 1))
        if share in (0, 1):
            return ahead.cells(view) if share else before, counts
        if view.zoom < growth.SMALLEST_GROWING_CELL:
            return growth.faded(before, ahead.cells(view), share), counts
        was, will_be = (
            one.world.window(view.cells) & self.pattern.rule.counted_bits != 0 for one in (now, ahead)
        )
        return growth.between(before, ahead.cells(view), will_be & ~was, was & ~will_be, share), counts


class _Replay:
    """Gives the world at any generation, so that a frame need hold no cells until it is asked for them."""

    def __init__(self, pattern: Pattern, engine: str | None, filmed: World | None = None) -> None:
        self._pattern, self._engine, self._filmed = pattern, engine, filmed
        self._spare: World | None = None

    def at(self, generation: int) -> World:
        """Return the world that is being filmed if it is still there, and else run a second one."""
        if self._filmed and self._filmed.generation == generation:
            return self._filmed
        if not self._spare or self._spare.generation > generation:
            self._spare = launch(self._pattern, self._engine)
        self._spare.advance(generation - self._spare.generation)
        return self._spare

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle without the running worlds, so that a frame can be sent to another process."""
        return _Replay, (self._pattern, self._engine)


def _unseen_generations(plan: Plan, has_envelope: bool) -> int:
    """Return the generations that a loop runs unseen. A ship's envelope must first leave the picture."""
    loop = plan.timeline.loop
    if not (loop and loop.lead and has_envelope and any(loop.displacement)):
        return loop.lead if loop else 0
    cells = plan.camera.view_at(0).cells
    return loop.lead + loop.period * (max(cells[2:]) // max(map(abs, loop.displacement)) + 1)


def _moved_back(pattern: Pattern, loop: Loop | None, lead: int) -> Pattern:
    """Return a ship moved back by as far as it flies unseen, so that it arrives where it was."""
    if not (loop and lead and any(loop.displacement)):
        return pattern
    return pattern.moved(*(-shift * (lead // loop.period) for shift in loop.displacement))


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


def _eased(phase: float, stretch: tuple[float, float]) -> float:
    """Return a share that rises gently from 0 to 1 as `phase` goes through a stretch."""
    share = min(max((phase - stretch[0]) / (stretch[1] - stretch[0]), 0), 1)
    return EASINGS["smooth"](share)
