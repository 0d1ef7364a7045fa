"""The clip that shows several clips side by side."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.grid import Grid, best_columns
from lifeanim.clips.shot import Shot
from lifeanim.direction.bars import BarMaker, phone_margins
from lifeanim.direction.layout import Layout, check_size
from lifeanim.direction.style import choose_style, text_palette
from lifeanim.errors import LifeanimError
from lifeanim.options import parsers
from lifeanim.options.limits import MAX_PARTS
from lifeanim.render.colours.palette import Palette
from lifeanim.render.colours.scale import Scale
from lifeanim.render.colours.shared_palette import indices_in, merged_palette
from lifeanim.render.drawing import draw_indexed
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, rgba_of
from lifeanim.render.overlays.bars import Bar, Moment, even
from lifeanim.render.overlays.fields import has_fields
from lifeanim.render.overlays.marks import Mark, RoundedBox
from lifeanim.render.picture import Part, Picture
from lifeanim.render.view import Size

USUAL_ROOM = (1920, 1200)  # pixels: panels that were given no size or cell shrink to fit this
SMALLEST_TILE = 160  # pixels along the longer side: but they shrink no further
CELL_ROUNDED_UP = 0.3  # pixels: a cell this near a whole number takes it
PIXELS_A_DIVIDER, DIVIDER_OPACITY = 540, 0.25  # a line is a pixel thick for each so many of the shorter side
LONGEST_COMMON_LOOP = 20  # seconds: loops run until they all end together, if that is within this


def read_columns(columns: object) -> int | None:
    """Parse a number of columns."""
    return None if columns is None else parsers.parse("columns", parsers.whole(1, MAX_PARTS), columns)


@dataclass(frozen=True, eq=False)
class Panels(Composite):
    """Clips in a grid, on one clock. One that ends early loops if it is a loop, and else stays on its end."""

    part_name = "panel"

    columns: int | None = None

    @classmethod
    def split_options(cls, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Split the options, keeping a title or a caption to show once, unless it has fields."""
        own, handed_down = super().split_options(options)
        for name in options.keys() & {"title", "caption"}:
            if options[name] is None:
                own[name] = None
            elif not has_fields(str(options[name])):
                own[name] = handed_down.pop(name)
        return own, handed_down

    @cached_property
    def size(self) -> Size:
        width, height = self._grid.size
        size = self.scene.size or (self._room[0], self._room[1] + sum(self._bar_heights))
        check_size(size)
        if width > size[0] or height + sum(self._bar_heights) > size[1]:
            raise LifeanimError(
                "The recipe is damaged: its panels do not fit. Give size to lay them out anew."
            )
        return size

    @cached_property
    def _palette(self) -> Pixels | None:
        return merged_palette([self._own_palette.rgba, *(part.info.palette for part in self.fitted_parts)])

    @property
    def _loops(self) -> bool:
        return self._common_loop is not None

    @property
    def _part_size(self) -> Size:
        return self._grid.tile

    @cached_property
    def _frame_count(self) -> int:
        if self.stored:
            return int(self.stored["frames"])
        if self._common_loop:
            return max(1, round(self._common_loop * self._fps))
        return max(part.timing.length_at(self._fps) for part in self._played_parts)

    @property
    def _narrators(self) -> list[tuple[Clip, range]]:
        """The first panel that says anything, or else the first."""
        parts = self._played_parts
        return [(next((part for part in parts if part.info.subtitles), parts[0]), range(self._frame_count))]

    def frames(self, first: int = 0) -> Iterator[Frame]:
        canvas = self._pixels_of(Frame(0, draw_indexed(self._backdrop), self._own_palette.rgba))
        (width, height), palette, shown = self._part_size, self._palette, dict[int, Frame]()
        playing = (self._frames_of(part, first, part.info.loops) for part in self._played_parts)
        for frames in islice(zip(*playing, strict=True), self._frame_count - first):
            canvas = canvas.copy()
            for number, ((x, y), frame) in enumerate(zip(self._corners, frames, strict=True)):
                if frame is not shown.get(number):
                    canvas[y : y + height, x : x + width], shown[number] = self._pixels_of(frame), frame
            generation = frames[0].generation
            yield RgbaFrame(generation, canvas) if palette is None else Frame(generation, canvas, palette)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        each_panel = [
            part.pictures([part.timing.frame_at(number / self._fps, part.info.loops) for number in numbers])
            for part in self._played_parts
        ]
        placed = (
            [Part(*corner, one) for one in own] for corner, own in zip(self._corners, each_panel, strict=True)
        )
        return [
            replace(self._backdrop, parts=(*self._backdrop.parts, *parts))
            for parts in zip(*placed, strict=True)
        ]

    @property
    def choices(self) -> dict[str, Any]:
        grid = self._grid
        return super().choices | {"columns": grid.columns, "gap": grid.gap, "frames": self._frame_count}

    @cached_property
    def _grid(self) -> Grid:
        """Where the panels lie."""
        return self._choose_grid()

    @property
    def _tile_count(self) -> int:
        """The number of places in the grid."""
        return len(self.parts)

    def _choose_grid(self) -> Grid:
        """Return the grid of a recipe, or one that fills a given size, or one that suits the panels."""
        panels = self._tile_count
        if self.stored:
            grid = Grid.of(panels, self.stored["columns"], self.stored["tile"])
            return grid._replace(gap=self.stored["gap"])
        if size := self.scene.size:
            room = size[0] - 2 * phone_margins(self.scene).side, size[1] - sum(self._bar_heights)
            return Grid.within(panels, self._columns_in(room), room)
        grid = Grid.of(panels, self._columns_in(USUAL_ROOM), self._natural_size)
        if any(part.scene.size or part.scene.cell for part in self.parts):
            return grid
        fitting = min(side / taken for side, taken in zip(USUAL_ROOM, grid.size, strict=True))
        scale = max(fitting, SMALLEST_TILE / max(grid.tile)) * self.wanted_reduction.shrink
        if scale >= self.wanted_reduction.shrink:
            return grid
        width, height = (
            2 * max(round(side * scale / self.wanted_reduction.shrink / 2), 1) for side in grid.tile
        )
        return Grid.of(panels, grid.columns, (width, height))

    def _columns_in(self, room: Size) -> int:
        """Return the columns that were given, or else those that make the most of a room."""
        panels = len(self.parts)
        return min(self.columns, panels) if self.columns else best_columns(panels, self._natural_size, room)

    @cached_property
    def _corners(self) -> list[tuple[int, int]]:
        """The top left corner of each panel."""
        room = self.size[0], self.size[1] - sum(self._bar_heights)
        return self._grid.corners(self._tile_count, room, top=self._bar_heights[0])

    @cached_property
    def _common_loop(self) -> Fraction | None:
        """The seconds after which every panel's loop ends at once, if that is soon or is the length given."""
        seconds = [part.timing.seconds for part in self._played_parts if part.info.loops]
        if len(seconds) < len(self.parts):
            return None
        common = Fraction(
            math.lcm(*(one.numerator for one in seconds)), math.gcd(*(one.denominator for one in seconds))
        )
        open_ended = not any(part.scene.has_length for part in self.parts)
        return common if common == max(seconds) or (open_ended and common <= LONGEST_COMMON_LOOP) else None

    @cached_property
    def _matched_parts(self) -> tuple[Clip, ...]:
        """The parts, with one scale for those of one model. If that leaves one legend, it is the whole's."""
        parts, groups = list(self.parts), defaultdict[Hashable, list[int]](list)
        for number, part in enumerate(parts):
            with self._naming(number):
                if isinstance(part, Shot) and (group := part.simulation.scale_group):
                    groups[group].append(number)
        for numbers in groups.values():
            shots = [shot for number in numbers if isinstance(shot := parts[number], Shot)]
            peers = tuple(shot.simulation for shot in shots)
            for number, shot in zip(numbers, shots, strict=True):
                parts[number] = shot.with_simulation(peers=peers) if peers[1:] else shot
        shots = [part for part in parts if isinstance(part, Shot) and part.scene.has_legend]
        if 1 < len(shots) == len(parts) and all(
            one.simulation.scale.key == shots[0].simulation.scale.key for one in shots
        ):
            parts = [shot.with_simulation(shared_bars=frozenset({"legend"})) for shot in shots]
        return self._with_smaller_cells(tuple(parts))

    def _with_smaller_cells(self, parts: tuple[Clip, ...]) -> tuple[Clip, ...]:
        """Return the runs of a model with cells that let the grid fit the usual room, more or less.

        Shrinking the panels instead would leave boards of whole pixels a cell adrift in them.
        """
        shots = [part for part in parts if isinstance(part, Shot) and part.simulation.peers]
        has_size = self.stored or self.scene.size or any(one.scene.size or one.scene.cell for one in shots)
        may_shrink = self.wanted_reduction.shrink < 1 or any(one.scene.zooms for one in shots)
        if has_size or may_shrink or len(shots) < len(parts):
            return parts
        tile = max(one.size[0] for one in shots), max(one.size[1] for one in shots)
        grid = Grid.of(len(shots), self.columns or best_columns(len(shots), tile, USUAL_ROOM), tile)
        fitting = min(side / taken for side, taken in zip(USUAL_ROOM, grid.size, strict=True))
        cells = [int((one.info.cell or 0) * fitting + CELL_ROUNDED_UP) for one in shots]
        if fitting >= 1 or not all(cells):
            return parts
        return tuple(one.with_options({"cell": cell}) for one, cell in zip(shots, cells, strict=True))

    @property
    def _first_shot(self) -> Shot | None:
        """The first part, if it is a shot whose page and whose shared bars are those of the whole."""
        first = self._matched_parts[0]
        has_own_page = isinstance(first, Shot) and (
            first.simulation.shared_bars or not first.simulation.pattern
        )
        return first if isinstance(first, Shot) and has_own_page else None

    @cached_property
    def _own_palette(self) -> Palette:
        """The colours of the gaps and the bars."""
        if not (first := self._first_shot):
            return text_palette(self.scene, self.wanted_reduction.colour_reduction)
        if first.simulation.shared_bars or first.simulation.peers:
            return first.reduced(self._part_reduction).style.palette
        return choose_style(self.scene, Scale(first.simulation.scale.theme)).palette

    @property
    def _room(self) -> Size:
        """The size that was given, or else that of the grid, with a margin if its frames have none."""
        if self.scene.size:
            return self.scene.size
        simulation = self._first_shot.simulation if self._first_shot else None
        needs_margin = simulation and "graph" in simulation.shared_bars and not simulation.on_paper
        margin = 2 * self._grid.gap if needs_margin else 0
        return self._grid.size[0] + margin, self._grid.size[1] + margin

    @cached_property
    def _bars(self) -> tuple[list[Bar], list[Bar]]:
        """The bars over all the panels, and under them."""
        room, first = self._room, self._first_shot
        whole = BarMaker(
            room,
            self._own_palette,
            self.scene.font,
            first.simulation if first else None,
            self._legend_type(room),
        )
        maker, shared = whole.narrowed(self.scene), first.simulation.shared_bars if first else ()
        above = [maker.title(self.scene.title)] if self.scene.title else []
        below = [maker.legend()] if first and "legend" in shared and first.scene.has_legend else []
        below += [maker.caption(self._shared_caption)] if self._shared_caption else []
        below += [maker.plot()] if first and "graph" in shared and first.simulation.curve_names else []
        return whole.with_phone_margins(self.scene, (above, below))

    def _legend_type(self, room: Size) -> int:
        """Return the size of the bars' small type, or 0 for the usual one."""
        return 0

    @property
    def _bar_heights(self) -> list[int]:
        """The pixels above the panels, and below them."""
        return [even(sum(bar.height for bar in bars)) for bars in self._bars]

    @property
    def _moment(self) -> Moment:
        """What the bars show."""
        return Moment({})

    @cached_property
    def _backdrop(self) -> Picture:
        """The picture without its panels."""
        bars = Layout.stacked(self.size, True, *self._bars).bars()
        parts = tuple(Part(left, top, bar.picture(self._moment)) for left, top, bar in bars)
        return Picture(self.size, self._own_palette, marks=self._dividers(), parts=parts)

    def _dividers(self) -> tuple[Mark, ...]:
        """Return thin lines in the gaps, without which boards that fill their panels would read as one."""
        if self._first_shot and self._first_shot.simulation.has_margin:
            return ()
        grid, (left, top), ink = self._grid, self._corners[0], self._own_palette.text
        (width, height), thickness = grid.size, max(min(self.size) // PIXELS_A_DIVIDER, 1)
        before = (grid.gap + thickness) // 2
        lines = [(x - before, top, thickness, height) for x, _ in self._corners[1 : grid.columns]]
        lines += [
            (left, y - before, width, thickness) for _, y in self._corners[grid.columns :: grid.columns]
        ]
        return tuple(RoundedBox(*line, 0, ink, DIVIDER_OPACITY) for line in lines)

    @property
    def _shared_caption(self) -> str | None:
        """The caption under all the panels."""
        return self.scene.caption

    def _pixels_of(self, frame: Frame) -> Pixels:
        """Return a frame as the whole is drawn: in the shared palette, or else as RGBA."""
        return rgba_of(frame) if self._palette is None else indices_in(self._palette, frame)
