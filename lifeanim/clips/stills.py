"""Chooses what a still file shows of a film: one frame, or a sheet of several."""

import logging

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.base import with_each_shot
from lifeanim.clips.composites.sheet import Sheet
from lifeanim.clips.shot import Shot
from lifeanim.render.colours.theme import PAPER_THEME

log = logging.getLogger("lifeanim")


def still_of(clip: Clip, is_vector: bool, beside_film: bool) -> Clip:
    """Return the clip whose first frame is a film's still. `beside_film` if both are being saved."""
    shown = with_each_shot(clip, _on_paper) if is_vector else clip
    return Sheet.of(shown) if clip.options.sheet else shown.still(beside_film)


def warn_if_sheet_is_unused(clip: Clip) -> None:
    """Warn of the `sheet` option of a film that is saved with no still."""
    if clip.options.sheet and not isinstance(clip, Sheet):
        log.warning("sheet is only for a .png, .svg or .pdf file, and none is being saved.")


def _on_paper(shot: Shot) -> Shot:
    """Return a model, or a pattern with a legend or curves, on a white page."""
    if shot.simulation.pattern and not shot.simulation.has_margin:
        return shot
    shot = shot if shot.options.theme else shot.with_options({"theme": PAPER_THEME})
    return shot.with_simulation(on_paper=True)
