"""The shot's own title, caption and graph, laid out for the window instead of the film."""

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction.layout import Layout
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.overlays.bars import NARROWEST_BAR, Bar, Moment, TextBar
from lifeanim.render.overlays.fields import fill_fields
from lifeanim.render.overlays.graph import Sparkline
from lifeanim.render.overlays.text import CAPTION_TYPE, TITLE_TYPE, TextStyle, type_size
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
        most = self._values(last_generation, 10 * int(populations.max()))

        def bar(text: str, size: int, bold: bool = False) -> TextBar:
            return TextBar(
                room,
                palette,
                TextStyle(type_size(room, size), scene.font, bold),
                text,
                fill_fields(text, most),
            )

        above: list[Bar] = [bar(scene.title, TITLE_TYPE, True)] if scene.title else []
        below: list[Bar] = []
        if scene.caption or scene.graph:
            below.append(caption := bar(scene.caption or "", CAPTION_TYPE))
        if scene.graph:
            caption.height -= caption.pad * 3 // 4
            below.append(Sparkline(room[0], palette, caption.style, caption.pad, populations))
        self._bars = above, below
        layout = Layout.stacked(room, False, above, below)
        self.above, self.below = layout.cell_area.y, layout.size[1] - layout.cell_area.bottom

    def around(self, cells: Indices, generation: int, population: int, progress: float) -> Indices:
        """Return the picture of the cells with the bars added."""
        layout = Layout.stacked((cells.shape[1], cells.shape[0]), False, *self._bars)
        return layout.pixels(cells, Moment(self._values(generation, population), generation, progress))

    def _values(self, generation: int, population: int) -> dict[str, object]:
        """Return what each field of a text stands for."""
        shown = generation + (self._scene.count_from or 0)
        return {
            "generation": shown,
            "population": population,
            "rule": self._world.rule.name,
            "name": self._world.name or "",
        }
