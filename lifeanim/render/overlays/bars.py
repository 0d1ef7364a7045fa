"""The strips above and below the cells, which hold the title, the caption and the population graph."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import UsageError
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.overlays.marks import Line, Mark, Text, draw_marks
from lifeanim.render.overlays.text import (
    CAPTION_TYPE,
    SMALLEST_TYPE,
    TITLE_TYPE,
    TextStyle,
    type_size,
)
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size

NARROWEST_BAR = 5 * SMALLEST_TYPE  # pixels: room for a short word
TALLEST_TEXT = 1 / 5  # of the picture: past this, type gets smaller rather than taking another line
PADDING = 0.6  # ems around the text
LONGEST_COUNT = 5  # ems by which a line may be shorter than its longest, and still start where that does
GRAPH_HEIGHT = 2.5  # ems
# Opacities: of the area under the curve, of the curve that is yet to come, and of its label.
GRAPH_FILL, GRAPH_AHEAD, GRAPH_LABEL = 0.28, 0.3, 0.65


class TextBar:
    """A strip of centred text. It is laid out once, for the longest text of the film, so nothing moves."""

    def __init__(self, picture: Size, palette: Palette, longest: str, style: TextStyle) -> None:
        if picture[0] < NARROWEST_BAR:
            raise UsageError(
                f"A picture {picture[0]} pixels wide has no room for a title, caption or graph. "
                "Raise cell or size."
            )
        self.width, self._palette = picture[0], palette
        self._pad = min(round(style.size * PADDING), self.width // 12)
        self._text_width = self.width - 2 * self._pad
        tallest = max(round(picture[1] * TALLEST_TEXT), style.line_height)
        self._style = style.shrunk_to_fit(longest, (self._text_width, tallest))
        self._longest_lines = self._style.wrap(longest, self._text_width)
        self.height = _even(2 * self._pad + len(self._longest_lines) * self._style.line_height)
        self._drawn: tuple[str, Indices] | None = None

    def marks(self, text: str, progress: float = 1) -> list[Mark]:
        """Return what the strip shows. Any graph is lit as far as `progress`, from 0 to 1."""
        return self._text_marks(text)

    def picture(self, text: str, progress: float = 1) -> Picture:
        """Return the strip as a picture."""
        return Picture((self.width, self.height), self._palette, marks=tuple(self.marks(text, progress)))

    def draw(self, text: str, progress: float = 1) -> Indices:
        """Return the strip's pixels, which are not to be changed."""
        if not self._drawn or self._drawn[0] != text:
            self._drawn = text, self._inked(self._text_marks(text))
        return self._drawn[1]

    def _text_marks(self, text: str) -> list[Mark]:
        """Return the lines of a text. Each starts where the longest does, so a counter does not shake it."""
        style, marks = self._style, list[Mark]()
        for row, (line, longest) in enumerate(
            zip(style.wrap(text, self._text_width), self._longest_lines, strict=False)
        ):
            counts = 0 <= style.width(longest) - style.width(line) <= LONGEST_COUNT * style.size
            x = (self.width - style.width(longest if counts else line)) // 2
            marks.append(Text(line, style, x, self._pad + row * style.line_height, self._palette.text))
        return marks

    def _inked(self, marks: list[Mark]) -> Indices:
        """Return a strip with these marks on it."""
        pixels = np.zeros((self.height, self.width), np.uint8)
        draw_marks(pixels, marks, self._palette)
        return pixels


class TitleBar(TextBar):
    """The heading over the cells."""

    def __init__(self, picture: Size, palette: Palette, longest: str, font: str | None = None) -> None:
        super().__init__(
            picture, palette, longest, TextStyle(type_size(picture, TITLE_TYPE), font, bold=True)
        )


class CaptionBar(TextBar):
    """The caption under the cells, and the population graph under that."""

    def __init__(
        self,
        picture: Size,
        palette: Palette,
        longest: str,
        populations: NDArray[np.float64] | None = None,
        font: str | None = None,
    ) -> None:
        """`populations` has one value for each frame, if there is to be a graph."""
        super().__init__(picture, palette, longest, TextStyle(type_size(picture, CAPTION_TYPE), font))
        self._populations = populations
        if populations is not None:
            self._label_style = replace(self._style, size=max(SMALLEST_TYPE, self._style.size * 3 // 4))
            self._label_top = self.height - self._pad * 3 // 4
            self._curve_top = self._label_top + self._label_style.line_height
            self._curve_bottom = self._curve_top + round(GRAPH_HEIGHT * self._style.size)
            self.height = _even(self._curve_bottom + self._pad)

    def marks(self, text: str, progress: float = 1) -> list[Mark]:
        if self._populations is None:
            return self._text_marks(text)
        return [*self._text_marks(text), *self._graph(GRAPH_AHEAD), *self._curve(1, self._now(progress))]

    def draw(self, text: str, progress: float = 1) -> Indices:
        pixels = super().draw(text)
        if self._populations is None:
            return pixels
        pixels, (ahead, lit), now = pixels.copy(), self._graph_pixels, self._now(progress)
        pixels[self._label_top :] = np.hstack([lit[:, :now], ahead[:, now:]])
        pixels[self._curve_top : self._curve_bottom, now] = self._palette.text
        return pixels

    def _now(self, progress: float) -> int:
        """Return the x that the graph is lit to."""
        return self._pad + round(progress * (self._text_width - 1))

    @cached_property
    def _graph_pixels(self) -> list[Indices]:
        """The whole graph dim, and the whole graph lit. Each frame takes a part of both."""
        return [self._inked(self._graph(opacity))[self._label_top :] for opacity in (GRAPH_AHEAD, 1)]

    def _graph(self, opacity: float) -> list[Mark]:
        """Return the whole curve, under the longest label that fits."""
        assert self._populations is not None
        style, peak = self._label_style, f"peak {self._populations.max():,.0f}"
        label = next(one for one in (f"population, {peak}", peak, "") if style.width(one) <= self._text_width)
        text = Text(label, style, self._pad, self._label_top, self._palette.text, GRAPH_LABEL)
        return [text, *self._curve(opacity, self.width)]

    def _curve(self, opacity: float, last_x: int) -> list[Mark]:
        """Return the curve as far as `last_x`, and the area under it."""
        assert self._populations is not None
        populations, stroke = self._populations, max(1, self._style.size / 12)
        places = np.linspace(0, len(populations) - 1, self._text_width)
        sampled = np.interp(places, np.arange(len(populations)), populations)
        if len(populations) > self._text_width:
            sampled = np.maximum.reduceat(populations, places.astype(np.intp))
        lowest, highest = self._curve_bottom - stroke, self._curve_top + stroke
        ys = lowest + (highest - lowest) * sampled / max(populations.max(), 1)
        points = tuple(enumerate(ys.tolist(), self._pad))[: last_x + 1 - self._pad]
        area = (*points, (points[-1][0], self._curve_bottom), (self._pad, self._curve_bottom))
        colour = self._palette.ages
        return [Line(area, 0, colour, opacity * GRAPH_FILL), Line(points, stroke, colour, opacity)]


def _even(pixels: int) -> int:
    """Round up to an even number, which keeps cells on the colour grid of a video."""
    return pixels + pixels % 2
