"""Cells that depict something: words, which a film frames, or a photo, which must not turn negative."""

from dataclasses import dataclass, replace

import numpy as np

from lifeanim.life.cells import Cells
from lifeanim.life.pattern import BasePattern
from lifeanim.sources import images
from lifeanim.sources.files import FileContent
from lifeanim.sources.generators import lettering

# Recipes store these. A photo's kind says which of its pixels are alive.
LETTERING, LIGHT_PHOTO, DARK_PHOTO = KINDS = "lettering", "light photo", "dark photo"


@dataclass(frozen=True)
class Depiction:
    """A source that stands for lettering or a photo once only its cells are left, as in a recipe."""

    pattern: BasePattern
    kind: str

    def in_theme(self, light_cells: bool) -> BasePattern:
        """Return the pattern, with live and dead swapped if the theme would show it as a negative."""
        box = self.pattern.bounds and self.pattern.topology.extent(self.pattern.bounds)
        if not box or self.kind != (DARK_PHOTO if light_cells else LIGHT_PHOTO):
            return self.pattern
        dead = (self.pattern.to_array() == 0).view(np.uint8)
        return replace(self.pattern, cells=Cells.from_grid(dead, box.x, box.y))


def is_lettering(source: object) -> bool:
    """Return whether a source's cells spell words."""
    if isinstance(source, Depiction):
        return source.kind == LETTERING
    return isinstance(source, str) and source.lower().startswith(lettering.PREFIX)


def kind_depicted(source: object, alive: str | None, light_cells: bool) -> str | None:
    """Return what a source's cells depict under these options. A photo with `alive` is only cells."""
    if is_lettering(source):
        return LETTERING
    is_photo = isinstance(source, FileContent) and not alive and images.is_photo(source.data)
    if is_photo or isinstance(source, Depiction):
        return LIGHT_PHOTO if light_cells else DARK_PHOTO
    return None
