import numpy as np
import pytest

from lifeanim import load
from lifeanim.errors import UsageError
from lifeanim.life.topology import Topology
from lifeanim.sources import SYMMETRIES, is_soup, rle


@pytest.mark.parametrize(
    ("source", "options", "runs"),
    [
        ("soup:8x4", {"seed": 0}, "3o$2bobobo$bob2o!"),
        ("soup:8x4", {"seed": 1, "density": 0.5}, "2bob2obo$bo2bob2o$4ob2o$3b2o2bo!"),
        ("soup:5x7", {"seed": 18446744073709551615, "density": 0.2}, "bobo$bo3$o2bo$bobo$o!"),
        ("soup:7x7", {"seed": 42, "symmetry": "C4"}, "4bo$bo3bo$o2bo$2bobo$3bo2bo$bo3bo$2bo!"),
        ("soup:6x6", {"seed": 7, "symmetry": "D8"}, "!"),
    ],
)
def test_a_seed_gives_these_cells_for_ever(source, options, runs):
    assert rle.dumps(load(source, **options)).splitlines()[-1] == runs


def test_the_cells_are_the_documented_function_of_the_seed():
    draws = np.random.PCG64(5).random_raw(1100 * 1000).reshape(1000, 1100)
    assert np.array_equal(load("soup:1100x1000", seed=5, density=0.25).to_array(), draws < 2**62)


@pytest.mark.parametrize(("density", "population"), [(0, 0), (1, 12)])
def test_the_ends_of_density(density, population):
    assert load("soup:4x3", seed=1, density=density).population == population


def test_a_soup_fills_a_torus_or_sits_in_the_middle_of_a_board():
    assert load("soup:6x4", seed=1).topology == Topology("T", 6, 4)
    assert load("soup:6x4", seed=1, density=1, board=(10, 10)).bounds == (2, 3, 6, 4)


MOVES = {
    "half turn": np.flip,
    "quarter turn": np.rot90,
    "left-right": np.fliplr,
    "up-down": np.flipud,
    "diagonal": np.transpose,
    "other diagonal": lambda grid: np.flip(grid).T,
}
KEPT = {
    "C1": set(),
    "C2": {"half turn"},
    "C4": {"half turn", "quarter turn"},
    "D2": {"left-right"},
    "D2x": {"diagonal"},
    "D4": {"left-right", "up-down", "half turn"},
    "D4x": {"diagonal", "other diagonal", "half turn"},
    "D8": set(MOVES),
}


@pytest.mark.parametrize("symmetry", SYMMETRIES)
@pytest.mark.parametrize("side", [100, 101])
def test_a_soup_has_just_its_symmetry_and_keeps_its_density(symmetry, side):
    grid = load(f"soup:{side}x{side}", seed=3, symmetry=symmetry.lower()).to_array()
    assert {name for name, move in MOVES.items() if np.array_equal(move(grid), grid)} == KEPT[symmetry]
    assert grid.mean() == pytest.approx(0.35, abs=0.04)


def test_a_drawn_seed_is_reported_and_makes_the_soup_again(caplog):
    soup = load("soup:20x20")
    assert soup == load("soup:20x20", seed=caplog.records[0].args[-1])


def test_only_soups_are_soups():
    assert [is_soup(source) for source in ("soup:4x4", "SOUP:4X4", "soup", [[1]])] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("source", "options", "named"),
    [
        *((source, {}, "width and a height") for source in ["soup:", "soup:64", "soup:0x4", "soup:-4x4"]),
        *(("soup:4x3", {"seed": seed}, "seed") for seed in [-1, 1.5, True, 2**64]),
        *(("soup:4x3", {"density": density}, "density") for density in [-0.1, 35, float("nan")]),
        ("soup:4x3", {"symmetry": "C3"}, "symmetry must be"),
        ("soup:4x3", {"symmetry": "C4"}, "square"),
    ],
)
def test_wrong_soups(source, options, named):
    with pytest.raises(UsageError, match=named):
        load(source, **options)
