"""A picture before it has any pixel: cells, a view of them, and the marks that lie over them.

`drawing.py` turns one into pixels, and `export/plugins/vector` into outlines.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.view import Size, View


class Growth(NamedTuple):
    """Cells of one shade each that are drawn smaller than a cell, over whatever else is there."""

    shades: Indices  # for `view.cells`: the background wherever there is no such cell
    scale: float  # of their side, from 0 to 1


@dataclass(frozen=True, eq=False)
class ShadedCells:
    """The cells of a view, each as an index into the palette."""

    shades: Indices  # for `view.cells`. Below one pixel a cell, there is one for each pixel instead.
    view: View
    style: RasterStyle
    crop: Box | None = None  # nothing is drawn outside it, not even the grid
    growths: tuple[Growth, ...] = ()  # what is being born, and what is dying


@dataclass(frozen=True, eq=False)
class Picture:
    """A rectangle with a background, and on that, in this order: its content, its marks and its parts."""

    size: Size
    palette: Palette
    content: ShadedCells | NDArray[np.uint8] | None = None  # an array is RGBA pixels, as from a user's `map`
    marks: tuple[Mark, ...] = ()
    parts: tuple["Part", ...] = ()
    text_values: Mapping[str, object] = field(default_factory=dict)  # for {generation} and the like
    millimetres: float = 0  # its width on paper, if a pixel is not to be a point


class Part(NamedTuple):
    """A picture within another, by its top left corner."""

    x: int
    y: int
    picture: Picture


def cropped(shades: Indices, box: Box, crop: Box | None) -> Indices:
    """Return the shades of a box, with background for the cells outside `crop`."""
    if not crop:
        return shades
    kept = np.zeros_like(shades)
    if inside := crop.overlap(box):
        kept[inside.slices_in(box)] = shades[inside.slices_in(box)]
    return kept
