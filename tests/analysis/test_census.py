from collections import Counter

import numpy as np
import oracle
import pytest
from media import cells_of

import lifeanim as la
from lifeanim.analysis import examine, objects_in
from lifeanim.cli import run
from lifeanim.sources import catalogue


def test_the_r_pentomino_leaves_what_is_known_commonest_first():
    known = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert list(la.census("r-pentomino").items()) == list(known.items())


def test_acorn_leaves_what_is_known():
    barge, mango = "xs6_25a4", "xs8_69ic"
    assert la.census("acorn") == {
        **{"blinker": 41, "block": 34, "beehive": 30, "glider": 13, "boat": 8, "loaf": 5, "ship": 3},
        **{"pond": 2, barge: 2, mango: 1},
    }


@pytest.mark.parametrize(
    "entry",
    [e for e in catalogue.entries() if e.kind in ("still life", "oscillator", "spaceship")],
    ids=lambda entry: entry.name,
)
def test_a_catalogue_object_is_one_of_itself_when_turned(entry):
    assert la.census(la.load(entry.name).rotated(90)) == {entry.name: 1}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("2ob2o$2ob2o!", {"block": 2}),
        ("3o$bo!", {"blinker": 4}),
        ("2o$2o2$4o$o2bo!", {"xs10_32qr": 1}),  # the table needs the block
        ("2o$obo$b2o$3b2o$3bobo$4b2o!", {"xs12_g8o653z11": 1}),  # two ships that touch
        ("diehard", {}),
    ],
)
def test_objects_are_parted_only_where_each_part_lasts_alone(source, expected):
    assert la.census(source) == expected


def test_two_ships_side_by_side_are_two():
    assert la.census(la.load("lwss") | la.load("lwss").moved(0, 12)) == {"lwss": 2}


@pytest.mark.parametrize("name", ["pulsar", "glider", "beacon", "pentadecathlon"])
def test_an_object_across_the_corner_of_a_torus_is_one(name):
    board = la.load(name, board="24x24")
    assert la.census(board.moved(12, 12)) == {name: 1}


def test_what_lasts_only_on_its_board_has_no_name():
    stripe = np.zeros((4, 6), np.uint8)
    stripe[::2] = 1
    assert la.census(stripe, board="6x4") == {"other": 1}


@pytest.mark.parametrize("seed", range(12))
def test_the_objects_of_a_torus_add_up_to_its_population(seed):
    findings = examine(la.load("soup:40x40", seed=seed))
    total = 0
    for name, count in objects_in(findings).items():
        cells = cells_of(la.load(name).to_array())
        total += count * sum(len(cells := oracle.step(cells)) for _ in range(12))
    assert total == findings.universe.copy().populations(12).sum()


@pytest.mark.parametrize(("source", "cause"), [("gosper-gun", "gun"), ("r-pentomino", "Raise limit")])
def test_what_has_no_last_count_is_refused_with_the_cause(source, cause):
    with pytest.raises(la.LifeanimError, match=cause):
        la.census(source, limit=500)


def test_the_census_is_a_counter():
    assert la.census("block") + la.census("block") == Counter(block=2)


def test_the_command_counts_each_source_and_goes_on_after_one_that_fails(capsys):
    assert run(["census", "3o$bo!", "gosper-gun", "diehard"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "3o$bo!: 4 blinker\ndiehard: nothing\n"
    assert "gosper-gun ends as a gun" in printed.err
    assert run(["census", "--json", "--limit", "100", "2ob2o$2ob2o!"]) == 0
    assert capsys.readouterr().out == '{"source": "2ob2o$2ob2o!", "objects": {"block": 2}}\n'
