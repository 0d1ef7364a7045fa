"""Trees grow, lightning strikes and fire spreads (Barbara Drossel and Franz Schwabl, 1992)."""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

EMPTY, TREE, FIRE, EMBERS = range(4)


@la.model(
    states=["empty", "tree", "fire", "embers"],
    theme={"empty": "#0e1310", "tree": "#1f6b45", "fire": "#ffd75e", "embers": "#d8431f"},
    curves=["tree", "fire"],
    frames=200,
)
def forest_fire(
    rng: np.random.Generator,
    growth: float = 0.03,
    lightning: float = 2e-5,
    spread: float = 0.5,
    size: int = 150,
) -> Iterator[la.Board]:
    """The chances at each step that a tree sprouts, is struck, and catches from one of eight neighbours."""
    forest = np.where(rng.random((size, size)) < 0.8, TREE, EMPTY)
    forest.flat[rng.choice(forest.size, 3)] = FIRE
    glow = np.zeros(forest.shape)  # of cells that have just burnt: it is only for the eye
    while True:
        yield la.Board(np.where((forest == EMPTY) & (glow > 0), EMBERS, forest))

        burning, trees, luck = forest == FIRE, forest == TREE, rng.random(forest.shape)
        fires_near = sum(np.roll(burning, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
        forest[(forest == EMPTY) & (luck < growth)] = TREE
        forest[trees & (luck > (1 - lightning) * (1 - spread) ** fires_near)] = FIRE
        forest[burning] = EMPTY
        glow = np.where(burning, rng.integers(1, 5, forest.shape), glow - 1)
