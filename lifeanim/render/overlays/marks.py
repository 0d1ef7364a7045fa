"""What is drawn over cells: lines of text, rounded boxes, lines and stencils.

A mark is plain data, in pixels and palette indices. `draw_marks` inks it, and the vector writer traces it.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from lifeanim.life.box import Box
from lifeanim.render.colours.palette import LEVELS, Indices, Palette
from lifeanim.render.overlays.text import Ink, TextStyle

Point = tuple[float, float]
SUPERSAMPLING = 3  # of lines, which Pillow does not antialias


@dataclass(frozen=True)
class Text:
    """One line of text, from its top left corner."""

    line: str
    style: TextStyle
    x: int
    y: int
    colour: int
    opacity: float = 1

    def ink(self) -> Ink:
        """Return the pixels that it covers."""
        coverage, x, y = self.style.ink(self.line)
        return Ink(coverage, self.x + x, self.y + y)


@dataclass(frozen=True)
class RoundedBox:
    """A box with round corners: filled, or with a `stroke`, a line of that width inside its edge."""

    x: int
    y: int
    width: int
    height: int
    radius: float
    colour: int
    opacity: float = 1
    stroke: float = 0

    def ink(self) -> Ink:
        """Return the pixels that it covers."""
        return Ink(_box_coverage(self.width, self.height, self.radius, self.stroke), self.x, self.y)


@dataclass(frozen=True)
class Line:
    """A line through points, or with no `stroke`, the area that they enclose."""

    points: tuple[Point, ...]
    stroke: float
    colour: int
    opacity: float = 1

    def ink(self) -> Ink:
        """Return the pixels that it covers."""
        points, margin = np.array(self.points), math.ceil(self.stroke)
        corner = np.floor(points.min(axis=0)).astype(int) - margin
        size = (np.ceil(points.max(axis=0)).astype(int) + margin + 1 - corner) * SUPERSAMPLING
        fine = ((points - corner) * SUPERSAMPLING).ravel().tolist()
        image = Image.new("L", tuple(size.tolist()))
        if self.stroke:
            ImageDraw.Draw(image).line(fine, 255, round(self.stroke * SUPERSAMPLING), joint="curve")
        else:
            ImageDraw.Draw(image).polygon(fine, 255)
        return Ink(np.asarray(image.reduce(SUPERSAMPLING)), *corner.tolist())


@dataclass(frozen=True, eq=False)
class Repeated:
    """One mark in many places. It is given as it would lie at (0, 0)."""

    mark: Text | RoundedBox
    places: NDArray[np.intp]  # rows of x and y


@dataclass(frozen=True)
class Stencil:
    """The pixels that are in any of some boxes, and in none of the holes."""

    boxes: tuple[Box, ...]
    holes: tuple[Box, ...]
    colour: int
    opacity: float = 1

    def mask(self) -> tuple[Box, NDArray[np.bool_]]:
        """Return the box around the stencil, and which of its pixels are covered."""
        bounds = reduce(Box.union, self.boxes)
        mask = np.zeros((bounds.height, bounds.width), bool)
        for covered, group in ((True, self.boxes), (False, self.holes)):
            for box in filter(None, map(bounds.overlap, group)):
                mask[box.slices_in(bounds)] = covered
        return bounds, mask


Mark = Text | RoundedBox | Line | Repeated | Stencil


def draw_marks(pixels: Indices, marks: Iterable[Mark], palette: Palette) -> None:
    """Draw marks on a picture, in order. Whatever lies outside the picture is left out."""
    for mark in marks:
        if isinstance(mark, Repeated):
            _draw_repeated(pixels, mark, palette)
            continue
        if isinstance(mark, Stencil):
            _draw_stencil(pixels, mark, palette)
            continue
        coverage, x, y = mark.ink()
        area = pixels[max(y, 0) : max(y + coverage.shape[0], 0), max(x, 0) : max(x + coverage.shape[1], 0)]
        coverage = coverage[max(-y, 0) :, max(-x, 0) :][: area.shape[0], : area.shape[1]]
        inked = coverage > 0
        area[inked] = palette.blend(area[inked], mark.colour, levels_of(coverage[inked], mark.opacity))


def levels_of(coverage: Indices, opacity: float = 1) -> Indices:
    """Return coverage from 0 to 255 as the levels that `Palette.blend` takes."""
    return np.rint(coverage * np.float32(opacity * LEVELS / 255)).astype(np.uint8)


def centred_lines(
    lines: Iterable[str], style: TextStyle, middle: float, top: int, colour: int, opacity: float = 1
) -> list[Mark]:
    """Return lines of text one under another, each centred on x = `middle`."""
    marks: list[Mark] = []
    for row, line in enumerate(lines):
        x, y = round(middle - style.width(line) / 2), top + row * style.line_height
        marks.append(Text(line, style, x, y, colour, opacity))
    return marks


def _draw_repeated(pixels: Indices, repeated: Repeated, palette: Palette) -> None:
    """Draw a mark in all of its places at once."""
    mark, (height, width) = repeated.mark, pixels.shape
    coverage, x, y = mark.ink()
    levels = levels_of(coverage, mark.opacity)
    corners = repeated.places + np.array([x, y])
    whole = ((corners >= 0) & (corners + levels.shape[::-1] <= (width, height))).all(axis=1)
    ys, xs = np.nonzero(levels)
    faintest_first = levels[ys, xs].argsort(kind="stable")  # where places overlap, the strongest stays
    ys, xs = ys[faintest_first, None], xs[faintest_first, None]
    inked = corners[whole] @ (1, width) + (ys * width + xs)
    pixels.put(inked, palette.blend(pixels.take(inked), mark.colour, levels[ys, xs]))
    at_the_edge = repeated.places[~whole].tolist()
    draw_marks(pixels, (replace(mark, x=mark.x + dx, y=mark.y + dy) for dx, dy in at_the_edge), palette)


def _draw_stencil(pixels: Indices, stencil: Stencil, palette: Palette) -> None:
    """Draw a stencil. It may be most of the picture, so each colour is blended once, and looked up."""
    bounds, mask = stencil.mask()
    picture = Box(0, 0, *pixels.shape[::-1])
    if seen := bounds.overlap(picture):
        level = levels_of(np.full(256, 255, np.uint8), stencil.opacity)
        blended = palette.blend(np.arange(256, dtype=np.uint8), stencil.colour, level)
        area = pixels[seen.slices_in(picture)]
        changed = np.frombuffer(area.tobytes().translate(blended.tobytes()), np.uint8).reshape(area.shape)
        np.copyto(area, changed, where=mask[seen.slices_in(bounds)])


@lru_cache(maxsize=64)
def _box_coverage(width: int, height: int, radius: float, stroke: float) -> Indices:
    """Return the coverage of a rounded box, from each pixel's distance to its edge."""
    radius = min(radius, width / 2, height / 2)
    across, down = (
        np.abs(np.arange(side, dtype=np.float32) + 0.5 - side / 2) - side / 2 + radius
        for side in (width, height)
    )
    down = down[:, None]
    outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0)) + np.minimum(np.maximum(across, down), 0)
    depth = radius - outside + 0.5
    coverage = np.clip(depth, 0, 1) - (np.clip(depth - stroke, 0, 1) if stroke else 0)
    return np.rint(coverage * 255).astype(np.uint8)
