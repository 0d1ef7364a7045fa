import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.animation import FuncAnimation
from media import frames, timed_frames

import lifeanim as la


@pytest.fixture(autouse=True)
def _closing_figures(folder):
    yield
    pyplot.close("all")


@pytest.mark.parametrize(
    "options",
    [
        {"size": "820x700"},
        {"cell": 3, "caption": "{generation}", "graph": True},
        {"size": "201x113", "camera": "fit"},
    ],
)
def test_the_funcanimation_route_and_the_direct_route_give_the_same_pixels(options):
    film = la.animate("soup:41x35", seed=1, frames=6, **options)
    movie = film.to_matplotlib()
    assert isinstance(movie, FuncAnimation)
    film.save("direct.gif")
    for _ in range(2):  # a second save starts from the beginning again
        movie.save("figure.gif", writer="imageio")
        assert np.array_equal(frames("figure.gif"), frames("direct.gif"))
    assert [delay for _, delay in timed_frames("figure.gif")] == [50] * 6


def test_on_the_users_axes_data_coordinates_are_cells():
    figure, (ax, other) = pyplot.subplots(1, 2)
    other.plot([0, 1])
    la.animate("3o!", frames=2, theme="mono", view="-2,-3,8,7", cell=2).to_matplotlib(ax).save(
        "a.gif", writer="imageio"
    )

    def shade(pixels, x, y):
        across, up = ax.transData.transform((x, y))
        return pixels[int(figure.bbox.height - up), int(across), 0]

    across, upright = frames("a.gif")
    assert [shade(across, *cell) for cell in [(0, 0), (2, 0), (1, 1), (3, 0)]] == [255, 255, 0, 0]
    assert [shade(upright, *cell) for cell in [(0, 0), (1, -1), (1, 1)]] == [0, 255, 255]


@pytest.mark.parametrize("suffix", ["gif", "apng", "webp"])
def test_axes_surround_the_very_same_cells(suffix):
    film = la.animate("soup:30x20", seed=1, frames=3, cell=6)
    (saved,) = film.replace(axes=True).save(f"a.{suffix}")
    for pixels, frame in zip(frames(f"a.{suffix}"), film.frames(), strict=True):
        assert pixels.shape[1::-1] == saved.size
        assert np.array_equal(pixels[20:140, 72:252], frame.rgb())
        assert len(np.unique(pixels[145:], axis=0)) > 5


def test_axes_keep_to_an_exact_size():
    la.animate("glider", axes=True, size="820x700", caption="x").save("a.mp4")
    assert np.shape(frames("a.mp4")) == (4, 700, 820, 3)


@pytest.mark.parametrize("suffix", ["gif", "mp4", "webm", "webp", "apng"])
def test_the_writer_saves_any_figure(suffix):
    figure = pyplot.figure(figsize=(8.2, 2.3), dpi=50)
    colours = [(255, 0, 0), (0, 128, 0), (20, 40, 250)]
    patch = figure.add_subplot().fill([0, 1, 1, 0], [0, 0, 1, 1])[0]
    movie = FuncAnimation(figure, lambda k: patch.set_color(np.divide(colours[k], 255)), 3)
    movie.save(f"a.{suffix}", writer="imageio", fps=10)
    assert np.abs(np.array(frames(f"a.{suffix}"), int)[:, 57, 205] - colours).max() <= 4


def test_the_writer_leaves_the_old_file_when_drawing_fails(folder):
    (folder / "a.gif").write_bytes(b"old")
    movie = FuncAnimation(pyplot.figure(), lambda k: 1 / (2 - k), 4)
    with pytest.raises(ZeroDivisionError):
        movie.save("a.gif", writer="imageio")
    assert [path.read_bytes() for path in folder.iterdir()] == [b"old"]


@pytest.mark.parametrize("imports", ["lifeanim, matplotlib.animation", "matplotlib.animation, lifeanim"])
def test_importing_lifeanim_registers_the_writer_in_either_order(imports):
    program = f"import {imports}; print(matplotlib.animation.writers.is_available('imageio'))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True\n"
