"""Turns a picture into the few shapes that a vector file needs. All measures are in pixels."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lifeanim.errors import UsageError
from lifeanim.export.plugins.vector.tracing import Points, outlines
from lifeanim.render.cells.hexagons import SMALLEST_OUTLINED, hexagon_width
from lifeanim.render.cells.raster import DISC_RADIUS, RasterStyle
from lifeanim.render.colours.palette import BACKGROUND, Indices, Palette
from lifeanim.render.frame import Pixels
from lifeanim.render.overlays.marks import Line, Mark, Repeated, RoundedBox, Stencil, Text
from lifeanim.render.overlays.text import TextStyle
from lifeanim.render.picture import Picture, ShadedCells, cropped
from lifeanim.render.view import ROW_PITCH, View

log = logging.getLogger("lifeanim")

MAX_VECTOR_CELLS = 2_000_000  # that are not of the background's colour, in one view
MOST_TRACED_SHADES = 16  # a model's board with more is a pixel a cell, as `imshow` embeds it
Paint = tuple[int, int, int, float]  # red, green and blue to 255, and opacity to 1
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_HEXAGON = np.array([(0, -4), (3, -2), (3, 2), (0, 4), (-3, 2), (-3, -2)]) * (1 / 6, float(ROW_PITCH) / 6)


class Area(NamedTuple):
    """Polygons, filled as one shape."""

    polygons: list[Points]
    paint: Paint


class Strokes(NamedTuple):
    """Open lines of one width."""

    lines: list[Points]
    width: float
    paint: Paint


class Discs(NamedTuple):
    """Discs of one size."""

    centres: Points
    radius: float
    paint: Paint


class Rounded(NamedTuple):
    """A box with round corners: filled, or a line along its edge if `stroke` is not 0."""

    box: tuple[float, float, float, float]
    radius: float
    stroke: float
    paint: Paint


class Words(NamedTuple):
    """A line of text, by the middle of its baseline."""

    text: str
    x: float
    y: float
    style: TextStyle
    paint: Paint


class Bitmap(NamedTuple):
    """RGBA pixels that fill a box, each as a crisp square."""

    pixels: Pixels
    box: tuple[float, float, float, float]


Shape = Area | Strokes | Discs | Rounded | Words | Bitmap


class Layer(NamedTuple):
    """Shapes, in order. They are measured from `origin`, and cut off at the edges of `window`."""

    origin: tuple[int, int]
    window: tuple[float, float, float, float]  # x, y, width and height, from the origin
    shapes: list[Shape]


def layers_of(picture: Picture, x: int = 0, y: int = 0, beneath: Paint | None = None) -> Iterator[Layer]:
    """Yield the layers of a picture whose corner is at (x, y), on a background of the paint `beneath`."""
    whole, content, paper = (0, 0, *picture.size), picture.content, _paint(picture.palette, BACKGROUND)
    if isinstance(content, np.ndarray):
        if not picture.palette.scale.has_own_colours:
            log.warning("A frame with axes, from map or in a fade is pixels, so it is embedded as an image.")
        yield Layer((x, y), whole, [Bitmap(content, whole)])
        return
    if paper != beneath and paper[3]:
        yield Layer((x, y), whole, [Area([(_SQUARE + 0.5) * picture.size], paper)])
    if content and (window := _window(content)):
        yield Layer((x, y), window, list(_cell_shapes(content)))
    if picture.marks:
        yield Layer(
            (x, y), whole, [one for mark in picture.marks for one in _mark_shapes(mark, picture.palette)]
        )
    for part in picture.parts:
        yield from layers_of(part.picture, x + part.x, y + part.y, paper)


def _window(cells: ShadedCells) -> tuple[float, float, float, float] | None:
    """Return the part of a view in which cells are drawn: all of it, or its board with the closing line."""
    view, crop = cells.view, cells.crop
    if not crop or view.hexagonal:
        return 0, 0, view.width, view.height
    first = np.array(view.pixel_at(Fraction(crop.x), Fraction(crop.y)), float)
    last = np.array(view.pixel_at(Fraction(crop.right), Fraction(crop.bottom)), float)
    ends = np.clip([first, last + cells.style.line_width(view.zoom)], 0, (view.width, view.height))
    (left, top), (right, bottom) = ends.tolist()
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None


def _cell_shapes(cells: ShadedCells) -> Iterator[Shape]:
    """Yield the cells, a shape for each colour, and then the grid."""
    view, style, palette = cells.view, cells.style, cells.style.palette
    if view.zoom < 1:  # each pixel has pooled many cells, and is drawn as one
        pooled = View(Fraction(0), Fraction(0), Fraction(1), view.width, view.height)
        yield from _cell_shapes(ShadedCells(cells.shades, pooled, RasterStyle(palette)))
        return
    shades, line = cropped(cells.shades, view.cells, cells.crop), style.line_width(view.zoom)
    is_plain = not (line or view.hexagonal or style.draws_discs(view.zoom) or cells.growths)
    if is_plain and not palette.scale.is_sparse and len(_shades_in(shades)) > MOST_TRACED_SHADES:
        left, top = (_centres(cells, np.zeros(1), np.zeros(1))[0] - float(view.zoom) / 2).tolist()
        width, height = (float(side * view.zoom) for side in view.cells[2:])
        yield Bitmap(palette.rgba[shades], (left, top, width, height))
        return
    if np.count_nonzero(shades) > MAX_VECTOR_CELLS:
        raise UsageError(
            f"A vector file holds at most {MAX_VECTOR_CELLS:,} cells in a picture. "
            "Give a view, or save a PNG."
        )
    has_grid = bool(line) and palette.grid != BACKGROUND
    if (
        view.hexagonal
        or style.draws_discs(view.zoom)
        or (line and not has_grid and not _paint(palette, BACKGROUND)[3])
    ):
        yield from _separate_cells(shades, cells, scale=1)
    else:
        yield from _merged_cells(shades, cells, overlapping=style.line_opacity(view.zoom) < 1)
    for growth in cells.growths:
        yield from _separate_cells(cropped(growth.shades, view.cells, cells.crop), cells, growth.scale)
    if has_grid:
        yield _grid(cells)


def _merged_cells(shades: Indices, cells: ShadedCells, overlapping: bool) -> Iterator[Shape]:
    """Yield the outline of each colour.

    Where two colours meet with no grid line over them, the background would show as a hairline. So if they
    are to be `overlapping`, each runs on for half a cell under the opaque colours that are drawn after it.
    """
    palette, parts = cells.style.palette, 2 if overlapping else 1
    corner = _centres(cells, np.zeros(1), np.zeros(1)) - float(cells.view.zoom) / 2
    fine = np.pad(shades.repeat(parts, axis=0).repeat(parts, axis=1), 1)
    to_come = (palette.rgba[:, 3] == 255).take(fine) & (fine != BACKGROUND) & overlapping
    for shade in sorted(_shades_in(shades), key=lambda shade: palette.rgba[shade, 3]):
        own = fine == shade
        to_come &= ~own
        beside = own[:-2, 1:-1] | own[2:, 1:-1] | own[1:-1, :-2] | own[1:-1, 2:]
        mask = own[1:-1, 1:-1] | (beside & to_come[1:-1, 1:-1])
        yield Area(
            [corner + one * float(cells.view.zoom / parts) for one in outlines(mask)], _paint(palette, shade)
        )


def _separate_cells(shades: Indices, cells: ShadedCells, scale: float) -> Iterator[Shape]:
    """Yield cells that do not touch: hexagons, discs, or squares with gaps between them."""
    view, style = cells.view, cells.style
    side = (float(view.zoom) - style.line_width(view.zoom)) * scale
    if view.hexagonal:
        zoom = float(view.zoom)
        side = (hexagon_width(zoom) if zoom >= SMALLEST_OUTLINED else zoom) * scale
    for shade in _shades_in(shades):
        ys, xs = np.nonzero(shades == shade)
        centres, paint = _centres(cells, xs, ys), _paint(style.palette, shade)
        if style.draws_discs(view.zoom):
            yield Discs(centres, side * DISC_RADIUS, paint)
        else:
            yield Area(list(centres[:, None] + (_HEXAGON if view.hexagonal else _SQUARE) * side), paint)


def _grid(cells: ShadedCells) -> Strokes:
    """Return the lines between the cells."""
    view, style = cells.view, cells.style
    zoom, opacity, box = float(view.zoom), style.line_opacity(view.zoom), view.cells
    paint = _paint(style.palette, style.palette.grid, opacity)
    if view.hexagonal:
        ys, xs = np.nonzero(cropped(np.ones_like(cells.shades), box, cells.crop))
        # On the plane a cell draws three of its sides, and its neighbours draw the rest.
        sides = np.vstack([_HEXAGON, _HEXAGON[:1]]) if cells.crop else _HEXAGON[:4]
        return Strokes(
            list(_centres(cells, xs, ys)[:, None] + sides * zoom), zoom - hexagon_width(zoom), paint
        )
    left, top = _centres(cells, np.zeros(1), np.zeros(1))[0] - zoom / 2
    lines = [[(x, 0), (x, view.height)] for x in left + zoom * np.arange(box.width)]
    lines += [[(0, y), (view.width, y)] for y in top + zoom * np.arange(box.height)]
    return Strokes(list(np.array(lines)), style.line_width(view.zoom) / opacity, paint)


def _centres(cells: ShadedCells, xs: np.ndarray, ys: np.ndarray) -> Points:
    """Return the middle of each of these cells, between its grid lines."""
    return cells.view.centres(xs, ys, cells.style.line_width(cells.view.zoom))


def _mark_shapes(mark: Mark, palette: Palette) -> Iterator[Shape]:
    """Yield the shapes of a mark."""
    if isinstance(mark, Repeated):
        for x, y in mark.places.tolist():
            yield from _mark_shapes(replace(mark.mark, x=mark.mark.x + x, y=mark.mark.y + y), palette)
        return
    paint = _paint(palette, mark.colour, mark.opacity)
    match mark:
        case Text(line, style, x, y) if line.strip():
            yield Words(line, x + style.width(line) / 2, y + style.baseline, style, paint)
        case RoundedBox(x, y, width, height, radius, stroke=stroke):
            box = x + stroke / 2, y + stroke / 2, width - stroke, height - stroke
            yield Rounded(box, max(min(radius, width / 2, height / 2) - stroke / 2, 0), stroke, paint)
        case Stencil():
            bounds, mask = mark.mask()
            if mark.colour == BACKGROUND and not paint[3]:  # a spotlight with no background dims to paper
                paint = (255, 255, 255, mark.opacity)
            yield Area([one + bounds[:2] for one in outlines(mask)], paint)
        case Line(points, stroke):
            yield Strokes([np.array(points)], stroke, paint) if stroke else Area([np.array(points)], paint)


def _shades_in(shades: Indices) -> list[int]:
    """Return the shades that any cell has, without the background."""
    return [shade for shade in np.unique(shades).tolist() if shade != BACKGROUND]


def _paint(palette: Palette, entry: int, opacity: float = 1) -> Paint:
    """Return the paint of a palette's entry."""
    red, green, blue, alpha = palette.rgba[entry].tolist()
    return red, green, blue, opacity * alpha / 255
