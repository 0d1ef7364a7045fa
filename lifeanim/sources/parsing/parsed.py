"""What a reader is given, and what it finds in a source."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.topology import Topology
from lifeanim.sources.parsing.comments import Comment

_LONGEST_NAME = 200
_NO_RULE = Comment()
_FILE_SUFFIX = re.compile(r"(?<=\S)\.(?:rle|cells|life?|mcl?)(?:\.gz)?$", re.IGNORECASE)


Sides = tuple[int | None, int | None]  # a width and a height; one that is None follows the aspect


@dataclass(frozen=True)
class ReadOptions:
    """What the user asked for, as far as readers need to know it."""

    board: Sides | None = None  # None for the plane too
    states: int = 2  # of the user's rule
    alive: str | None = None
    dither: bool | None = None
    font: str | None = None
    light_cells: bool = False  # the theme draws live cells lighter than its background

    def size_for(self, width: float, height: float) -> tuple[int, int] | None:
        """Return the board's size, with a missing side taken from the aspect of `width` by `height`."""
        match self.board:
            case (int(columns), int(rows)):
                return columns, rows
            case (int(columns), None):
                return columns, max(1, round(columns * height / width))
            case (None, int(rows)):
                return max(1, round(rows * width / height)), rows
        return None


@dataclass(frozen=True)
class ParsedSource:
    """The cells of a source, and what it says of their name, rule and world.

    `decode` is put off so that a file with a rule we cannot run is refused for that, and at once.

    `origin` says what (0, 0) is on the source's own board: nothing in particular, so that `frame` is
    centred; the middle, as in Golly's coordinates; or the top-left corner.
    """

    decode: Callable[[], Cells | Quadtree]
    name: str | None = None
    rule: Comment = _NO_RULE  # as the source spells it, and where
    definition: str = ""  # of a rule, after as many line breaks as lie above it in the source
    odd: bool = False  # the cells are an odd generation, which matters under B0
    world: Topology | None = None  # where the rule has no suffix
    frame: Box | None = None  # the source's own box, margins included
    origin: Literal["free", "middle", "corner"] = "free"
    is_grid: bool = False  # its board is only the size of its rows, and nobody asked for it
    warnings: tuple[str, ...] = ()
    applied: tuple[str, ...] = ()  # which of `alive`, `dither` and `board` shaped the cells

    def warning(self, *warnings: str) -> "ParsedSource":
        """Return the same source with more warnings."""
        return replace(self, warnings=(*self.warnings, *warnings))

    @classmethod
    def of_grid(cls, grid: Grid, applied: tuple[str, ...] = ()) -> "ParsedSource":
        """Return a grid as a whole world: a torus of its size."""
        height, width = grid.shape
        return cls(
            lambda: Cells.from_grid(grid),
            world=Topology("T", width, height),
            frame=Box(0, 0, width, height),
            is_grid=True,
            applied=applied,
        )


def tidy_name(name: str) -> str | None:
    """Return a name as one short line of printable text. A file's name loses its suffix."""
    printable = "".join(c if c.isprintable() else " " for c in name.strip()[:_LONGEST_NAME])
    return _FILE_SUFFIX.sub("", printable.strip()) or None
