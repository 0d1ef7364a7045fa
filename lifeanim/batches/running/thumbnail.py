"""A small still that stands for a film in the gallery."""

import math
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from lifeanim.clips import Clip
from lifeanim.direction.reduction import Reduction
from lifeanim.export.output import single_output
from lifeanim.export.plugin import EncodeSettings
from lifeanim.export.target import Target
from lifeanim.render.frame import Frame

SIDE = 480  # pixels at most: twice a card's, for dense screens
PARTS = 3  # a film that is no loop is shown a third of the way in, when it has unfolded but not died down


def save_thumbnail(clip: Clip, path: Path, moving: bool) -> None:
    """Write the thumbnail of a film, or of its still if it is not `moving`."""
    frame = _telling_frame(clip if moving else clip.still(beside_film=False), moving)
    transparent = bool(clip.scene.transparent)
    if max(frame.indices.shape) <= SIDE:
        pixels, settings = frame.indices, EncodeSettings(Fraction(1), frame.palette, transparent)
    else:
        image = Image.fromarray(frame.rgba())
        image.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
        pixels, settings = np.asarray(image), EncodeSettings(Fraction(1), None, transparent)
    with single_output(Target.checked(path), settings) as output:
        output.write(pixels)


def _telling_frame(clip: Clip, moving: bool) -> Frame:
    """Return the frame to show, drawn with smaller cells, which stay crisp as a scaled picture would not."""
    shrink = min(Fraction(SIDE, max(clip.size)), Fraction(1))
    small = clip.reduced(Reduction(shrink, frame_stride=math.ceil((clip.frame_count or 1) / (PARTS + 1))))
    first, *later = islice(small.frames(), 2 if moving and not clip.loops else 1)
    return next((frame for frame in later if frame.population), first)
