"""Life on a set of (x, y), sharing no code with the engines."""

from collections import Counter

AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def step(cells, births=(3,), survivals=(2, 3), board=None, wrap=True):
    """One generation on the plane, or on a `board` of (width, height). B0 is not supported."""
    touched = [(x + dx, y + dy) for x, y in cells for dx, dy in AROUND]
    if board and wrap:
        touched = [(x % board[0], y % board[1]) for x, y in touched]
    elif board:
        touched = [(x, y) for x, y in touched if 0 <= x < board[0] and 0 <= y < board[1]]
    neighbours = Counter(touched)
    born = {cell for cell, count in neighbours.items() if count in births and cell not in cells}
    return born | {cell for cell in cells if neighbours[cell] in survivals}


def run(cells, generations, **same):
    for _ in range(generations):
        cells = step(cells, **same)
    return set(cells)
