"""Makes the bars that a film's options ask for: its title, legend, caption and graph."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction import taste
from lifeanim.direction.curves import curves_of
from lifeanim.direction.simulation import Simulation
from lifeanim.errors import naming
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.render.colours.palette import Palette
from lifeanim.render.overlays.bars import Bar, Gap, Inset, Span, TextBar, even
from lifeanim.render.overlays.graph import Plot, Sparkline
from lifeanim.render.overlays.legend import FieldNames, Legend
from lifeanim.render.overlays.templates import fill_template, placeholders_in
from lifeanim.render.overlays.text import (
    CAPTION_TYPE,
    LEGEND_TYPE,
    SUBTITLE_TYPE,
    TITLE_TYPE,
    TextStyle,
    type_size,
)
from lifeanim.render.view import Size, View

Bars = tuple[list[Bar], list[Bar]]  # those above the cells, and those below


class PhoneMargins(NamedTuple):
    """The pixels at a picture's edges that a phone app covers with its controls."""

    side: int = 0
    top: int = 0
    bottom: int = 0


def phone_margins(options: Options) -> PhoneMargins:
    """Return the margins that text keeps out of. Only an upright picture of the `short` preset has any."""
    width, height = options.size or (0, 0)
    if options.preset != "short" or width >= height:
        return PhoneMargins()
    shares = zip((width, height, height), taste.PHONE_MARGINS, strict=True)
    return PhoneMargins(*(even(round(pixels * share)) for pixels, share in shares))


