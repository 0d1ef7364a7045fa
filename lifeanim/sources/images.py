"""Pictures as cells: a dark pixel is alive, and a light or transparent one is dead."""

import io
import re
import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.sources.checks import ParseError, check_area, check_population
from lifeanim.sources.parsed import ParsedSource

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "WEBP", "TIFF", "PPM")
SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*|P[1-6]\s", re.DOTALL
)


def read(data: bytes, size: tuple[int, int] | None) -> ParsedSource:
    """One pixel a cell, or stretched to `size`. Of an animation, the first frame."""
    grid = (_shades(data, size) < 128).view(np.uint8)
    population = int(np.count_nonzero(grid))
    check_population(population)
    return ParsedSource.of_grid(
        grid, warnings=() if population else ("No pixel is dark, so no cell is alive.",)
    )


def _shades(data: bytes, size: tuple[int, int] | None) -> NDArray[np.uint8]:
    from PIL import Image, ImageOps

    try:
        # Pillow warns of large images and damaged metadata. Our own limit is lower than its.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            check_area(*image.size)
            ImageOps.exif_transpose(image, in_place=True)
            grey = _grey_on_white(image)
    except ParseError:
        raise
    except Image.DecompressionBombError:
        raise ParseError(f"The image is past the limit of {MAX_BOARD_CELLS:,} pixels.") from None
    except Exception:  # Pillow's decoders raise many types
        raise ParseError("The image is damaged or cut short.") from None
    return np.asarray(grey.resize(size, Image.Resampling.BOX) if size and all(size) else grey)


def _grey_on_white(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255, not scale them
        white = 1 if image.mode == "F" else 65535
        return Image.fromarray((np.asarray(image) > white / 2).astype(np.uint8) * np.uint8(255))
    if not image.has_transparency_data:
        return image.convert("L")
    paper, shaded = Image.new("L", image.size, 255), image.convert("RGBA")
    paper.paste(shaded.convert("L"), mask=shaded.getchannel("A"))
    return paper
