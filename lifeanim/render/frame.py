"""One picture of a film."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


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
        packed = self.palette.view(np.uint32).ravel().take(self.indices)
        return packed.view(np.uint8).reshape(*self.indices.shape, 4)
