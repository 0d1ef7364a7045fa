"""Sand that topples in avalanches of every size (Per Bak, Chao Tang and Kurt Wiesenfeld, 1987).

A cell with four grains gives one to each neighbour, and those at the edge fall off. However the pile starts,
falling sand brings it to a mean height of 17/8.
"""

from collections.abc import Iterator

import numpy as np

import lifeanim as la


@la.model(
    states={3: "three", 2: "two", 1: "one", 0: "none"},
    theme={"two": "#c23b74", "one": "#ffa34d", "none": "#fff3d6"},
    curves=["height"],
    frames=120,
    fps=12,
)
def sandpile(rng: np.random.Generator, size: int = 100) -> Iterator[la.Board]:
    """The pile starts full. Grains fall on random cells: at first one a generation, then ever more."""
    table = np.full((size + 2, size + 2), 3, np.int8)
    pile, grains = table[1:-1, 1:-1], 1.0  # the rim of the table takes what falls off
    while True:
        yield la.Board(pile, values={"height": pile.mean()})

        pile.flat[rng.choice(pile.size, int(grains), replace=False)] += 1
        grains = min(grains * 1.05, 1 + pile.size / 50)
        while (toppling := pile >> 2).any():
            pile &= 3
            table[:-2, 1:-1] += toppling
            table[2:, 1:-1] += toppling
            table[1:-1, :-2] += toppling
            table[1:-1, 2:] += toppling
