"""Runs a pattern along a plan, and draws each frame."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np

from lifeanim.direction.layout import Layout, filled
from lifeanim.direction.plan import Plan
from lifeanim.direction.timeline import Loop
from lifeanim.engines import launch
from lifeanim.engines.world import World
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.life.recording import RunEnded
from lifeanim.options import Scene
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.render.exposure import Exposure, check_exposable
from lifeanim.render.frame import Frame, Subject
from lifeanim.render.painter import Painter
from lifeanim.render.raster import RasterStyle

FASTEST_PAN = 4  # pictures' worth of cells that are followed for their trails: a faster pan shows none


def film(
    scene: Scene, pattern: Pattern, plan: Plan, style: RasterStyle, layout: Layout, first: int
) -> Iterator[Frame]:
    """Yield the frames of a plan, from number `first`."""
    timeline, lead = plan.timeline, _lead(scene, plan)
    pattern = _set_back(pattern, timeline.loop, lead)
    exposure = None
    if scene.envelope:
        if timeline.source_frames < MAX_FRAMES:  # else it is a stream, whose end is not known
            check_exposable(timeline.generation(timeline.source_frames - 1))
        exposure = Exposure(_ever_seen(plan), pattern.rule)
    painter = Painter(launch(pattern, scene.engine), style, plan.crop, exposure)
    replay = _Replay(pattern, scene.engine, painter.world)
    for number in range(first, timeline.frames):
        source_frame = timeline.source_frame(number)
        generation, view = timeline.generation(source_frame), plan.camera.view_at(source_frame)
        if generation + lead > painter.world.generation:
            try:
                painter.advance_to(generation + lead, _soon_seen(plan, number, style.palette.history_length))
            except RunEnded:  # the boards of a generator are filmed until they end
                return
        pixels = painter.paint(view)
        population = painter.world.population if scene.caption or scene.title else 0
        if title_bar := layout.title_bar:
            pixels = np.vstack(
                [title_bar.draw(filled(scene.title or "", scene, pattern, generation, population)), pixels]
            )
        if bar := layout.caption_bar:
            text = filled(scene.caption or "", scene, pattern, generation, population)
            pixels = np.vstack([pixels, bar.draw(text, source_frame / max(timeline.source_frames - 1, 1))])
        subject = Subject(view, plan.crop, partial(replay.at, generation + lead))
        yield Frame(generation, pixels, style.palette.rgba, subject)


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


def _lead(scene: Scene, plan: Plan) -> int:
    """Return the generations that a loop runs unseen. A ship's envelope must first leave the picture."""
    loop = plan.timeline.loop
    if not (loop and loop.lead and scene.envelope and any(loop.displacement)):
        return loop.lead if loop else 0
    cells = plan.camera.view_at(0).cells
    return loop.lead + loop.period * (max(cells[2:]) // max(map(abs, loop.displacement)) + 1)


def _set_back(pattern: Pattern, loop: Loop | None, lead: int) -> Pattern:
    """Return a ship moved back by as far as it flies unseen, so that it arrives where it was."""
    if not (loop and lead and any(loop.displacement)):
        return pattern
    return pattern.moved(*(-shift * (lead // loop.period) for shift in loop.displacement))


def _ever_seen(plan: Plan) -> Box:
    """Return the cells that any frame shows."""
    frames = range(plan.timeline.source_frames if plan.camera.moves else 1)
    seen = reduce(Box.union, (plan.camera.view_at(frame).cells for frame in frames))
    return (plan.crop and plan.crop.overlap(seen)) or seen


def _soon_seen(plan: Plan, first: int, history_length: int) -> Box | None:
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
