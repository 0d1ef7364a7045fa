"""Gray-Scott as a user would write it. Run as a script, it is the model alone: the baseline of its film."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

SIDE, STEPS, FRAMES = 192, 10_000, 101


def laplacian(field: Any) -> Any:
    """Return how far each cell is below its four neighbours."""
    return (
        np.roll(field, 1, 0)
        + np.roll(field, -1, 0)
        + np.roll(field, 1, 1)
        + np.roll(field, -1, 1)
        - 4 * field
    )


def gray_scott(feed: float = 0.055, kill: float = 0.062) -> Iterator[dict[str, Any]]:
    """Yield both chemicals at each step."""
    drops = np.kron(np.random.default_rng(1).random((SIDE // 8,) * 2) < 0.03, np.ones((8, 8)))
    u, v = 1 - drops / 2, drops / 4
    while True:
        yield {"u": u, "v": v}
        reaction = u * v * v
        u = u + 0.16 * laplacian(u) - reaction + feed * (1 - u)
        v = v + 0.08 * laplacian(v) + reaction - (feed + kill) * v


if __name__ == "__main__":
    print(next(islice(gray_scott(), STEPS, None))["v"].mean())
