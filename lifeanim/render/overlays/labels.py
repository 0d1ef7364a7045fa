"""How a label looks: its words on a rounded tag, and a dot, an outline, a fill or an arrow on its cells."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box
from lifeanim.render.colours.mixing import Colour, clearest, colour
from lifeanim.render.colours.palette import BACKGROUND, Overprint, Palette
from lifeanim.render.colours.theme import Theme
from lifeanim.render.overlays.marks import Line, Mark, Point, RoundedBox, Stencil, centred_lines
from lifeanim.render.overlays.text import LABEL_TYPE, TextStyle, type_size
from lifeanim.render.view import Size, View

Spot = tuple[Fraction, Fraction]  # in cells

# In ems of the label's type:
TAG_PADDING, TAG_RADIUS, STROKE, DOT_RADIUS, CLEARANCE = (0.55, 0.16), 0.36, 0.085, 0.2, 0.3
ARROW_STROKE, ARROW_HEAD = 0.16, 0.8
LONGEST_LINE = 15
DIAGONAL_SHARE = 0.7  # of a diagonal distance that lies along each axis
WIDEST_TAG, TALLEST_TAG = 0.6, 0.4  # shares of the picture
FOLLOWING_MARGIN = Fraction(1)  # cells. A ship's shape sways as it moves.
# Pixels a cell. An outline would hide smaller cells, so it stands off from them, and it hugs larger ones.
STANDS_OFF_UP_TO, HUGS_FROM = 6, 10
FILL_OPACITY, DIMMING = 5 / 8, 6 / 8


@dataclass(frozen=True)
class Label:
    """One table of the `labels` option. It has either `at` or `box`."""

    text: str
    at: Spot | None  # a dot's cell, or an arrow's tail
    box: Box | None  # around all its cells
    cells: tuple[Box, ...]  # if they were listed one by one
    head: Spot | None  # of an arrow
    colour: Colour | None
    fill: Colour | None
    spotlight: bool
    first: int | None  # the generations in which it shows
    last: int | None
    follow: bool

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> "Label":
        """Return the label of a table that the option's parser has checked."""
        own, fill = (colour(table[key]) if key in table else None for key in ("colour", "fill"))
        cells = tuple(Box(x, y, 1, 1) for x, y in table.get("cells", ()))
        at, head = table.get("arrow", (table.get("at"), None))
        return cls(
            table["text"], at, reduce(Box.union, cells) if cells else table.get("box"), cells, head,
            own, fill, table.get("spotlight", False),
            table.get("from"), table.get("to"), table.get("follow", False),
        )  # fmt: skip

    def colours(self, theme: Theme) -> Overprint:
        """Return the colour of the words, and that of the tag."""
        tag = self.colour or self.fill or theme.text
        return clearest((theme.background, theme.text), tag), tag

    def overprints(self, theme: Theme) -> list[Overprint]:
        """Return the colours that it adds to a palette, each with the colour that it is drawn on."""
        on_cells = [(self.fill, cell) for cell in (theme.alive[0], theme.alive[-1])] if self.fill else []
        return [*on_cells, self.colours(theme)]


class Side(NamedTuple):
    """Where a tag lies, as seen from the cells that it names."""

    across: int  # -1, 0 or 1
    down: int
    distance: float  # ems


class Pointer(NamedTuple):
    """What a label shows of its cells in one frame, in pixels."""

    target: Box  # the outline, the dot or the arrow's tail, beside which the tag lies
    cells: tuple[Box, ...] = ()  # those that are in or near the picture, with the grid lines around them
    line: int = 0  # the width of those lines, if the outline hugs the cells
    arrow: tuple[Point, Point] | None = None

    @property
    def bounds(self) -> Box:
        """The box around all of it."""
        return self.target.union(self.arrow and Box(round(self.arrow[1][0]), round(self.arrow[1][1]), 1, 1))


