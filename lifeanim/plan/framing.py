"""Chooses the zoom and the size of a picture that has to hold a box."""

import math
from fractions import Fraction

from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.render.view import Size, View
from lifeanim.scene import MAX_PIXELS, MAX_SIDE, Scene

USUAL_SIDE = 800  # pixels: an unsized picture is as large as fits this,
LONGEST_SIDE = 2048  # or this at one pixel a cell, before cells are pooled
LARGEST_CELL = 24


def margin_for(box: Box) -> int:
    return max(3, max(box.width, box.height) // 25)


def usual_zoom(subject: Box) -> Fraction:
    side = max(subject.width, subject.height)
    if side > LONGEST_SIDE:
        return Fraction(1, 1 << ((side - 1) // (LONGEST_SIDE * 2 // 3)).bit_length())
    cell = min(max(USUAL_SIDE // side, 1), LARGEST_CELL)
    return Fraction(cell - cell % 2 if cell > 5 else cell)  # even cells keep their colour in video


def zoom_to_fill(subject: Box, size: Size) -> Fraction:
    """Whole, unless cells are smaller than pixels."""
    zoom = min(Fraction(size[0], subject.width), Fraction(size[1], subject.height))
    return Fraction(math.floor(zoom)) if zoom >= 1 else zoom


def size_at(subject: Box, zoom: Fraction) -> Size:
    return math.ceil(subject.width * zoom), math.ceil(subject.height * zoom)


def most_seen(scene: Scene, subject: Box) -> Box:
    """All that a picture of `subject` might show, before it is known how much the band takes from it."""
    if not scene.size or scene.view:
        return subject
    width, height = scene.size
    tight = (width // 2 + 1, height // 2 + 1) if scene.caption or scene.graph or scene.axes else scene.size
    return View.holding(subject, Fraction(scene.cell or zoom_to_fill(subject, tight)), scene.size).cells


def check_size(size: Size) -> None:
    if max(size) > MAX_SIDE or size[0] * size[1] > MAX_PIXELS:
        raise UsageError(
            f"The picture would be {size[0]:,}x{size[1]:,} pixels, and the limit is {MAX_SIDE:,} a side and "
            f"{MAX_PIXELS:,} in all. Lower cell, or give size or view."
        )