@dataclass(frozen=True)
class BarMaker:
    """Lays out bars for a picture of some size. Without a simulation it can make only plain text."""

    room: Size
    palette: Palette
    font: str | None
    simulation: Simulation | None
    legend_type: int = 0  # pixels, to which all other type is in proportion; by default it suits the room
    view: View | None = None  # with these two, bars line up with the board
    crop: Box | None = None

    def all_bars(self) -> Bars:
        """Return the bars of one shot."""
        assert self.simulation
        options = self.simulation.options
        bars = self.narrowed(options)._bars_of_shot()
        return self.with_phone_margins(options, bars) if any(bars) or options.all_labels else bars

    def narrowed(self, options: Options) -> "BarMaker":
        """Return a maker of bars that fit between any phone margins."""
        if not (side := phone_margins(options).side):
            return self
        room, view = (self.room[0] - 2 * side, self.room[1]), self.view and self.view.panned(side, 0)
        return replace(self, room=room, view=view)

    def with_phone_margins(self, options: Options, bars: Bars) -> Bars:
        """Return bars that `narrowed` made, with the margins around them."""
        side, *heights = phone_margins(options)
        if not side:
            return bars
        top, bottom = (Gap(self.room[0], self.palette, height) for height in heights)
        return [top, *(Inset(bar, side) for bar in bars[0])], [*(Inset(bar, side) for bar in bars[1]), bottom]

    def _bars_of_shot(self) -> Bars:
        """Return the bars that a shot's options ask for."""
        assert self.simulation
        options, shared = self.simulation.options, self.simulation.shared_bars
        above, below = list[Bar](), list[Bar]()
        has_sparkline = options.has_graph and not self.simulation.curve_names
        if options.title:
            above.append(self.title(options.title))
        if self.simulation.field_boxes:
            above.append(self.field_names())
        if options.has_legend and "legend" not in shared:
            below.append(self.legend())
        if options.caption or options.sayings or has_sparkline:
            caption = self.caption(options.caption or "")
            below.append(caption)
        if has_sparkline:
            caption.height -= caption.pad * 3 // 4  # the two belong together
            populations = _peaks_by_frame(self.simulation)
            below.append(Sparkline(self.room[0], self.palette, caption.style, caption.pad, populations))
        elif options.has_graph and "graph" not in shared:
            below.append(self.plot())
        return above, below

    def title(self, template: str) -> Bar:
        """Return the heading over the cells."""
        style = replace(self._style(TITLE_TYPE), bold=True)
        return TextBar(self.room, self.palette, style, template, longest_text(template, self.simulation))

    def caption(self, template: str) -> TextBar:
        """Return the text under the cells, with room for all that any cues say."""
        options, sayings = self.simulation.options if self.simulation else Options(), {}
        style = self._style(SUBTITLE_TYPE if options.sayings else CAPTION_TYPE)
        for number, cue in enumerate(options.cues or (), 1):
            with naming(f"cue {number}: "):
                sayings[cue.get("say", "")] = longest_text(cue.get("say", ""), self.simulation)
        longest = longest_text(template, self.simulation)
        return TextBar(self.room, self.palette, style, template, longest, sayings)

    def field_names(self) -> Bar:
        """Return the name over each field that is in view."""
        assert self.simulation
        style = self._style(CAPTION_TYPE)
        if "graph" in self.simulation.shared_bars:  # it is a tile of a sheet, which will be seen shrunk
            style = replace(style, size=max(style.size, self.room[0] // 28))
        spans = {name: span for name, span in self._spans.items() if span[0] < span[1]}
        return FieldNames(self.room[0], self.palette, style, spans)

    def legend(self) -> Bar:
        """Return the key to the colours."""
        assert self.simulation
        style, key = self._style(LEGEND_TYPE), self.simulation.scale.key
        return Legend(self.room[0], self.palette, style, key, self._spans, is_lined_up=bool(self.crop))

    def plot(self, height: int = 0) -> Bar:
        """Return the curves on their axes, as wide as the board unless that is narrow."""
        assert self.simulation
        style, generations = self._style(LEGEND_TYPE), self.simulation.plotted_series()["generation"]
        left, right = min(self._spans.values())[0], max(self._spans.values())[1]
        span = (left, right) if right - left >= taste.NARROWEST_PLOT * style.size else self._usual_span
        return Plot(self.room[0], self.palette, style, generations, curves_of(self.simulation), span, height)

    def _style(self, at_full_hd: int) -> TextStyle:
        """Return the type of one kind of text."""
        size = self.legend_type * at_full_hd // LEGEND_TYPE or type_size(self.room, at_full_hd)
        return TextStyle(size, self.font)

    @property
    def _usual_span(self) -> Span:
        """The pixels across the picture, less its margins."""
        margin = min(round(taste.MARGIN_EMS * self._style(LEGEND_TYPE).size), self.room[0] // 8)
        return margin, self.room[0] - margin

    @property
    def _spans(self) -> dict[str, Span]:
        """The pixels across each field, or across the one board: as they are shown, or else equal shares."""
        fields, view = self.simulation.field_boxes if self.simulation else {}, self.view
        boxes: Mapping[str, Box | None] = fields or dict.fromkeys([""], self.crop)
        if view and not view.hexagonal:
            edges = {name: view.edges_of(box) for name, box in boxes.items() if box}
            return {
                name: (max(left, 0), min(right, self.room[0])) for name, (left, _, right, _) in edges.items()
            }
        left, right = self._usual_span
        return {
            name: (left + right * n // len(boxes), right * (n + 1) // len(boxes))
            for n, name in enumerate(boxes)
        }


def longest_text(template: str, simulation: Simulation | None) -> str:
    """Return a text with the numbers of the film that make it longest."""
    names = placeholders_in(template)
    extremes = simulation.extreme_values(names) if simulation and names else [{}]
    return max((fill_template(template, values) for values in extremes), key=len)


def _peaks_by_frame(simulation: Simulation) -> NDArray[Any]:
    """Return, for each frame, the highest population since the frame before."""
    series = simulation.plotted_series()
    shown = np.fromiter(simulation.timeline.generations(), np.int64) + (simulation.options.count_from or 0)
    rows = np.searchsorted(series["generation"], shown)
    firsts = np.minimum(np.append(0, rows[:-1] + 1), rows)
    return np.maximum.reduceat(series["population"], firsts).astype(float)
