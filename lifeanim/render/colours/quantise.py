"""Reduces an RGBA picture to a palette."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifeanim.render.colours.palette import MOST_ENTRIES

PHOTOGRAPHIC = 16 * MOST_ENTRIES  # colours: past this many, the commonest ones say little of a picture


def quantise(rgba: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Return palette indices, and the palette as RGBA rows.

    The commonest colours stay exact, and any other takes the nearest of them.
    """
    packed = np.ascontiguousarray(rgba).view(np.uint32).ravel()
    run_starts = np.flatnonzero(np.diff(packed, prepend=~packed[:1]))
    lengths = np.diff(run_starts, append=len(packed))
    distinct, of_run = np.unique(packed[run_starts], return_inverse=True)
    if len(distinct) > PHOTOGRAPHIC:
        image = Image.fromarray(rgba)
        image = image.convert("RGB") if rgba[..., 3].min() == 255 else image
        image = image.quantize(MOST_ENTRIES, dither=Image.Dither.NONE)
        return np.asarray(image), np.array(image.getpalette("RGBA"), np.uint8).reshape(-1, 4)
    colours = distinct.view(np.uint8).reshape(-1, 4).astype(np.int32)
    kept = colours[np.argsort(-np.bincount(of_run, lengths), kind="stable")[:MOST_ENTRIES]]
    nearest = ((colours[:, None] - kept) ** 2).sum(axis=2).argmin(axis=1).astype(np.uint8)
    return np.repeat(nearest[of_run], lengths).reshape(rgba.shape[:2]), kept.astype(np.uint8)
