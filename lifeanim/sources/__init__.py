"""Everything that can become a Pattern: files, text, arrays, soups and the catalogue.

`loading` and `detection` pick a reader from `formats`, `pasted`, `images` or `generators`, and `parsing`
holds what those share. The reader gives a `ParsedSource`, and `placing` applies the user's rule and board.
"""

from lifeanim.sources.files import PATTERN_SUFFIXES, FileContent
from lifeanim.sources.formats import rle
from lifeanim.sources.generators.soup import (
    DEFAULT_DENSITY,
    MAX_SEED,
    SOUP_OPTIONS,
    SYMMETRIES,
    draw_seed,
    is_soup,
)
from lifeanim.sources.images import SHADES
from lifeanim.sources.loading import Source, load, rule_file_for, snapshot
from lifeanim.sources.rule_files import portable_rule

__all__ = [
    "DEFAULT_DENSITY",
    "MAX_SEED",
    "PATTERN_SUFFIXES",
    "SHADES",
    "SOUP_OPTIONS",
    "SYMMETRIES",
    "FileContent",
    "Source",
    "draw_seed",
    "is_soup",
    "load",
    "portable_rule",
    "rle",
    "rule_file_for",
    "snapshot",
]
