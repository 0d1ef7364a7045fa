"""A mild wish for like neighbours divides a city (Thomas Schelling, and James Sakoda, 1971)."""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

EMPTY, ORANGE, BLUE = range(3)
MOVING = 0.15  # the share of the unhappy who look for a new home in one generation


def around(cells: np.ndarray) -> np.ndarray:
    """Return how many of each cell's eight neighbours are among these cells."""
    return sum(np.roll(cells, (y, x), (0, 1)).astype(int) for y in (-1, 0, 1) for x in (-1, 0, 1)) - cells


@la.model(
    states=["empty", "orange", "blue"],
    theme={"orange": "#ff9f5a", "blue": "#4f9dff"},
    curves=["similarity", "unhappy"],
    frames=150,
)
def schelling(
    rng: np.random.Generator, preference: float = 0.6, vacancy: float = 0.1, size: int = 100
) -> Iterator[la.Board]:
    """A household is unhappy if less than the share `preference` of its neighbours are like it."""
    city = rng.choice(3, (size, size), p=[vacancy, (1 - vacancy) / 2, (1 - vacancy) / 2])
    while True:
        orange, blue, lived_in = around(city == ORANGE), around(city == BLUE), city != EMPTY
        alike, neighbours = np.where(city == ORANGE, orange, blue), orange + blue
        similarity = np.divide(alike, neighbours, out=np.ones(city.shape), where=neighbours > 0)
        unhappy = lived_in & (similarity < preference)
        shares = {"similarity": similarity[lived_in].mean(), "unhappy": unhappy[lived_in].mean()}
        yield la.Board(city, values=shares)

        # Those who move draw lots for the empty homes, and for each other's.
        homes = ~lived_in | (unhappy & (rng.random(city.shape) < MOVING))
        city[homes] = rng.permutation(city[homes])
