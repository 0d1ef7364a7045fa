"""From an image file to the brightness and opacity of its pixels."""

import io
import re
import warnings
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lifeanim.errors import ParseError
from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.sources.files import signature
from lifeanim.sources.parsing.checks import check_area

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "GIF", "JPEG", "BMP", "WEBP", "TIFF", "PPM")
_SIGNATURE = re.compile(
    rb"\x89PNG|GIF8[79]a|\xff\xd8\xff|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*|P[1-6]\s", re.DOTALL
)


class GreyImage(NamedTuple):
    """An upright image, as two images of Pillow's mode L."""

    grey: "Image"
    alpha: "Image | None"  # None if every pixel is opaque


def is_image(data: bytes) -> bool:
    """Return whether a file, gzipped or not, starts as an image does."""
    return bool(_SIGNATURE.match(signature(data)))


def decode(data: bytes) -> GreyImage:
    """Decode an image, or an animation's first frame, and turn it as its EXIF tag says."""
    from PIL import Image, ImageOps

    try:
        # Pillow warns of large images and damaged metadata. Our own limit is lower than its.
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), formats=_FORMATS) as image,
        ):
            if image.width * image.height > MAX_BOARD_CELLS:
                image.draft("L", (image.width // 2, image.height // 2))  # only a JPEG can
            check_area(*image.size)
            ImageOps.exif_transpose(image, in_place=True)
            return _split(image)
    except ParseError:
        raise
    except Image.DecompressionBombError:
        raise ParseError(f"The image is past the limit of {MAX_BOARD_CELLS:,} pixels.") from None
    except Exception:  # Pillow's decoders raise many types
        raise ParseError("The image is damaged or cut short.") from None


def _split(image: "Image") -> GreyImage:
    """Split an image of any mode into brightness and opacity."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # Pillow would clip these to 255, not scale them
        white = 1 if image.mode == "F" else 65535
        scaled = np.nan_to_num(np.asarray(image, np.float32), copy=True) * np.float32(255 / white)
        return GreyImage(Image.fromarray(scaled.round().clip(0, 255).astype(np.uint8)), None)
    if not image.has_transparency_data:
        return GreyImage(image.convert("L"), None)
    coloured = image.convert("RGBA")
    alpha = coloured.getchannel("A")
    return GreyImage(coloured.convert("L"), None if alpha.getextrema() == (255, 255) else alpha)
