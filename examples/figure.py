"""Puts a film in a matplotlib figure of your own, beside a plot, and saves it through imageio."""

import numpy as np
from matplotlib import pyplot

import lifeanim as la

GENERATIONS = 60

first = board = (np.random.default_rng(1).random((48, 48)) < 0.35).astype(int)
populations = []
for _ in range(GENERATIONS):
    populations.append(board.sum())
    board = la.evolve(board)

figure, (left, right) = pyplot.subplots(1, 2, figsize=(8, 3.6))
right.plot(populations)
right.set(title="Population", xlabel="generation")
figure.tight_layout()
movie = la.animate(first, frames=GENERATIONS, theme="frost").to_matplotlib(left)
movie.save("figure.gif", writer="imageio")
