"""What a shot draws over its cells: counts and labels."""

import logging

from lifeanim.clips.filming.labelling import Labels
from lifeanim.direction.layout import Layout, filled
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.survey import Survey
from lifeanim.options import Scene
from lifeanim.render.colours.palette import Palette
from lifeanim.render.overlays.counts import SMALLEST_COUNTED_CELL, check_countable, count_marks
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.view import View

log = logging.getLogger("lifeanim")


class Overlays:
    """Gives the marks that lie over a shot's cells, under any view."""

    def __init__(self, scene: Scene, survey: Survey, plan: Plan, layout: Layout, palette: Palette) -> None:
        """Plan the labels, and refuse or warn of what cannot be drawn."""
        self._scene, self._pattern = scene, survey.pattern
        self._labels = Labels(scene, survey, plan, layout, palette) if plan.labels else None
        if scene.smooth and plan.timeline.pace is None and plan.timeline.step >= 1:
            log.warning("smooth does nothing at this pace. Give a step below 1, such as 1/8.")
        if scene.counts:
            check_countable(survey.pattern.rule)
            if not plan.camera.zooms and plan.camera.view_at(0).zoom < SMALLEST_COUNTED_CELL:
                log.warning(
                    "counts are not drawn: they need %d pixels a cell. Raise cell, or give a view.",
                    SMALLEST_COUNTED_CELL,
                )

    def counts(self, painter: Painter, view: View, opacity: float = 1) -> list[Mark]:
        """Return the numbers of neighbours in a painter's world, if they were asked for."""
        return (
            count_marks(painter, self._pattern, view, self._scene.font, opacity) if self._scene.counts else []
        )

    def labels(self, cue: Cue, population: int) -> list[Mark]:
        """Return the labels that a cue shows."""

        def fill(template: str) -> str:
            return filled(template, self._scene, self._pattern, int(cue.generation), population)

        return self._labels.marks(cue, fill) if self._labels else []
