"""Finding and opening the fonts of lettering, titles, labels and captions."""

import importlib.util
import logging
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from lifeanim.errors import LifeanimError, UsageError, reason_of, suggestion

if TYPE_CHECKING:
    from matplotlib.font_manager import FontManager
    from PIL.ImageFont import FreeTypeFont

DEFAULT_FAMILY = "DejaVu Sans"
FIXED_WIDTH_FAMILY = "DejaVu Sans Mono"
# matplotlib ships these, so they are the same on every machine.
_SHIPPED = {DEFAULT_FAMILY: "DejaVuSans.ttf", FIXED_WIDTH_FAMILY: "DejaVuSansMono.ttf"}
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
_PLAIN_STYLES = (None, "Regular", "Book", "Roman", "Normal")
_NOT_A_CHARACTER = "\U0010ffff"  # in no font, so it is drawn as the font's sign for a missing glyph
_PROBE_SIZE = 32  # pixels: enough to tell any glyph from that sign


def find_font(font: str | None = None) -> Path:
    """Return the file of a font, which is given as a path or a family. None means DejaVu Sans.

    matplotlib is imported only to look up a family other than the two that it ships.
    """
    font = font or DEFAULT_FAMILY
    if font in _SHIPPED:
        package = importlib.util.find_spec("matplotlib")
        assert package and package.origin
        return Path(package.origin).parent / "mpl-data/fonts/ttf" / _SHIPPED[font]
    try:
        if (path := Path(font).expanduser()).is_file():
            return path.absolute()
    except (OSError, RuntimeError) as error:  # a name too long, or ~ before an unknown user
        raise UsageError(f"font: Cannot look for {font!r:.80}: {reason_of(error)}.") from None
    if path.suffix.lower() in _FONT_SUFFIXES:
        raise UsageError(f"font: There is no file {font!r}. Give a font's path, or its family.")
    return _family_file(font)


def open_font(font: str | None, size: float) -> "FreeTypeFont":
    """Return a font, given as for `find_font`, with an em of `size` pixels."""
    return _opened(find_font(font), size)


def font_name(font: str) -> str:
    """Return the name by which `find_font` finds a font: its family, and its style unless that is plain."""
    family, style = open_font(font, _PROBE_SIZE).getname()
    return str(family) if style in _PLAIN_STYLES else f"{family} {style}"


def missing_characters(font: str | None, text: str) -> str:
    """Return the characters of `text` that the font cannot draw, each once and in order."""
    from PIL import ImageFont

    face = _opened(find_font(font), _PROBE_SIZE).font_variant(layout_engine=ImageFont.Layout.BASIC)
    missing_sign = bytes(face.getmask(_NOT_A_CHARACTER))
    drawn = (c for c in dict.fromkeys(text) if not c.isspace() and unicodedata.category(c) != "Cf")
    return "".join(c for c in drawn if bytes(face.getmask(c)) == missing_sign)


@lru_cache(maxsize=256)
def font_for(text: str, font: str | None, bold: bool = False) -> str | None:
    """Return `font` if it can draw the text, and else the file of an installed font that can."""
    if not (missing := missing_characters(font, text)):
        return font
    manager, weight = _font_manager(), "bold" if bold else "normal"
    # The nearest to the default goes first. Last Resort has only a placeholder for each character.
    for entry in sorted(
        (entry for entry in manager.ttflist if not entry.name.startswith("Last Resort")),
        key=lambda entry: (
            entry.style != "normal",
            "Sans" not in entry.name or "Mono" in entry.name,
            manager.score_weight(weight, entry.weight),
            entry.fname,
        ),
    ):
        with suppress(UsageError):  # a file that is gone, or damaged
            if not missing_characters(entry.fname, missing[0]) and not missing_characters(entry.fname, text):
                if not (name := font_name(font or DEFAULT_FAMILY)).startswith(DEFAULT_FAMILY):
                    logging.getLogger("lifeanim").warning(
                        "%s has no %r, so that text is set in %s.", name, missing[:10], font_name(entry.fname)
                    )
                return entry.fname
    raise LifeanimError(
        f"No installed font has {missing[:10]!r} and the rest of {text!r:.60}. "
        "Install one that has, such as one of the Noto fonts, or give its file as font."
    )


@cache
def _font_manager() -> "FontManager":
    """Return matplotlib's font manager, with any fonts that were installed since it made its list."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    for file in sorted({*findSystemFonts()} - {entry.fname for entry in fontManager.ttflist}):
        with suppress(OSError, RuntimeError):  # FreeType cannot read it, or it is not scalable
            fontManager.addfont(file)
    return fontManager


@lru_cache(maxsize=64)
def _opened(path: Path, size: float) -> "FreeTypeFont":
    """Open a font's file. Python reads it, since FreeType cannot open every path on Windows."""
    from PIL import ImageFont

    try:
        with path.open("rb") as file:
            return ImageFont.truetype(file, size)
    except OSError as error:
        raise UsageError(
            f"font: Cannot use {path}: {reason_of(error)}. Give a scalable TrueType or OpenType font."
        ) from None


def _family_file(family: str) -> Path:
    """Return the file of an installed family's regular style, or of one such as "DejaVu Sans Bold".

    Case does not matter.
    """
    from matplotlib.font_manager import FontProperties

    manager = _font_manager()
    try:
        wanted = FontProperties(family=[family])  # a bare string would be read as a pattern
        return Path(manager.findfont(wanted, fallback_to_default=False))
    except ValueError:
        for entry in manager.ttflist:
            is_of_family = family.lower().startswith(entry.name.lower())
            if is_of_family and font_name(entry.fname).lower() == family.lower():
                return Path(entry.fname)
        hint = suggestion(family, manager.get_font_names())
        raise UsageError(
            f"font: {family!r:.80} is neither a file nor an installed family. Give the font's path.{hint}"
        ) from None
