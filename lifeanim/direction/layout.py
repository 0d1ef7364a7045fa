"""Shares a frame's pixels between the cells, the bars above and below them, and the margins of any axes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from lifeanim.direction import taste
from lifeanim.direction.bar_maker import BarMaker, phone_margins
from lifeanim.direction.simulation import Simulation
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.options.limits import MAX_PIXELS, MAX_SIDE
from lifeanim.render.colours.palette import Indices, Palette
from lifeanim.render.overlays.bars import Bar, Moment, TextBar, even
from lifeanim.render.overlays.text import LABEL_TYPE, LEGEND_TYPE, type_size
from lifeanim.render.picture import Part, Picture
from lifeanim.render.view import Size, View

ROOM_FOR_LABELS = 6  # ems of their type, which a title and a caption leave free around a board


@dataclass(frozen=True)
class Layout:
    """Where the parts of a frame lie. The margins of any axes are not part of it."""

    size: Size
    cell_area: Box  # the pixels that show cells
    above: tuple[Bar, ...] = ()
    below: tuple[Bar, ...] = ()
    beside: tuple[Bar, ...] = ()  # to the right
    insets: tuple[int, int] = (0, 0)  # how far those above move down and those below up, over empty pixels

    @classmethod
    def stacked(cls, room: Size, is_whole: bool, above: list[Bar], below: list[Bar]) -> "Layout":
        """Return the layout of some bars around cells. If the `room` is the whole, they take from it."""
        top, bottom = (even(sum(bar.height for bar in bars)) for bars in (above, below))
        width, height = room[0], room[1] - top - bottom if is_whole else room[1]
        return cls((width, top + height + bottom), Box(0, top, width, height), tuple(above), tuple(below))

    def pixels(self, cells: Indices, moment: Moment) -> Indices:
        """Return the pixels of a frame, given those of its cell area."""
        if not (self.above or self.below or self.beside):
            return cells
        pixels = np.zeros(self.size[::-1], np.uint8)
        pixels[self.cell_area.slices_in(Box(0, 0, *self.size))] = cells
        for left, top, bar in self.bars():
            pixels[top : top + bar.height, left:] = bar.draw(moment)
        return pixels

    def picture(self, cells: Picture, moment: Moment) -> Picture:
        """Return the picture of a frame, given that of its cell area."""
        bars = (Part(left, top, bar.picture(moment)) for left, top, bar in self.bars())
        return Picture(
            self.size,
            cells.palette,
            parts=(Part(*self.cell_area[:2], cells), *bars),
            text_values=moment.values,
        )

    def bars(self) -> Iterator[tuple[int, int, Bar]]:
        """Yield each bar with its x and y."""
        area = self.cell_area
        middle = area.y + (area.height - sum(bar.height for bar in self.beside)) // 2
        for left, top, bars in (
            (0, self.insets[0], self.above),
            (0, area.bottom - self.insets[1], self.below),
            (area.right, middle, self.beside),
        ):
            for bar in bars:
                yield left, top, bar
                top += bar.height


def lay_out(simulation: Simulation, palette: Palette, room: Size, view: View | None = None) -> Layout:
    """Return the layout for `room`. Under a given size the bars take from it, and else they are added.

    Given a `view` that does not move, the bars line up with the board and lie close to it.
    """
    check_size(room)
    options, crop = simulation.options, choose_crop(simulation)
    maker = BarMaker(room, palette, options.font, simulation, view=view if crop else None, crop=crop)
    above, below = maker.all_bars() if min(room) > 0 else ([], [])
    layout = Layout.stacked(room, bool(options.size), above, below)
    is_alone = not (options.axes or simulation.shared_bars)
    if options.size and crop and simulation.curve_names and is_alone:
        layout = _with_graph_beside(maker, layout, crop) or layout
    _, top, bottom = phone_margins(options)
    least_height = (
        (options.size[1] - top - bottom) / (3 if simulation.has_margin else 2) if options.size else 0
    )
    if options.size and (2 * room[0] < options.size[0] or layout.cell_area.height < least_height):
        raise UsageError(
            f"At size {options.size[0]}x{options.size[1]}, the title, caption, legend, graph or axes would "
            "take more room than the cells. Raise size."
        )
    check_size(with_margins(options, layout.size))
    return _close_to_board(layout, options, view, crop) if view and crop else layout


def choose_crop(simulation: Simulation) -> Box | None:
    """Return the box outside which nothing is drawn: the board, the user's view, or what they share."""
    board, options = simulation.topology.board, simulation.options
    return (board and options.view and board.overlap(options.view)) or options.view or board


