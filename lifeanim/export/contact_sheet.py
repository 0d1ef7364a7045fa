"""One picture of every built-in theme."""

from fractions import Fraction

import numpy as np

from lifeanim.errors import UsageError
from lifeanim.export.formats import Target, single_output
from lifeanim.export.plugin import Film, Pixels
from lifeanim.export.saving import Saved
from lifeanim.plan import Director
from lifeanim.render.theme import THEMES
from lifeanim.scene import Scene
from lifeanim.sources import load

COLUMNS = 5


def save_contact_sheet(path: str) -> Saved:
    target = Target.checked(path)
    if target.kind != "still":
        raise UsageError(f"A contact sheet is one picture. Give a .png name, not {path}.")
    tiles = [_tile(name) for name in THEMES]
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % COLUMNS)
    sheet = np.vstack([np.hstack(tiles[first : first + COLUMNS]) for first in range(0, len(tiles), COLUMNS)])
    with single_output(target, Film(Fraction(1))) as output:
        output.write(sheet)
    return Saved(target.path, (sheet.shape[1], sheet.shape[0]), 1, None, output.size)


def _tile(theme: str) -> Pixels:
    scene = Scene().overlaid({"theme": theme, "caption": theme, "start": 60, "frames": 1, "cell": 8})
    return next(Director(scene, load("soup:32x32", seed=1)).plan().frames()).rgba()