class Tag:
    """A label set in type for a picture of some size. Its boxes are in pixels."""

    def __init__(self, label: Label, longest: str, picture: Size, film: Size, font: str | None) -> None:
        """Make room for the label's `longest` text, in type sized for the whole `film`, bars included."""
        style = TextStyle(type_size(film, LABEL_TYPE), font, bold=True)
        self._text_width = min(LONGEST_LINE * style.size, round(picture[0] * WIDEST_TAG))
        self.label = label
        self._style = style.shrunk_to_fit(longest, (self._text_width, round(picture[1] * TALLEST_TAG)))
        self.em, lines = self._style.size, self._style.wrap(longest, self._text_width)
        across, self._down = (round(self.em * ems) for ems in TAG_PADDING)
        self._size = (
            max(map(self._style.width, lines), default=0) + 2 * across,
            len(lines) * self._style.line_height + 2 * self._down,
        )
        self._stroke = max(self.em * STROKE, 1)
        self.has_words = bool(longest.strip())

    def pointer(self, view: View, shift: Spot, grid_line: float, margin: Fraction) -> Pointer:
        """Return where the label points once its cells have moved by `shift`. An outline is `margin` off."""
        label, near = self.label, Box(0, 0, view.width, view.height).grown(2 * self.em)
        line = 0 if view.hexagonal else round(grid_line)
        boxes = (_upright(box, view, shift, line) for box in _tinted_boxes(label, view, shift))
        cells = tuple(filter(None, map(near.overlap, boxes)))
        if label.at:
            tail, head = (_pixel_of_cell(spot, view, shift) for spot in (label.at, label.head or label.at))
            centring, radius = 0 if margin else line / 2, max(round(self.em * DOT_RADIUS), 2)
            dot = Box(round(tail[0] + centring), round(tail[1] + centring), 0, 0).grown(radius)
            arrow = _clipped(np.array([tail, head], float) + centring, near) if label.head else None
            return Pointer(dot, cells, line, arrow)
        assert label.box
        around, clearance = _around(label.box, view, shift), self.em * CLEARANCE
        margin = FOLLOWING_MARGIN if label.follow else margin
        if margin:
            return Pointer(around.grown(max(round(margin * view.zoom), round(clearance))), cells)
        hugging = max(self._stroke - line, 0)
        if view.zoom < HUGS_FROM:
            room = np.interp(float(view.zoom), (STANDS_OFF_UP_TO, HUGS_FROM), (clearance, hugging))
            return Pointer(around.grown(round(room)), cells)
        around = around._replace(width=around.width + line, height=around.height + line)
        return Pointer(around.grown(math.ceil(hugging / 2)), cells, max(line, 1))

    def arrow_side(self) -> Side | None:
        """Return the side that is behind the label's arrow, if it has one."""
        if not (self.label.at and self.label.head):
            return None
        dx, dy = (float(tail - head) for tail, head in zip(self.label.at, self.label.head, strict=True))
        if abs(dx) > 2 * abs(dy):
            return Side(int(np.sign(dx)), 0, -DOT_RADIUS)
        return Side(0, int(np.sign(dy)), -DOT_RADIUS)

    def beside(self, target: Box, side: Side) -> Box:
        """Return the tag on one side of its target."""
        gap = round(side.distance * self.em * (DIAGONAL_SHARE if side.across and side.down else 1))
        width, height = self._size
        x = {-1: target.x - gap - width, 0: target.x + (target.width - width) // 2, 1: target.right + gap}
        y = {-1: target.y - gap - height, 0: target.y + (target.height - height) // 2, 1: target.bottom + gap}
        return Box(x[side.across], y[side.down], width, height)

    def kept_clear(self, tag: Box, picture: Box, others: Sequence[Box] = ()) -> Box:
        """Return the tag, moved just enough to be in the picture and, if there is room, off the others."""
        clearance = round(self.em * CLEARANCE)
        room, taken = picture.grown(-clearance), [other.grown(clearance) for other in others]
        tag = moved_inside(tag, room)
        if not any(map(tag.overlap, taken)):
            return tag
        lefts, tops, widths, heights = np.array(taken).T
        xs, in_x, columns = _places(tag.x, tag.width, lefts, widths, (room.x, room.right))
        ys, in_y, rows = _places(tag.y, tag.height, tops, heights, (room.y, room.bottom))
        distances = (xs[:, None] - tag.x) ** 2.0 + (ys - tag.y) ** 2.0
        for blocked in zip(columns, rows, strict=True):
            distances[blocked] = np.inf
        across, down = np.unravel_index(distances.argmin(), distances.shape)
        has_room = distances[across, down] < np.inf
        return tag._replace(x=int(in_x[across]), y=int(in_y[down])) if has_room else tag

    def fill_marks(self, pointer: Pointer, palette: Palette, opacity: float) -> list[Mark]:
        """Return the tint on the label's cells."""
        if not (self.label.fill and pointer.cells):
            return []
        return [Stencil(pointer.cells, (), palette.entry_for(self.label.fill), opacity * FILL_OPACITY)]

    def pointer_marks(self, pointer: Pointer, tag: Box, palette: Palette, opacity: float) -> list[Mark]:
        """Return the arrow, or else the outline or the dot and the line that joins it to the tag."""
        label, target = self.label, pointer.target
        ink = palette.entry_for(label.colours(palette.theme)[1])
        if label.head:
            return self._arrow_marks(pointer.arrow, ink, opacity) if pointer.arrow else []
        if (label.fill or label.spotlight) and not (self.has_words or label.colour):
            return []
        stroke, radius = self._stroke, self.em * TAG_RADIUS
        marks: list[Mark] = []
        if label.cells and not label.follow:
            outside = max(math.ceil((stroke - pointer.line) / (2 if pointer.line else 1)), 0)
            inside = max(math.ceil(stroke), pointer.line) - outside
            if pointer.cells:
                outer, inner = (tuple(box.grown(by) for box in pointer.cells) for by in (outside, -inside))
                marks.append(Stencil(outer, inner, ink, opacity))
                target = min(outer, key=lambda box: math.dist(_middle(box), _middle(tag)))
        elif pointer.line and not label.at:
            marks.append(RoundedBox(*target, stroke, ink, opacity, max(math.ceil(stroke), pointer.line)))
        else:
            marks.append(RoundedBox(*target, radius, ink, opacity, 0 if label.at else stroke))
        if self.has_words and not tag.overlap(target):
            corner = radius * 0.3  # how far in from its box a rounded corner lies
            start = _nearest_in(tag, corner, _middle(target))
            end = _middle(target) if label.at else _nearest_in(target, min(corner, stroke), start)
            marks.append(Line((start, end), stroke, ink, opacity))
        return marks

    def tag_marks(self, text: str, tag: Box, palette: Palette, opacity: float) -> list[Mark]:
        """Return the tag and its words."""
        words, ink = map(palette.entry_for, self.label.colours(palette.theme))
        lines = self._style.wrap(text, self._text_width)
        return [
            RoundedBox(*tag, self.em * TAG_RADIUS, ink, opacity),
            *centred_lines(lines, self._style, tag.x + tag.width / 2, tag.y + self._down, words, opacity),
        ]

    def _arrow_marks(self, arrow: tuple[Point, Point], ink: int, opacity: float) -> list[Mark]:
        """Return an arrow, as one shape."""
        (tail, head), length = (complex(*end) for end in arrow), math.dist(*arrow)
        if not length:
            return []
        shaft, barb = max(self.em * ARROW_STROKE, 2) / 2, min(self.em * ARROW_HEAD, length)
        one_side = [complex(0, shaft), complex(length - barb, shaft), complex(length - barb, barb * 0.45)]
        outline = (*one_side, length, *(point.conjugate() for point in reversed(one_side)))
        turned = (tail + point * (head - tail) / length for point in outline)
        return [Line(tuple((point.real, point.imag) for point in turned), 0, ink, opacity)]


def spotlight_marks(lit: Sequence[tuple[Pointer, float]], picture: Size) -> list[Mark]:
    """Return what dims all but the cells of some labels, each of which has an opacity."""
    if not lit:
        return []
    strongest = max(opacity for _, opacity in lit)
    holes = tuple(box for pointer, _ in lit for box in pointer.cells)
    brightest = tuple(box for pointer, opacity in lit if opacity == strongest for box in pointer.cells)
    fading = (
        Stencil(pointer.cells, brightest, BACKGROUND, (strongest - opacity) * DIMMING)
        for pointer, opacity in lit
        if opacity < strongest and pointer.cells
    )
    return [Stencil((Box(0, 0, *picture),), holes, BACKGROUND, strongest * DIMMING), *fading]


def moved_inside(box: Box, room: Box) -> Box:
    """Return a box moved as little as puts it in a room."""
    x, y = min(box.x, room.right - box.width), min(box.y, room.bottom - box.height)
    return box._replace(x=max(x, room.x), y=max(y, room.y))


def _nearest_in(box: Box, inset: float, point: tuple[float, float]) -> tuple[float, float]:
    """Return the point of a box, at least `inset` from its edges, that is nearest to another."""
    x, y = min(point[0], box.right - inset), min(point[1], box.bottom - inset)
    return max(x, box.x + inset), max(y, box.y + inset)


def _middle(box: Box) -> Point:
    """Return the middle of a box."""
    return box.x + box.width / 2, box.y + box.height / 2


def _tinted_boxes(label: Label, view: View, shift: Spot) -> Sequence[Box]:
    """Return the cells that a label fills, lights or outlines one by one, before they move by `shift`."""
    if not (label.cells or label.fill or label.spotlight):
        return ()
    x, y = label.at or (0, 0)
    boxes = label.cells or (label.box or Box(math.floor(x), math.floor(y), 1, 1),)
    if not view.hexagonal:
        return boxes
    top, bottom = view.cells.y - math.ceil(shift[1]), view.cells.bottom - math.floor(shift[1])
    rows = ((box, row) for box in boxes for row in range(max(box.y, top), min(box.bottom, bottom)))
    return [box._replace(y=row, height=1) for box, row in rows]  # each leans, so it is a box of its own


def _pixel_of_cell(cell: Spot, view: View, shift: Spot) -> Spot:
    """Return the place in the picture of the middle of a cell that has moved by `shift`."""
    return view.pixel_at(cell[0] + shift[0] + Fraction(1, 2), cell[1] + shift[1] + Fraction(1, 2))


def _around(box: Box, view: View, shift: Spot) -> Box:
    """Return the pixels around a box of cells that has moved by `shift`."""
    corners = product((box.x + shift[0], box.right + shift[0]), (box.y + shift[1], box.bottom + shift[1]))
    xs, ys = zip(*(view.pixel_at(x, y) for x, y in corners), strict=True)
    return Box(round(min(xs)), round(min(ys)), round(max(xs) - min(xs)), round(max(ys) - min(ys)))


def _upright(box: Box, view: View, shift: Spot, line: int) -> Box:
    """Return the pixels of a box of cells, with the grid line past it. A row of hexagons is its rectangle."""
    middle = box.y + shift[1] + Fraction(box.height, 2)
    left, right = (round(view.pixel_at(x + shift[0], middle)[0]) for x in (box.x, box.right))
    top, bottom = (round(view.pixel_at(shift[0], y + shift[1])[1]) for y in (box.y, box.bottom))
    return Box.between(left, top, max(right + line, left + 1), max(bottom + line, top + 1))


def _clipped(ends: NDArray[np.float64], box: Box) -> tuple[Point, Point] | None:
    """Return the part of a line that is within a box."""
    start, run = ends[0], np.where(ends[1] == ends[0], 1e-9, ends[1] - ends[0])
    crossings = (np.array([box[:2], (box.right, box.bottom)], float) - start) / run
    enters, leaves = max(*crossings.min(axis=0), 0), min(*crossings.max(axis=0), 1)
    return (tuple(start + enters * run), tuple(start + leaves * run)) if enters < leaves else None


def _places(
    wanted: int, side: int, starts: NDArray[np.int64], sides: NDArray[np.int64], room: tuple[int, int]
) -> tuple[NDArray[np.int64], NDArray[np.int64], list[slice]]:
    """Return, along one axis: the places beside other tags, those within the room, and which each blocks."""
    places = np.unique(np.concatenate([[wanted], starts - side, starts + sides]))
    inside = np.maximum(np.minimum(places, room[1] - side), room[0])
    firsts, ends = inside.searchsorted(starts - side, "right"), inside.searchsorted(starts + sides)
    return places, inside, list(map(slice, firsts.tolist(), ends.tolist()))
