"""Two chemicals that react and spread into coral (Peter Gray and Stephen Scott, 1984; John Pearson, 1993).

The reaction is u + 2v -> 3v. Other values of `feed` and `kill` give spots that divide (0.035, 0.065), a maze
(0.029, 0.057) or holes (0.035, 0.057).
"""

from collections.abc import Iterator

import numpy as np

import lifeanim as la


def laplacian(field: np.ndarray) -> np.ndarray:
    """Return how far each cell is below its four neighbours, on a board that wraps."""
    return sum(np.roll(field, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - 4 * field


@la.model(theme="magma", legend=True, step=80, frames=61, fps=15, hold=1)
def gray_scott(
    rng: np.random.Generator, feed: float = 0.055, kill: float = 0.062, size: int = 128
) -> Iterator[la.Board]:
    """u flows in at the rate `feed`, and v, which is shown, is taken away at `feed` + `kill`."""
    u, v = np.ones((size, size), np.float32), np.zeros((size, size), np.float32)
    y, x = np.ogrid[:size, :size]
    for drop_x, drop_y in rng.uniform(0.1, 0.9, (5, 2)) * size:
        drop = np.hypot(x - drop_x, y - drop_y) < 5
        u[drop], v[drop] = 0.5, 0.25
    while True:
        yield la.Board(v)

        reaction = u * v * v
        u = u + 0.2 * laplacian(u) - reaction + feed * (1 - u)
        v = v + 0.1 * laplacian(v) + reaction - (feed + kill) * v