def board_margin(simulation: Simulation, size: Size) -> int:
    """Return the pixels of page to leave around a board that is about this large."""
    if simulation.options.axes or not simulation.has_margin:
        return 0
    if "graph" in simulation.shared_bars:
        return 2  # room for its outline, as a tile of a sheet
    return even(round(taste.MARGIN_EMS * type_size(size, LEGEND_TYPE)))


def margins(options: Options) -> tuple[int, int, int, int]:
    """Return the pixels that axes take to the left of the cells, above, to the right and below."""
    return taste.AXES_MARGINS if options.axes else (0, 0, 0, 0)


def with_margins(options: Options, size: Size, sign: int = 1) -> Size:
    """Return a size with the margins of any axes added, or taken away if `sign` is -1."""
    left, top, right, bottom = margins(options)
    return size[0] + sign * (left + right), size[1] + sign * (top + bottom)


def width_for_text(options: Options, width: int) -> int:
    """Return a picture's width, or a greater one if that would be too narrow for its text."""
    has_text = options.title or options.caption or options.sayings or options.graph
    return taste.WIDENED_CAPTIONED if has_text and width < taste.NARROWEST_CAPTIONED else width


def check_size(size: Size) -> None:
    """Refuse a picture that is past the limits."""
    if max(size) > MAX_SIDE or size[0] * size[1] > MAX_PIXELS:
        raise UsageError(
            f"The picture would be {size[0]:,}x{size[1]:,} pixels, and the limit is {MAX_SIDE:,} a side and "
            f"{MAX_PIXELS:,} in all. Lower cell, or give size or view."
        )


def _with_graph_beside(maker: BarMaker, stacked: Layout, board: Box) -> Layout | None:
    """Return the layout with the legend and the graph to the right, if that makes the board much larger."""
    assert maker.simulation
    (width, _), margin = maker.room, 2 * board_margin(maker.simulation, maker.room)
    # Each field keeps its colour bar under it.
    moved = frozenset({"graph"} if maker.simulation.field_boxes else {"legend", "graph"})
    across = replace(maker, simulation=replace(maker.simulation, shared_bars=moved))
    layout = Layout.stacked(maker.room, True, *across.all_bars())
    height = layout.cell_area.height
    zoom = min((width * taste.WIDEST_BESIDE_GRAPH - margin) / board.width, (height - margin) / board.height)
    stacked_zoom = min((width - margin) / board.width, (stacked.cell_area.height - margin) / board.height)
    if zoom < taste.GAIN_BESIDE_GRAPH * stacked_zoom:
        return None
    taken = even(max(round(board.width * (int(zoom) or zoom)) + margin, width // 2))
    legend_type = type_size(maker.room, LEGEND_TYPE)
    side = replace(maker, room=(width - taken, height), legend_type=legend_type, view=None)
    legend = [side.legend()] if maker.simulation.options.has_legend and "legend" in moved else []
    beside = (*legend, side.plot(min(height // 2, width // 4)))
    fits = sum(bar.height for bar in beside) <= height
    return replace(layout, cell_area=layout.cell_area._replace(width=taken), beside=beside) if fits else None


def _close_to_board(layout: Layout, options: Options, view: View, board: Box) -> Layout:
    """Return a layout whose bars lie next to a board that does not fill the picture's height."""
    if options.axes or view.hexagonal:
        return layout
    free = ROOM_FOR_LABELS * type_size(layout.size, LABEL_TYPE) if options.all_labels else 2
    _, top, _, bottom = view.edges_of(board)
    is_text_next = not layout.below or isinstance(layout.below[0], TextBar)
    free_below = free if is_text_next else max(free, type_size(layout.size, LEGEND_TYPE) // 3)
    most = (view.height - sum(bar.height for bar in layout.beside)) // 2
    above = min(max(top - free, 0), most) if layout.above else 0
    below = min(max(view.height - bottom - free_below, 0), most) if layout.below else 0
    return replace(layout, insets=(above, below))
