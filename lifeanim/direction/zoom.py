"""The arithmetic of holding a box of cells in a picture: margins, zooms and sizes."""

import math
from fractions import Fraction

from lifeanim.direction import taste
from lifeanim.direction.reduction import Reduction
from lifeanim.life.box import Box
from lifeanim.options import Scene
from lifeanim.render.view import Size, View


def margin_for(box: Box) -> int:
    """Return the empty cells to leave around a subject."""
    return max(taste.SMALLEST_MARGIN, max(box.width, box.height) // taste.MARGINS_A_SIDE)


def usual_zoom(subject: Box) -> Fraction:
    """Return the pixels per cell when neither cell nor size is given."""
    side = max(subject.width, subject.height)
    if side > taste.LONGEST_SIDE:
        return Fraction(1, 1 << ((side - 1) // taste.POOLED_SIDE).bit_length())
    cell = min(max(taste.USUAL_SIDE // side, 1), taste.LARGEST_CELL)
    return Fraction(cell - cell % 2 if cell >= taste.EVEN_CELLS_FROM else cell)


def reduced_zoom(zoom: Fraction, reduction: Reduction) -> Fraction:
    """Return the zoom of a smaller film. Cells that were whole pixels stay so."""
    if zoom < 1:
        return zoom * reduction.shrink
    return min(zoom, Fraction(max(math.floor(zoom * reduction.shrink), reduction.smallest_cell)))


def zoom_to_fill(subject: Box, size: Size) -> Fraction:
    """Return the largest zoom at which the subject fits. It is whole, unless it is below 1."""
    zoom = min(Fraction(size[0], subject.width), Fraction(size[1], subject.height))
    return Fraction(math.floor(zoom)) if zoom >= 1 else zoom


def size_at(subject: Box, zoom: Fraction) -> Size:
    """Return the pixels that the subject takes at a zoom."""
    return math.ceil(subject.width * zoom), math.ceil(subject.height * zoom)


def most_seen(scene: Scene, subject: Box) -> Box:
    """Return all that a picture of `subject` might show, before it is known how much room its text takes."""
    if not scene.size or scene.view:
        return subject
    width, height = scene.size
    tight = (width // 2 + 1, height // 2 + 1) if scene.caption or scene.graph or scene.axes else scene.size
    return View.holding(subject, Fraction(scene.cell or zoom_to_fill(subject, tight)), scene.size).cells
