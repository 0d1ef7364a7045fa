"""Cards, panels, sequences, pause and order, decoded and held to their parts."""

import tracemalloc

import av
import matplotlib.pyplot as plt
import numpy as np
import oracle
import pytest
from media import GLIDER, frames, frames_at, live_cells, timed_frames

import lifeanim as la

PLAIN = {"theme": "mono", "cell": 4, "fps": 10, "view": (0, 0, 12, 12), "start": 0}


def glider(**options):
    return la.animate("bo$2bo$3o!", **PLAIN | {"frames": 6} | options)


def pictures(animation):
    return [frame.rgb() for frame in animation.frames()]


def generations(animation):
    return [frame.generation for frame in animation.frames()]


@pytest.mark.parametrize(
    ("order", "expected"), [("reverse", [5, 4, 3, 2, 1, 0]), ("bounce", [0, 1, 2, 3, 4, 5, 4, 3, 2, 1])]
)
def test_order_shows_the_oracles_generations(folder, order, expected):
    glider(order=order).save("a.gif", "a.png")
    assert [live_cells(one, 4) for one in frames("a.gif")] == [oracle.run(GLIDER, n) for n in expected]
    assert live_cells(frames("a.png")[0], 4) == GLIDER
    assert [frame.population for frame in glider(order=order).frames()] == [5] * len(expected)


def test_reversing_holds_no_pixels_in_memory():
    film = la.animate("soup:100x100", seed=1, cell=4, frames=150, order="reverse", engine="padded")
    next(film.replace(frames=2).frames())
    tracemalloc.start()
    assert sum(1 for _ in film.frames()) == 150
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * 400 * 400 / 8


@pytest.mark.parametrize("suffix", ["gif", "webp", "apng", "mp4"])
def test_pause_lengthens_the_first_frame(folder, suffix):
    (saved,) = glider(pause=0.3, hold=0.1).save(f"a.{suffix}")
    expected = [0, 0, 0, 0, 1, 2, 3, 4, 5, 5]
    assert [live_cells(one, 4) for one in frames_at(saved.path, 10)] == [
        oracle.run(GLIDER, n) for n in expected
    ]
    assert saved.seconds == pytest.approx(1)


