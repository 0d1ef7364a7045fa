import base64
import gc
import subprocess
import sys
import weakref
from pathlib import Path

import av
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.animation import FuncAnimation, writers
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


def test_the_import_hook_goes_once_it_has_served():
    program = "import sys, lifeanim, matplotlib.animation"
    program += "; print([finder for finder in sys.meta_path if 'lifeanim' in repr(finder)])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


@pytest.mark.parametrize("suffix", ["gif", "apng", "webp"])
def test_axes_and_the_writer_can_be_transparent(suffix):
    la.animate("glider", axes=True, transparent=True).save(f"a.{suffix}")
    movie = la.animate("glider", transparent=True).to_matplotlib(pyplot.subplots()[1])
    movie.save(f"b.{suffix}", writer="imageio", savefig_kwargs={"transparent": True})
    for name in "ab":
        alphas = np.array(frames(f"{name}.{suffix}", "RGBA"))[..., 3]
        assert (alphas[:, 0, 0].max(), alphas.max()) == (0, 255)
        assert (alphas[-1] == 255).sum() < 1.2 * (alphas[0] == 255).sum()


def test_axes_have_the_themes_background_whatever_matplotlibrc_says():
    with pyplot.rc_context({"savefig.facecolor": "red", "figure.facecolor": "red"}):
        la.animate("glider", axes=True, theme="mono").save("a.gif")
    assert frames("a.gif")[0][0, 0].tolist() == [0, 0, 0]


def test_the_writer_honours_metadata_bitrate_and_codec(folder):
    movie = la.animate("soup:60x60", seed=1, frames=20, cell=4).to_matplotlib()
    movie.save("lean.mp4", writer="imageio", bitrate=50, metadata={"title": "Soup"})
    movie.save("rich.mp4", writer="imageio", bitrate=2000, codec="mpeg4")
    movie.save("a.gif", writer="imageio", metadata={"title": "Soup"})
    with av.open("lean.mp4") as lean, av.open("rich.mp4") as rich:
        assert (lean.metadata["title"], rich.streams.video[0].codec_context.name) == ("Soup", "mpeg4")
        assert lean.size < rich.size / 5
    assert b"Soup" in (folder / "a.gif").read_bytes()
    with pytest.raises(la.LifeanimError, match="no video codec"):
        movie.save("b.mp4", writer="imageio", codec="nonsense")


@pytest.mark.parametrize(
    ("codec", "pixel_format"), [("png", "rgb24"), ("h264", "yuv420p"), ("mjpeg", "yuvj420p")]
)
def test_the_writer_can_be_driven_by_hand_and_gives_a_codec_its_usual_pixels(folder, codec, pixel_format):
    writer, figure = (
        writers["imageio"](fps=5, codec=codec),
        pyplot.figure(figsize=(1, 1), facecolor="#20c040"),
    )
    writer.setup(figure, "a.mov")
    writer.grab_frame()
    writer.grab_frame()
    writer.finish()
    with av.open("a.mov") as video:
        first, _ = video.decode(video=0)
    assert first.format.name == pixel_format
    matrices = {"src_colorspace": "ITU709", "dst_colorspace": "ITU601"} if codec == "h264" else {}
    colour = first.to_ndarray(format="rgb24", **matrices)[50, 50]  # PyAV 15 ignores two that are the same
    assert np.abs(colour - np.array([0x20, 0xC0, 0x40])).max() <= 3
    writer.setup(figure, "b.gif")
    writer.grab_frame()
    del writer
    assert [path.name for path in folder.iterdir()] == ["a.mov"]
    with pytest.raises(la.LifeanimError, match="savefig"):
        writers["imageio"]().setup(figure, "a.svg")


def test_the_writer_serves_to_html5_video():
    with pyplot.rc_context({"animation.writer": "imageio"}):
        page = la.animate("glider", size="64x48").to_matplotlib().to_html5_video()
    assert 'width="64" height="48"' in page
    Path("a.mp4").write_bytes(base64.b64decode(page.split("base64,")[1].split('"')[0]))
    assert np.shape(frames("a.mp4")) == (4, 48, 64, 3)


def test_an_animation_lives_as_long_as_its_figure():
    dropped = weakref.ref(la.animate("glider").to_matplotlib(pyplot.subplots()[1]))
    gc.collect()
    assert dropped() is not None
    pyplot.gcf().canvas.draw()
    pyplot.close("all")
    gc.collect()
    assert dropped() is None


def test_two_animations_on_one_figure_both_play_in_a_file():
    figure, (left, right) = pyplot.subplots(1, 2)
    movie = la.animate("glider", frames=4, fps=5).to_matplotlib(left)
    la.animate("blinker", fps=5).to_matplotlib(right)
    movie.save("a.gif", writer="imageio")
    blinker = np.array(frames("a.gif"))[:, :, 340:]
    assert not np.array_equal(blinker[0], blinker[1])
    assert np.array_equal(blinker[:2], blinker[2:])
    figure.canvas.draw()


@pytest.mark.parametrize("options", [{"caption": "{generation}"}, {"camera": "fit", "size": "300x240"}])
@pytest.mark.parametrize("theme", ["mint", "paper"])
def test_a_file_with_axes_is_what_the_funcanimation_draws(theme, options):
    film = la.animate("acorn", frames=4, step=60, axes=True, theme=theme, **options)
    film.save("direct.apng")
    film.to_matplotlib().save("figure.apng", writer="imageio")
    assert np.abs(np.array(frames("direct.apng"), int) - frames("figure.apng")).max() <= 5
