"""A forest fire with a legend and three curves: `python -m benchmarks.forest ours|matplotlib PATH`."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

STATES, COLOURS = ["empty", "tree", "fire"], ["black", "green", "red"]
SIDE, CELL, FRAMES = 200, 3, 300


def boards() -> Iterator[NDArray[Any]]:
    """Yield Drossel and Schwabl's forest fire."""
    rng = np.random.default_rng(1)
    board = (rng.random((SIDE, SIDE)) < 0.5).astype(int)
    while True:
        yield board
        near_fire = sum(np.roll(board == 2, shift, axis) for shift in (-1, 1) for axis in (0, 1)) > 0
        chance = rng.random(board.shape)
        catches, grows = (board == 1) & (near_fire | (chance < 2e-5)), (board == 0) & (chance < 0.01)
        board = np.where(board == 2, 0, board + (catches | grows))


def with_lifeanim(path: str) -> None:
    """Film it with one call."""
    import lifeanim as la

    la.animate(boards(), states=STATES, theme=COLOURS, graph=True, cell=CELL, frames=FRAMES).save(path)


def with_matplotlib(path: str) -> None:
    """Film it at the same size with a FuncAnimation that uses `set_data`, saved by Pillow."""
    from matplotlib.animation import FuncAnimation
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure

    run = list(islice(boards(), FRAMES))
    counts = np.array([np.bincount(board.ravel(), minlength=3) for board in run])
    figure = Figure((6.44, 8.58), dpi=100)
    above, below = figure.add_axes((0.034, 0.275, 0.932, 0.7)), figure.add_axes((0.12, 0.06, 0.85, 0.15))
    image = above.imshow(run[0], cmap=ListedColormap(COLOURS), vmin=0, vmax=2, interpolation="nearest")
    above.set_axis_off()
    lines = [
        below.plot([], [], color=colour, label=name)[0] for name, colour in zip(STATES, COLOURS, strict=True)
    ]
    below.set(xlim=(0, FRAMES - 1), ylim=(0, counts.max()), xlabel="generation")
    below.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))

    def show(frame: int) -> list[Any]:
        image.set_data(run[frame])
        for line, column in zip(lines, counts.T, strict=True):
            line.set_data(range(frame + 1), column[: frame + 1])
        return [image, *lines]

    FuncAnimation(figure, show, FRAMES, interval=50).save(path, writer="pillow")


if __name__ == "__main__":
    (with_lifeanim if sys.argv[1] == "ours" else with_matplotlib)(sys.argv[2])
