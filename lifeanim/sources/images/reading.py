"""Choosing the pixels that are alive, and advising on options when the choice looks wrong."""

from typing import TYPE_CHECKING

import numpy as np

from lifeanim.errors import UsageError
from lifeanim.life.cells import Grid
from lifeanim.sources.images.decoding import Pixels, decode
from lifeanim.sources.images.enlarged import EnlargedGrid, find_grid
from lifeanim.sources.parsing.checks import check_area, check_population
from lifeanim.sources.parsing.options import ReadOptions
from lifeanim.sources.parsing.parsed import ParsedSource

if TYPE_CHECKING:
    from PIL.Image import Image

SHADES = ("dark", "light", "opaque")  # the values of `alive`
_HALF = 128  # a pixel below this is alive, once the live ones have been made the dark ones
_LEAST_CONTRAST = 24  # of 255; an image with less is blank but for noise
_FLAT_SHADES = 6  # a drawing or a logo is mostly made of this many shades,
_FLAT_SHARE = 0.5  # and a photo has less than this share of its pixels in any so many
_SMALLEST_PHOTO = 32 * 32  # pixels; a smaller image has too few to tell
_LARGE_IMAGE = 1_000_000  # pixels; a film of more cells cannot show each of them
_BACKGROUND_SHARE = 0.9  # of the border, that must be alive for the background to count as alive
_ADVISED_SIDE = 160  # cells: enough for a face, and still several pixels a cell in a film


def read(data: bytes, options: ReadOptions) -> ParsedSource:
    """Read an image as one cell a pixel, or scaled to the board."""
    if options.alive and options.alive.lower() not in SHADES:
        raise UsageError(f"For an image, alive must be dark, light or opaque, not {options.alive!r}.")
    pixels = decode(data, options)
    size = options.size_for(*pixels.grey.size)
    size = size if size and all(size) else None  # a tube or a strip has a side of 0
    if size:
        check_area(*size)
    is_photo = _is_photo(pixels)
    follows_theme = not options.alive and options.dither and is_photo and options.light_cells
    ink = _ink(pixels, (options.alive or ("light" if follows_theme else "dark")).lower())
    enlarged = find_grid(np.asarray(ink))
    if options.alive and not options.dither:
        ink = _with_contrast(ink)
    grid = _cells(ink, size, enlarged, options.dither)
    check_population(int(np.count_nonzero(grid)))

    if follows_theme:
        advice = ["Light pixels are alive, so that this theme shows no negative. --alive dark swaps them."]
    elif options.alive:
        advice = [] if 0 < np.count_nonzero(grid) < grid.size else [_uniform_warning(grid)]
    else:
        cells = _cells(ink, enlarged, enlarged, dither=False) if enlarged else grid
        advice = _advice_on_alive(pixels, cells, is_photo, options.light_cells)
    if not size:
        advice += _advice_on_size(ink.size, enlarged, is_photo)
    return ParsedSource.of_grid(grid, applied=("alive", "dither", "board")).warning(*advice)


def _is_photo(pixels: Pixels) -> bool:
    """Return whether an image has continuous tones, and not a few flat colours."""
    counts = sorted(pixels.grey.histogram())
    is_flat = sum(counts[-_FLAT_SHADES:]) >= _FLAT_SHARE * sum(counts)
    return not pixels.alpha and not is_flat and sum(counts) >= _SMALLEST_PHOTO


def _ink(pixels: Pixels, alive: str) -> "Image":
    """Return the image with what is alive made dark, and what is transparent made white."""
    from PIL import Image, ImageOps

    if alive == "opaque":
        ink = Image.new("L", pixels.grey.size, 0)
    else:
        ink = ImageOps.invert(pixels.grey) if alive == "light" else pixels.grey
    return Image.composite(ink, Image.new("L", ink.size, 255), pixels.alpha) if pixels.alpha else ink


