"""A wrong first guess is refused with what to write instead, in the shell and in Python."""

import re

import pytest

import lifeanim as la
from lifeanim.guesses import ANSWERS
from lifeanim.options import OPTIONS


@pytest.mark.parametrize(
    ("guess", "meant"),
    [
        *[(guess, "until") for guess in ("generations", "gens", "steps", "num_steps")],
        *[(guess, "theme") for guess in ("color", "cmap", "alive_colour")],
        ("zoom", "cell"),
        ("resolution", "size"),
        ("vmin", "value_range"),
        ("colorbar", "legend"),
        ("parameters", "params"),
        ("Frames", "frames"),
    ],
)
def test_an_option_is_answered_by_its_meaning_and_spelled_as_it_is_typed(cli, folder, guess, meant):
    with pytest.raises(la.LifeanimError, match=f"(Use|mean) {meant}"):
        la.animate("glider", **{guess: 3})
    status, _, error = cli(["glider", f"--{guess}".replace("_", "-"), "3"])
    assert status == 2
    assert re.search(f"(Use|mean) --{meant.replace('_', '-')}", error)
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("source", "options", "meant"),
    [
        ("glider", {"text": "Hi"}, "text:"),
        ("random", {}, "soup:"),
        ("random:50x50", {}, "soup:"),
        ("list", {}, "lifeanim patterns"),
        ("B36/S23", {}, "--rule B36/S23"),
        ("glider", {"theme": "red"}, "background"),
        ("glider", {"frames": "3s"}, "duration"),
        ("glider", {"shape": "circle"}, "mean round"),
    ],
)
def test_a_source_or_a_value_is_answered_by_its_meaning(cli, source, options, meant):
    with pytest.raises(la.LifeanimError, match=meant):
        la.animate(source, **options)
    status, _, error = cli([source, *(f"--{name}={value}" for name, value in options.items())])
    assert status and meant in error


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("rendr glider", "Did you mean render?"),
        ("glider a.gif", "-o a.gif"),
        ("glider fps=10", "--fps 10"),
        ("glider -size 9x9", "--size"),
        ("glider --max_size 1MB", "--max-size"),
        ("glider --grid false", "--no-grid"),
        ("gosper glider gun", "gosper-gun"),
        ("glider --temperature 2", "--params"),
        ("ising temperature=2", "--params temperature=2"),
        ("forest fire", "forest-fire"),
        ("glider preview", "lifeanim preview"),
        ("identify glider --theme paper", "not an option of identify, but of render"),
        ("batch glider -o films", "--out"),
    ],
)
def test_a_misplaced_word_is_told_its_place(cli, folder, line, meant):
    status, _, error = cli(line)
    assert status == 2 and meant in error
    assert not list(folder.iterdir())


def test_a_file_beats_a_guess(cli, folder):
    for name in ("random", "rendr"):
        (folder / name).write_text("3o!")
        assert cli(name)[0] == 0


def test_answers_name_only_real_options():
    named = {name for sentence in ANSWERS.values() for name in re.findall(r"(?<!{){(\w+)}", sentence)}
    assert named - {"quiet"} <= OPTIONS.keys()
