"""Pictures as cells."""

from lifeanim.sources.images.decoding import SIGNATURE
from lifeanim.sources.images.reading import SHADES, read

__all__ = ["SHADES", "SIGNATURE", "read"]
