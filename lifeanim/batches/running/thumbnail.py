"""Makes the small still that stands for a film in the gallery, and picks the colour to show it on."""

import math
from fractions import Fraction
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifeanim.clips import Clip
from lifeanim.clips.timing import Timing
from lifeanim.direction.reduction import Reduction
from lifeanim.export.output import single_output
from lifeanim.export.plugins.base import EncodeSettings
from lifeanim.export.target import Target
from lifeanim.render.frame import Frame

SIDE = 480  # pixels at most: twice a card's, for dense screens
MOMENTS = 8  # that are compared, spread evenly through the film
LIGHT_BACKDROP, DARK_BACKDROP = "#f2f2f2", "#16161c"  # for transparent films
_LUMA = np.array([0.2126, 0.7152, 0.0722])

Moment = Literal["first", "fullest", "last"]


def save_thumbnail(clip: Clip, path: Path, moment: Moment) -> str:
    """Write the thumbnail of a film, and return the colour to show it on."""
    frame = _frame_at(moment, clip)
    transparent = bool(clip.options.transparent)
    if max(frame.indices.shape) <= SIDE:
        pixels, settings = frame.indices, EncodeSettings(Timing(Fraction(1)), frame.palette, transparent)
    else:
        image = Image.fromarray(frame.rgba())
        image.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
        pixels, settings = np.asarray(image), EncodeSettings(Timing(Fraction(1)), None, transparent)
    with single_output(Target.checked(path), settings) as output:
        output.write(pixels)
    return _backdrop_for(frame) if transparent else "#" + bytes(frame.palette[0, :3]).hex()


def _frame_at(moment: Moment, clip: Clip) -> Frame:
    """Return the frame to show, drawn with smaller cells, which stay crisp as a scaled picture would not.

    The fullest moment is never the start, when a seed has not grown and every soup is the same noise. An
    empty last frame gives way to the fullest, and an empty fullest to the first.
    """
    shrink = min(Fraction(SIDE, max(clip.size)), Fraction(1))
    if moment == "last":
        last = next(clip.reduced(Reduction(shrink)).frames(clip.timing.frame_count - 1))
        if last.population:
            return last
    stride = math.ceil(clip.timing.frame_count / (MOMENTS + 1))
    frames = clip.reduced(Reduction(shrink, frame_stride=stride)).frames()
    best, most = next(frames), 0.0
    if moment == "first":
        return best
    for frame in frames:
        # A camera that zooms fills the picture at every moment, so there the cells are counted.
        fullness = frame.population if clip.info.camera_moves else frame.population and _contrast(frame)
        if fullness > most:
            best, most = frame, fullness
    return best


def _contrast(frame: Frame) -> float:
    """Return how much a frame differs from its background. Faint trails and grid lines count for little."""
    contrast = np.abs(frame.palette[:, :3].astype(float) - frame.palette[0, :3]).max(axis=1) ** 2
    return float(_pixel_counts(frame) @ contrast)


def _backdrop_for(frame: Frame) -> str:
    """Return the backdrop against which the cells of a transparent frame stand out."""
    weights = _pixel_counts(frame) * frame.palette[:, 3]
    brightness = weights @ (frame.palette[:, :3] @ _LUMA) / max(weights.sum(), 1)
    return LIGHT_BACKDROP if brightness < 128 else DARK_BACKDROP


def _pixel_counts(frame: Frame) -> NDArray[np.intp]:
    """Return how many pixels have each colour of the palette."""
    return np.bincount(frame.indices.ravel(), minlength=len(frame.palette))
