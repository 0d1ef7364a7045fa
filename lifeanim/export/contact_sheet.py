"""One picture of every built-in theme."""

from fractions import Fraction

import numpy as np
from PIL import Image, ImageOps

from lifeanim.clips import Shot
from lifeanim.clips.timing import Timing
from lifeanim.errors import UsageError
from lifeanim.export.encoding import Saved
from lifeanim.export.output import single_output
from lifeanim.export.plugins.base import EncodeSettings
from lifeanim.export.target import Target
from lifeanim.options import merge
from lifeanim.render.colours.theme import THEMES
from lifeanim.render.frame import Pixels

COLUMNS = 4
BORDER = 2  # pixels, since several themes have much the same background
COLORMAP = "viridis"  # stands for all of matplotlib's
_SAMPLE = {"seed": 1, "start": 60, "frames": 1, "cell": 7}


def save_contact_sheet(path: str) -> Saved:
    """Write a PNG of one soup in each theme."""
    target = Target.checked(path)
    if target.kind != "still" or target.format.is_vector:
        raise UsageError(f"A contact sheet is one picture. Give a .png name, not {path}.")
    tiles = [_tile(name) for name in [*THEMES, COLORMAP]]
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % COLUMNS)
    sheet = np.vstack([np.hstack(tiles[first : first + COLUMNS]) for first in range(0, len(tiles), COLUMNS)])
    with single_output(target, EncodeSettings(Timing(Fraction(1)))) as output:
        output.write(sheet)
    return Saved(target.path, output.size, 1, None, output.bytes)


def _tile(theme: str) -> Pixels:
    """Return the sample in one theme, with the theme's name under it and a border around both."""
    shot = Shot.of("soup:32x32", merge(_SAMPLE, {"theme": theme, "caption": theme}))
    return np.asarray(ImageOps.expand(Image.fromarray(next(shot.frames()).rgba()), BORDER, "grey"))
