"""A small still that stands for a film in the gallery."""

import math
from fractions import Fraction
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image

from lifeanim.export.formats import Target, single_output
from lifeanim.export.plugin import Film
from lifeanim.plan import Director, Thrift
from lifeanim.render.frame import Frame

SIDE = 480  # pixels at most: twice a card's, for dense screens
PARTS = 3  # a film that is no loop is shown a third of the way in, when it has unfolded but not died down


def save_thumbnail(director: Director, path: Path, moving: bool) -> None:
    frame = _telling_frame(director, moving)
    transparent = bool(director.scene.transparent)
    if max(frame.indices.shape) <= SIDE:
        pixels, film = frame.indices, Film(Fraction(1), frame.palette, transparent)
    else:
        image = Image.fromarray(frame.rgba())
        image.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
        pixels, film = np.asarray(image), Film(Fraction(1), None, transparent)
    with single_output(Target(path, "still"), film) as output:
        output.write(pixels)


def _telling_frame(director: Director, moving: bool) -> Frame:
    """Drawn with smaller cells where the scene allows, which stay crisp as a scaled picture would not."""
    if not moving:
        still = director.scene.overlaid({"frames": 1, "until": None, "seamless": None})
        director = Director(still, director.pattern)
    timeline = director.timeline
    shrink = min(Fraction(SIDE, max(director.plan().size)), Fraction(1))
    plan = director.plan(Thrift(shrink, thinning=math.ceil(timeline.frames / (PARTS + 1))))
    first, *later = islice(plan.frames(), 1 if timeline.loop else 2)
    return next(
        (frame for frame in later if ((frame.indices > 0) & (frame.indices != plan.look.palette.grid)).any()),
        first,
    )
