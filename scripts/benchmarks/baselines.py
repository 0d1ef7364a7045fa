"""What people write without lifeanim. Run as `python -m benchmarks.baselines NAME ARGUMENT...`.

Each imports only what it needs, since its start-up is timed too.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

SIDE, CELL, FRAMES, FPS, DENSITY = 200, 4, 300, 20, 0.35  # the standard job
FLOAT_SIDE = 512


def soup(side: int, seed: int) -> Any:
    """Return the same cells as lifeanim's soup of this seed."""
    draws = np.random.PCG64(seed).random_raw(side * side)
    return (draws < int(DENSITY * 2**64)).astype(np.uint8).reshape(side, side)


def step(board: Any) -> Any:
    """Return the next generation of Life, on a torus."""
    padded = np.pad(board, 1, "wrap")
    columns = padded[:-2] + padded[1:-1] + padded[2:]
    neighbours = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] - board
    return ((neighbours | board) == 3).view(np.uint8)


def boards(count: int = FRAMES) -> Iterator[Any]:
    """Yield the standard job's boards."""
    board = soup(SIDE, 1)
    for _ in range(count):
        yield board
        board = step(board)


def enlarged(board: Any) -> Any:
    """Return a board with each cell as a square of pixels."""
    return board.repeat(CELL, axis=1).repeat(CELL, axis=0)


def rgb_frames() -> Iterator[Any]:
    """Yield the standard job's frames, white on black."""
    return (np.dstack([enlarged(board * np.uint8(255))] * 3) for board in boards())


def matplotlib_animation(blit: bool, count: int = FRAMES, interval: float = 1000 / FPS) -> Any:
    """Return a FuncAnimation made the tutorial way, or with a blitted imshow."""
    from matplotlib import pyplot
    from matplotlib.animation import FuncAnimation

    figure = pyplot.figure("baseline", figsize=(SIDE * CELL / 100,) * 2, dpi=100)
    ax = figure.add_axes((0, 0, 1, 1))

    def draw_anew(board: Any) -> list[Any]:
        ax.clear()
        return [ax.imshow(board, cmap="gray", interpolation="nearest")]

    def set_data(board: Any) -> list[Any]:
        image.set_data(board)
        return [image]

    (image,) = draw_anew(next(boards()))
    return FuncAnimation(
        figure,
        set_data if blit else draw_anew,
        boards(count),
        lambda: [image],
        save_count=count,
        interval=interval,
        blit=blit,
        repeat=False,
    )


def tutorial_gif(path: str) -> None:
    """Write the standard job as tutorials do."""
    import matplotlib

    matplotlib.use("Agg")
    matplotlib_animation(blit=False).save(path, writer="pillow", fps=FPS)


def cellpylib_gif(path: str) -> None:
    """Write the standard job's boards with CellPyLib, at the same size."""
    import matplotlib

    matplotlib.use("Agg")
    import cellpylib

    run = np.array(list(boards()))
    movie = cellpylib.plot2d_animate(run, show_margin=False, scale=CELL / 100, show=False)
    movie.save(path, writer="pillow", fps=FPS, dpi=100)


def imageio_gif(path: str) -> None:
    """Write the standard job as a list of RGB frames."""
    import imageio.v3 as iio

    iio.imwrite(path, list(rgb_frames()), duration=1000 / FPS, loop=0)


def pillow_gif(path: str) -> None:
    """Write the standard job as two-colour images, the quickest way that Pillow has."""
    from PIL import Image

    def paletted(board: Any) -> Image.Image:
        image = Image.fromarray(enlarged(board))
        image.putpalette([0, 0, 0, 255, 255, 255])
        return image

    images = map(paletted, boards())
    next(images).save(path, save_all=True, append_images=images, duration=1000 / FPS, loop=0, optimize=False)


def imageio_mp4(path: str, job: str = "standard") -> None:
    """Write the standard job, or the float boards, with imageio-ffmpeg's defaults."""
    import imageio.v2 as iio

    with iio.get_writer(path, fps=FPS) as writer:
        for frame in rgb_frames() if job == "standard" else float_frames():
            writer.append_data(frame)  # type: ignore[attr-defined,unused-ignore]


def float_boards() -> Iterator[Any]:
    """Yield boards of waves that cross each other, with values from 0 to 1."""
    y, x = (axis.astype(np.float32) for axis in np.ogrid[:FLOAT_SIDE, :FLOAT_SIDE])
    for t in range(FRAMES):
        one, other = (
            np.sin(x / 17 + t / 10) * np.cos(y / 23 - t / 15),
            np.sin(x / 31 - t / 7) * np.sin(y / 11 + t / 9),
        )
        yield 0.5 + (one + other) / 4


def float_frames() -> Iterator[Any]:
    """Yield those boards in viridis, by a lookup table, at two pixels a cell."""
    from matplotlib import colormaps

    table = colormaps["viridis"](np.arange(256), bytes=True)[:, :3]
    for board in float_boards():
        yield table[(board * 255).astype(np.uint8)].repeat(2, axis=1).repeat(2, axis=0)


def survey(side: str, seeds: str) -> None:
    """Print the generation at which each soup first enters its cycle."""
    for seed in range(int(seeds)):
        board, seen = soup(int(side), seed), dict[int, int]()
        while (key := hash(board.tobytes())) not in seen:
            seen[key] = len(seen)
            board = step(board)
        print(seen[key])


def study(until: str) -> None:
    """Print the mean magnetisation and the mean count of spins up, for 20 temperatures and 10 seeds."""
    from lifeanim.models.built_in.ising import ising

    for temperature in np.linspace(1.5, 3.4, 20).round(9).tolist():
        for seed in range(10):
            boards = islice(ising(np.random.default_rng(seed), temperature), int(until) + 1)
            rows = [(dict(x.values or {})["magnetisation"], np.count_nonzero(x.cells == 1)) for x in boards]
            print(*np.array(rows).mean(axis=0))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
