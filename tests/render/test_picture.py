from fractions import Fraction

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, live_cells

import lifeanim as la
from lifeanim.render.colours.palette import Palette
from lifeanim.render.colours.scale import Scale
from lifeanim.render.colours.theme import THEMES, find_theme

AGES = {"background": "#000000", "alive": ["#010000", "#020000", "#030000"], "trail": ["#040000", "#050000"]}


def first(source, **options):
    return next(la.animate(source, **{"frames": 1, **options}).frames())


def shades_by_oracle(cells, generations, size):
    """The red channel under AGES, for each generation."""
    shades = dict.fromkeys(cells, 3)
    for _ in range(generations):
        picture = np.zeros(size[::-1], np.uint8)
        for (x, y), shade in shades.items():
            picture[y, x] = shade
        yield picture
        cells = oracle.step(cells, board=size)
        dead = {cell: max(shade + 1, 4) for cell, shade in shades.items() if shade < 5}
        shades = dead | {cell: min(shades[cell] + 1, 3) if shades.get(cell, 9) <= 3 else 1 for cell in cells}


@pytest.mark.parametrize(
    ("start", "step"), [(0, 1), (0, 2), (5, 7), (1, Fraction(1, 3)), (0, Fraction(5, 2))]
)
def test_ages_and_trails_follow_every_generation_whatever_the_step(start, step):
    soup = la.load("soup:20x15", seed=4)
    expected = list(shades_by_oracle(cells_of(soup.to_array()), 70, (20, 15)))
    for k, frame in enumerate(
        la.animate(soup, theme=AGES, cell=1, start=start, step=step, frames=9).frames()
    ):
        assert frame.generation == start + int(k * step)
        assert np.array_equal(frame.rgb()[..., 0], expected[frame.generation])


def test_cells_that_pan_into_view_bring_their_ages_and_trails():
    soup = la.load("soup:80x10", seed=2)
    expected = list(shades_by_oracle(cells_of(soup.to_array()), 11, (80, 10)))
    keys = [{"time": 0, "centre": [5, 5], "zoom": 1}, {"time": 1, "centre": [65, 5], "easing": "linear"}]
    for k, frame in enumerate(la.animate(soup, theme=AGES, camera=keys, size="10x10", fps=10).frames()):
        assert np.array_equal(frame.rgb()[..., 0], expected[k][:, 6 * k : 6 * k + 10])


def test_a_view_is_exactly_its_cells_times_the_cell_size():
    pixels = first("bo$2bo$3o!", view="-5,-4,12,9", cell=3, theme="mono").rgb()
    expected = np.zeros((9, 12), np.uint8)
    for x, y in GLIDER:
        expected[y + 4, x + 5] = 255
    assert np.array_equal(pixels, np.dstack([np.kron(expected, np.ones((3, 3), np.uint8))] * 3))


def test_a_size_is_met_exactly_with_whole_cells_in_the_middle():
    pixels = first(np.ones((10, 10)), size="75x33", theme="mono").rgb()[..., 0]
    assert pixels.shape == (33, 75)
    assert pixels[1:31, 22:52].all()
    assert pixels.sum() == 255 * 900


def test_the_wiki_theme_is_black_on_white_with_a_grey_grid():
    pixels = first([[0, 1]], theme="wiki", cell=8).rgb()
    assert (pixels[1:, 1:8] == 255).all()
    assert (pixels[1:, 9:] == 0).all()
    assert (pixels[0] == 0xC6).all()
    assert (pixels[:, [0, 8]] == 0xC6).all()


def test_the_grid_can_be_asked_for_and_refused():
    assert len(np.unique(first([[0, 0]], theme="mono", cell=4, grid=True).indices)) == 2
    assert len(np.unique(first([[0, 0]], theme="wiki", cell=8, grid=False).indices)) == 1


def test_round_cells_are_symmetric_discs():
    disc = first([[1]], theme="mono", cell=20, shape="round").rgb()[..., 0]
    assert (disc[0, 0], disc[10, 10]) == (0, 255)
    assert np.array_equal(disc, disc.T)
    assert np.array_equal(disc, disc[::-1])


