"""The arithmetic of holding a box of cells in a picture: margins, zooms and sizes."""

import math
from fractions import Fraction

from lifeanim.direction import taste
from lifeanim.direction.reduction import Reduction
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.render.view import Size, View, pooled_side


def margin_for(box: Box) -> int:
    """Return the empty cells to leave around a subject."""
    return max(taste.SMALLEST_MARGIN, max(box.width, box.height) // taste.MARGINS_A_SIDE)


def without_sliver(options: Options, subject: Box) -> Box:
    """Return a subject with room added on its long sides, if the picture takes its shape and that is thin."""
    if options.size or options.cell:
        return subject
    shortest = math.ceil(max(subject[2:]) / taste.LONGEST_ASPECT) + 1
    wider, taller = (max(shortest - side, 0) for side in subject[2:])
    return Box(
        subject.x - wider // 2, subject.y - taller // 2, subject.width + wider, subject.height + taller
    )


def on_blocks(subject: Box, zoom: Fraction) -> Box:
    """Return a subject that starts on a block of pooled cells, so that no block is smeared over pixels."""
    side = pooled_side(zoom)
    return subject.union(subject.moved(-(subject.x % side), -(subject.y % side)))


def usual_zoom(subject: Box, bounded: bool, outline_only: bool = False) -> Fraction:
    """Return the pixels per cell when neither cell nor size is given. A board or a view is `bounded`.

    Where the outline matters and single cells do not, they are pooled sooner, which makes them brighter.
    """
    side = max(subject.width, subject.height)
    # A viewer would shrink so large a picture, which dims it.
    fills_a_screen = not bounded and subject.area > taste.ROOMY_SIDE**2
    if side > (taste.ROOMY_SIDE if outline_only or fills_a_screen else taste.LONGEST_SIDE):
        return Fraction(1, 1 << ((side - 1) // taste.ROOMY_SIDE).bit_length())
    # On the plane cells are sparse, and lone pixels would be dim.
    wanted = max(math.isqrt(taste.USUAL_SIDE**2 // subject.area), 1 if bounded else 2)
    legible = min(wanted, taste.LEGIBLE_CELL, taste.ROOMY_SIDE // side)
    cell = min(max(taste.USUAL_SIDE // side, legible, 1), taste.LARGEST_CELL)
    return Fraction(cell - cell % 2 if cell >= taste.EVEN_CELLS_FROM else cell)


def reduced_zoom(zoom: Fraction, reduction: Reduction) -> Fraction:
    """Return the zoom of a smaller film. Cells that were whole pixels stay so."""
    if zoom < 1:
        return zoom * reduction.scale
    return min(zoom, Fraction(max(math.floor(zoom * reduction.shrink), reduction.smallest_cell)))


def zoom_to_fill(subject: Box, size: Size) -> Fraction:
    """Return the largest zoom at which the subject fits. It is whole, unless it is below 1."""
    zoom = min(Fraction(size[0], subject.width), Fraction(size[1], subject.height))
    return Fraction(math.floor(zoom)) if zoom >= 1 else zoom


def size_at(subject: Box, zoom: Fraction) -> Size:
    """Return the pixels that the subject takes at a zoom."""
    return math.ceil(subject.width * zoom), math.ceil(subject.height * zoom)


def most_seen(options: Options, subject: Box) -> Box:
    """Return all that a picture of `subject` might show, before it is known how much room its text takes."""
    if not options.size or options.view:
        return subject
    width, height = options.size
    shares_room = options.title or options.caption or options.has_graph or options.has_legend or options.axes
    tight = (width // 2 + 1, height // 2 + 1) if shares_room else options.size
    return View.holding(subject, Fraction(options.cell or zoom_to_fill(subject, tight)), options.size).cells
