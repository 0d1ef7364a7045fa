"""What panels and sheets share: tiles in a grid, between bars that are drawn once for them all."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.grid import USUAL_ROOM, Grid
from lifeanim.clips.shot import Shot
from lifeanim.direction.bar_maker import BarMaker, Bars, phone_margins
from lifeanim.direction.layout import Layout, check_size
from lifeanim.direction.style import choose_style, text_palette
from lifeanim.errors import LifeanimError
from lifeanim.render.colours.palette import Palette
from lifeanim.render.colours.scale import Scale
from lifeanim.render.overlays.bars import Moment, even
from lifeanim.render.overlays.templates import has_placeholders
from lifeanim.render.picture import Part, Picture
from lifeanim.render.view import Size

SMALLEST_TILE = 160  # pixels along the longer side: tiles shrink no further to fit the usual room


@dataclass(frozen=True, eq=False)
class Tiled(Composite):
    """A composite whose picture is a grid."""

    columns: int | None = None

    @property
    @abstractmethod
    def _tile_count(self) -> int:
        """The number of places in the grid."""

    @abstractmethod
    def _columns_in(self, room: Size) -> int:
        """Return the number of columns for a room."""

    @property
    @abstractmethod
    def _bars(self) -> Bars:
        """The bars over all the tiles, and under them."""

    @classmethod
    def split_options(cls, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Split the options, keeping a title or a caption to show once, unless it has placeholders."""
        own, handed_down = super().split_options(options)
        for name in options.keys() & {"title", "caption"}:
            if options[name] is None:
                own[name] = None
            elif not has_placeholders(str(options[name])):
                own[name] = handed_down.pop(name)
        return own, handed_down

    @cached_property
    def size(self) -> Size:
        (width, height), bars_height = self._grid.size, sum(self._bar_heights)
        size = self.options.size or (self._room[0], self._room[1] + bars_height)
        check_size(size)
        if width > size[0] or height + bars_height > size[1]:
            raise LifeanimError(
                "The recipe is damaged: its panels do not fit. Give size to lay them out anew."
            )
        return size

    @property
    def choices(self) -> dict[str, Any]:
        grid = self._grid
        return super().choices | {"columns": grid.columns, "gap": grid.gap, "frames": self._frame_count}

    @property
    def _part_size(self) -> Size:
        return self._grid.tile

    @property
    def _narrators(self) -> list[tuple[Clip, range]]:
        """The first part that says anything, or else the first."""
        parts = self._played_parts
        return [(next((part for part in parts if part.info.subtitles), parts[0]), range(self._frame_count))]

    @cached_property
    def _grid(self) -> Grid:
        """Where the tiles lie."""
        return self._choose_grid()

    def _choose_grid(self) -> Grid:
        """Return the grid of a recipe, or one that fills a given size, or one that suits the parts."""
        count, shrink = self._tile_count, self.wanted_reduction.shrink
        if self.stored:
            return Grid.of(count, self.stored["columns"], self.stored["tile"])._replace(
                gap=self.stored["gap"]
            )
        if size := self.options.size:
            room = size[0] - 2 * phone_margins(self.options).side, size[1] - sum(self._bar_heights)
            return Grid.within(count, self._columns_in(room), room)
        grid = Grid.of(count, self._columns_in(USUAL_ROOM), self._natural_size)
        scale = max(grid.scale_to_fit(USUAL_ROOM), SMALLEST_TILE / max(grid.tile)) * shrink
        if scale >= shrink or any(part.options.size or part.options.cell for part in self.parts):
            return grid
        width, height = (2 * max(round(side * scale / shrink / 2), 1) for side in grid.tile)
        return Grid.of(count, grid.columns, (width, height))

    @cached_property
    def _corners(self) -> list[tuple[int, int]]:
        """The top left corner of each tile."""
        room = self.size[0], self.size[1] - sum(self._bar_heights)
        return self._grid.corners(self._tile_count, room, top=self._bar_heights[0])

    @property
    def _page_shot(self) -> Shot | None:
        """The first part, if it is a shot whose page and whose shared bars are those of the whole."""
        first = self._matched_parts[0]
        if isinstance(first, Shot) and (first.simulation.shared_bars or not first.simulation.pattern):
            return first
        return None

    @cached_property
    def _page_palette(self) -> Palette:
        """The colours of the gaps and the bars."""
        shot, first = self._page_shot, self._matched_parts[0]
        if isinstance(first, Tiled) and first._page_shot:  # such as the panels on a sheet
            return first._page_palette
        if not shot:
            return text_palette(self.options, self.wanted_reduction.colour_reduction)
        if shot.simulation.shared_bars or shot.simulation.group:
            return shot.reduced(self._part_reduction).style.palette
        return choose_style(self.options, Scale(shot.simulation.scale.theme)).palette

    @property
    def _room(self) -> Size:
        """The size that was given, or else that of the grid, with a margin if its tiles have none."""
        if self.options.size:
            return self.options.size
        (width, height), shot = self._grid.size, self._page_shot
        if shot and "graph" in shot.simulation.shared_bars and not shot.simulation.on_paper:
            return width + 2 * self._grid.gap, height + 2 * self._grid.gap
        return width, height

    def _make_bars(self, caption: str | None = None, legend_type: int = 0) -> Bars:
        """Return the title, any caption, and the bars that the tiles share."""
        simulation = self._page_shot.simulation if self._page_shot else None
        whole = BarMaker(self._room, self._page_palette, self.options.font, simulation, legend_type)
        maker, below = whole.narrowed(self.options), []
        above = [maker.title(self.options.title)] if self.options.title else []
        if simulation and "legend" in simulation.shared_bars and simulation.options.has_legend:
            below.append(maker.legend())
        if caption:
            below.append(maker.caption(caption))
        if simulation and "graph" in simulation.shared_bars and simulation.curve_names:
            below.append(maker.plot())
        return whole.with_phone_margins(self.options, (above, below))

    @property
    def _bar_heights(self) -> list[int]:
        """The pixels above the tiles, and below them."""
        return [even(sum(bar.height for bar in bars)) for bars in self._bars]

    def _page(self, moment: Moment) -> Picture:
        """Return the picture without its tiles."""
        bars = Layout.stacked(self.size, True, *self._bars).bars()
        parts = tuple(Part(left, top, bar.picture(moment)) for left, top, bar in bars)
        return Picture(self.size, self._page_palette, parts=parts)
