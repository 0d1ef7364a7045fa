"""The `sheet` option: several frames of a film as one picture."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, Self

import numpy as np

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites import sequence
from lifeanim.clips.composites.base import WHOLE_FILM_OPTIONS, Composite, with_each_shot
from lifeanim.clips.composites.grid import USUAL_ROOM, Grid
from lifeanim.clips.composites.tiled import Tiled
from lifeanim.clips.shot import Shot
from lifeanim.direction.bar_maker import Bars, longest_text
from lifeanim.errors import UsageError
from lifeanim.options import Options, merge
from lifeanim.render.drawing import draw_rgba
from lifeanim.render.frame import Frame, RgbaFrame
from lifeanim.render.overlays.bars import Moment, TextBar
from lifeanim.render.overlays.templates import has_placeholders
from lifeanim.render.overlays.text import CAPTION_TYPE, SMALLEST_TYPE, TextStyle, type_size
from lifeanim.render.picture import Part, Picture
from lifeanim.render.view import Size

EMS_A_SHEET = 56  # across it: on a page 16 cm wide, a caption is then in type of 8 points
TEXT_WIDTH = 160  # millimetres: of a figure that was given no size
MOST_COLUMNS = 5  # of square frames, where only their generations were given
SMALLEST_CELL = 2  # pixels: a sheet that is too large takes smaller cells, down to this


@dataclass(frozen=True, eq=False)
class Sheet(Tiled):
    """Frames of one clip in rows, each over its caption. Several shots or cues give a storyboard."""

    part_name = "frame"

    @classmethod
    def of(cls, film: Clip) -> "Sheet":
        """Return the sheet that a film's options ask for."""
        if isinstance(film, Sheet):
            return film
        given, source_files = film.options.given(), film.contents.files
        if isinstance(film, sequence.Sequence) and not _has_several_shots(film):
            film = film.parts[0].with_options({"order": given["order"]} if "order" in given else {})
            given = film.options.given() | given
        own = {name: given[name] for name in given.keys() & WHOLE_FILM_OPTIONS - {"order"}}
        texts = _texts_to_take_over(film, given) if isinstance(film, Shot) else {}
        bare_film = film.with_options(dict.fromkeys([*texts, "sheet"]))
        return cls((bare_film,), merge(own, texts), own_files=source_files)._with_film_cut()

    @classmethod
    def split_options(cls, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        own, handed_down = super().split_options(options)
        if "caption" in handed_down:  # the sheet sets it under each frame
            own["caption"] = handed_down.pop("caption")
        return own, handed_down

    def with_options(self, options: Mapping[str, Any]) -> Self:
        sheet = super().with_options(options)
        if not sheet.options.sheet:
            raise UsageError("This source is a sheet, so sheet cannot be taken away.")
        return sheet if sheet.stored else sheet._with_film_cut()

    def _with_film_cut(self) -> Self:
        """Return the sheet with its film cut to a frame for each tile, and cells no larger than needed."""
        (film,) = self.parts
        if generations := _generations_of(self.options):
            if _has_several_shots(film):
                raise UsageError("sheet: a film of several shots has no one run. Give COLUMNSxROWS.")
            film = with_each_shot(film, partial(_at_generations, generations))
        elif not (_has_several_shots(film) or _has_cues(film)):
            film = _with_frame_count(film, self._tile_count)
        if isinstance(film, Shot) and not (self.options.size or film.options.cell or film.options.zooms):
            tile = _as_tile(film)
            grid = Grid.of(self._tile_count, self._columns_in(USUAL_ROOM), tile.size)
            cell = math.floor(tile.plan.camera.view_at(0).zoom * min(grid.scale_to_fit(USUAL_ROOM), 1))
            if cell >= SMALLEST_CELL:
                film = film.with_options({"cell": cell})
        return replace(self, parts=(film,))

    @property
    def _tile_count(self) -> int:
        assert self.options.sheet
        return len(_generations_of(self.options)) or math.prod(map(int, self.options.sheet))

    @cached_property
    def _matched_parts(self) -> tuple[Clip, ...]:
        return (_as_tile(self._shot),) if self._shot else self.parts

    @property
    def _shot(self) -> Shot | None:
        """The film, if it is one shot."""
        return self.parts[0] if isinstance(self.parts[0], Shot) else None

    @cached_property
    def _bars(self) -> Bars:
        return self._make_bars(legend_type=self._legend_type(self._room))

    def _legend_type(self, room: Size) -> int:
        """Return the size of the bars' small type, or 0 for the usual one."""
        return max(room[0] // EMS_A_SHEET, SMALLEST_TYPE) if self._page_shot else 0

    @property
    def _moment(self) -> Moment:
        """What the bars show: the graph is lit to its end, and has a dot for each frame."""
        shot = self._page_shot
        if not shot:
            return Moment({})
        shown = tuple(one + (shot.options.count_from or 0) for one in shot.simulation.timeline.generations())
        return Moment({}, shown[-1], marked=shown)

    def _columns_in(self, room: Size) -> int:
        if not isinstance(self.options.sheet, str):
            return self.options.sheet[0] if self.options.sheet else 1
        (width, height), count = self._matched_parts[0].size, self._tile_count
        most = max(round(MOST_COLUMNS * min(height / width, 1)), 1)
        return math.ceil(count / math.ceil(count / most))

    @property
    def _frame_count(self) -> int:
        return 1

    def frames(self, first: int = 0) -> Iterator[Frame]:
        (picture,) = self.pictures([0])
        return iter([RgbaFrame(self.parts[0].options.start or 0, draw_rgba(picture))][first:])

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        (film,), parts = self._played_parts, []
        bar, tiles = self._caption_bar(self._grid), film.pictures(_frames_to_show(film, self._tile_count))
        for (x, y), tile in zip(self._corners, tiles, strict=False):
            parts.append(Part(x, y, tile))
            if bar:
                parts.append(Part(x, y + tile.size[1], bar.picture(Moment(tile.text_values))))
        is_figure = not self.options.size and isinstance(film, Shot) and film.simulation.on_paper
        page = self._page(self._moment)
        return [replace(page, parts=(*page.parts, *parts), millimetres=TEXT_WIDTH if is_figure else 0)]

    def _choose_grid(self) -> Grid:
        grid = super()._choose_grid()
        if not (self.options.size or self.stored):
            width, height = (side + _closing_line(self._matched_parts[0]) for side in grid.tile)
            grid = grid._replace(tile=(width, height))
            if not self._page_shot or self._page_shot.simulation.field_boxes:
                grid = grid._replace(gap=2 * grid.gap)  # or frames that look alike would run together
        bar = self._caption_bar(grid)
        if not bar:
            return grid
        width, height = grid.tile
        height -= bar.height if self.options.size and not self.stored else 0
        if self.options.size and height < bar.height:
            raise UsageError("At this size, the captions would take more room than the cells. Raise size.")
        return grid._replace(tile=(width, height), footer=bar.height)

    def _caption_bar(self, grid: Grid) -> TextBar | None:
        """Return the strip under each tile. It depends only on the grid's widths."""
        caption, room = self.options.caption, (grid.tile[0], grid.tile[0])
        if not (caption and self._shot):
            return None
        size = self._legend_type(grid.size) or max(grid.size[0] // EMS_A_SHEET, type_size(room, CAPTION_TYPE))
        longest = longest_text(caption, self._shot.simulation)
        return TextBar(room, self._page_palette, TextStyle(size, self.options.font), caption, longest)

    def _naming(self, number: int) -> AbstractContextManager[None]:
        return nullcontext()


def _texts_to_take_over(shot: Shot, given: Mapping[str, Any]) -> dict[str, str | None]:
    """Return the texts of a shot that the sheet sets itself, since they have to be sized for the whole."""
    title, caption = given.get("title"), given.get("caption")
    if has_placeholders(title or ""):
        return {"caption": caption}
    if _generations_of(shot.options) and not caption:
        caption = "generation {generation}"
    return {"title": title, "caption": caption}


def _frames_to_show(film: Clip, count: int) -> list[int]:
    """Return a film's first frames, or for a storyboard, the middles of its cues or of equal stretches."""
    length, chapters = film.timing.frame_count, film.info.chapters
    if _has_cues(film) and len(chapters) == count:
        return [sum(ends) // 2 for ends in pairwise([*(one.frame for one in chapters), length])]
    if _has_cues(film) or _has_several_shots(film):
        return np.linspace(0, length, 2 * count + 1)[1::2].astype(int).tolist()
    return list(range(min(count, length)))


def _generations_of(options: Options) -> tuple[int, ...]:
    """Return the generations that `sheet` lists, if it does."""
    return tuple(map(int, options.sheet.split(","))) if isinstance(options.sheet, str) else ()


def _at_generations(generations: tuple[int, ...], shot: Shot) -> Shot:
    """Return a shot with a frame for each of these generations."""
    dropped = ["step", "until", "seamless", "smooth", "pause", "hold", "order", "cues", "speed"]
    dropped += ["camera"] if shot.options.keyframes else []
    cut = shot.with_options(dict.fromkeys(dropped) | {"start": generations[0], "frames": len(generations)})
    return cut.with_simulation(generations=generations)


def _as_tile(shot: Shot) -> Shot:
    """Return a shot without its legend and its curves, which the sheet draws once."""
    if not shot.simulation.has_margin:
        return shot
    return shot.with_simulation(shared_bars=frozenset({"legend", "graph"}))


def _has_several_shots(film: Clip) -> bool:
    """Return whether a film is a sequence that has no one start and step."""
    return isinstance(film, sequence.Sequence) and len(film.parts) > 1


def _has_cues(film: Clip) -> bool:
    """Return whether any shot of a film is told by cues, which fix its frames."""
    return any(map(_has_cues, film.parts)) if isinstance(film, Composite) else bool(film.options.cues)


def _closing_line(film: Clip) -> int:
    """Return the pixels to add to a board or a view so that its grid has a line on all four sides."""
    if not (isinstance(film, Shot) and film.plan.crop) or film.simulation.has_margin:
        return 0
    return max(2 * math.ceil(film.style.line_width(film.plan.camera.view_at(0).zoom)) - 1, 0)


def _with_frame_count(film: Clip, frames: int) -> Clip:
    """Return a film of this many frames from `start`, `step` apart, or evenly spread as far as `until`."""
    if isinstance(film, Composite):
        return replace(film, parts=tuple(_with_frame_count(part, frames) for part in film.parts), stored=None)
    options = film.options
    timing: dict[str, Any] = {"frames": frames, "start": options.start or 0}
    timing |= {"seamless": False, "pause": None, "hold": None}
    if options.step or frames == 1 or (options.until is None and not options.keyframes):
        timing |= {"step": options.step or (None if options.keyframes else 1), "until": None}
    return film.with_defaults(timing)
