"""Lays tiles of one size out in rows and columns."""

import math
from typing import NamedTuple

from lifeanim.errors import UsageError
from lifeanim.render.view import Size

USUAL_ROOM = (1920, 1200)  # pixels: tiles that were given no size or cell shrink to fit this
GAPS_A_TILE = 22  # the gap between tiles is a tile's side over this
SMALLEST_GAP = 4  # pixels


class Grid(NamedTuple):
    """Tiles in reading order, with a gap between them."""

    columns: int
    rows: int
    tile: Size
    gap: int
    footer: int = 0  # pixels under each tile, for its caption

    @classmethod
    def of(cls, count: int, columns: int, tile: Size) -> "Grid":
        """Return the grid of this many tiles, each of a given size."""
        return cls(columns, math.ceil(count / columns), tile, _gap(tile))

    @classmethod
    def within(cls, count: int, columns: int, room: Size) -> "Grid":
        """Return the grid of this many tiles that fills a room, with a gap all around it too."""
        rows = math.ceil(count / columns)
        gap = _gap((room[0] // columns, room[1] // rows)) if count > 1 else 0
        width, height = (room[0] - gap) // columns - gap, (room[1] - gap) // rows - gap
        if min(width, height) < 2:
            raise UsageError(f"{room[0]}x{room[1]} pixels have no room for {count:,} pictures. Raise size.")
        return cls(columns, rows, (_even_below(width), _even_below(height)), gap)

    @property
    def size(self) -> Size:
        """The pixels from the first tile's corner to the last one's."""
        width, height = self._pitch
        return self.columns * width - self.gap, self.rows * height - self.gap

    def scale_to_fit(self, room: Size) -> float:
        """Return the factor at which the grid would just fit a room."""
        return min(room[0] / self.size[0], room[1] / self.size[1])

    def corners(self, count: int, room: Size, top: int = 0) -> list[tuple[int, int]]:
        """Return the top left corner of each tile, with the grid centred in a room that starts at `top`."""
        left, above = (_even_below((side - taken) // 2) for side, taken in zip(room, self.size, strict=True))
        width, height = self._pitch
        places = (divmod(number, self.columns) for number in range(count))
        return [(left + column * width, top + above + row * height) for row, column in places]

    @property
    def _pitch(self) -> Size:
        """The pixels from one tile to the next, across and down."""
        return self.tile[0] + self.gap, self.tile[1] + self.footer + self.gap


def best_columns(count: int, tile: Size, room: Size) -> int:
    """Return the columns at which tiles of this shape are largest in a room, with few empty places."""

    def merit(columns: int) -> float:
        rows = math.ceil(count / columns)
        scale = min(room[0] / (columns * tile[0]), room[1] / (rows * tile[1]))
        return scale * count / (columns * rows)

    return max(range(1, count + 1), key=merit)


def _gap(tile: Size) -> int:
    """Return the gap between tiles of a size."""
    return max(SMALLEST_GAP, _even_below(math.isqrt(tile[0] * tile[1]) // GAPS_A_TILE))


def _even_below(pixels: int) -> int:
    """Round down to an even number, which keeps cells on the colour grid of a video."""
    return pixels - pixels % 2
