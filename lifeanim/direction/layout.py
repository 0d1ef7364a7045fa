"""Shares a frame's pixels between the cells, the title, the caption bar and the margins of any axes."""

from dataclasses import dataclass, replace
from fractions import Fraction

from lifeanim.direction import taste
from lifeanim.direction.style import choose_style
from lifeanim.direction.survey import Survey
from lifeanim.direction.timeline import Timeline
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.options.limits import MAX_PIXELS, MAX_SIDE
from lifeanim.render.colours.palette import Palette
from lifeanim.render.overlays.bars import CaptionBar, TextBar, TitleBar
from lifeanim.render.overlays.fields import field_names, fill_fields
from lifeanim.render.overlays.text import LABEL_TYPE, type_size
from lifeanim.render.view import Size, View

ROOM_FOR_LABELS = 6  # ems of their type, which a title and a caption leave free around a board


@dataclass(frozen=True)
class Layout:
    """Where the parts of a frame lie. The margins of any axes are not part of it."""

    size: Size
    cell_area: Box  # the pixels that show cells
    title_bar: TitleBar | None
    caption_bar: CaptionBar | None
    insets: tuple[int, int] = (0, 0)  # how far the title moves down, and the caption up, over empty pixels

    def top_of(self, bar: TextBar) -> int:
        """Return the y of the title bar or the caption bar."""
        return self.insets[0] if bar is self.title_bar else self.cell_area.bottom - self.insets[1]


def lay_out(scene: Scene, survey: Survey, timeline: Timeline, palette: Palette, room: Size) -> Layout:
    """Return the layout for `room`. Under a given size the text takes from it, and else it is added."""
    check_size(room)
    title_bar = caption_bar = None
    if scene.title and min(room) > 0:
        title_bar = TitleBar(room, palette, longest_text(scene.title, scene, survey, timeline), scene.font)
    if (scene.caption or scene.graph) and min(room) > 0:
        longest = longest_text(scene.caption or "", scene, survey, timeline)
        populations = survey.populations(timeline) if scene.graph else None
        caption_bar = CaptionBar(room, palette, longest, populations, scene.font)
    above, below = (bar.height if bar else 0 for bar in (title_bar, caption_bar))
    width, height = (room[0], room[1] - above - below) if scene.size else room
    if scene.size and (2 * width < scene.size[0] or 2 * height < scene.size[1]):
        raise UsageError(
            f"At size {scene.size[0]}x{scene.size[1]}, the title, caption, graph or axes would take more "
            "room than the cells. Raise size."
        )
    layout = Layout((width, above + height + below), Box(0, above, width, height), title_bar, caption_bar)
    check_size(with_margins(scene, layout.size))
    return layout


def close_to_board(layout: Layout, scene: Scene, view: View, board: Box) -> Layout:
    """Return a layout whose title and caption lie next to a board that does not fill the picture's height."""
    if scene.axes or view.hexagonal:
        return layout
    free = ROOM_FOR_LABELS * type_size(layout.size, LABEL_TYPE) if scene.labels else 2
    top, bottom = (round(view.pixel_at(view.left, Fraction(y))[1]) for y in (board.y, board.bottom))
    above, below = (min(max(gap - free, 0), view.height // 2) for gap in (top, view.height - bottom))
    return replace(layout, insets=(above if layout.title_bar else 0, below if layout.caption_bar else 0))


def margins(scene: Scene) -> tuple[int, int, int, int]:
    """Return the pixels that axes take to the left of the cells, above, to the right and below."""
    return taste.AXES_MARGINS if scene.axes else (0, 0, 0, 0)


def with_margins(scene: Scene, size: Size, sign: int = 1) -> Size:
    """Return a size with the margins of any axes added, or taken away if `sign` is -1."""
    left, top, right, bottom = margins(scene)
    return size[0] + sign * (left + right), size[1] + sign * (top + bottom)


def width_for_text(scene: Scene, width: int) -> int:
    """Return a picture's width, or a greater one if that would be too narrow for its text."""
    cramped = (scene.title or scene.caption or scene.graph) and width < taste.NARROWEST_CAPTIONED
    return taste.WIDENED_CAPTIONED if cramped else width


def text_palette(scene: Scene, colour_reduction: int = 0) -> Palette:
    """Return the colours of a picture that has text but no cells."""
    return choose_style(scene, Pattern(Cells.of()), colour_reduction).palette


def field_values(scene: Scene, pattern: Pattern, generation: int, population: int) -> dict[str, object]:
    """Return what each field of a text stands for."""
    return {
        "generation": generation + (scene.count_from or 0),
        "population": population,
        "rule": pattern.rule.name,
        "name": pattern.name or "",
    }


def filled(template: str, scene: Scene, pattern: Pattern, generation: int, population: int) -> str:
    """Return a title, a caption or a label with its fields filled in."""
    return fill_fields(template, field_values(scene, pattern, generation, population))


def longest_text(template: str, scene: Scene, survey: Survey, timeline: Timeline) -> str:
    """Return a text with the largest numbers that its fields hold in a film."""
    most = int(survey.populations(timeline).max()) if "population" in field_names(template) else 0
    return filled(template, scene, survey.pattern, timeline.generation(timeline.source_frames - 1), most)


def check_size(size: Size) -> None:
    """Refuse a picture that is past the limits."""
    if max(size) > MAX_SIDE or size[0] * size[1] > MAX_PIXELS:
        raise UsageError(
            f"The picture would be {size[0]:,}x{size[1]:,} pixels, and the limit is {MAX_SIDE:,} a side and "
            f"{MAX_PIXELS:,} in all. Lower cell, or give size or view."
        )
