"""Sweeps: how they are typed, and the panels that they give."""

from pathlib import Path

import numpy as np
import pytest

import lifeanim as la
from lifeanim.cli import run
from lifeanim.options.sweeps import read_sweep, sweep_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1..0.3/3", [0.1, 0.2, 0.3]),
        (" 1 .. 3 , 20", [1, 2, 3, 20]),
        ("-1..1", [-1, 0, 1]),
        ("3..-1/3", [3, 1, -1]),
        ("1e-5..3e-5/2", [1e-5, 3e-5]),
        (".5..1./2", [0.5, 1]),
        ("[1, 2]", [1, 2]),
    ],
)
def test_values_as_they_are_typed(text, values):
    assert list(map(float, sweep_values(text, 10))) == values


@pytest.mark.parametrize(
    "text", ["", "1,,2", "3..1", "0.1..0.5", "0..1/1", "0..1/2.5", "1..", "1..2..3", "1...3"]
)
def test_values_that_are_ambiguous_are_refused(text):
    with pytest.raises(ValueError, match="a list"):
        sweep_values(text, 10)


def test_names_may_come_together_or_apart():
    expected = {"rule": "B3/S23,B36/S23", "count_from": "1..2"}
    assert read_sweep("rule=B3/S23,B36/S23, count-from=1..2") == expected
    assert read_sweep(["rule=B3/S23,B36/S23", '{"count_from": "1..2"}']) == expected


def noise(size=4, level=1.0):
    while True:
        yield np.random.randint(0, 3, (size, size)) * round(2 * level)


def test_two_names_give_rows_and_columns_with_one_seed_and_one_scale(caplog):
    options = {"frames": 2, "legend": True, "cell": 40}
    swept = la.animate(noise, sweep={"level": "1..2/3", "size": [4, 5]}, title="Noise", **options)
    (seed,) = (record.args[0] for record in caplog.records)
    each = [
        la.animate(
            noise,
            params={"level": level, "size": size},
            title=f"level = {level}\nsize = {size}",
            seed=seed,
            **options,
        )
        for level in (1, 1.5, 2)
        for size in (4, 5)
    ]
    assert swept.to_bytes() == la.panels(*each, columns=2, title="Noise").to_bytes()


def test_a_sweep_of_an_option_shows_one_soup(folder, capsys):
    assert (
        run(
            [
                "soup:8x8",
                "--sweep",
                "rule=B3/S23,B2/S",
                "--title",
                "{generation}",
                "--frames",
                "2",
                "--cell",
                "20",
                "-o",
                "a.gif",
            ]
        )
        == 0
    )
    (seed,) = (word[:-1] for word in capsys.readouterr().err.split() if word[:-1].isdigit())
    each = (
        la.animate(
            "soup:8x8", seed=seed, rule=rule, frames=2, cell=20, title=f"rule = {rule}\n{{generation}}"
        )
        for rule in ("B3/S23", "B2/S")
    )
    assert Path("a.gif").read_bytes() == la.panels(*each).to_bytes()


def test_a_sweep_of_a_built_in_model_is_made_again_from_its_recipe(folder):
    la.animate("traffic", sweep="density=0.1,0.5", params="length=40", seed=1, frames=3, cell=4).save("a.gif")
    assert la.animate("a.gif").to_bytes() == Path("a.gif").read_bytes()
    la.animate("traffic", params="length=40", seed=1, frames=3, cell=4).save("one.gif")
    assert la.animate("one.gif", sweep="density=0.1,0.5").to_bytes() == Path("a.gif").read_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sweep": "levle=1,2"}, "Did you mean level"),
        ({"sweep": "size=1..2/3"}, "size = 1.5: params: size must be of type int"),
        ({"sweep": "level=1,2", "params": "level=3"}, "both set and swept"),
        ({"sweep": "fps=1,2", "fps": 3}, "both set and swept"),
        ({"sweep": "hold=1,2"}, "same for all panels"),
        ({"sweep": "level=1,size=2,seed=3"}, "one name, or two"),
        ({"sweep": "level=1,level=2"}, "twice"),
        ({"sweep": "level=0..1/1e12"}, "limit of 1,024"),
        ({"sweep": "level=1..40,size=1..40"}, "limit of 1,024"),
        ({"sweep": "level"}, "NAME=VALUES"),
    ],
)
def test_a_sweep_that_cannot_be_shown_is_refused(options, message):
    with pytest.raises(la.LifeanimError, match=message):
        la.animate(noise, seed=None if "seed" in options["sweep"] else 1, **options)


def test_boards_fill_their_panels_when_these_have_to_shrink():
    pixels = next(la.animate("traffic", sweep="density=0.9,0.95,1", seed=1, frames=1).frames()).rgb()
    columns_with_cars = (pixels[: len(pixels) * 3 // 4] == (255, 90, 82)).all(axis=2).any(axis=0)
    assert pixels.shape[1] <= 2000 and columns_with_cars.mean() > 0.8
