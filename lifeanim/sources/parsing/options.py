"""The options that change how a source is read."""

from dataclasses import dataclass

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
