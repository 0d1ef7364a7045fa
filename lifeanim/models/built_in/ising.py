"""A magnet, whose spins line up below a temperature of 2.269 (Wilhelm Lenz, 1920, and Ernst Ising, 1925).

A generation tries to flip every spin once, by the method of Metropolis and others (1953).
"""

from collections.abc import Iterator

import numpy as np

import lifeanim as la


@la.model(
    states={-1: "down", 1: "up"},
    theme={"down": "#1b2a5e", "up": "#ffb454"},
    curves=["magnetisation"],
    frames=150,
)
def ising(rng: np.random.Generator, temperature: float = 2.1, size: int = 150) -> Iterator[la.Board]:
    """`temperature` is in units of the bond between two spins."""
    # A small majority decides which way the magnet ends. An even start can freeze into stripes.
    spins = np.where(rng.random((size, size)) < 0.6, -1, 1).astype(np.int8)
    # Neighbours may not flip at once, so they take turns, as on a chessboard. An odd side needs three turns.
    stripes, turn_count = np.arange(size) % 2, 2 + size % 2
    stripes[-1] = turn_count - 1
    turns = [(stripes[:, None] + stripes) % turn_count == turn for turn in range(turn_count)]
    before, after = np.arange(size) - 1, (np.arange(size) + 1) % size
    while True:
        yield la.Board(spins, values={"magnetisation": abs(spins.mean())})

        heat = temperature * rng.standard_exponential(spins.shape, np.float32)  # the energy at hand
        for turn in turns:
            neighbours = spins[before] + spins[after] + spins.take(before, 1) + spins.take(after, 1)
            flips = turn & (2 * spins * neighbours <= heat)
            spins -= 2 * spins * flips
