"""The shot's own title, caption and graph, laid out for the window instead of the film."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction.layout import filled
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.overlays.bars import NARROWEST_BAR, CaptionBar, TitleBar
from lifeanim.render.view import Size


def has_text(scene: Scene, room: Size) -> bool:
    """Return whether the options ask for any bar, and there is room for one."""
    return bool(scene.title or scene.caption or scene.graph) and min(room) >= 3 * NARROWEST_BAR


class TextBars:
    """Lays out the bars once, for the widest numbers that are expected."""

    def __init__(
        self,
        scene: Scene,
        world: Pattern,
        palette: Palette,
        room: Size,
        last_generation: int,
        populations: NDArray[np.float64],
    ) -> None:
        """Lay out the bars. `populations` are evenly spread over the timeline, and NaN where unknown."""
        self._scene, self._world = scene, world
        populations = np.nan_to_num(populations)
        title, caption = (
            filled(text or "", scene, world, last_generation, 10 * int(populations.max()))
            for text in (scene.title, scene.caption)
        )
        self._title = TitleBar(room, palette, title, scene.font) if scene.title else None
        self._caption = None
        if scene.caption or scene.graph:
            graph = populations if scene.graph else None
            self._caption = CaptionBar(room, palette, caption, graph, scene.font)
        self.above, self.below = (bar.height if bar else 0 for bar in (self._title, self._caption))

    def around(self, cells: Indices, generation: int, population: int, progress: float) -> Indices:
        """Return the picture of the cells with the bars added."""
        title, caption = (
            filled(text or "", self._scene, self._world, generation, population)
            for text in (self._scene.title, self._scene.caption)
        )
        above = [self._title.draw(title)] if self._title else []
        below = [self._caption.draw(caption, progress)] if self._caption else []
        return np.vstack([*above, cells, *below])
