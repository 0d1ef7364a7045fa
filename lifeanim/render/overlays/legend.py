"""The legend under the cells, and the names over fields that lie side by side."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from lifeanim.render.colours.palette import Palette
from lifeanim.render.colours.scale import ColourBar, Key, Swatch
from lifeanim.render.overlays.bars import Bar, Span, even
from lifeanim.render.overlays.marks import Mark, RoundedBox, Text, centred_lines
from lifeanim.render.overlays.templates import format_value
from lifeanim.render.overlays.text import TextStyle
from lifeanim.render.overlays.ticks import QUIET, TICK_LENGTH, round_ticks, small_type

MOST_SWATCHES = 48
# In ems: a swatch's side, the gaps after it and after its name, and a colour bar's height and usual length.
SWATCH, SWATCH_GAP, ENTRY_GAP, BAR_HEIGHT, BAR_LENGTH = 0.85, 0.4, 1.3, 0.75, 22
FAINT = 45  # in RGB: a swatch this near the page's colour gets an outline


class Legend(Bar):
    """Swatches with their names, and colour bars with ticks. The bar of a field lies under that field."""

    def __init__(
        self,
        width: int,
        palette: Palette,
        style: TextStyle,
        key: Key,
        spans: Mapping[str, Span],
        is_lined_up: bool,
    ) -> None:
        """`spans` has the first and the last x of each field. Unless it `is_lined_up`, bars need names."""
        super().__init__(width, palette)
        self._style, marks = style, list[Mark]()
        self._free_from: dict[int, int] = {}  # by a row's top: the x past its last number, of whichever bar
        bars = [entry for entry in key if isinstance(entry, ColourBar)]
        top = round(style.size * 0.35)
        under_fields = [bar for bar in bars if bar.name in spans and len(spans) > 1]
        if under_fields and not is_lined_up:
            for bar in under_fields:
                marks += centred_lines([bar.name], style, sum(spans[bar.name]) / 2, top, palette.text)
            top += style.line_height
        if under_fields:
            for bar in under_fields:
                marks += self._colour_bar(bar, spans[bar.name], top)
            top += self._bar_height
        for bar in (bar for bar in bars if bar not in under_fields):
            length = min(BAR_LENGTH * style.size, width * 3 // 4, 3 * style.size * len(bar.steps) or width)
            if bar.name:
                marks += centred_lines([bar.name], small_type(style), width / 2, top, palette.text)
                top += small_type(style).line_height
            marks += self._colour_bar(bar, ((width - length) // 2, (width + length) // 2), top)
            top += self._bar_height
        swatches = [entry for entry in key if isinstance(entry, Swatch)][:MOST_SWATCHES]
        for row in swatch_rows(swatches, style, width - style.size):
            left = (width - row_width(row, style)) // 2
            marks += swatch_marks(row, style, palette, left, top)
            top += style.line_height
        self.height, self._marks = even(top + style.size // 2), marks

    @property
    def _bar_height(self) -> int:
        """The pixels of a colour bar with its ticks."""
        return round(self._style.size * (BAR_HEIGHT + TICK_LENGTH)) + small_type(self._style).line_height + 2

    def _colour_bar(self, bar: ColourBar, span: Span, top: int) -> list[Mark]:
        """Return a strip of colours over its ticks."""
        (left, right), style, palette = span, small_type(self._style), self.palette
        height, tick = (round(self._style.size * ems) for ems in (BAR_HEIGHT, TICK_LENGTH))
        edges = np.linspace(left, right, len(bar.colours) + 1).round().astype(int).tolist()
        # Each colour runs on under the next, or a vector file would show hairlines between them.
        marks: list[Mark] = [
            RoundedBox(x, top, min(following + 1, right) - x, height, 0, palette.entry_for(colour))
            for x, following, colour in zip(edges, edges[1:], bar.colours, strict=False)
            if following > x
        ]
        if any(_is_faint(colour, palette) for colour in bar.colours):
            outline = left - 1, top - 1, right - left + 2, height + 2
            marks.append(RoundedBox(*outline, 0, palette.text, opacity=0.25, stroke=1))
        for share, label in _ticks_along(bar, (right - left) // (4 * style.size)):
            x, width = left + round(share * (right - left - 1)), style.width(label)
            start = min(max(x - width // 2, left - style.size // 4), right + style.size // 4 - width)
            if start >= self._free_from.get(top, start):
                marks.append(RoundedBox(x, top + height, 1, tick, 0, palette.text, QUIET))
                marks.append(Text(label, style, start, top + height + tick, palette.text, QUIET))
                self._free_from[top] = start + width + style.size // 2
        return marks


class FieldNames(Bar):
    """The name of each field, over the middle of it."""

    def __init__(self, width: int, palette: Palette, style: TextStyle, spans: Mapping[str, Span]) -> None:
        super().__init__(width, palette)
        top = style.size // 2
        self.height, self._marks = even(top + style.line_height), []
        for name, (left, right) in spans.items():
            fitting = style.shrunk_to_fit(name, (right - left, style.line_height))
            self._marks += centred_lines([name], fitting, (left + right) / 2, top, palette.text)


def swatch_rows(swatches: Sequence[Swatch], style: TextStyle, width: int) -> list[Sequence[Swatch]]:
    """Return swatches in as few rows as fit a width, each about as full as the others."""
    for row_count in range(1, len(swatches) + 1):
        length = math.ceil(len(swatches) / row_count)
        rows = [swatches[first : first + length] for first in range(0, len(swatches), length)]
        if length == 1 or all(row_width(row, style) <= width for row in rows):
            return rows
    return []


def row_width(row: Sequence[Swatch], style: TextStyle) -> int:
    """Return the pixels that swatches and their names take in a row."""
    return sum(_entry_width(swatch, style) for swatch in row) - round(ENTRY_GAP * style.size)


def swatch_marks(row: Sequence[Swatch], style: TextStyle, palette: Palette, x: int, top: int) -> list[Mark]:
    """Return a row of swatches, each before its name."""
    side, marks = round(SWATCH * style.size), list[Mark]()
    for swatch in row:
        box = x, top + (style.line_height - side) // 2, side, side, side / (2 if swatch.is_round else 6)
        marks.append(RoundedBox(*box, palette.entry_for(swatch.colour)))
        if _is_faint(swatch.colour, palette):
            marks.append(RoundedBox(*box, palette.text, 0.5, 1))
        marks.append(Text(swatch.name, style, x + side + round(SWATCH_GAP * style.size), top, palette.text))
        x += _entry_width(swatch, style)
    return marks


def _ticks_along(bar: ColourBar, most_gaps: int) -> list[tuple[float, str]]:
    """Return a colour bar's ticks: each as a share of its length, with a label."""
    if bar.steps:
        return [((n + 0.5) / len(bar.steps), format_value(int(step))) for n, step in enumerate(bar.steps)]
    ticks = round_ticks(bar.low, bar.high, most_gaps)
    return [((value - bar.low) / (bar.high - bar.low or 1), label) for value, label in ticks]


def _entry_width(swatch: Swatch, style: TextStyle) -> int:
    """Return the pixels from one swatch to the next."""
    return sum(round(ems * style.size) for ems in (SWATCH, SWATCH_GAP, ENTRY_GAP)) + style.width(swatch.name)


def _is_faint(colour: Sequence[int], palette: Palette) -> bool:
    """Return whether a colour would be lost on the page."""
    return math.dist(colour, palette.theme.background) < FAINT
