"""Sets text: its size for a picture, its line breaks and its ink. Every word in a frame goes through here."""

import math
import re
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from lifeanim.fonts import find_font, font_for, open_font
from lifeanim.render.view import Size

# Sizes of type in a 1920x1080 picture, in pixels. `type_size` scales them to any other.
CARD_TYPE, SUBTITLE_TYPE, TITLE_TYPE, CAPTION_TYPE, LABEL_TYPE, LEGEND_TYPE = 104, 46, 54, 38, 34, 32
SMALLEST_TYPE = 11  # pixels: anything less cannot be read
SMALL_PICTURE_BOOST = 0.2  # the share of its size that type keeps however small the picture is
LINE_SPACING = 1.3  # ems
_FULL_HD_SIDE = math.sqrt(1920 * 1080)


class Ink(NamedTuple):
    """How much of each pixel a mark covers, from 0 to 255, and where the array's top left corner lies."""

    coverage: NDArray[np.uint8]
    x: int = 0
    y: int = 0


def type_size(picture: Size, at_full_hd: int) -> int:
    """Return the size of type for a picture. It follows the area, so upright and wide pictures match."""
    scale = math.sqrt(picture[0] * picture[1]) / _FULL_HD_SIDE
    scale = max(scale, SMALL_PICTURE_BOOST + (1 - SMALL_PICTURE_BOOST) * scale)
    return max(SMALLEST_TYPE, round(at_full_hd * scale))


@dataclass(frozen=True)
class TextStyle:
    """A font at one size. Text is only ever drawn as it is: nothing in it is markup."""

    size: int  # pixels to the em
    font: str | None = None  # a file or a family, as the `font` option gives it
    bold: bool = False  # for the default font only: the user's own is used as it is

    @property
    def file(self) -> str:
        """The font's file."""
        return _font_file(self.font, self.bold)

    @property
    def line_height(self) -> int:
        """The pixels from one line to the next."""
        return round(self.size * LINE_SPACING)

    @property
    def baseline(self) -> int:
        """The pixels from the top of a line to its baseline, which puts capitals in the line's middle."""
        return (self.line_height + _capital_height(self) + 1) // 2

    def width(self, line: str) -> int:
        """Return the pixels that one line takes."""
        return math.ceil(_runs(self, line)[1])

    def ink(self, line: str) -> Ink:
        """Return the ink of one line, placed from the line's top left corner."""
        return _ink(self, line)

    def wrap(self, text: str, width: int) -> list[str]:
        """Return the lines of a text: broken at each newline, and into even lines wherever it is too wide."""
        return [line for paragraph in paragraphs(text) for line in _even_lines(self, paragraph, width)]

    def shrunk_to_fit(self, text: str, room: Size) -> "TextStyle":
        """Return this style, or a smaller one in which the wrapped text fits with no word broken.

        If the font lacks some of the text's characters, the style has an installed font that has them.
        """
        file = font_for(" ".join(paragraphs(text)), self.file, self.bold)
        style = self if file == self.file else replace(self, font=file)
        while style.size > SMALLEST_TYPE and not style._fits(text, room):
            style = replace(style, size=max(SMALLEST_TYPE, style.size * 15 // 16))
        return style

    def _fits(self, text: str, room: Size) -> bool:
        """Return whether the wrapped text fits with no word broken."""
        lines = sum(len(_greedy_lines(self, paragraph, room[0])) for paragraph in paragraphs(text))
        words = (word for paragraph in paragraphs(text) for word in _words(paragraph))
        return lines * self.line_height <= room[1] and all(self.width(w.rstrip()) <= room[0] for w in words)


def paragraphs(text: str) -> list[str]:
    """Split text at its line breaks, and replace other control characters, which no font can draw."""
    lines = unicodedata.normalize("NFC", text).expandtabs(4).splitlines()
    return [re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", line) for line in lines]


@lru_cache(maxsize=16)
def _font_file(font: str | None, bold: bool) -> str:
    """Return the file of a font. The default has a bold face beside it."""
    return str(find_font().with_name("DejaVuSans-Bold.ttf") if bold and not font else find_font(font))


@lru_cache(maxsize=64)
def _face(style: TextStyle) -> ImageFont.FreeTypeFont:
    """Return the open font of a style."""
    return open_font(style.file, style.size)


@lru_cache(maxsize=64)
def _capital_height(style: TextStyle) -> int:
    """Return the height of a capital letter."""
    return -int(_face(style).getbbox("H", anchor="ls")[1])


@lru_cache(maxsize=64)
def _digit_slot(style: TextStyle) -> float | None:
    """Return the width to give each digit, or None if the font's own digits are all of one width."""
    widths = {_face(style).getlength(digit) for digit in "0123456789"}
    return max(widths) if len(widths) > 1 else None


@lru_cache(maxsize=4096)
def _runs(style: TextStyle, line: str) -> tuple[list[tuple[float, str]], float]:
    """Return the pieces of a line, each with its x, and the line's width.

    Digits of unlike widths would make a counter jiggle, so each is then centred in a slot of its own.
    A line that runs from right to left stays whole, since its pieces would come out in the wrong order.
    """
    face, slot = _face(style), _digit_slot(style)
    if slot is None or any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in line):
        return [(0, line)], face.getlength(line)
    runs, x = [], 0.0
    for piece in re.findall(r"[0-9]|[^0-9]+", line):
        own = face.getlength(piece)
        given = slot if piece in "0123456789" else own
        runs.append((x + (given - own) / 2, piece))
        x += given
    return runs, x


@lru_cache(maxsize=128)
def _ink(style: TextStyle, line: str) -> Ink:
    """Draw one line, with room around it for accents and flourishes, and then trim it."""
    margin = style.size // 2
    image = Image.new("L", (style.width(line) + 2 * margin, style.line_height + 2 * margin))
    for x, piece in _runs(style, line)[0]:
        ImageDraw.Draw(image).text((margin + x, margin + style.baseline), piece, 255, _face(style), "ls")
    box = image.getbbox() or (0, 0, 0, 0)
    return Ink(np.asarray(image)[box[1] : box[3], box[0] : box[2]], box[0] - margin, box[1] - margin)


def _words(paragraph: str) -> list[str]:
    """Split where a line may break: after spaces and hyphens, and after a Chinese or Japanese character."""
    return re.split(r"(?<= )(?! )|(?<=\w-)(?=\w)|(?<=[\u2e80-\u9fff])(?![ \u3001\u3002])", paragraph)


def _greedy_lines(style: TextStyle, paragraph: str, width: int) -> list[str]:
    """Fill each line in turn. A word that is wider than a whole line is broken."""
    lines = [""]
    for word in _words(paragraph):
        for piece in word if style.width(word.rstrip()) > width else [word]:
            if lines[-1].strip() and style.width((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def _even_lines(style: TextStyle, paragraph: str, width: int) -> list[str]:
    """Wrap in as few lines as can be, and as narrow as that allows, so that no word is left by itself."""
    if style.width(paragraph) <= width:
        return [paragraph]
    fewest = len(_greedy_lines(style, paragraph, width))
    widest_word = max(style.width(word.rstrip()) for word in _words(paragraph))
    widths = range(min(widest_word, width), width + 1)
    narrowest = bisect_left(widths, True, key=lambda one: len(_greedy_lines(style, paragraph, one)) <= fewest)
    return _greedy_lines(style, paragraph, widths[narrowest])
