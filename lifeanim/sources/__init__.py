"""Everything that can become a Pattern: files, text, arrays, soups and the catalogue."""

from lifeanim.sources.formats import PATTERN_SUFFIXES
from lifeanim.sources.loading import Source, load, read_bytes
from lifeanim.sources.soup import DEFAULT_DENSITY, MAX_SEED, SYMMETRIES, draw_seed, is_soup

__all__ = [
    "DEFAULT_DENSITY",
    "MAX_SEED",
    "PATTERN_SUFFIXES",
    "SYMMETRIES",
    "Source",
    "draw_seed",
    "is_soup",
    "load",
    "read_bytes",
]
