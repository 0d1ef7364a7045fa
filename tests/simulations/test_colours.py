"""The colours of a run. matplotlib's `imshow` is the oracle."""

import enum
import itertools

import numpy as np
import pytest
from matplotlib import colormaps
from matplotlib.colors import ListedColormap, Normalize, to_rgb
from media import frames
from PIL import ImageColor

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")


def B(*values):
    """Return a board that is tiled with some values."""
    return np.resize(np.array(values), (4, 2 * len(values)))


def pixels(source, **options):
    return np.array([frame.rgb() for frame in la.animate(source, cell=1, legend=False, **options).frames()])


def colours(board, **options):
    """Return the colours of the values of a tiled board, in order."""
    return [tuple(one) for one in pixels([board], **options)[0, 0, : board.shape[1] // 2].tolist()]


def named(names):
    return [ImageColor.getrgb(name) for name in names.split()]


def imshow(boards, cmap, vmin=None, vmax=None):
    colormap = colormaps[cmap] if isinstance(cmap, str) else cmap
    return colormap(Normalize(vmin, vmax)(np.array(boards, float)), bytes=True)[..., :3].astype(int)


@pytest.mark.parametrize(
    ("values", "options", "expected"),
    [
        ((0, 1, 2), {"theme": "black,green,red"}, "black green red"),
        ((0, 2), {"theme": ["black", "green", "red"]}, "black red"),
        ((0, 0.5, 1), {"theme": "blue,white,red"}, "blue white red"),
        ((0, 0.1, 1), {"theme": "blue,white,red"}, "blue white red"),
        ((-5, 5), {"theme": "blue,white,red", "value_range": (-5, 5)}, "blue red"),
        ((-1, 1), {"theme": "blue,red"}, "blue red"),
        ((-1, 1), {"theme": "gray"}, "black white"),
        ((1, 2, 3), {"theme": "green,red,blue"}, "green red blue"),
        ((0, 255), {"theme": "white,black"}, "white black"),
        ((0, 1), {"theme": "binary"}, "white black"),
        ((0, 1), {"theme": ListedColormap(["white", "navy"])}, "white navy"),
        ((-1, 0), {"theme": {-1: "red", 0: "white"}}, "red white"),
        ((-1, 0), {"theme": '{"-1": "red", "0": "white"}'}, "red white"),
        ((0, 1), {"theme": {"dead": "white", "alive": "red"}, "states": "dead,alive"}, "white red"),
        ((0, 1), {"theme": ["tab:blue", (1, 0, 0)]}, "#1f77b4 red"),
        ((0, 1), {"theme": "C1,rgb(0, 0, 255)"}, "#ff7f0e blue"),
    ],
)
def test_colours_go_to_values_in_order(values, options, expected):
    assert colours(B(*values), **options) == named(expected)


def test_a_value_that_comes_late_has_its_colour():
    boards = [B(0, 1, 1), B(0, 1, 1), B(0, 1, 2)]
    last = pixels(iter(boards), theme="black,green,red")[-1]
    assert [tuple(one) for one in last[0, :3]] == named("black green red")


def test_a_value_that_a_table_leaves_out_has_a_colour_of_its_own():
    found = colours(B(0, 1, 2, 3), theme={"fire": "#fb5b4b"}, states="empty,tree,fire,ash")
    assert found[2] == (251, 91, 75)
    assert min(np.linalg.norm(np.subtract(*pair)) for pair in itertools.combinations(found, 2)) > 80


def test_a_short_listed_colormap_is_a_list():
    expected = [tuple(round(255 * part) for part in to_rgb(f"C{n}")) for n in range(6)]
    assert np.abs(np.subtract(colours(B(*range(6)), theme="tab10"), expected)).max() <= 1


@pytest.mark.parametrize("cmap", ["viridis", "RdYlGn", "magma_r", "twilight", "jet"])
@pytest.mark.parametrize("ends", [None, (30, 70)])
def test_a_colormap_draws_what_imshow_draws(cmap, ends):
    rng = np.random.default_rng(0)
    for boards, error in ((rng.uniform(20, 100, (3, 20, 20)), 4), (rng.integers(20, 100, (3, 20, 20)), 0)):
        made = pixels(iter(boards), theme=cmap, value_range=ends)
        assert np.abs(made - imshow(boards, cmap, *ends or ())).max() <= error


def test_a_colormap_keeps_its_colours_for_extremes_and_missing_values():
    cmap = colormaps["viridis"].with_extremes(under="white", over="red", bad="black")
    board = np.linspace(-1, 2, 900).reshape(30, 30)
    board[5, 5] = np.nan
    assert np.abs(pixels([board], theme=cmap, value_range=(0, 1)) - imshow([board], cmap, 0, 1)).max() <= 2


@pytest.mark.parametrize("seed", range(12))
def test_the_same_boards_give_the_same_pixels_however_they_are_given(seed):
    rng = np.random.default_rng(seed)
    pool = [[0, 1], [-1, 1], [0, 255], [1, 2, 3], range(12), range(100), np.arange(-200, 200) / 4][seed % 7]
    boards = rng.choice(pool, (5, 9, 11))
    boards[:2] = rng.choice(pool[:2], (2, 9, 11))  # so that the first boards do not tell
    options = {"theme": [None, "viridis", "black,green,red"][seed % 3], "frames": 5}
    expected = pixels(boards, **options)
    for dtype in (np.uint8, np.int8, np.int64, ">i2", np.float32, np.float64):
        if not np.array_equal(typed := boards.astype(dtype), boards):
            continue
        rest = iter(typed[1:])

        def model(typed=typed):
            yield from typed

        for source, more in (
            *((typed, {}), (list(typed), {}), (iter(typed), {}), (model, {})),
            (typed[0], {"rule": lambda board, rest=rest: next(rest)}),
        ):
            assert np.array_equal(pixels(source, **options, **more), expected)


@pytest.mark.parametrize(("dead", "alive"), [(0, 255), (-1, 1), (3.0, 7.0)])
def test_two_whole_numbers_are_drawn_as_life_is(dead, alive):
    run = np.random.default_rng(0).random((4, 8, 8)) < 0.4
    assert np.array_equal(pixels(np.where(run, alive, dead)), pixels(run))
    assert (
        la.animate(np.where(run, alive, dead)).series()["population"].tolist()
        == run.sum(axis=(1, 2)).tolist()
    )


def lab(rgb, vision):
    """Return CIELAB as seen through one of Machado, Oliveira and Fernandes's matrices."""
    rgb = np.array(rgb) / 255
    linear = np.clip(
        np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4) @ np.transpose(vision), 0, 1
    )
    xyz = linear @ np.transpose(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    xyz /= (0.9505, 1, 1.089)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])


