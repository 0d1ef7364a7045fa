"""Films Schelling's model of segregation as Mesa ships it. It needs `pip install "mesa[network]"`."""

import numpy as np
from mesa.examples.basic.schelling.model import Schelling

import lifeanim as la


def observe(model):
    board = np.zeros(model.grid.dimensions, int)
    for agent in model.agents:
        board[agent.cell.coordinate] = 1 + agent.type
    return la.Board(board.T, values={"happy": model.happy})


model = Schelling()
film = la.animate(model, observe=observe, states="empty,majority,minority", graph=True, fps=4)
film.save("mesa_schelling.gif")
