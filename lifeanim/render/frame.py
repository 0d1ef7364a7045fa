"""One picture of a film."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

_STRIP = 32  # rows


@dataclass(frozen=True, eq=False)
class Frame:
    """`indices[y, x]` picks a row of `palette`, which is red, green, blue and alpha."""

    generation: int
    indices: NDArray[np.uint8] = field(repr=False)
    palette: NDArray[np.uint8] = field(repr=False)

    def rgb(self) -> NDArray[np.uint8]:
        """Height x width x 3."""
        return self.palette[:, :3].take(self.indices, axis=0)

    def rgba(self) -> NDArray[np.uint8]:
        """Height x width x 4."""
        return colour_in(np.empty((*self.indices.shape, 4), np.uint8), self)


def colour_in(rgba: NDArray[np.uint8], frame: Frame) -> NDArray[np.uint8]:
    """In strips, since `take` first widens its indices to eight bytes each."""
    colours, pixels = frame.palette.view(np.uint32).ravel(), rgba.view(np.uint32)[..., 0]
    for top in range(0, len(pixels), _STRIP):
        colours.take(frame.indices[top : top + _STRIP], out=pixels[top : top + _STRIP], mode="wrap")
    return rgba
