"""Turns a picture into pixels."""

import math
from dataclasses import replace

import numpy as np

from lifeanim.life.box import Box
from lifeanim.render.cells.growth import draw_growth
from lifeanim.render.cells.hexagons import draw_hexagons, hexagon_coverage
from lifeanim.render.cells.raster import rasterise
from lifeanim.render.colours.palette import BACKGROUND, Indices
from lifeanim.render.frame import Pixels, colour_in
from lifeanim.render.overlays.marks import draw_marks
from lifeanim.render.picture import Picture, ShadedCells, cropped
from lifeanim.render.view import View


def draw_cells(cells: ShadedCells) -> Indices:
    """Return the pixels of a view of cells."""
    view, style, crop = cells.view, cells.style, cells.crop
    lined = view.zoom >= style.grid_from
    if view.zoom < 1:
        pixels = cells.shades
    elif view.hexagonal:
        pixels = draw_hexagons(cropped(cells.shades, view.cells, crop), view, style.palette, lined, crop)
    else:
        pixels = rasterise(cells.shades, view, style)
    for growth in cells.growths:
        draw_growth(pixels, growth._replace(shades=cropped(growth.shades, view.cells, crop)), view, style)
    if crop and not view.hexagonal:
        _clear_outside(pixels, crop, view, closing_line=lined)
    return pixels


def draw_indexed(picture: Picture) -> Indices:
    """Return a picture as indices into its palette, which any parts must share."""
    cells = picture.content
    pixels = draw_cells(cells) if isinstance(cells, ShadedCells) else np.zeros(picture.size[::-1], np.uint8)
    draw_marks(pixels, picture.marks, picture.palette)
    for x, y, part in picture.parts:
        pixels[y : y + part.size[1], x : x + part.size[0]] = draw_indexed(part)
    return pixels


def draw_rgba(picture: Picture) -> Pixels:
    """Return the colours of a whole picture."""
    if isinstance(picture.content, np.ndarray):
        return picture.content
    indices = draw_indexed(replace(picture, parts=()))
    pixels = colour_in(np.empty((*indices.shape, 4), np.uint8), indices, picture.palette.rgba)
    for x, y, part in picture.parts:
        pixels[y : y + part.size[1], x : x + part.size[0]] = draw_rgba(part)
    return pixels


def with_own_colours(pixels: Indices, top: int, stand_in: int, colours: Pixels, picture: Picture) -> Pixels:
    """Return some pixels as RGBA, with the `colours` of the cells in view where the `stand_in` was drawn."""
    cells, palette = picture.content, picture.palette
    assert isinstance(cells, ShadedCells)
    view = cells.view
    rgba = colour_in(np.empty((*pixels.shape, 4), np.uint8), pixels, palette.rgba)
    if palette.rgba[BACKGROUND, 3] and colours[..., 3].min() < 255:
        opacity = colours[..., 3:] / 255
        colours = np.rint(colours * opacity + palette.rgba[BACKGROUND] * (1 - opacity)).astype(np.uint8)
        colours[..., 3] = 255
    packed = np.ascontiguousarray(colours).view(np.uint32)[..., 0]
    if view.hexagonal:
        enlarged = packed.take(hexagon_coverage(view)[0], mode="clip")
    else:
        columns, rows = (
            (float(corner % 1) + (np.arange(length) + 0.5) / float(view.zoom)).astype(np.intp)
            for corner, length in ((view.left, view.width), (view.top, view.height))
        )
        enlarged = packed.take(columns, axis=1, mode="clip").take(rows, axis=0, mode="clip")
    area = np.s_[top : top + view.height, : view.width]
    np.copyto(rgba.view(np.uint32)[..., 0][area], enlarged, where=pixels[area] == stand_in)
    if picture.marks:  # as much of a cell shows through a mark as of the stand-in, compared with the page
        on_page = draw_cells(cells).copy()
        is_covered = (on_page == stand_in) & (pixels[area] != stand_in)
        on_page[is_covered] = BACKGROUND
        draw_marks(on_page, picture.marks, palette)
        rgb = palette.flattened.astype(float)
        marked, step = rgb[on_page[is_covered]], rgb[stand_in] - rgb[BACKGROUND]
        shares = ((rgb[pixels[area][is_covered]] - marked) @ step / (step @ step or 1)).clip(0, 1)[:, None]
        own = enlarged[is_covered, None].view(np.uint8)[:, :3]
        rgba[area][is_covered, :3] = (marked + shares * (own - rgb[BACKGROUND])).clip(0, 255)
    return rgba


def _clear_outside(pixels: Indices, box: Box, view: View, closing_line: bool) -> None:
    """Clear the pixels outside a box of square cells. `closing_line` spares one more right and below."""
    for lines, first, last in (
        (pixels, box.y - view.top, box.bottom - view.top),
        (pixels.T, box.x - view.left, box.right - view.left),
    ):
        lines[: max(math.floor(first * view.zoom), 0)] = BACKGROUND
        lines[max(math.ceil(last * view.zoom) + closing_line, 0) :] = BACKGROUND
