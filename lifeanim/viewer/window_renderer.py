"""All that the window shows, as one frame: the picture, and over or under it the bar, the stamp and the keys.

It is drawn in the picture's own palette, so it follows the theme and costs no second image.
"""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from lifeanim.direction.layout import caption_text
from lifeanim.life.cells import Cells
from lifeanim.render.caption_bar import CaptionBar, font
from lifeanim.render.frame import Frame
from lifeanim.render.painter import fill_outside
from lifeanim.render.palette import BACKGROUND, LEVELS, Indices, Palette
from lifeanim.render.raster import RasterStyle, rasterise
from lifeanim.render.view import Size
from lifeanim.viewer.controls import BINDINGS, Controls, Pixel

TYPE_SIZE, BAR_HEIGHT = 13, 62  # pixels, at a pixel ratio of 1
BUTTONS = {"\u25b6 Run": "enter", "\u25ae\u25ae Pause": " ", "\u25b6\u25ae Step": "right", "? Keys": "?"}
_HELP_COLUMNS = (("Play", "Look"), ("Draw", "Stamp", "Keep"))
_WIDEST_NUMBER = 10**9 - 1
_FULL = np.array([LEVELS])


class WindowRenderer:
    """Laid out for one size of window. Make another when that changes."""

    def __init__(self, controls: Controls, width: int, ratio: float) -> None:
        self._controls, self._width, self._size = controls, width, round(TYPE_SIZE * ratio)
        self._column, self._line = _glyph("0", self._size).shape[::-1]
        self._pad = self._size // 2
        self._button_height = self._line + self._pad * 3 // 2
        self._bar_height = int(BAR_HEIGHT * ratio)
        self._buttons, left = {}, self._pad
        for label in BUTTONS:
            self._buttons[label] = slice(left, left + (len(label) + 2) * self._column)
            left = self._buttons[label].stop + self._pad
        self._status_left = left + self._pad
        band = self._band()
        self._band_height = band.height if band else 0

    @property
    def height(self) -> int:
        """Of all that lies under the picture."""
        return self._band_height + self._bar_height

    def key_at(self, pixel: Pixel) -> str | None:
        """The key that a button stands for. Pause does not resume."""
        editor = self._controls.editor
        down = pixel[1] - editor.viewport.size[1] - self._band_height - self._pad
        for label, across in self._buttons.items():
            if 0 <= down < self._button_height and across.start <= pixel[0] < across.stop:
                return BUTTONS[label] if editor.running or BUTTONS[label] != " " else None
        return None

    def frame(self) -> Frame:
        controls, editor = self._controls, self._controls.editor
        picture, palette = editor.paint(), editor.painter.style.palette
        self._shade_off_board(picture, palette)
        if ghost := controls.ghost():
            self._overlay(picture, ghost, palette)
        if controls.helping:
            picture = palette.blend(picture, BACKGROUND, _FULL - 1)
            _letter(picture, _help_ink(editor.viewport.size, self._size), palette)
        parts = [picture]
        if band := self._band():
            text = caption_text(editor.scene, editor.world, editor.generation, editor.population)
            parts.append(band.draw(text, 1))
        return Frame(editor.generation, np.vstack([*parts, self._bar(palette)]), palette.rgba)

    def _band(self) -> CaptionBar | None:
        editor = self._controls.editor
        scene, palette = editor.scene, editor.painter.style.palette
        if not (scene.caption or scene.graph) or self._width < 8 * self._size:
            return None
        longest = caption_text(scene, editor.world, _WIDEST_NUMBER, _WIDEST_NUMBER)
        populations = np.array(editor.populations or [0], float).repeat(2) if scene.graph else None
        return CaptionBar((self._width, 0), palette, longest, populations)

    def _shade_off_board(self, picture: Indices, palette: Palette) -> None:
        """An empty board with no grid would otherwise have no edge to see."""
        editor = self._controls.editor
        if board := editor.painter.crop:
            (shade,) = palette.blend(BACKGROUND, palette.grid, _FULL * 3 // 4)
            fill_outside(picture, board, editor.view, shade)

    def _overlay(self, picture: Indices, ghost: Cells, palette: Palette) -> None:
        view = self._controls.editor.view
        if view.zoom >= 1:
            covered = (
                rasterise(ghost.window(view.cells) * np.uint8(palette.text), view, RasterStyle(palette)) > 0
            )
            picture[covered] = palette.blend(picture[covered], palette.text, _FULL // 2)

    def _bar(self, palette: Palette) -> Indices:
        controls, editor, pad = self._controls, self._controls.editor, self._pad
        bar = np.zeros((self._bar_height, self._width), np.uint8)
        bar[0] = palette.blend(BACKGROUND, palette.text, _FULL // 4)
        row, inset = bar[pad : pad + self._button_height], (self._button_height - self._line) // 2
        for label, across in self._buttons.items():
            lit = BUTTONS[label] == ("enter" if editor.running else " ")
            row[:, across] = palette.ages if lit else palette.blend(BACKGROUND, palette.text, _FULL // 8)
            ink = _ink(label, self._size)
            _letter(row[inset:, across][:, self._column :], ink, palette, BACKGROUND if lit else None)
        status = f"generation {editor.generation:,}  population {editor.population:,}  "
        status += f"{float(editor.fps * editor.step):,.6g} gen/s  {editor.world.rule.name:.60}"
        _letter(row[inset:, self._status_left :], _ink(status, self._size), palette)
        holding = controls.stamp and f"{controls.stamp.label}: click to stamp, Esc to stop"
        hint = controls.notice or holding or "Press ? for the keys"
        _letter(bar[2 * pad + self._button_height :, pad:], _ink(hint, self._size) * 3 // 4, palette)
        return bar


def _letter(pixels: Indices, ink: Indices, palette: Palette, colour: int | None = None) -> None:
    """From the top left, as far as there is room."""
    area = pixels[: len(ink), : ink.shape[1]]
    ink = ink[: len(area), : area.shape[1]]
    area[:] = palette.blend(area, palette.text if colour is None else colour, ink)


def _ink(text: str, size: int) -> Indices:
    """Coverage in eighths. Joining ready glyphs is many times quicker than setting a line."""
    return np.hstack([_glyph(letter, size) for letter in text or " "])


@lru_cache(maxsize=1024)
def _glyph(letter: str, size: int) -> Indices:
    image = Image.new("L", (round(font(size).getlength("0")), size * 4 // 3))
    ImageDraw.Draw(image).text((0, 0), letter, 255, font(size))
    return np.asarray(image.point(lambda value: round(value * LEVELS / 255)))


@lru_cache(maxsize=1)
def _help_ink(room: Size, size: int) -> Indices:
    """The list of keys, centred, in the largest type up to `size` that fits."""
    columns = [
        [
            line
            for title in titles
            for line in ("", title.upper(), *(f"{one.label:14}{one.help}" for one in BINDINGS[title]))
        ][1:]
        for titles in _HELP_COLUMNS
    ]
    rows = max(map(len, columns))
    left, right = (column + [""] * (rows - len(column)) for column in columns)
    lines = [f"{one:40}{other:33}" for one, other in zip(left, right, strict=True)]
    size = max(6, min(size, room[1] * 3 // (4 * rows), room[0] * 8 // (5 * len(lines[0]))))
    ink = np.vstack([_ink(line, size) for line in lines])
    return np.pad(ink, ((max(room[1] - len(ink), 0) // 2, 0), (max(room[0] - ink.shape[1], 0) // 2, 0)))
