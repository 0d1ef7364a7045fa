"""Pictures as cells."""

from lifeanim.sources.images.decoding import is_image
from lifeanim.sources.images.reading import SHADES, is_photo, read

__all__ = ["SHADES", "is_image", "is_photo", "read"]
