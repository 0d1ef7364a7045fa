"""Trees grow, lightning strikes and fire spreads (Barbara Drossel and Franz Schwabl, 1992)."""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

EMPTY, TREE, FIRE, EMBERS = range(4)


@la.model(
    states=["empty", "tree", "fire", "embers"],
    theme={"empty": "#0e1310", "tree": "#1b5e3f", "fire": "#ffd75e", "embers": "#d8431f"},
    curves=["tree"],
    frames=200,
)
def forest_fire(
    rng: np.random.Generator, growth: float = 0.03, lightning: float = 5e-6, size: int = 150
) -> Iterator[la.Board]:
    """At each step, a tree sprouts with the chance `growth`, and is struck with the chance `lightning`."""
    forest = np.where(rng.random((size, size)) < 0.75, TREE, EMPTY)
    forest.flat[rng.choice(forest.size, 4)] = FIRE
    glow = np.zeros(forest.shape)  # of cells that have just burnt: it is only for the eye
    while True:
        yield la.Board(np.where((forest == EMPTY) & (glow > 0), EMBERS, forest))

        burning, trees, luck = forest == FIRE, forest == TREE, rng.random(forest.shape)
        near_fire = sum(np.roll(burning, shift, axis) for shift in (-1, 1) for axis in (0, 1)) > 0
        forest[(forest == EMPTY) & (luck < growth)] = TREE
        forest[trees & (near_fire | (luck < lightning))] = FIRE
        forest[burning] = EMPTY
        glow = np.where(burning, rng.integers(1, 5, forest.shape), glow - 1)
