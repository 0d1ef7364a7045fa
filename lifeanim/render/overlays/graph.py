"""Graphs under the cells. Each is drawn once dim and once lit, and a frame takes a part of both."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.colours.mixing import Colour
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.colours.scale import Swatch
from lifeanim.render.overlays.bars import Bar, Moment, Span, even
from lifeanim.render.overlays.legend import swatch_marks, swatch_rows
from lifeanim.render.overlays.marks import Line, Mark, RoundedBox, Text, centred_lines, draw_marks
from lifeanim.render.overlays.text import SMALLEST_TYPE, TextStyle
from lifeanim.render.overlays.ticks import QUIET, TICK_LENGTH, round_ticks, small_type

Numbers = NDArray[Any]
AHEAD = 0.3  # the opacity of what is yet to come
PLOT_HEIGHT, STACKED_HEIGHT, SPARKLINE_HEIGHT = 6, 3.5, 2.5  # ems
TICK_SPACING = 1.6  # ems, at the least, between the numbers of a y axis
UNLIKE = 8  # curves whose sizes differ by this factor get plots of their own


class Curve(NamedTuple):
    """One series, as a graph shows it."""

    name: str
    numbers: Numbers
    limits: tuple[float, float]  # that its axis has to hold
    colour: Colour
    counts_a_state: bool = False
    is_in_legend: bool = False


class Graph(Bar):
    """A bar that is lit up to the present."""

    def marks(self, moment: Moment) -> list[Mark]:
        now = self._now(moment)
        return [*self._marks, *self._lines(AHEAD, self.width), *self._lines(1, now), *self._pointers(moment)]

    def draw(self, moment: Moment) -> Indices:
        (ahead, lit), now = self._dim_and_lit, round(self._now(moment))
        pixels = np.hstack([lit[:, :now], ahead[:, now:]])
        draw_marks(pixels, self._pointers(moment), self.palette)
        return pixels

    @cached_property
    def _dim_and_lit(self) -> list[Indices]:
        """The whole graph, in both of its looks."""
        return [self._inked([*self._marks, *self._lines(opacity, self.width)]) for opacity in (AHEAD, 1)]

    @abstractmethod
    def _now(self, moment: Moment) -> float:
        """Return the x of a moment."""

    @abstractmethod
    def _lines(self, opacity: float, last_x: float) -> list[Mark]:
        """Return the curves as far as an x."""

    @abstractmethod
    def _pointers(self, moment: Moment) -> list[Mark]:
        """Return what marks the present."""


class Sparkline(Graph):
    """A pattern's population from the first frame to the last, under its peak."""

    def __init__(
        self, width: int, palette: Palette, style: TextStyle, pad: int, populations: Numbers
    ) -> None:
        """`populations` has one for each frame."""
        super().__init__(width, palette)
        self._pad, self._stroke = pad, max(1, style.size / 12)
        small, length = replace(style, size=max(SMALLEST_TYPE, style.size * 3 // 4)), width - 2 * pad
        self._top, self._bottom = small.line_height, small.line_height + round(SPARKLINE_HEIGHT * style.size)
        self.height = self._bottom + pad
        peak = f"peak {populations.max():,.0f}"
        label = next(one for one in (f"population, {peak}", peak, "") if small.width(one) <= length)
        self._marks = [Text(label, small, pad, 0, palette.text, 0.65)]
        places = np.linspace(0, len(populations) - 1, length)
        sampled = np.interp(places, np.arange(len(populations)), populations)
        if len(populations) > length:
            sampled = np.maximum.reduceat(populations, places.astype(np.intp))
        lowest, highest = self._bottom - self._stroke, self._top + self._stroke
        self._ys = (lowest + (highest - lowest) * sampled / max(populations.max(), 1)).tolist()

    def _now(self, moment: Moment) -> int:
        return self._pad + round(moment.progress * (len(self._ys) - 1))

    def _lines(self, opacity: float, last_x: float) -> list[Mark]:
        points = tuple(enumerate(self._ys, self._pad))[: int(last_x) + 1 - self._pad]
        area = (*points, (points[-1][0], self._bottom), (self._pad, self._bottom))
        return [
            Line(area, 0, self.palette.ages, opacity * 0.28),
            Line(points, self._stroke, self.palette.ages, opacity),
        ]

    def _pointers(self, moment: Moment) -> list[Mark]:
        return [RoundedBox(self._now(moment), self._top, 1, self._bottom - self._top, 0, self.palette.text)]


class _Trace(NamedTuple):
    """A curve in pixels."""

    xs: Numbers
    ys: Numbers
    ink: int


class Plot(Graph):
    """Curves against the generation, on axes with ticks. Curves of unlike sizes lie one above another."""

    def __init__(
        self,
        width: int,
        palette: Palette,
        style: TextStyle,
        generations: Numbers,
        curves: Sequence[Curve],
        span: Span,
        height: int = 0,
    ) -> None:
        """Lay it out between the first and the last x of `span`. `height` is that of all its plots."""
        super().__init__(width, palette)
        self._style = small = small_type(style)
        self._stroke, self._tick = max(style.size / 8, 2), round(TICK_LENGTH * style.size)
        self._first, self._last = float(generations[0]), float(max(generations[-1], generations[0] + 1))
        groups = _by_size(curves)
        ranges = [_range_of(group) for group in groups]
        usual_height = round(style.size * (PLOT_HEIGHT if len(groups) == 1 else STACKED_HEIGHT))
        height = height // len(groups) or usual_height
        most_gaps = min(round(height / (TICK_SPACING * small.size)), 6)
        y_ticks = [
            round_ticks(*limits, most_gaps, all(one.numbers.dtype.kind == "i" for one in group))
            for group, limits in zip(groups, ranges, strict=True)
        ]
        widest = max((small.width(label) for ticks in y_ticks for _, label in ticks), default=0)
        self._left = span[0] + widest + 2 * self._tick
        self._right = max(span[1] - round(2 * self._stroke), self._left + 2)
        self._marks, self._traces, bottom = [], list[_Trace](), 0
        for group, (low, high), ticks in zip(groups, ranges, y_ticks, strict=True):
            top = self._add_names(group, bottom + style.size // 3) + small.size // 2
            bottom = top + height
            scale = (bottom - top) / (high - low)
            self._add_y_axis([(bottom - (value - low) * scale, label) for value, label in ticks], top, bottom)
            for curve in group:
                known = np.isfinite(curve.numbers)
                xs, ys = self._x_of(generations[known]), bottom + 0.5 - (curve.numbers[known] - low) * scale
                if known.any():
                    self._traces.append(_Trace(xs, ys, palette.entry_for(curve.colour)))
            if group is not groups[-1]:
                bottom += small.size // 2
        self.height = even(self._add_x_axis(bottom) + style.size // 2)

    def _x_of(self, generation: Any) -> Any:
        """Return the x of generations."""
        scale = (self._right - self._left) / (self._last - self._first)
        return self._left + 0.5 + (generation - self._first) * scale

    def _add_names(self, curves: Sequence[Curve], top: int) -> int:
        """Name the curves that no legend does, and return the y under the names."""
        swatches = [Swatch(curve.name, curve.colour, True) for curve in curves if not curve.is_in_legend]
        for row in swatch_rows(swatches, self._style, self.width * 3 // 4):
            self._marks += swatch_marks(row, self._style, self.palette, self._left, top)
            top += self._style.line_height
        return top

    def _add_y_axis(self, ticks: Sequence[tuple[float, str]], top: int, bottom: int) -> None:
        """Add the two lines of a plot's axes, and a number and a faint rule for each tick."""
        style, ink, left, length = self._style, self.palette.text, self._left, self._right - self._left + 1
        for y, label in ticks:
            x = left - 2 * self._tick - style.width(label)
            self._marks.append(Text(label, style, x, round(y) - style.line_height // 2, ink, QUIET))
            self._marks.append(RoundedBox(left - self._tick, round(y), self._tick + length, 1, 0, ink, 0.125))
        self._marks.append(RoundedBox(left, top, 1, bottom - top, 0, ink, 0.375))
        self._marks.append(RoundedBox(left, bottom, length, 1, 0, ink, 0.375))

    def _add_x_axis(self, y: int) -> int:
        """Add the generations along the bottom, and return the y under them."""
        style, ink, top = self._style, self.palette.text, y + self._tick + 1
        room = style.width(f"{self._last:,.0f}") + 2 * style.size
        most_gaps = min((self._right - self._left) // room, 8)
        for generation, label in round_ticks(self._first, self._last, most_gaps, whole=True):
            x, width = int(self._x_of(generation)), style.width(label)
            start = min(x - width // 2, self.width - width - 2)
            self._marks.append(RoundedBox(x, y + 1, 1, self._tick, 0, ink, 0.375))
            self._marks.append(Text(label, style, start, top, ink, QUIET))
        middle = (self._left + self._right) / 2
        self._marks += centred_lines(["generation"], style, middle, top + style.line_height, ink, QUIET)
        return top + 2 * style.line_height

    def _now(self, moment: Moment) -> float:
        return min(max(self._x_of(moment.generation), self._left), self._right + 0.5)

    def _lines(self, opacity: float, last_x: float) -> list[Mark]:
        marks: list[Mark] = []
        for xs, ys, ink in self._traces:
            points = _outline(xs[xs <= last_x], ys[xs <= last_x])
            if len(points) > 1:
                marks.append(Line(points, self._stroke, ink, opacity))
        return marks

    def _pointers(self, moment: Moment) -> list[Mark]:
        side, marks = 2 * round(1.5 * self._stroke) + 1, list[Mark]()
        places = [self._x_of(generation) for generation in moment.marked] or [self._now(moment)]
        for x, (xs, ys, ink) in product(places, self._traces):
            after = min(int(np.searchsorted(xs, x)), len(xs) - 1)
            near = slice(max(after - 1, 0), after + 1)
            y = np.interp(x, xs[near], ys[near])
            marks.append(RoundedBox(int(x) - side // 2, int(y) - side // 2, side, side, side / 2, ink))
        return marks


def _by_size(curves: Sequence[Curve]) -> list[list[Curve]]:
    """Return groups of curves that can share a y axis. Those of a legend's states always do."""
    groups: dict[float | None, list[Curve]] = {}
    for curve in curves:
        size = float(max(map(abs, curve.limits)))
        alike = (key for key in groups if key and (not size or 1 / UNLIKE < key / size < UNLIKE))
        groups.setdefault(None if curve.counts_a_state else next(alike, size), []).append(curve)
    return list(groups.values())


def _range_of(curves: Sequence[Curve]) -> tuple[float, float]:
    """Return the ends of a y axis. It starts from 0 unless that would flatten the curves."""
    low, high = float(min(one.limits[0] for one in curves)), float(max(one.limits[1] for one in curves))
    if 0 <= low < 0.6 * high or low == high:
        low, high = min(low, 0), max(high, 0)
    spare = (high - low) * 0.05 or 1
    return low - spare if low else low, high + spare


def _outline(xs: Numbers, ys: Numbers) -> tuple[tuple[float, float], ...]:
    """Return the points of a curve: where many share a column of pixels, its lowest and its highest."""
    starts = np.flatnonzero(np.diff(xs.astype(int), prepend=-1))
    if len(xs) > 2 * len(starts):
        xs = xs[starts].repeat(2)
        ends = np.column_stack([np.minimum.reduceat(ys, starts), np.maximum.reduceat(ys, starts)])
        falling = np.diff(ends.sum(axis=1), append=0) < 0
        ys = np.where(falling[:, None], ends[:, ::-1], ends).ravel()
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))
