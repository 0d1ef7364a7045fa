"""The clip that shows several clips side by side."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import islice

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.grid import USUAL_ROOM, Grid, best_columns
from lifeanim.clips.composites.tiled import Tiled
from lifeanim.clips.shot import Shot
from lifeanim.clips.wrapped import LastFrame
from lifeanim.direction.bar_maker import Bars
from lifeanim.options import parsers
from lifeanim.options.limits import MAX_PARTS
from lifeanim.render.colours.shared_palette import indices_in, merged_palette
from lifeanim.render.drawing import draw_indexed
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, rgba_of
from lifeanim.render.overlays.bars import Moment
from lifeanim.render.overlays.marks import RoundedBox
from lifeanim.render.picture import Part, Picture
from lifeanim.render.view import Size

CELL_ROUNDED_UP = 0.3  # pixels: a cell this near a whole number takes it
PIXELS_A_DIVIDER, DIVIDER_OPACITY = 540, 0.25  # a line is a pixel thick for each so many of the shorter side
LONGEST_COMMON_LOOP = 20  # seconds: loops run until they all end together, if that is within this


def read_columns(columns: object) -> int | None:
    """Parse a number of columns."""
    return None if columns is None else parsers.parse("columns", parsers.whole(1, MAX_PARTS), columns)


@dataclass(frozen=True, eq=False)
class Panels(Tiled):
    """Clips in a grid, on one clock. One that ends early loops if it is a loop, and else stays on its end."""

    part_name = "panel"

    @cached_property
    def _palette(self) -> Pixels | None:
        return merged_palette([self._page_palette.rgba, *(part.info.palette for part in self.fitted_parts)])

    @property
    def _loops(self) -> bool:
        return self._common_loop is not None

    @cached_property
    def _frame_count(self) -> int:
        if self.stored:
            return int(self.stored["frames"])
        if self._common_loop:
            return max(1, round(self._common_loop * self._fps))
        return max(part.timing.length_at(self._fps) for part in self._played_parts)

    def frames(self, first: int = 0) -> Iterator[Frame]:
        canvas = self._pixels_of(Frame(0, draw_indexed(self._backdrop), self._page_palette.rgba))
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
        backdrop, each_panel = self._backdrop, []
        for (x, y), part in zip(self._corners, self._played_parts, strict=True):
            own_numbers = [part.timing.frame_at(number / self._fps, part.info.loops) for number in numbers]
            each_panel.append([Part(x, y, picture) for picture in part.pictures(own_numbers)])
        return [replace(backdrop, parts=backdrop.parts + tiles) for tiles in zip(*each_panel, strict=True)]

    def still(self, beside_film: bool) -> Clip:
        """Return the last frame if any panel is a diagram that grows, and else the first."""
        grows = any(isinstance(part, Shot) and part.simulation.still_frame for part in self.parts)
        return LastFrame(self) if grows else self

    @property
    def _tile_count(self) -> int:
        return len(self.parts)

    def _columns_in(self, room: Size) -> int:
        """Return the columns that were given, or else those that make the most of a room."""
        panels = len(self.parts)
        return min(self.columns, panels) if self.columns else best_columns(panels, self._natural_size, room)

    @cached_property
    def _bars(self) -> Bars:
        return self._make_bars(self.options.caption)

    @cached_property
    def _common_loop(self) -> Fraction | None:
        """The seconds after which every panel's loop ends at once, if that is soon or is the length given."""
        seconds = [part.timing.seconds for part in self._played_parts if part.info.loops]
        if len(seconds) < len(self.parts):
            return None
        numerators, denominators = zip(*(one.as_integer_ratio() for one in seconds), strict=True)
        common = Fraction(math.lcm(*numerators), math.gcd(*denominators))
        open_ended = not any(part.options.has_length for part in self.parts)
        return common if common == max(seconds) or (open_ended and common <= LONGEST_COMMON_LOOP) else None

    @cached_property
    def _matched_parts(self) -> tuple[Clip, ...]:
        """The parts, with one scale for those of one model. If that leaves one legend, it is the whole's."""
        parts = self._with_shared_scales()
        shots = [part for part in parts if isinstance(part, Shot)]
        if len(parts) == 1 or len(shots) < len(parts):
            return tuple(parts)
        has_legends = all(shot.options.has_legend for shot in shots)
        if has_legends and all(shot.simulation.scale.key == shots[0].simulation.scale.key for shot in shots):
            shots = [shot.with_simulation(shared_bars=frozenset({"legend"})) for shot in shots]
        return tuple(self._with_smaller_cells(shots))

    def _with_shared_scales(self) -> list[Clip]:
        """Return the parts, with the runs of each model as a group."""
        parts, groups = list(self.parts), defaultdict[Hashable, dict[int, Shot]](dict)
        for number, part in enumerate(parts):
            with self._naming(number):
                if isinstance(part, Shot) and part.simulation.scale_group:
                    groups[part.simulation.scale_group][number] = part
        for shots in groups.values():
            if len(shots) > 1:
                group = tuple(shot.simulation for shot in shots.values())
                for number, shot in shots.items():
                    parts[number] = shot.with_simulation(group=group)
        return parts

    def _with_smaller_cells(self, shots: list[Shot]) -> list[Shot]:
        """Return the runs of a model with cells that let the grid fit the usual room, more or less.

        Shrinking the panels instead would leave boards of whole pixels a cell adrift in them.
        """
        has_size = (
            self.stored or self.options.size or any(one.options.size or one.options.cell for one in shots)
        )
        may_shrink = self.wanted_reduction.shrink < 1 or any(one.options.zooms for one in shots)
        if has_size or may_shrink or not all(one.simulation.group for one in shots):
            return shots
        tile = max(one.size[0] for one in shots), max(one.size[1] for one in shots)
        grid = Grid.of(len(shots), self.columns or best_columns(len(shots), tile, USUAL_ROOM), tile)
        scale = grid.scale_to_fit(USUAL_ROOM)
        cells = [int((one.info.cell or 0) * scale + CELL_ROUNDED_UP) for one in shots]
        if scale >= 1 or not all(cells):
            return shots
        return [one.with_options({"cell": cell}) for one, cell in zip(shots, cells, strict=True)]

    @cached_property
    def _backdrop(self) -> Picture:
        """The page, with thin lines in the gaps if boards that fill their panels would else read as one."""
        page = self._page(Moment({}))
        if self._page_shot and self._page_shot.simulation.has_margin:
            return page
        grid, corners = self._grid, self._corners
        (left, top), (width, height) = corners[0], grid.size
        thickness = max(min(self.size) // PIXELS_A_DIVIDER, 1)
        before = (grid.gap + thickness) // 2
        lines = [(x - before, top, thickness, height) for x, _ in corners[1 : grid.columns]]
        lines += [(left, y - before, width, thickness) for _, y in corners[grid.columns :: grid.columns]]
        marks = tuple(RoundedBox(*line, 0, page.palette.text, DIVIDER_OPACITY) for line in lines)
        return replace(page, marks=marks)

    def _pixels_of(self, frame: Frame) -> Pixels:
        """Return a frame as the whole is drawn: in the shared palette, or else as RGBA."""
        return rgba_of(frame) if self._palette is None else indices_in(self._palette, frame)
