"""The counts and the labels that lie over the window's cells."""

from functools import lru_cache

from lifeanim.clips import Shot
from lifeanim.clips.filming.labelling import Labels
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.overlays.counts import count_marks
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.view import View
from lifeanim.viewer.window.playing.run import Run


def marks_over(shot: Shot, run: Run, painter: Painter, generation: int, view: View) -> list[Mark]:
    """Return the counts, and the labels unless the cells that they describe have been edited."""
    scene = shot.scene
    marks = count_marks(painter, run.pattern, view, scene.font) if scene.counts else []
    if scene.labels and not run.edited:
        marks += _labels(shot, painter.style).marks(
            shot.plan.cue_for(generation, view), shot.simulation.text_values(painter.world, generation)
        )
    return marks


@lru_cache(maxsize=1)
def _labels(shot: Shot, style: RasterStyle) -> Labels:
    """Return a shot's labels in the colours of a style."""
    return Labels(shot.simulation, shot.plan, shot.layout, style)
