"""The Game of Life as tutorials write it, and one more line that makes a GIF of it."""

import numpy as np

import lifeanim as la


def evolve(board):
    padded = np.pad(board, 1, mode="wrap")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    neighbours = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - board
    return ((neighbours == 3) | (board == 1) & (neighbours == 2)).astype(int)


board = np.random.default_rng(1).integers(0, 2, (60, 80))

la.animate(board, rule=evolve, frames=200).save("own_evolve.gif")
