"""A rectangle of the window with buttons and text on it, which knows what each of its parts does."""

import sys
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
from PIL import Image

from lifeanim.life.box import Box
from lifeanim.render.colours.mixing import Colour, mix
from lifeanim.render.frame import Pixels
from lifeanim.render.overlays.marks import RoundedBox
from lifeanim.render.overlays.text import TextStyle
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.screen.icons import GRID, icon_mask
from lifeanim.viewer.window.screen.skin import BUTTON, GAP, PADDING, RADIUS, TYPE, Skin

LONGEST_LINE = 300  # characters that are worth measuring
_KEY_NAMES = {",": "Left", ".": "Right", " ": "Space", "escape": "Esc"}  # as a tip gives them


class Region(NamedTuple):
    """A rectangle, in units."""

    x: float
    y: float
    width: float
    height: float


class Hotspot(NamedTuple):
    """Something under the pointer."""

    kind: Literal[
        "key", "choice", "scroll", "close", "timeline", "mark", "offer", "cancel", "parameter", "panel"
    ]
    key: str = ""  # that a button stands for, or a parameter's name
    number: int = 0  # of a choice or a row; for a mark, 1 if it is the out mark; for a parameter, a sign
    tip: str = ""
    shortcut: str = ""


class Button(NamedTuple):
    """A button, or with no target, a piece of text in a row of buttons."""

    target: Hotspot | None
    icon: str | None = None
    label: str = ""
    look: Literal["plain", "dim", "lit", "outlined", "filled", "disabled"] = "plain"
    swatch: Colour | None = None
    opens: bool = False  # a picker, as a small arrow shows
    least_width: float = 0  # so that a number which changes does not move its neighbours


Row = Sequence[Button | None]  # None is a divider


def key_button(
    key: str, icon: str | None, tip: str, label: str = "", is_on: object = False, **more: Any
) -> Button:
    """Return a button that does what a key does. One that is a switch is lit while it is on."""
    shortcut = _KEY_NAMES.get(key) or ("Shift+" if key[-1].isupper() else "") + key.title()
    button = Button(Hotspot("key", key, tip=tip, shortcut=for_this_system(shortcut)), icon, label, **more)
    return button._replace(look="lit") if is_on else button


def for_this_system(keys: str) -> str:
    """Return the names of some keys, with Cmd for Ctrl on a Mac."""
    return keys.replace("Ctrl", "Cmd") if sys.platform == "darwin" else keys


def within(box: Box, pixel: Pixel | None) -> Pixel | None:
    """Return a pixel if it lies in a box, and else None."""
    return pixel if pixel and box.x <= pixel[0] < box.right and box.y <= pixel[1] < box.bottom else None


def clipped(text: str, most: int) -> str:
    """Return a text, or if it has too many characters, its start and an ellipsis."""
    return text if len(text) <= most else f"{text[: most - 1]}\u2026"


@lru_cache(maxsize=256)
def text_width(skin: Skin, line: str, size: float = TYPE, bold: bool = False) -> float:
    """Return the units that a line takes."""
    return skin.type(size, bold).width(line[:LONGEST_LINE]) / skin.scale


def button_width(skin: Skin, button: Button | None) -> float:
    """Return the units that a button or a divider takes."""
    if not button:
        return PADDING + 1
    if not button.label:
        return max(BUTTON, button.least_width)
    lead = GRID + 6 if button.icon or button.swatch else 0
    label = text_width(skin, button.label, bold=button.look == "filled")
    return max(2 * PADDING + lead + label + 12 * button.opens, button.least_width)


def row_width(skin: Skin, row: Row) -> float:
    """Return the units that a row takes."""
    return sum(button_width(skin, button) + GAP for button in row) - GAP


