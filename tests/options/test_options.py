import shlex

import numpy as np
import pytest

import lifeanim as la
from lifeanim.options import OPTIONS, Options
from lifeanim.options.flags import as_flags

VALUED = [name for name, option in OPTIONS.items() if option.metavar and name not in ("caption", "title")]
ZERO_IS_FINE = {"seed", "density", "start", "until", "hold", "pause", "count_from"}


@pytest.mark.parametrize(
    "value", ["0", "-1", "nan", "inf", "1e99", "9" * 5000, "", "1e999999999", "1/0x"], ids=lambda v: v[:12]
)
@pytest.mark.parametrize("name", VALUED)
def test_a_senseless_value_is_refused_by_name_and_leaves_no_file(cli, folder, name, value):
    status, _, error = cli(["render", "soup:8x8", "-o", "a.png", f"--{name.replace('_', '-')}", value])
    if value == "0" and name in ZERO_IS_FINE:
        assert status == 0
    else:
        assert status in (1, 2)
        assert name in error.lower()
        assert len(error) < 600
        assert not list(folder.iterdir())


@pytest.mark.parametrize(
    "value",
    [float("nan"), -1.5, 10**5000, object(), [], {}, (0, 0), b"x", np.zeros((2, 2))],
    ids=lambda v: type(v).__name__,
)
@pytest.mark.parametrize("name", OPTIONS)
def test_a_senseless_python_value_is_refused_by_name(name, value):
    if name == "labels" and isinstance(value, list):  # an empty list is no labels
        value = [value]
    with pytest.raises(la.LifeanimError, match=name):
        la.animate("soup:8x8", **{"seed": 1, name: value})


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("glider --frames 5 --duration 2", "frames duration"),
        ("glider --frames 5 --until 9 --step 2", "until step"),
        ("glider --start 9 --until 3", "until start"),
        ("glider --frames 1 --until 3", "until frames"),
        ("glider --seamless --until 3", "seamless until"),
        ("glider --seamless --camera fit", "seamless camera"),
        ("glider --view 0,0,5,5 --camera track", "view camera"),
        ("glider --cell 4 --camera fit", "cell camera"),
        ("glider --edges dead", "edges"),
        ("glider --density 0.5", "density"),
        ("soup:50x50 --seed 1 --cell 4 --size 100x100", "cell size"),
        ("soup:500x500 --seed 1 --cell 1000 --frames 2", "cell limit"),
        ("glider --view 0,0,1000000000,1000000000 --cell 1 --frames 2", "view limit"),
        ("glider --size 16000x16000", "size"),
        ("glider --board 100000x100000", "board"),
        ("glider --until 1000000000", "until limit"),
        ("glider --duration 1000000 --fps 1000", "duration limit"),
        ("glider --step 1e18 --frames 5", "step limit"),
        ("glider --size 30x30 --caption hi", "size caption"),
        ("glider --size 90x50 --axes", "size axes"),
        ("glider --caption {generaton}", "{generaton} generation"),
        ("glider --theme embre", "ember"),
        ("glider --theme black,nocolour", "nocolour"),
        ("""glider --camera '[{"time": 0}]'""", "keyframe centre zoom"),
        ("""glider --camera '[{"time": 0, "centre": [0, 0], "zoom": 0}]'""", "keyframe zoom"),
        ("""glider --camera '[{"time": 1, "centre": [0, 0], "zoom": 1}, {"time": 1}]'""", "time"),
    ],
)
def test_a_contradiction_or_a_limit_is_wrong_usage_that_names_its_options(cli, folder, arguments, named):
    status, _, error = cli(f"render {arguments} -o a.gif")
    assert status == 2
    assert all(word in error for word in named.split()), error
    assert not list(folder.iterdir())


def test_an_unknown_option_gets_a_suggestion():
    with pytest.raises(la.LifeanimError, match="Did you mean frames"):
        la.animate("glider", frame=3)


def test_text_and_python_values_mean_the_same():
    typed = Options(
        size="64X48", step="0.125", max_size="1.5 MB", start="10^6", view="-1, 2,3,4", preset="4K"
    )
    assert typed == Options(
        size=np.array([64, 48]), step=0.125, max_size=1_500_000, start=1e6, view=(-1, 2, 3, 4), preset="4k"
    )


def test_amounts_may_be_written_as_people_write_them():
    keys = [{"time": "1500ms", "centre": [0, 0], "zoom": 1}]
    typed = Options(duration="2min", pause="3 s", hold="500ms", camera=keys, density="40%", start="12,000")
    keys[0]["time"] = 1.5
    assert Options(size="720P") == Options(size=(1280, 720))
    assert typed == Options(duration=120, pause=3, hold=0.5, camera=keys, density=0.4, start=12_000)
    cards = [la.card("a", duration="1s", size="64x48")] * 2
    assert len(list(la.sequence(*cards, fade="500ms").frames())) == 30


def test_flags_make_the_same_options_again(cli):
    keys = [{"time": 0, "centre": [0.5, -2], "zoom": "1/3"}]
    theme = {"background": "black", "alive": ["red"]}
    options = Options(
        camera=keys, theme=theme, size=(200, 120), fps=29.97, step="1/3", grid=False, caption="--a 'b'"
    )
    assert cli(f"render glider -o a.gif {shlex.join(as_flags(options))}")[0] == 0
    assert la.animate("a.gif")._clip.given == options


def test_replace_drops_what_the_new_option_contradicts_and_leaves_the_original():
    film = la.animate("soup:10x10", seed=1, frames=4, cell=2)
    assert np.shape([f.indices for f in film.replace(duration=0.1, size=(15, 15)).frames()]) == (2, 15, 15)
    assert np.shape([f.indices for f in film.frames()]) == (4, 20, 20)


def test_replace_keeps_a_drawn_seed():
    film = la.animate("soup:10x10", frames=1)
    assert np.array_equal(next(film.frames()).indices, next(film.replace(fps=5).frames()).indices)


def test_real_use_is_within_the_limits():
    plan = la.animate("soup:64x64", seed=1, size="7680x4320", frames=1_000_000)._clip
    assert next(plan.frames()).indices.shape == (4320, 7680)
