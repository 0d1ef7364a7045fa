"""Lays the window out, and puts the picture and the panels together as pixels."""

import math

import numpy as np

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.colours.theme import DEFAULT_THEME, find_theme
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, colour_in
from lifeanim.render.view import Size
from lifeanim.viewer.window.editing.editor import Editor
from lifeanim.viewer.window.editing.shapes import Cell
from lifeanim.viewer.window.parameters import as_typed
from lifeanim.viewer.window.playing.player import Displayed
from lifeanim.viewer.window.playing.positions import Position
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.screen import dialogs, floating, footer, highlights, toolbar
from lifeanim.viewer.window.screen.panel import Hotspot, Panel, Region, within
from lifeanim.viewer.window.screen.side_panel import SIDE_WIDTH, parameters_panel
from lifeanim.viewer.window.screen.skin import Skin, skin_for
from lifeanim.viewer.window.session import Session

BARS_HEIGHT = toolbar.HEIGHT + footer.TIMELINE_HEIGHT + footer.STATUS_HEIGHT  # units
NARROWEST = 620  # units that the most crowded rows need
USUAL_WINDOW = (1280, 720)  # in a larger one the text grows, since that is likely to be on a projector
TEXT_NOTCH = 1.125  # the factor of one press of Ctrl and +
_ANYWHERE = Box(0, 0, 1, 1)