VISIONS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@pytest.mark.parametrize("theme", ["mint", "ember", "paper", "wiki"])
@pytest.mark.parametrize(("count", "least"), [(5, 29), (12, 17)])
def test_default_colours_are_apart_for_colour_blind_readers_too(theme, count, least):
    found = colours(B(*range(count)), theme=theme)
    for vision in VISIONS:
        assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab(found, vision), 2)) > least


@pytest.mark.parametrize("theme", ["mint", "paper", "ember", "age", "wiki"])
@pytest.mark.parametrize("values", [np.linspace(20, 100, 300), np.arange(256, dtype=np.uint8), np.arange(13)])
def test_many_values_get_a_ramp_of_even_lightness_over_their_range(theme, values):
    lightness = lab(pixels([values[None]], theme=theme)[0, 0], np.eye(3))[:, 0]
    assert abs(lightness[-1] - lightness[0]) > 50
    assert np.abs(lightness - np.linspace(lightness[0], lightness[-1], len(values))).max() < 6


def test_both_signs_get_a_ramp_that_is_centred_on_zero():
    even, lopsided = (pixels([np.linspace(low, 4, 801)[None]])[0, 0].astype(int) for low in (-4, -1))
    assert np.abs(even[400] - lopsided[160]).max() <= 3
    assert even[0, 2] > even[0, 0] and even[-1, 0] > even[-1, 2]


@pytest.mark.parametrize(
    "options", [{"theme": "paper"}, {"font": "DejaVu Serif"}, {"value_range": (0, 9)}, {"preset": "wiki"}]
)
def test_restyling_runs_no_code(options):
    rng = np.random.default_rng(0)
    film = la.animate(B(0, 1), rule=lambda board: rng.integers(0, 3, board.shape), frames=4)
    before = [frame.cells for frame in film.frames()]
    assert np.array_equal([frame.cells for frame in film.replace(**options).frames()], before)


def test_life_under_a_reversed_colormap_ages_the_other_way():
    usual, backwards = (
        pixels("block", theme=name, frames=1, grid=False)[0] for name in ("viridis", "viridis_r")
    )
    old, young = (picture[len(picture) // 2, len(picture) // 2] for picture in (usual, backwards))
    assert old[2] > old[0] and young[0] > young[2]


@pytest.mark.parametrize("theme", ["black,green,red", "white,yellow,blue", "viridis", "Blues", {0: "purple"}])
def test_text_contrasts_with_a_neutral_page(theme):
    (frame,) = la.animate([B(0, 1, 2)], theme=theme, title="HHH", cell=40).frames()
    bar = frame.rgb()[:30].reshape(-1, 3).astype(int)
    page, ink = bar[0], bar[np.abs(bar - bar[0]).sum(axis=1).argmax()]
    assert np.ptp(page) < 12 and np.ptp(ink) < 12
    assert abs(page.mean() - ink.mean()) > 150


def test_panels_of_one_model_share_a_scale():
    def heat(top):
        yield np.linspace(0, top, 400).reshape(20, 20)

    films = [la.animate(heat, params={"top": top}, theme="gray", cell=2) for top in (1.0, 2.0)]
    (frame,) = la.panels(*films, columns=2).frames()
    row = frame.rgb()[-1, :, 0]
    assert (abs(int(row[39]) - 128) <= 2, row[-1]) == (True, 255)


def test_states_may_be_an_enumeration_and_the_first_is_the_background():
    Spin = enum.IntEnum("Spin", {"up": 1, "down": -1})
    series = la.animate([B(1, -1, -1)], states=Spin).series()
    assert {name: column.tolist() for name, column in series.items()} == {
        "generation": [0], "population": [16], "up": [8], "down": [16],
    }  # fmt: skip


def test_a_gif_of_a_ramp_has_the_colours_of_its_frames():
    boards = np.random.default_rng(0).random((3, 16, 16))
    film = la.animate(boards, theme="magma", cell=4, legend=True, title="Noise")
    film.save("a.gif")
    assert np.array_equal(np.array(frames("a.gif"))[..., :3], [frame.rgb() for frame in film.frames()])


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"theme": "rgb(300,0,0),white"}, "no colour"),
        ({"theme": {"fier": "red"}, "states": "empty,tree,fire"}, "Did you mean fire"),
        ({"states": "empty,tree"}, "value 2, which has no name"),
        ({"states": "a,b,a"}, "its own name"),
        ({"states": "1=a,b"}, "states must be"),
    ],
)
def test_colours_that_cannot_be_given_are_a_clear_error(options, reason):
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate([B(0, 1, 2)], **options).to_bytes()
