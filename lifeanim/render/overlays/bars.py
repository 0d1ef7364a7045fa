"""The strips above and below the cells. Here are those of text; see also `legend.py` and `graph.py`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lifeanim.errors import UsageError
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.overlays.marks import Mark, Text, draw_marks
from lifeanim.render.overlays.templates import fill_template
from lifeanim.render.overlays.text import SMALLEST_TYPE, TextStyle
from lifeanim.render.picture import Part, Picture
from lifeanim.render.view import Size

Span = tuple[int, int]  # the first x of something, and the first past it
NARROWEST_BAR = 5 * SMALLEST_TYPE  # pixels: room for a short word
TALLEST_TEXT = 1 / 5  # of the picture: past this, type gets smaller rather than taking another line
PADDING = 0.6  # ems around the text
LONGEST_COUNT = 5  # ems by which a line may be shorter than its longest, and still start where that does


class Moment(NamedTuple):
    """What the bars of one frame depend on."""

    values: Mapping[str, object]  # for the placeholders of a text
    generation: float = 0  # as {generation} counts, with any fraction
    progress: float = 1  # through the shot, from 0 to 1
    say: str = ""  # what a cue says in place of the caption
    marked: tuple[float, ...] = ()  # generations that a graph marks, in place of the present one


class Bar:
    """A strip as wide as the picture. It is laid out once for the whole film, so nothing in it moves."""

    height: int
    _marks: list[Mark]  # those that are the same in every frame

    def __init__(self, width: int, palette: Palette) -> None:
        if width < NARROWEST_BAR:
            raise UsageError(
                f"A picture {width} pixels wide has no room for a title or caption. Raise cell or size."
            )
        self.width, self.palette = width, palette

    def marks(self, moment: Moment) -> list[Mark]:
        """Return what the strip shows."""
        return self._marks

    def picture(self, moment: Moment) -> Picture:
        """Return the strip as a picture."""
        return Picture((self.width, self.height), self.palette, marks=tuple(self.marks(moment)))

    def draw(self, moment: Moment) -> Indices:
        """Return the strip's pixels, which are not to be changed."""
        return self._pixels

    @cached_property
    def _pixels(self) -> Indices:
        """The pixels of the marks that are the same in every frame."""
        return self._inked(self._marks)

    def _inked(self, marks: Sequence[Mark]) -> Indices:
        """Return a strip with these marks on it."""
        pixels = np.zeros((self.height, self.width), np.uint8)
        draw_marks(pixels, marks, self.palette)
        return pixels


class TextBar(Bar):
    """A title or a caption, in the middle of its strip."""

    def __init__(
        self,
        picture: Size,
        palette: Palette,
        style: TextStyle,
        template: str,
        longest: str,
        sayings: Mapping[str, str] | None = None,
    ) -> None:
        """Make room for the `longest` that the template becomes in the film, and so for any `sayings`."""
        super().__init__(picture[0], palette)
        self.pad, self._template = min(round(style.size * PADDING), self.width // 12), template
        self._text_width, texts = self.width - 2 * self.pad, {**(sayings or {}), template: longest}
        tallest = max(round(picture[1] * TALLEST_TEXT), style.line_height)
        for text in texts.values():
            style = style.shrunk_to_fit(text, (self._text_width, tallest))
        self.style, self._sayings = style, sayings or {}
        self._longest_lines = {one: style.wrap(text, self._text_width) for one, text in texts.items()}
        self._rows = max(map(len, self._longest_lines.values()))
        self.height = even(2 * self.pad + self._rows * style.line_height)
        self._drawn: tuple[str, Indices] | None = None

    def marks(self, moment: Moment) -> list[Mark]:
        """Return the lines of the text. Each starts where the longest does, so no counter shakes it."""
        style, marks, template = self.style, list[Mark](), self._template_at(moment)
        lines = style.wrap(fill_template(template, moment.values), self._text_width)
        longest_lines = self._longest_lines[template]
        top = self.pad + (self._rows - len(longest_lines)) * style.line_height // 2
        for row, (line, longest) in enumerate(zip(lines, longest_lines, strict=False)):
            counts = 0 <= style.width(longest) - style.width(line) <= LONGEST_COUNT * style.size
            x = (self.width - style.width(longest if counts else line)) // 2
            marks.append(Text(line, style, x, top + row * style.line_height, self.palette.text))
        return marks

    def draw(self, moment: Moment) -> Indices:
        text, drawn = fill_template(self._template_at(moment), moment.values), self._drawn
        if not drawn or drawn[0] != text:
            self._drawn = drawn = text, self._inked(self.marks(moment))
        return drawn[1]

    def _template_at(self, moment: Moment) -> str:
        """Return the text of a frame, with its placeholders."""
        return moment.say if moment.say and self._sayings else self._template


class Gap(Bar):
    """An empty strip."""

    def __init__(self, width: int, palette: Palette, height: int) -> None:
        super().__init__(width, palette)
        self.height, self._marks = height, []


class Inset(Bar):
    """A narrower bar, with an empty margin at each side."""

    def __init__(self, inner: Bar, margin: int) -> None:
        super().__init__(inner.width + 2 * margin, inner.palette)
        self.height, self._inner, self._margin = inner.height, inner, margin

    def picture(self, moment: Moment) -> Picture:
        part = Part(self._margin, 0, self._inner.picture(moment))
        return Picture((self.width, self.height), self.palette, parts=(part,))

    def draw(self, moment: Moment) -> Indices:
        return np.pad(self._inner.draw(moment), ((0, 0), (self._margin, self._margin)))


def even(pixels: int) -> int:
    """Round up to an even number, which keeps cells on the colour grid of a video."""
    return pixels + pixels % 2
