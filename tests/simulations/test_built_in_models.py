"""The built-in models: their published answers, their recipes, and the copies that `new` writes."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pytest

import lifeanim as la
from lifeanim.cli import run
from lifeanim.models.files import built_in_models, function_of
from lifeanim.models.parameters import parameters_of
from lifeanim.recipes.embedded import embedded_recipe
from lifeanim.recipes.reading import read_recipe

NAMES = [
    "evacuation",
    "forest-fire",
    "gray-scott",
    "ising",
    "lenia",
    "sandpile",
    "schelling",
    "sir",
    "traffic",
]


def mean_of(model, value, start, until, **params):
    return la.animate(model, params=params, seed=1, start=start, until=until).series()[value].mean()


@pytest.mark.parametrize(("temperature", "size"), [(2.0, 32), (1.6, 25)])
def test_ising_has_the_magnetisation_of_onsager_and_yang(temperature, size):
    exact = (1 - math.sinh(2 / temperature) ** -4) ** (1 / 8)
    found = mean_of("ising", "magnetisation", 200, 700, temperature=temperature, size=size)
    assert found == pytest.approx(exact, abs=0.008)


def test_ising_loses_its_magnetisation_when_hot():
    assert mean_of("ising", "magnetisation", 50, 150, temperature=3.5, size=32) < 0.1


@pytest.mark.parametrize(("density", "slowdown"), [(0.2, 0.25), (0.5, 0.5), (0.8, 0.1)])
def test_traffic_has_the_flow_of_nagel_and_schreckenberg(density, slowdown):
    exact = (1 - math.sqrt(1 - 4 * (1 - slowdown) * density * (1 - density))) / 2
    found = mean_of("traffic", "flow", 200, 500, density=density, slowdown=slowdown, vmax=1, length=1000)
    assert found == pytest.approx(exact, abs=0.003)


def test_the_bulk_of_a_sandpile_is_17_eighths_high():
    film = la.animate("sandpile", params={"size": 36}, seed=1, start=130, until=330, step=4, cell=1)
    piles = np.array([frame.cells for frame in film.frames()])
    assert piles[:, 8:-8, 8:-8].mean() == pytest.approx(17 / 8, abs=0.015)
    assert film.series()["height"][::4] == pytest.approx(piles.mean(axis=(1, 2)))


def test_everyone_leaves_the_hall_without_sharing_a_cell_or_entering_a_wall():
    namespace = {}
    exec(Path(la.__file__).with_name("models").joinpath("built_in/evacuation.py").read_text(), namespace)
    boards = list(namespace["evacuation"](np.random.default_rng(1), people=100))
    assert (len(boards[0].agents), len(boards[-1].agents)) == (100, 0)
    for board in boards:
        x, y = board.agents.T
        assert len({*zip(x, y, strict=True)}) == len(x) and not board.cells.mask[y, x].any()


@pytest.mark.parametrize("name", NAMES)
def test_a_model_is_short_and_its_film_is_made_again_from_its_recipe(name, folder):
    la.animate(name, seed=3, frames=2, step=1, cell=2).save("a.gif")
    assert la.animate("a.gif").to_bytes() == Path("a.gif").read_bytes()
    assert run(["new", name]) == 0
    assert len(Path(f"{name}.py").read_text().splitlines()) <= 50


def test_a_recipe_keeps_the_other_parameters_and_the_options_that_were_taken_away(folder):
    film = la.animate("traffic", params="length=30", seed=1, frames=5).replace(states=None, theme=None)
    film.save("a.gif")
    assert la.animate("a.gif").to_bytes() == film.to_bytes()
    *_, last = la.animate("a.gif", params="density=0.5").frames()
    assert (last.cells.shape[1], np.count_nonzero(last.cells[-1])) == (30, 15)


def test_a_recipe_runs_no_file_and_no_vast_model(folder):
    la.animate("ising", params="size=8", seed=1, frames=2).save("a.gif")
    recipe = json.loads(embedded_recipe(Path("a.gif")))
    Path("mine.py").write_text("open('ran', 'w')")
    with pytest.raises(la.LifeanimError, match="not built in"):
        read_recipe(json.dumps(recipe | {"model": "mine.py"}), "a.gif", 5000)
    assert not Path("ran").exists()
    recipe["options"]["params"]["size"] = 20_000
    with pytest.raises(la.LifeanimError, match="far more work"):
        read_recipe(json.dumps(recipe), "a.gif", 5000)


def test_a_length_replaces_the_models_own_and_keeps_its_step():
    film = la.animate("lenia", params="size=40,creatures=1", seed=1, until=6)
    assert [frame.generation for frame in film.frames()] == [0, 2, 4, 6]


def test_patterns_lists_the_models_with_their_credits(capsys):
    assert run(["patterns", "models"]) == 0
    heading, *rows = capsys.readouterr().out.splitlines()
    assert (heading, [row.split()[0] for row in rows], list(built_in_models())) == ("model", NAMES, NAMES)
    assert all(row.endswith(").") for row in rows)


def test_new_writes_the_same_model_and_never_overwrites(folder, capsys):
    assert run(["new", "Forest Fire"]) == 0
    copy, original = (
        la.animate(name, seed=1, frames=3).series() for name in ("forest-fire.py", "forest-fire")
    )
    assert copy["tree"].tolist() == original["tree"].tolist()
    Path("forest-fire.py").write_text("mine")
    assert run(["new", "forest-fire"]) == 1
    assert Path("forest-fire.py").read_text() == "mine"
    assert run(["new", "trafic"]) == 2
    assert "Did you mean traffic?" in capsys.readouterr().err


def test_a_models_graph_can_be_turned_off():
    with_graph, without = (la.animate("ising", seed=1, frames=1, graph=on) for on in (True, False))
    assert len(next(without.frames()).rgb()) < len(next(with_graph.frames()).rgb())


def test_a_crowd_of_one_who_never_waits_can_be_filmed():
    series = la.animate("evacuation", params="people=1,haste=100", seed=1).series()
    assert series["walking"][:-1].all() and not series["waiting"].any()


def test_the_manual_lists_each_models_parameters():
    page = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    for name in NAMES:
        listed = ", ".join(f"`{key}={value}`" for key, value in parameters_of(function_of(name)).items())
        assert re.search(rf"^\| `{name}` \|.*\| {listed} \|", page, re.M)


def test_a_models_states_can_be_renamed_and_keep_their_colours():
    film = {"seed": 1, "frames": 20, "graph": False, "legend": False, "params": {"size": 20}}
    own, renamed = (
        [frame.rgb() for frame in la.animate("sir", **film, **more).frames()]
        for more in ({}, {"states": "gesund,krank,genesen"})
    )
    assert np.array_equal(own, renamed)
