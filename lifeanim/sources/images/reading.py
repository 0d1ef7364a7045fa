"""Pictures as cells: which pixels are alive, and how many pixels make a cell."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lifeanim.errors import UsageError
from lifeanim.life.cells import Grid
from lifeanim.sources.files import unpacked
from lifeanim.sources.images.decoding import GreyImage, decode, is_image
from lifeanim.sources.images.enlarged import find_grid
from lifeanim.sources.parsing.checks import check_area, check_population
from lifeanim.sources.parsing.parsed import ParsedSource, ReadOptions

if TYPE_CHECKING:
    from PIL.Image import Image

SHADES = ("dark", "light", "opaque")  # the values of `alive`
_HALF = 128  # a pixel below this is alive, once the live ones have been made the dark ones
_LEAST_CONTRAST = 24  # of 255; an image with less is blank but for noise
_FLAT_SHADES = 6  # a drawing or a logo is mostly made of this many shades,
_FLAT_SHARE = 0.5  # and a photo has less than this share of its pixels in any so many
_SMALLEST_PHOTO = 32 * 32  # pixels; a smaller image has too few to tell
_LARGE_IMAGE = 1_000_000  # pixels; a film of more cells cannot show each of them
_BACKGROUND_SHARE = 0.9  # of the border, that must be dark for the background to count as dark
_CARD_SHARE = 0.75  # of an image: with more of it opaque, the subject is drawn on a card
_SCALED_SIDE = 160  # cells: enough for a face, and still several pixels a cell in a film


def read(data: bytes, options: ReadOptions) -> ParsedSource:
    """Read an image. What the options leave open is chosen from the picture, and reported."""
    if options.alive and options.alive.lower() not in SHADES:
        raise UsageError(f"For an image, alive must be dark, light or opaque, not {options.alive!r}.")
    image = decode(data)
    is_photo = _is_photo(image)
    alive = (options.alive or ("opaque" if _is_cutout(image) else "dark")).lower()
    ink = _ink(image, alive)
    enlarged = find_grid(np.asarray(ink))
    given = options.size_for(*ink.size)
    # A tube has a side of 0, and so gives no size.
    size = given if given and all(given) else enlarged or _scaled_size(ink, is_photo)
    check_area(*size)
    dither = (is_photo and size != ink.size) if options.dither is None else options.dither
    grid = _cells(ink, size, enlarged, dither)
    if not options.alive and (options.light_cells if is_photo else _has_dark_background(image, enlarged)):
        alive, grid = "light", 1 - grid
    check_population(int(np.count_nonzero(grid)))

    chosen = [f"--alive {alive}"] if alive != "dark" and not options.alive else []
    chosen += ["--board {}x{}".format(*size)] if size not in (given, ink.size) else []
    chosen += ["--dither"] if dither and not options.dither else []
    kind = "a photo" if is_photo else "an enlarged grid" if enlarged else "a drawing"
    notes = [f"It looks like {kind}, and is read with {' '.join(chosen)}. Give others to change that."]
    notes = notes if chosen else []
    if grid.min() == grid.max():
        notes.append(f"{'Every' if grid.any() else 'No'} cell is alive.")
    parsed = ParsedSource.of_grid(grid, applied=("alive", "dither", "board"))
    return replace(parsed, is_grid=not (is_photo or given)).warning(*notes)


def is_photo(data: bytes) -> bool:
    """Return whether a file is a photo, whose live cells follow the theme unless `alive` is given."""
    return is_image(data) and _is_photo(decode(unpacked(data)))


def _is_photo(image: GreyImage) -> bool:
    """Return whether an image has continuous tones, and not a few flat colours or a blurred grid."""
    counts = sorted(image.grey.histogram())
    is_flat = sum(counts[-_FLAT_SHADES:]) >= _FLAT_SHARE * sum(counts)
    has_tones = not image.alpha and not is_flat and sum(counts) >= _SMALLEST_PHOTO
    return has_tones and not find_grid(np.asarray(image.grey))


def _is_cutout(image: GreyImage) -> bool:
    """Return whether an image is a mostly light shape on a transparent background."""
    if not image.alpha:
        return False
    dark, opaque = (np.asarray(_ink(image, "dark")) < _HALF).mean(), (np.asarray(image.alpha) >= _HALF).mean()
    return bool(not dark or dark < opaque / 2 < _CARD_SHARE / 2)


def _has_dark_background(image: GreyImage, enlarged: tuple[int, int] | None) -> bool:
    """Return whether an opaque image has something light, but is mostly dark, above all along its border."""
    dark = _cells(image.grey, enlarged or image.grey.size, enlarged, dither=False)
    border = np.concatenate((dark[0], dark[-1], dark[:, 0], dark[:, -1]))
    return not image.alpha and bool(1 / 2 < dark.mean() < 1 and border.mean() >= _BACKGROUND_SHARE)


def _scaled_size(ink: "Image", is_photo: bool) -> tuple[int, int]:
    """Return the board for an image that is no enlarged grid. With only two shades, it is a cell a pixel."""
    is_large = max(ink.size) > 2 * _SCALED_SIDE if is_photo else ink.width * ink.height > _LARGE_IMAGE
    scale = _SCALED_SIDE / max(ink.size) if is_large and not ink.getcolors(2) else 1
    return max(1, round(ink.width * scale)), max(1, round(ink.height * scale))


def _ink(image: GreyImage, alive: str) -> "Image":
    """Return the image with what is alive made dark, and what is transparent made white."""
    from PIL import Image, ImageOps

    if alive == "opaque":
        ink = Image.new("L", image.grey.size, 0)
    else:
        ink = ImageOps.invert(image.grey) if alive == "light" else image.grey
    return Image.composite(ink, Image.new("L", ink.size, 255), image.alpha) if image.alpha else ink


def _cells(ink: "Image", size: tuple[int, int], enlarged: tuple[int, int] | None, dither: bool) -> Grid:
    """Scale the image to `size`, and return its dark pixels."""
    from PIL import Image

    blend = Image.Resampling.LANCZOS if dither else Image.Resampling.BOX
    # NEAREST takes the pixel in the middle of each cell, where no grid line reaches.
    ink = ink.resize(size, Image.Resampling.NEAREST if size == enlarged else blend)
    if dither:
        ink = ink.convert("1", dither=Image.Dither.FLOYDSTEINBERG).convert("L")
    shades = np.asarray(ink)
    darkest, lightest = int(shades.min()), int(shades.max())
    # All shades lie on one side of half brightness in yellow on white, or where thin lines are scaled down.
    is_one_sided = (darkest < _HALF) == (lightest < _HALF) and lightest - darkest >= _LEAST_CONTRAST
    return (shades < ((darkest + lightest) / 2 if is_one_sided else _HALF)).view(np.uint8)
