"""`text:HELLO`: words as cells, in the pixel font or in any other."""

import math
import unicodedata
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from lifeanim import fonts
from lifeanim.errors import ParseError
from lifeanim.life.cells import Cells, Grid
from lifeanim.shell import unescaped
from lifeanim.sources.generators.pixel_font import GLYPHS, HEIGHT
from lifeanim.sources.parsing.checks import check_area
from lifeanim.sources.parsing.parsed import ParsedSource, ReadOptions, tidy_name

if TYPE_CHECKING:
    from PIL.Image import Image

PREFIX = "text:"
MAX_LETTERS = 10_000
_LINE_PITCH = HEIGHT + 1
_DEFAULT_EM = 16  # cells: the least at which accents and Chinese characters stay distinct
_SMALLEST_EM = 7  # cells: smaller letters cannot be read
_DRAWING_EM = 256  # pixels: letters are drawn this large, and then scaled to the board,
_DRAWING_AREA = 4_000_000  # unless they would take more pixels than this
_MARGIN = 0.08  # of the lettering's shorter side, so that letters do not meet across the board's edges
_COVERED = 112  # of 255. A cell is alive a little short of half covered, so that thin strokes hold together.


def read(source: str, options: ReadOptions) -> ParsedSource:
    """Write the words in centred lines. A line break may be typed as a backslash and an n."""
    words = unicodedata.normalize("NFC", unescaped(source[len(PREFIX) :]).replace("\t", " "))
    if not words.strip():
        raise ParseError("There is nothing to write. Put words after the colon, as in text:HELLO.")
    if len(words) > MAX_LETTERS:
        raise ParseError(f"The text is past the limit of {MAX_LETTERS:,} characters.")
    lines, name = words.splitlines(), tidy_name(words)
    follows_aspect = options.board and None in options.board
    if not options.font and not follows_aspect and set("".join(lines)) <= GLYPHS.keys():
        return ParsedSource(lambda: _in_pixel_font(lines), name=name)
    text = "\n".join(lines)
    options = replace(options, font=fonts.font_for(text, options.font))
    if options.board and 0 not in options.board:
        return _filling_board(text, name, options)
    cells = Cells.from_grid(np.asarray(_drawn(text, options.font, _DEFAULT_EM, "1"), np.uint8))
    return ParsedSource(lambda: cells, name=name)


def _in_pixel_font(lines: list[str]) -> Cells:
    """Return ASCII lines as cells, with their box at (0, 0)."""
    grids = [np.hstack([_glyph(letter) for letter in line or " "]) for line in lines]
    width = max(grid.shape[1] for grid in grids)
    parts = [
        Cells.from_grid(grid, (width - grid.shape[1]) // 2, n * _LINE_PITCH) for n, grid in enumerate(grids)
    ]
    xs, ys = np.concatenate([part.xs for part in parts]), np.concatenate([part.ys for part in parts])
    return Cells.of(xs - xs.min(), ys - ys.min())


@cache
def _glyph(letter: str) -> Grid:
    """Return a letter of the pixel font, with the empty column that follows it."""
    rows = np.array([[pixel == "#" for pixel in row] for row in GLYPHS[letter].split()], np.uint8)
    return np.pad(rows, ((0, HEIGHT - len(rows)), (0, 1)))


def _filling_board(text: str, name: str | None, options: ReadOptions) -> ParsedSource:
    """Return the text as large as fits on the board, in its middle."""
    from PIL import Image

    ink = _drawn(text, options.font, _DEFAULT_EM, "L")
    em = _DEFAULT_EM * max(1, min(_DRAWING_EM / _DEFAULT_EM, (_DRAWING_AREA / math.prod(ink.size)) ** 0.5))
    ink = _drawn(text, options.font, em, "L")
    margins = 2 * _MARGIN * min(ink.size)
    width, height = size = options.size_for(ink.width + margins, ink.height + margins) or ink.size
    check_area(width, height)
    scale = min(width / (ink.width + margins), height / (ink.height + margins))
    ink = ink.resize([max(1, round(side * scale)) for side in ink.size], Image.Resampling.BICUBIC)
    board = Image.new("L", size)
    board.paste(ink, ((width - ink.width) // 2, (height - ink.height) // 2))
    parsed = ParsedSource.of_grid((np.asarray(board) >= _COVERED).view(np.uint8), applied=("board",))
    parsed = replace(parsed, name=name, is_grid=False)
    if em * scale < _SMALLEST_EM:
        return parsed.warning("The letters are too small to read. Give a larger board, or shorter lines.")
    return parsed


def _drawn(text: str, font: str | None, em: float, mode: str) -> "Image":
    """Draw the text white on black, cropped to its ink. Pillow's mode 1 fits strokes to whole pixels."""
    from PIL import Image, ImageDraw

    face, spacing = fonts.open_font(font, em), em / 4
    ruler = ImageDraw.Draw(Image.new(mode, (1, 1)))
    left, top, right, bottom = ruler.multiline_textbbox((0, 0), text, face, spacing=spacing, align="center")
    size = math.ceil(right - left) + 2, math.ceil(bottom - top) + 2
    check_area(*size)
    image = Image.new(mode, size)
    corner = 1 - round(left), 1 - round(top)
    ImageDraw.Draw(image).multiline_text(corner, text, "white", face, spacing=spacing, align="center")
    if not (box := image.getbbox()):
        raise ParseError("The font draws nothing for this text.")
    return image.crop(box)