class Screen:
    """Draws a session. The panels are kept between frames, and drawn anew by `draw_panels`."""

    skin: Skin
    picture_box: Box  # the pixels between the bars

    def __init__(self, session: Session) -> None:
        self.session = session
        self.size: Size = (1, 1)
        self.ratio = 1.0  # the screen's pixels to one of the toolkit's
        self.pointer: Pixel | None = None
        self.shows_tips = True  # not while the keyboard is in use, or one would stay in the way
        self.carried: tuple[Cells, Box] | None = None  # a selection that is being dragged, and its box
        self.panels: list[Panel] = []
        self._frames_box = _ANYWHERE  # the timeline's pixels

    def lay_out(self) -> None:
        """Choose the scale and the colours, and tell the player how much room it has."""
        (width, height), player = self.size, self.session.player
        grown = math.floor(4 * min(width / USUAL_WINDOW[0], height / USUAL_WINDOW[1]) / self.ratio) / 4
        wanted = self.ratio * max(grown, 1) * TEXT_NOTCH**self.session.text_size
        scale = max(min(wanted, width / NARROWEST, height / (2.5 * BARS_HEIGHT)), 0.25)
        if isinstance(player, WorldPlayer):
            theme = player.drawer.style.palette.theme
        else:
            theme = find_theme(player.clip.options.theme or DEFAULT_THEME)
        self.skin = skin_for(theme, scale)
        top, beside = map(self.skin.pixels, (toolbar.HEIGHT, side_width(self.session)))
        self.picture_box = Box(0, top, max(width - beside, 1), max(height - self.skin.pixels(BARS_HEIGHT), 1))
        player.size = self.picture_box.width, self.picture_box.height

    def draw_panels(self) -> None:
        """Draw the bars and all that floats over the picture."""
        session, skin, pointer, box = self.session, self.skin, self.pointer, self.picture_box
        free, (width, height) = None if session.picker or session.is_helping else pointer, self.size
        top, side = Box(0, 0, width, box.y), Box(box.right, box.y, width - box.right, box.height)
        bottom = Panel(skin, Box(0, box.bottom, width, max(height - box.bottom, 1)), free)
        pointed_at = self.cell_at(pointer) if pointer and self.points_at_cells else None
        self._frames_box = footer.draw_footer(bottom, session.player, pointed_at)
        self.panels = [toolbar.toolbar_panel(skin, top, session, within(top, free)), bottom]
        if side.width:
            self.panels.append(parameters_panel(skin, side, session.parameters, within(side, free)))
        self.panels += self._floating_panels()
        if self.shows_tips and (tip := self._tip()):
            self.panels.append(tip)

    def draw(self, pixels: Pixels) -> None:
        """Fill an RGBA array of the window's size."""
        area = pixels[self.picture_box.y : self.picture_box.bottom, : self.picture_box.width]
        if picture := self.session.player.picture:
            _draw_frame(area, picture.frame, self.skin.background)
            self._draw_highlights(area, picture, self.session.document.editor)
        else:
            area[:] = (*self.skin.background, 255)
        for panel in self.panels:
            panel.draw_on(pixels)

    @property
    def points_at_cells(self) -> bool:
        """Whether the pointer is over a world, with no panel between."""
        session, picture = self.session, self.session.player.picture
        is_free = picture and picture.view and not (session.picker or session.is_helping)
        return bool(is_free and self.pointer and not self.target_at(self.pointer))

    def target_at(self, pixel: Pixel | None) -> Hotspot | None:
        """Return what is at a pixel, or None for the picture."""
        return self._hit(pixel)[1]

    def in_view(self, pixel: Pixel) -> Pixel:
        """Return a pixel of the window as one of the world's view."""
        picture = self.session.player.picture
        left, top = picture.corner if picture else (0, 0)
        return pixel[0] - left, pixel[1] - self.picture_box.y - top

    def cell_at(self, pixel: Pixel) -> Cell:
        """Return the cell under a pixel of the window."""
        player = self.session.player
        view = player.view if isinstance(player, WorldPlayer) else player.picture and player.picture.view
        assert view
        return view.cell_under(*self.in_view(pixel))

    def position_at(self, pixel: Pixel) -> Position:
        """Return the frame of the timeline that is nearest to a pixel."""
        box, end = self._frames_box, self.session.player.end
        width = max(box.width - 1, 1)
        return Position((2 * min(max(pixel[0] - box.x, 0), width) * end + width) // (2 * width))

    def _hit(self, pixel: Pixel | None) -> tuple[Box, Hotspot | None]:
        """Return the topmost target at a pixel, and its box."""
        targets = (pair for panel in reversed(self.panels) for pair in reversed(panel.targets))
        return next((pair for pair in targets if within(pair[0], pixel)), (_ANYWHERE, None))

    def _in_units(self, box: Box) -> Region:
        """Return a box of pixels in the skin's units."""
        return Region(*(side / self.skin.scale for side in box))

    def _floating_panels(self) -> list[Panel]:
        """Return a dialog or the selection's buttons, and then any progress and notice, stacked upwards."""
        session, skin, pointer = self.session, self.skin, self.pointer
        window, room = self._in_units(Box(0, 0, *self.size)), self._in_units(self.picture_box)
        panels = []
        if session.picker:
            under_toolbar = room._replace(height=window.height - room.y)
            panels.append(dialogs.picker_panel(skin, under_toolbar, session.picker, pointer))
        elif session.is_helping:
            panels.append(dialogs.help_panel(skin, window, pointer))
        elif row := toolbar.selection_row(session):
            panels.append(floating.row_panel(skin, room, row, pointer))
        if job := session.waiter.slow_job or session.saver.export:
            panels.append(floating.progress_panel(skin, room, job, pointer))
            room = room._replace(height=room.height - panels[-1].height - floating.MARGIN / 2)
        if notice := session.notices.current:
            panels.append(floating.notice_panel(skin, room, notice, pointer))
        return panels

    def _tip(self) -> Panel | None:
        """Return the tip for what is under the pointer. Over the timeline, it says where a click would go."""
        (box, target), player = self._hit(self.pointer), self.session.player
        window = self._in_units(Box(0, 0, *self.size))
        if target and target.kind == "timeline" and self.pointer:
            position, beside = self.position_at(self.pointer), Box(self.pointer[0], box.y, 1, 1)
            tip = f"{player.unit.title()} {player.number_at(position):,}"
            chapter = player.chapter_at(position.frame)
            title = f"{as_typed(chapter.title):.60}" if chapter else ""
            return floating.tip_panel(self.skin, window, self._in_units(beside), tip, title)
        if target and target.tip and not (target.kind in ("key", "parameter") and self.session.picker):
            return floating.tip_panel(self.skin, window, self._in_units(box), target.tip, target.shortcut)
        return None

    def _draw_highlights(self, area: Pixels, picture: Displayed, editor: Editor | None) -> None:
        """Draw the selection, and the cells that are being carried or stamped."""
        view = picture.view
        ghost, box = self.carried or (None, self.session.player.selection)
        if editor and editor.stamp and self.pointer and self.points_at_cells:
            ghost = editor.wrapped(editor.stamp.centred_on(self.cell_at(self.pointer)))
        if not (view and (ghost or box)):
            return
        left, top = picture.corner
        cells = area[top : top + view.height, left : left + view.width]
        if cells.shape[:2] != (view.height, view.width):
            return  # the window has changed size, and the picture is yet to follow
        if box:
            highlights.draw_selection(cells, box, view, self.skin.accent, max(self.skin.pixels(1.5), 1))
        if ghost and editor:
            highlights.draw_ghost(cells, ghost, view, editor.player.drawer.style, self.skin.text)


def side_width(session: Session) -> int:
    """Return the units beside the picture that the controls of any parameters take."""
    return SIDE_WIDTH if session.parameters else 0


def _draw_frame(area: Pixels, frame: Frame, background: Colour) -> None:
    """Draw a frame in the middle of an area, over the background."""
    source = frame.pixels if isinstance(frame, RgbaFrame) else frame.indices
    if source.shape[:2] != area.shape[:2]:
        area.view(np.uint32)[:] = np.array((*background, 255), np.uint8).view(np.uint32)
        height, width = map(min, source.shape[:2], area.shape[:2])
        top, left = (area.shape[0] - height) // 2, (area.shape[1] - width) // 2
        area, source = area[top : top + height, left : left + width], source[:height, :width]
    if isinstance(frame, RgbaFrame):
        area[:] = _opaque(source, background)
    else:
        colour_in(area, source, _opaque(frame.palette, background))


def _opaque(colours: Pixels, background: Colour) -> Pixels:
    """Return RGBA colours as they look over the background."""
    if colours[..., 3].min(initial=255) == 255:
        return colours
    opacity = colours[..., 3:] / np.float32(255)
    flat = np.rint(colours * opacity + np.array((*background, 255)) * (1 - opacity)).astype(np.uint8)
    flat[..., 3] = 255
    return flat
