"""A scene with every choice made, and the stream of frames that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifeanim.engines import launch
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.plan.timeline import Timeline
from lifeanim.render.band import Band, fill_caption
from lifeanim.render.camera import Camera
from lifeanim.render.frame import Frame
from lifeanim.render.painter import Painter
from lifeanim.render.raster import Look
from lifeanim.render.view import Size, View
from lifeanim.scene import Scene


@dataclass(frozen=True)
class Plan:
    scene: Scene
    pattern: Pattern
    timeline: Timeline
    camera: Camera  # by beat
    look: Look
    clip: Box | None  # the board or the user's view, outside which nothing is drawn
    band: Band | None
    size: Size  # of the output, with the band and the margins of any axes

    def view(self, frame: int) -> View:
        return self.camera(self.timeline.beat(frame))

    def frames(self, count: int | None = None) -> Iterator[Frame]:
        """The film, or `count` frames, which may run on past its end."""
        timeline, pattern = self.timeline, self.pattern
        lead = 0
        if (loop := timeline.loop) and (lead := loop.lead):
            # Set back by as far as it flies unseen, a ship arrives where it was.
            dx, dy = (-shift * (lead // loop.period) for shift in loop.displacement)
            pattern = pattern.moved(dx, dy) if dx or dy else pattern
        painter = Painter(launch(pattern, self.scene.engine), self.look, self.clip)
        count = timeline.frames if count is None else count
        for frame in range(count):
            beat = timeline.beat(frame)
            generation = timeline.generation(beat)
            if generation + lead > painter.universe.generation:
                painter.advance_to(generation + lead, self._soon_seen(frame, count))
            pixels = painter.paint(self.camera(beat))
            if self.band:
                population = painter.universe.population if self.scene.caption else 0
                text = caption_text(self.scene, pattern, generation, population)
                pixels = np.vstack([pixels, self.band.draw(text, min(beat / max(timeline.beats - 1, 1), 1))])
            yield Frame(generation, pixels, self.look.palette.rgba)

    def _soon_seen(self, first: int, count: int) -> Box | None:
        """The cells of every frame whose shades depend on the generations up to this frame's."""
        timeline, memory = self.timeline, self.look.palette.memory
        if not memory:
            return None
        horizon = timeline.generation(timeline.beat(first)) + memory
        seen, previous = None, None
        for frame in range(first, count):
            if timeline.generation(timeline.beat(frame)) >= horizon:
                break
            view = self.view(frame)
            if view.zoom >= 1 and view is not previous:
                wider = view.cells.union(seen)
                if wider.area > 4 * (view.width + 2) * (view.height + 2):
                    break  # a pan too fast to see a trail in
                seen, previous = wider, view
        return seen


def caption_text(scene: Scene, pattern: Pattern, generation: int, population: int) -> str:
    values = {
        "generation": f"{generation:,}",
        "population": f"{population:,}",
        "rule": pattern.rule.name,
        "name": pattern.name or "",
    }
    return fill_caption(scene.caption or "", values)