def test_panels_share_a_clock_and_loop_or_stay():
    blinker = la.animate("$3o!", **PLAIN | {"view": (-4, -4, 12, 12), "start": None})
    film = pictures(la.panels(glider(), glider(frames=2, fps=5), blinker.replace(seamless=True), columns=3))
    gap = (film[0].shape[1] - 3 * 48) // 2
    turns = pictures(blinker.replace(seamless=True))
    assert len(film) == 6
    for tick, whole in enumerate(film):
        fast, slow, looping = (whole[:, n * (48 + gap) :][:, :48] for n in range(3))
        assert live_cells(fast, 4) == oracle.run(GLIDER, tick)
        assert live_cells(slow, 4) == oracle.run(GLIDER, min(tick // 2, 1))
        assert np.array_equal(looping, turns[tick % len(turns)])


def test_a_line_parts_two_panels():
    (whole,) = pictures(la.panels(*[la.animate("b!", **PLAIN, frames=1)] * 2, columns=2))
    assert np.flatnonzero(whole.all(axis=(0, 2))).tolist() == [whole.shape[1] // 2]


def test_columns_on_the_command_line(cli):
    assert (
        cli("render glider blinker soup:8x8 --seed 1 --columns 1 --frames 2 --size 100x300 -o a.gif")[0] == 0
    )
    assert [one.shape for one in frames("a.gif")] == [(300, 100, 3)] * 2


def test_a_fade_mixes_two_shots_and_the_rest_keep_exact_colours(folder):
    first, second = glider(theme="ember"), glider(theme="age", start=8)
    la.sequence(first, second, fade=0.2).save("a.gif")
    film, old, new = frames_at("a.gif", 10), pictures(first), pictures(second)
    assert np.array_equal(film[:4] + film[6:], old[:4] + new[2:])
    for step, share in enumerate((1 / 3, 2 / 3)):
        assert np.abs(film[4 + step] - ((1 - share) * old[4 + step] + share * new[step])).max() <= 1


def test_shots_of_unlike_size_and_rate_stay_sharp():
    negative = glider(cell=2, fps=5).map(lambda frame: 255 - frame.rgb()[:20])
    film = pictures(la.sequence(glider(cell=8), glider(fps=5), negative))
    assert len(film) == 6 + 12 + 12
    assert {one.shape for one in film} == {(96, 96, 3)}
    assert set(np.unique(film)) == {0, 255}


def nested():
    pair = la.panels(glider(title="{generation}"), la.animate("soup:9x9", seed=1, frames=3), title="Two")
    return la.sequence(la.card("A card", duration=0.4), pair, fade=0.2, size=(240, 160), fps=10)


@pytest.mark.parametrize("suffix", ["gif", "webp", "apng", "mp4", "webm", "mov", "png", "svg", "pdf"])
def test_a_composite_is_remade_from_any_format(folder, suffix):
    nested().save(f"a.{suffix}")
    assert np.array_equal(pictures(la.animate(f"a.{suffix}")), pictures(nested()))


@pytest.mark.parametrize("compose", [la.panels, la.sequence])
def test_a_composite_keeps_to_max_size_and_is_remade_as_it_was_reduced(folder, compose):
    soups = [la.animate("soup:30x30", seed=seed, frames=8, cell=8, theme="aurora") for seed in (1, 2)]
    limit = len(compose(*soups).to_bytes()) // 3
    (saved,) = compose(*soups, max_size=limit).save("a.gif")
    assert saved.bytes <= limit
    la.animate("a.gif").save("b.gif")
    assert np.array_equal(frames("a.gif"), frames("b.gif"))


def test_a_composite_plays_in_matplotlib_and_a_notebook(folder):
    film = nested().replace(pause=0.2)
    film.to_matplotlib().save("a.apng", writer="imageio")
    plt.close("all")
    assert np.array_equal(frames_at("a.apng", 10), pictures(film)[:1] * 2 + pictures(film))
    assert "base64" in film._repr_html_()


def test_a_card_is_antialiased_wrapped_and_inside_its_picture(folder):
    la.card("A rather long heading for so narrow a card\nand more", size=(200, 400), theme="mono").save(
        "a.gif"
    )
    ((pixels, milliseconds),) = timed_frames("a.gif", "L")
    assert milliseconds == 3000
    assert len(np.unique(pixels)) > 4
    assert not pixels[:, :8].any() and not pixels[:, -8:].any()
    assert np.count_nonzero(np.diff(pixels.any(axis=1).astype(int)) == 1) >= 4


def test_mov_is_prores_4444_with_alpha(folder):
    film = glider(transparent=True, theme="ember", cell=8)
    film.save("a.mov")
    with av.open("a.mov") as video:
        context = video.streams.video[0].codec_context
        assert (context.name, context.codec_tag) == ("prores", "ap4h")
        decoded = list(video.decode(video=0))
    assert {frame.colorspace for frame in decoded} == {1}  # BT.709
    alphas = [frame.to_ndarray(format="rgba")[..., 3].astype(int) for frame in decoded]
    assert np.abs(np.array(alphas) - [frame.rgba()[..., 3] for frame in film.frames()]).max() <= 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: la.panels(), "from 1 to 1,024"),
        (lambda: la.sequence(*[glider()] * 1025), "from 1 to 1,024"),
        (lambda: la.panels([glider()]), r"Put \* before"),
        (lambda: la.panels("glider"), "animate"),
        (lambda: la.panels(glider(), columns=0), "columns"),
        (lambda: la.panels(glider(), glider(), size=(6, 6)), "Raise size"),
        (lambda: la.sequence(glider(), fade=-1), "fade"),
        (lambda: la.sequence(glider(), glider(), fade=1), "shot 1: .*too short"),
        (lambda: la.sequence(la.card("a"), them="paper"), "theme"),
        (lambda: la.card("a", cell=3), "cell"),
        (lambda: la.card("a" * 501), "500"),
        (lambda: la.card("a", duration=1e6, fps=1000), "limit"),
    ],
)
def test_what_cannot_be_composed_is_refused(make, message):
    with pytest.raises(la.LifeanimError, match=message):
        make().to_bytes()


def test_columns_lays_out_the_panels_of_a_recipe_anew(cli):
    assert cli("render blinker toad --columns 2 --cell 4 -o row.gif")[0] == 0
    assert cli("render blinker toad --columns 1 --cell 4 -o column.gif")[0] == 0
    assert cli("render row.gif --columns 1 -o again.gif")[0] == 0
    assert np.array_equal(frames("again.gif"), frames("column.gif"))


def test_films_that_nest_past_the_limits_are_refused_as_they_are_put_together():
    wide = deep = glider()
    with pytest.raises(la.LifeanimError, match="10,000 shots"):
        for _ in range(7):
            wide = la.sequence(*[wide] * 10)
    with pytest.raises(la.LifeanimError, match="nested deeper"):
        for _ in range(399):
            deep = la.sequence(deep)
