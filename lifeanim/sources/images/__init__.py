"""Pictures as cells."""

from lifeanim.sources.images.decoding import SIGNATURE
from lifeanim.sources.images.reading import SHADES, is_photo, read

__all__ = ["SHADES", "SIGNATURE", "is_photo", "read"]
