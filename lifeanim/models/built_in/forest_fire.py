"""Trees grow, lightning strikes and fire spreads (Barbara Drossel and Franz Schwabl, 1992)."""

from collections.abc import Iterator

import numpy as np

import lifeanim as la

EMPTY, TREE, FIRE = range(3)


@la.model(
    states=["empty", "tree", "fire"],
    theme={"empty": "#0e1310", "tree": "#1f6b45", "fire": "#ff9d2e"},
    curves=["tree", "fire"],
    frames=240,
)
def forest_fire(
    rng: np.random.Generator, growth: float = 0.01, lightning: float = 1e-5, size: int = 150
) -> Iterator[la.Board]:
    """At each step, a tree sprouts with the chance `growth`, and is struck with the chance `lightning`."""
    forest = np.where(rng.random((size, size)) < 0.6, TREE, EMPTY)
    while True:
        yield la.Board(forest)

        burning, trees, luck = forest == FIRE, forest == TREE, rng.random(forest.shape)
        near_fire = sum(np.roll(burning, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)) > 0
        forest[(forest == EMPTY) & (luck < growth)] = TREE
        forest[trees & (near_fire | (luck < lightning))] = FIRE
        forest[burning] = EMPTY