def _contrast(image: "Image") -> tuple[int, int]:
    """Return the darkest and the lightest shade."""
    shades = np.flatnonzero(image.histogram())
    return int(shades[0]), int(shades[-1])


def _with_contrast(ink: "Image") -> "Image":
    """Stretch the shades if all lie on one side of half brightness, as those of yellow on white do."""
    from PIL import ImageOps

    darkest, lightest = _contrast(ink)
    is_one_sided = (darkest < _HALF) == (lightest < _HALF)
    return ImageOps.autocontrast(ink) if is_one_sided and lightest - darkest >= _LEAST_CONTRAST else ink


def _cells(ink: "Image", size: tuple[int, int] | None, enlarged: EnlargedGrid | None, dither: bool) -> Grid:
    """Scale the image to `size`, and return its dark pixels."""
    from PIL import Image

    if enlarged and size == enlarged:
        ink = Image.fromarray(enlarged.centres(np.asarray(ink)))
    elif size:
        ink = ink.resize(size, Image.Resampling.LANCZOS if dither else Image.Resampling.BOX)
    if dither:
        ink = ink.convert("1", dither=Image.Dither.FLOYDSTEINBERG).convert("L")
    return (np.asarray(ink) < _HALF).view(np.uint8)


def _uniform_warning(grid: Grid) -> str:
    """Return the warning for an image whose cells are all alike."""
    return f"{'Every' if grid.any() else 'No'} cell is alive."


def _advice_on_alive(pixels: Pixels, cells: Grid, is_photo: bool, light_cells: bool) -> list[str]:
    """Name the value of `alive` to give, if taking dark as alive seems to have lost the subject."""
    share = np.count_nonzero(cells) / cells.size
    darkest, lightest = _contrast(pixels.grey)
    if pixels.alpha and share < (np.asarray(pixels.alpha) >= _HALF).mean() / 2:
        lost = "Most of the picture is light, and so dead" if share else "No pixel is dark, so no cell lives"
        return [f"{lost}. Give --alive opaque to take all that is not transparent."]
    if lightest - darkest < _LEAST_CONTRAST or pixels.alpha:
        return [] if share else ["No pixel is dark, so no cell is alive."]
    if not share and darkest < _HALF:
        return ["Its dark lines are too thin for this board. Give a larger board, or --dither."]
    if not share:
        shade = "dark" if np.median(_border(np.asarray(pixels.grey))) > (darkest + lightest) / 2 else "light"
        return [f"No pixel is dark, so no cell is alive. Give --alive {shade} to take the {shade}er ones."]
    if is_photo and light_cells:
        return ["Dark pixels are alive, so this theme shows a negative. Give --alive light, or --dither."]
    if not is_photo and share > 1 / 2 and _border(cells).mean() >= _BACKGROUND_SHARE:
        return ["The background is dark, and so alive. Give --alive light to take the light pixels instead."]
    return []


def _border(grid: Grid) -> Grid:
    """Return the values along all four sides."""
    return np.concatenate((grid[0], grid[-1], grid[:, 0], grid[:, -1]))


def _advice_on_size(size: tuple[int, int], enlarged: EnlargedGrid | None, is_photo: bool) -> list[str]:
    """Name the board to give, if one cell for each pixel seems not to be what is wanted."""
    width, height = size
    if enlarged:
        board = f"{enlarged.columns}x{enlarged.rows}"
        return [f"It looks like an enlarged grid, but each pixel is read as a cell. Give --board {board}."]
    if width * height > _LARGE_IMAGE or (is_photo and max(size) > 2 * _ADVISED_SIDE):
        board = f"{_ADVISED_SIDE}x" if width >= height else f"x{_ADVISED_SIDE}"
        return [
            f"Each pixel is read as a cell, which makes a world of {width}x{height}. "
            f"To see the picture as cells, give --board {board}{' --dither' * is_photo}."
        ]
    return []
