"""How a label looks: its words on a rounded tag, and a line to a dot or an outline on its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from lifeanim.life.box import Box
from lifeanim.render.colours.mixing import Colour, clearest, colour
from lifeanim.render.colours.palette import Overprint, Palette
from lifeanim.render.colours.theme import Theme
from lifeanim.render.overlays.marks import Line, Mark, RoundedBox, centred_lines
from lifeanim.render.overlays.text import LABEL_TYPE, TextStyle, type_size
from lifeanim.render.view import Size, View

# In ems of the label's type:
TAG_PADDING, TAG_RADIUS, STROKE, DOT_RADIUS, CLEARANCE = (0.55, 0.16), 0.36, 0.085, 0.2, 0.3
LONGEST_LINE = 15
DIAGONAL_SHARE = 0.7  # of a diagonal distance that lies along each axis
WIDEST_TAG, TALLEST_TAG = 0.6, 0.4  # shares of the picture
OUTLINE_MARGIN, FOLLOWING_MARGIN = Fraction(2, 5), Fraction(1)  # cells. A ship's shape sways as it moves.


@dataclass(frozen=True)
class Label:
    """One table of the `labels` option."""

    text: str
    at: tuple[Fraction, Fraction] | None
    box: Box | None
    colour: Colour | None
    first: int | None  # the generations in which it shows
    last: int | None
    follow: bool

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> "Label":
        """Return the label of a table that the option's parser has checked."""
        own = colour(table["colour"]) if "colour" in table else None
        return cls(
            table["text"], table.get("at"), table.get("box"), own,
            table.get("from"), table.get("to"), table.get("follow", False),
        )  # fmt: skip

    def colours(self, theme: Theme) -> Overprint:
        """Return the colour of the words, and that of the tag."""
        tag = self.colour or theme.text
        return clearest((theme.background, theme.text), tag), tag


class Side(NamedTuple):
    """Where a tag lies, as seen from the cells that it names."""

    across: int  # -1, 0 or 1
    down: int
    distance: float  # ems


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
        self._has_words = bool(longest.strip())

    def target(self, view: View, shift: tuple[Fraction, Fraction]) -> Box:
        """Return the outline or the dot, when the label's cells have moved by `shift`."""
        label, (dx, dy) = self.label, shift
        if label.at:
            radius = max(round(self.em * DOT_RADIUS), 2)
            x, y = view.pixel_at(label.at[0] + dx + Fraction(1, 2), label.at[1] + dy + Fraction(1, 2))
            return Box(round(x), round(y), 0, 0).grown(radius)
        box = label.box
        assert box
        corners = [view.pixel_at(x + dx, y + dy) for x, y in product((box.x, box.right), (box.y, box.bottom))]
        xs, ys = zip(*corners, strict=True)
        margin = (FOLLOWING_MARGIN if label.follow else OUTLINE_MARGIN) * view.zoom
        cells = Box(round(min(xs)), round(min(ys)), round(max(xs) - min(xs)), round(max(ys) - min(ys)))
        return cells.grown(max(round(margin), round(self.em * CLEARANCE)))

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
        xs = {tag.x, *(x for other in taken for x in (other.x - tag.width, other.right))}
        ys = {tag.y, *(y for other in taken for y in (other.y - tag.height, other.bottom))}
        nearest_first = sorted(
            product(xs, ys), key=lambda to: ((to[0] - tag.x) ** 2 + (to[1] - tag.y) ** 2, to)
        )
        places = (moved_inside(tag._replace(x=x, y=y), room) for x, y in nearest_first)
        return next((place for place in places if not any(map(place.overlap, taken))), tag)

    def pointer_marks(self, target: Box, tag: Box, palette: Palette, opacity: float) -> list[Mark]:
        """Return the outline or the dot, and the line that joins it to the tag."""
        ink, stroke = palette.entry_for(self.label.colours(palette.theme)[1]), max(self.em * STROKE, 1)
        radius = self.em * TAG_RADIUS
        marks: list[Mark] = [RoundedBox(*target, radius, ink, opacity, 0 if self.label.at else stroke)]
        if self._has_words and not tag.overlap(target):
            corner = radius * 0.3  # how far in from its box a rounded corner lies
            middle = target.x + target.width / 2, target.y + target.height / 2
            start = _nearest_in(tag, corner, middle)
            end = middle if self.label.at else _nearest_in(target, min(corner, stroke), start)
            marks.append(Line((start, end), stroke, ink, opacity))
        return marks

    def tag_marks(self, text: str, tag: Box, palette: Palette, opacity: float) -> list[Mark]:
        """Return the tag and its words."""
        if not self._has_words:
            return []
        words, ink = map(palette.entry_for, self.label.colours(palette.theme))
        lines = self._style.wrap(text, self._text_width)
        return [
            RoundedBox(*tag, self.em * TAG_RADIUS, ink, opacity),
            *centred_lines(lines, self._style, tag.x + tag.width / 2, tag.y + self._down, words, opacity),
        ]


def moved_inside(box: Box, room: Box) -> Box:
    """Return a box moved as little as puts it in a room."""
    x, y = min(box.x, room.right - box.width), min(box.y, room.bottom - box.height)
    return box._replace(x=max(x, room.x), y=max(y, room.y))


def _nearest_in(box: Box, inset: float, point: tuple[float, float]) -> tuple[float, float]:
    """Return the point of a box, at least `inset` from its edges, that is nearest to another."""
    x, y = min(point[0], box.right - inset), min(point[1], box.bottom - inset)
    return max(x, box.x + inset), max(y, box.y + inset)
