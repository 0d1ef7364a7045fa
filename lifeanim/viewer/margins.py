"""The page around a clip in a figure: its colours, and where a frame's rows lie on it."""

from lifeanim.clips import Clip
from lifeanim.direction.layout import margins
from lifeanim.direction.style import choose_theme
from lifeanim.life.box import Box
from lifeanim.render.colours.theme import Theme


def page_theme(clip: Clip) -> Theme:
    """Return the colours of the page around a clip, and of any text on it."""
    simulation = clip.contents.simulation
    return simulation.scale.theme if simulation and not simulation.pattern else choose_theme(clip.options)


def rows_of_cells(clip: Clip) -> Box:
    """Return the pixels of a frame that show cells, with any graph that lies beside them."""
    return clip.info.cell_area._replace(width=clip.size[0])


def places_in_margins(clip: Clip) -> tuple[Box, Box, Box]:
    """Return where a frame's rows go in its figure: any text above the cells, the cells, and any below."""
    (left, top, _, bottom), picture = margins(clip.options), rows_of_cells(clip)
    return (
        Box(left, 0, picture.width, picture.y),
        picture.moved(left, top),
        Box(left, picture.bottom + top + bottom, picture.width, clip.size[1] - picture.bottom),
    )