def test_a_cell_keeps_its_brightness_between_whole_zooms():
    keys = [{"time": 0, "centre": [-3, -2], "zoom": 4}, {"time": 2, "centre": [5, 4], "zoom": 9}]
    film = la.animate("block", theme="mono", camera=keys, size="200x200")
    plan = film._clip.plan
    for k, frame in enumerate(film.frames()):
        area = frame.rgb()[..., 0].sum() / 255
        assert area == pytest.approx(4 * float(plan.camera.view_at(k).zoom) ** 2, rel=0.04)


@pytest.mark.parametrize("side", [300, 10_000, 10**9])
def test_a_lone_glider_stays_visible_at_any_distance(side):
    for offset in range(4):
        view = (-side // 2 + offset * side // 400, -side // 2, side, side)
        assert first("glider", view=view, size="100x100", theme="mono").rgb().max() >= 25


def test_pooled_cells_are_brighter_where_they_are_thicker():
    board = np.zeros((64, 128), np.uint8)
    board[::8, :64:8], board[::2, 64::2] = 1, 1
    pixels = first(board, size="16x8", theme="mono").rgb()[..., 0]
    assert 0 < pixels[4, 3] < pixels[4, 12]


def test_a_view_far_from_the_origin_is_exact():
    far = 10**15
    frame = first("bo$2bo$3o!", start=4 * far, view=(far - 1, far - 1, 6, 6), cell=2, theme="mono")
    assert live_cells(frame.rgb(), 2, -1, -1) == GLIDER


def test_each_dying_state_has_its_own_colour():
    pixels = first("x = 4, y = 1, rule = 345/2/5\nABCD!", view="-1,0,5,1", cell=1).rgb()
    assert len({tuple(colour) for colour in pixels[0].tolist()}) == 5


@pytest.mark.parametrize(
    "theme", [*THEMES, "viridis", "twilight", "hsv", "Greys", "tab10", "navy,white,gold"]
)
def test_every_theme_fits_a_palette_and_its_cells_stand_out(theme):
    found = find_theme(theme)
    for states in (2, 256):
        assert len(Palette(Scale(found, states)).rgba) <= 255
    lightness = (0.3, 0.59, 0.11)
    for shade in found.alive:
        assert abs(np.dot(np.subtract(shade, found.background), lightness)) > 65


def test_the_longest_own_theme_fits_a_palette():
    table = {"background": "black", "alive": ["red"] * 12, "trail": ["blue"] * 12}
    assert len(Palette(Scale(find_theme(table))).rgba) <= 255


def test_the_teaching_theme_colours_births_survivors_and_deaths():
    theme = THEMES["teaching"]
    pixels = first("3o!", theme="teaching", start=1, view="0,-1,3,3", cell=1).rgb()
    assert [tuple(pixels[at]) for at in ((0, 1), (1, 1), (1, 0))] == [*theme.alive, *theme.trail]


def test_the_band_lies_under_the_cells_and_hides_none():
    options = {"seed": 1, "cell": 5, "frames": 4}
    bare = la.animate("soup:40x30", **options)
    banded = bare.replace(caption="{generation}: {population}", graph=True)
    bands = set()
    for plain, frame in zip(bare.frames(), banded.frames(), strict=True):
        assert np.array_equal(frame.rgb()[:150], plain.rgb())
        bands.add(frame.indices[150:].tobytes())
    assert len(bands) == 4


def test_a_caption_is_filled_in_and_otherwise_stays_text():
    filled = first("glider", start=1200, caption="{name} {rule} {generation} {population} $x^2$ {a.b} {}")
    typed = first("glider", start=1200, caption="glider B3/S23 1,200 5 $x^2$ {a.b} {}")
    assert np.array_equal(filled.indices, typed.indices)


def test_a_long_caption_wraps_instead_of_being_cut():
    short, long = (first("block", caption=text).indices for text in ("x", "word " * 40))
    assert long.shape[1] == short.shape[1]
    assert len(long) > len(short) + 60
    assert not long[len(short) :, -3:].any()


def test_a_transparent_picture_has_solid_cells_on_nothing():
    alpha = first([[0, 1]], cell=8, transparent=True).rgba()[..., 3]
    assert not alpha[:, :9].any()
    assert (alpha[1:, 9:] == 255).all()


def test_a_picture_too_narrow_for_its_caption_gets_margins():
    plain, captioned = (
        next(la.animate("glider", board="6x6", cell=3, caption=caption).frames()).indices
        for caption in (None, "{generation}")
    )
    assert np.array_equal(captioned[:18], np.pad(plain, ((0, 0), (46, 46))))
    assert captioned[19:].any()