class Panel:
    """A part of the window. It is drawn on in units from its own corner, and notes its targets."""

    def __init__(self, skin: Skin, box: Box, pointer: Pixel | None, floats: bool = False) -> None:
        """Fill `box`, which is in the window's pixels. A panel that floats has round corners."""
        self.skin, self.box, self.floats, self._pointer = skin, box, floats, pointer
        self.width, self.height = box.width / skin.scale, box.height / skin.scale
        self.colour = skin.raised if floats else skin.surface
        self.image = Image.new("RGBA", (box.width, box.height), (*self.colour, 255))
        self.targets: list[tuple[Box, Hotspot]] = [(box, Hotspot("panel"))]
        if floats:
            self.fill(Region(0, 0, self.width, self.height), skin.line, RADIUS + 2, stroke=1)

    @classmethod
    def floating(cls, skin: Skin, area: Region, pointer: Pixel | None) -> "Panel":
        """Return a panel that floats over an area of the window."""
        x, y, width, height = map(skin.pixels, area)
        return cls(skin, Box(x, y, max(width, 1), max(height, 1)), pointer, floats=True)

    @cached_property
    def _rgba(self) -> Pixels:
        """The pixels of a panel that is finished."""
        return np.asarray(self.image)

    def draw_on(self, pixels: Pixels) -> None:
        """Draw as much of a finished panel as lies in the window."""
        window = Box(0, 0, pixels.shape[1], pixels.shape[0])
        if not (seen := self.box.overlap(window)):
            return
        area, own = pixels[seen.slices_in(window)], seen.slices_in(self.box)
        if self.floats:
            outline = np.asarray(_box_mask(*self.image.size, (RADIUS + 2) * self.skin.scale, 0))
            paste(area, Image.fromarray(self._rgba[own]), Image.fromarray(outline[own]))
        else:
            area[:] = self._rgba[own]

    def pixels(self, area: Region) -> Box:
        """Return an area in the panel's own pixels."""
        x, y, width, height = area
        return Box.between(*map(self.skin.pixels, (x, y, x + width, y + height)))

    def add_target(self, area: Region, target: Hotspot) -> bool:
        """Make an area do something, and return whether the pointer is over it."""
        box = self.pixels(area).moved(self.box.x, self.box.y)
        self.targets.append((box, target))
        return bool(within(box, self._pointer))

    def ink(self, mask: Image.Image, x: int, y: int, colour: Colour) -> None:
        """Paint a colour through a mask whose corner is at these pixels."""
        self.image.paste((*colour, 255), (x, y), mask)

    def fill(self, area: Region, colour: Colour, radius: float = 0, stroke: float = 0) -> None:
        """Paint a box, or with a stroke, its outline."""
        x, y, width, height = self.pixels(area)
        width, height, scale = max(width, 1), max(height, 1), self.skin.scale
        if radius:
            thickness = stroke and max(round(scale * stroke), 1)
            self.ink(_box_mask(width, height, radius * scale, thickness), x, y, colour)
        else:
            self.image.paste((*colour, 255), (x, y, x + width, y + height))

    def icon(self, name: str, x: float, middle: float, colour: Colour) -> None:
        """Draw an icon from `x`, centred on a height."""
        pixels = self.skin.pixels
        self.ink(icon_mask(name, max(pixels(GRID), 1)), pixels(x), pixels(middle - GRID / 2), colour)

    def text(
        self,
        line: str,
        x: float,
        middle: float,
        colour: Colour,
        size: float = TYPE,
        bold: bool = False,
        align: float = 0,
        room: float | None = None,
    ) -> float:
        """Draw a line, cut short to any `room`, and return its width. `align` is from 0, left, to 1."""
        skin, style = self.skin, self.skin.type(size, bold)
        line = line if room is None else _shortened(style, line[:LONGEST_LINE], skin.pixels(room) + 1)
        mask, across, down = _text_mask(style, line)
        width = style.width(line)
        left, top = round(x * skin.scale - width * align), round(middle * skin.scale - style.line_height / 2)
        self.ink(mask, left + across, top + down, colour)
        return width / skin.scale

    def row(self, row: Row, x: float, middle: float, height: float = BUTTON) -> float:
        """Draw buttons side by side from `x`, and return where they end."""
        for button in row:
            width = button_width(self.skin, button)
            if button:
                self._button(button, Region(x, middle - height / 2, width, height))
            else:
                self.fill(Region(x + width // 2, middle - 8, 1, 16), self.skin.line)
            x += width + GAP
        return x - GAP

    def holds(self, left: Row, right: Row) -> bool:
        """Return whether there is room for a row at each end."""
        return row_width(self.skin, left) + row_width(self.skin, right) + 3 * PADDING <= self.width

    def rows_at_both_ends(
        self, left: Row, right: Row, middle: float, height: float = BUTTON
    ) -> tuple[float, float]:
        """Draw one row from the left and one from the right, and return the room between them."""
        self.row(right, start := self.width - PADDING - row_width(self.skin, right), middle, height)
        return self.row(left, PADDING, middle, height), start

    def _button(self, button: Button, area: Region) -> None:
        """Draw one button."""
        skin, look = self.skin, button.look
        hovered = bool(button.target and self.add_target(area, button.target)) and look != "disabled"
        inks = {"dim": skin.dim, "lit": skin.accent, "filled": skin.background, "disabled": skin.faint}
        ink, middle = inks.get(look, skin.text), area.y + area.height / 2
        if look == "filled":
            self.fill(area, mix(skin.accent, skin.text, 0.3 * hovered), RADIUS)
        elif look == "lit":
            self.fill(area, mix(self.colour, skin.accent, 0.26 if hovered else 0.18), RADIUS)
        elif hovered:
            self.fill(area, mix(self.colour, skin.text, 0.12), RADIUS)
        if look == "outlined":
            self.fill(area, skin.faint, RADIUS, stroke=1)
        x = area.x + (PADDING if button.label else (area.width - GRID) / 2)
        if button.swatch:
            self.fill(Region(x + 1, middle - 7, 14, 14), button.swatch, 3)
            self.fill(Region(x + 1, middle - 7, 14, 14), skin.faint, 3, stroke=1)
        elif button.icon:
            self.icon(button.icon, x, middle, ink)
        if button.label:
            x += GRID + 6 if button.icon or button.swatch else 0
            x += self.text(button.label, x, middle, ink, bold=look == "filled")
        if button.opens:
            self.icon("more", x + 1, middle, skin.dim)


def paste(pixels: Pixels, paint: Image.Image | Colour, mask: Image.Image) -> None:
    """Put a picture or a colour on some RGBA pixels, through a mask of their size."""
    image = Image.fromarray(pixels).copy()
    image.paste(paint if isinstance(paint, Image.Image) else (*paint, 255), None, mask)
    pixels[:] = np.asarray(image)


@lru_cache(maxsize=64)
def _box_mask(width: int, height: int, radius: float, stroke: float) -> Image.Image:
    """Return the mask of a box with round corners."""
    return Image.fromarray(RoundedBox(0, 0, width, height, radius, 0, stroke=stroke).ink().coverage)


@lru_cache(maxsize=512)
def _text_mask(style: TextStyle, line: str) -> tuple[Image.Image, int, int]:
    """Return the mask of a line, and where it lies from the line's top left corner."""
    coverage, x, y = style.ink(line)
    return Image.fromarray(coverage) if coverage.size else Image.new("L", (1, 1)), x, y


@lru_cache(maxsize=512)
def _shortened(style: TextStyle, line: str, room: int) -> str:
    """Return a line, or as much of it as fits before an ellipsis."""
    if style.width(line) <= room:
        return line
    too_long = bisect_left(range(len(line)), True, key=lambda end: style.width(f"{line[:end]}\u2026") > room)
    return f"{line[: max(too_long - 1, 0)].rstrip()}\u2026"
