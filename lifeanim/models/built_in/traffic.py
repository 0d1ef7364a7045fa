"""Cars on a ring road, where jams come from nowhere (Kai Nagel and Michael Schreckenberg, 1992).

Each row is the road at one moment. Cars drive to the right, and jams creep to the left.
"""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

ROAD, STOPPED, SLOW, FAST = range(4)


@la.model(
    states=["road", "stopped", "slow", "fast"],
    theme={"stopped": "#ff5a52", "slow": "#ffc857", "fast": "#4f9dff"},
    frames=200,
)
def traffic(
    rng: np.random.Generator, density: float = 0.18, vmax: int = 5, slowdown: float = 0.25, length: int = 200
) -> Iterator[la.Board]:
    """`density` is in cars a cell, and `vmax` in cells a step. `slowdown` is the chance of dawdling."""
    places = np.sort(rng.choice(length, round(density * length), replace=False))
    speeds = np.zeros_like(places)
    while True:
        road = np.full(length, ROAD)
        road[places] = np.where(speeds == 0, STOPPED, np.where(speeds < 0.75 * vmax, SLOW, FAST))
        yield la.Board(road, values={"flow": speeds.sum() / length})

        gaps = (np.roll(places, -1) - places - 1) % length
        speeds = np.minimum(speeds + 1, vmax)  # speed up,
        speeds = np.minimum(speeds, gaps)  # brake for the car ahead,
        speeds -= (speeds > 0) & (rng.random(len(speeds)) < slowdown)  # dawdle,
        places = (places + speeds) % length  # and drive
