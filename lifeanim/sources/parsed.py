"""What a reader finds in a source, before options are applied."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells, Grid
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.topology import Topology
from lifeanim.sources.comments import Comment

_LONGEST_NAME = 200
_NO_RULE = Comment()


@dataclass(frozen=True)
class ParsedSource:
    """`decode` is put off so that a file with a rule we cannot run is refused for that, and at once.

    `origin` says what (0, 0) is on the source's own board: nothing in particular, so that `frame` is
    centred; the middle, as in Golly's coordinates; or the top-left corner.
    """

    decode: Callable[[], Cells | Quadtree]
    name: str | None = None
    rule: Comment = _NO_RULE  # as the source spells it, and where
    odd: bool = False  # the cells are an odd generation, which matters under B0
    world: Topology | None = None  # where the rule has no suffix
    frame: Box | None = None  # the source's own box, margins included
    origin: Literal["free", "middle", "corner"] = "free"
    warnings: tuple[str, ...] = ()

    @classmethod
    def of_grid(cls, grid: Grid, name: str | None = None, warnings: tuple[str, ...] = ()) -> "ParsedSource":
        """A grid is a whole world: a torus of its size."""
        height, width = grid.shape
        return cls(
            lambda: Cells.from_grid(grid),
            name=name,
            world=Topology("T", width, height),
            frame=Box(0, 0, width, height),
            warnings=warnings,
        )


def tidy_name(name: str) -> str | None:
    """One short line of printable text."""
    printable = "".join(c if c.isprintable() else " " for c in name.strip()[:_LONGEST_NAME])
    return printable.strip() or None
