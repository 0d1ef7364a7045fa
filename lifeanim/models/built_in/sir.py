"""An epidemic that passes between neighbours (William Kermack and Anderson McKendrick, 1927).

Theirs is a model of a well-mixed crowd. Here each person is a cell, and meets only the eight around.
"""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

SUSCEPTIBLE, INFECTED, RECOVERED = range(3)


@la.model(
    states=["susceptible", "infected", "recovered"],
    theme={"infected": "#ff6b5e", "recovered": "#3570c9"},
    title="Day {generation}",
    graph=True,
)
def sir(
    rng: np.random.Generator, infection: float = 0.07, recovery: float = 0.1, size: int = 100
) -> Iterator[la.Board]:
    """Each day, a case infects each neighbour with the chance `infection`, and ends with `recovery`."""
    people = np.full((size, size), SUSCEPTIBLE)
    middle = slice(size // 2 - 1, size // 2 + 2)
    people[middle, middle] = INFECTED
    while True:
        yield la.Board(people)

        ill = people == INFECTED
        if not ill.any():
            return
        padded, luck = np.pad(ill, 1), rng.random(people.shape)
        contacts = sum(padded[y : y + size, x : x + size] for y in range(3) for x in range(3))
        people[(people == SUSCEPTIBLE) & (luck > (1 - infection) ** contacts)] = INFECTED
        people[ill & (luck < recovery)] = RECOVERED
