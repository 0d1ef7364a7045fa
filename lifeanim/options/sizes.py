"""What `size` may be, besides pixels: a name such as 720p, or an aspect such as 9:16."""

import math
from typing import NamedTuple

NAMED_SIZES = {
    "360p": (640, 360),
    "480p": (854, 480),
    "720p": (1280, 720),
    "1080p": (1920, 1080),
    "1440p": (2560, 1440),
    "2160p": (3840, 2160),
    "4k": (3840, 2160),
}
LONGEST_ASPECT = 10
LARGEST_TERM = 20  # of an aspect's shorter side, so that exact sizes lie close together: 2.39:1 becomes 43:18


class Aspect(NamedTuple):
    """A picture's shape, in lowest terms. A clip turns it into pixels before anything else reads `size`."""

    width: int
    height: int

    def around(self, size: tuple[int, int]) -> tuple[int, int]:
        """Return the smallest even size of this shape that holds another."""
        return self._doubled(math.ceil(max(size[0] / self.width, size[1] / self.height) / 2))

    def in_place_of(self, size: tuple[int, int]) -> tuple[int, int]:
        """Return the even size of this shape whose shorter side is nearest to that of another."""
        return self._doubled(max(round(min(size) / min(self) / 2), 1))

    def __str__(self) -> str:
        return f"{self.width}:{self.height}"

    def _doubled(self, times: int) -> tuple[int, int]:
        """Return a multiple of twice the terms."""
        return 2 * times * self.width, 2 * times * self.height


def is_aspect(value: object) -> bool:
    """Return whether a value of `size`, parsed or not, gives only a shape."""
    return isinstance(value, Aspect) or (isinstance(value, str) and ":" in value)
