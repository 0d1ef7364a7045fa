"""What the families of rules do beyond the conformance suite's soups."""

import golly
import numpy as np
import pytest

import lifeanim as la
from lifeanim.engines import launch
from lifeanim.life.box import Box
from lifeanim.life.marks import without_marks
from lifeanim.life.notation import parse_rule
from lifeanim.life.rule import larger
from lifeanim.life.rule.built_in import BUILT_IN
from lifeanim.life.rule.rule_file import parse_rule_file

MARKED_GLIDER = "x = 9, y = 9, rule = LifeHistory\n.C$2.E$3A6$B7.D!"


def rule(text):
    return parse_rule(text)[0]


@golly.needs_golly
@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_table_is_gollys_in_every_neighbourhood(name):
    ours, gollys = rule(name), parse_rule_file((golly.RULES / f"{name}.rule").read_text())
    every = np.indices([ours.states] * len(ours.lookup.places), np.uint8).reshape(len(ours.lookup.places), -1)
    in_their_order = every[[ours.lookup.places.index(place) for place in gollys.lookup.places]]
    assert np.array_equal(ours.lookup.next_states(every), gollys.lookup.next_states(in_their_order))


@pytest.mark.parametrize(
    ("text", "lattice", "meaning"),
    [
        ("Life", "square", "life"),
        ("B2/S34H", "hex", "life"),
        ("12/2/5H", "hex", "dying"),
        ("B2/S34HHistory", "hex", "history"),
        ("B2/S013V", "square", "life"),
        ("W60", "square", "life"),
        ("ModernArt", "square", "dying"),
        ("WireWorld", "square", "distinct"),
    ],
)
def test_a_rule_says_how_to_draw_it(text, lattice, meaning):
    assert (rule(text).lattice, rule(text).state_meaning) == (lattice, meaning)


@pytest.mark.parametrize("shape", "MNC")
@pytest.mark.parametrize("by_transform", [False, True])
def test_larger_than_life_counts_the_cells_of_its_shape(shape, by_transform, monkeypatch):
    monkeypatch.setattr(larger, "_LARGEST_RADIUS_BY_ROWS", 0 if by_transform else 500)
    states = np.random.default_rng(1).choice(np.uint8([0, 1, 1, 1, 1, 1, 2]), (40, 45))
    y, x = np.ogrid[-12:13, -12:13]
    near = {"M": x * y < 999, "N": abs(x) + abs(y) <= 12, "C": np.hypot(x, y) < 12.5}[shape] & ((x | y) != 0)
    expected = (np.lib.stride_tricks.sliding_window_view(states == 1, (25, 25)) & near).sum(axis=(2, 3))
    assert np.array_equal(rule(f"R12,C3,S1,B1,N{shape}").neighbour_counts(states), expected)


def test_hrot_lists_any_counts():
    soup = la.load("soup:30x30", seed=1, rule="B36/S1245")
    assert la.load(soup, rule="R1,C2,S1-2,4-5,B3,6").after(9).cells == soup.after(9).cells.expanded()
    assert rule("R5,C2,S33-57,B34-45") == rule("R5,C0,M0,S33..57,B34..45,NM") == rule("Bosco")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Bosco:K30*,30", "plain torus"),
        ("Bosco:T9,30", "10 cells"),
        ("Bosco:T0,30", "finite"),
        ("Bosco:P9,30", "10 cells"),
        ("R2,C2,S,B0", "a board"),
    ],
)
def test_larger_than_life_refuses_the_worlds_that_golly_lacks(text, cause):
    with pytest.raises(la.LifeanimError, match=cause):
        la.load("glider", rule=text)


@pytest.mark.parametrize("engine", ["auto", "hashlife"])
def test_history_counts_live_cells_and_keeps_its_marks_for_ever(engine):
    pattern = la.load(MARKED_GLIDER.replace("7.D", ""))
    universe = launch(pattern, engine)
    universe.advance(4 * 10**12)
    later = universe.snapshot()
    assert (pattern.population, pattern.bounds) == (5, (0, 0, 3, 3))
    assert (later.population, later.bounds) == (universe.population, universe.bounds)
    assert (later.population, later.bounds) == (5, (10**12, 10**12, 3, 3))
    early_marks = pattern.after(60).to_array(marks=True)[:9, :9]
    assert np.array_equal(launch(later).window(Box(0, 0, 9, 9)), early_marks)
    assert without_marks(later).cells.expanded() == without_marks(pattern).cells.moved(10**12, 10**12)


def test_without_marks_the_same_cells_live_and_walls_stay():
    assert without_marks(la.load(MARKED_GLIDER)) == la.load(MARKED_GLIDER, rule="Life")
    walled = la.load(MARKED_GLIDER.replace("D", "F"))
    assert without_marks(walled).populations(60).tolist() == walled.populations(60).tolist()
    assert walled.after(60).population != 5
    assert set(without_marks(walled).after(60).to_array(marks=True).flat) <= {0, 1, 6}


def test_super_reads_as_history():
    pattern = la.load("x = 6, y = 1, rule = LifeSuper\nAFGHXpA!")
    assert pattern.to_array(marks=True).tolist() == [[1, 6, 3, 4, 4, 3]]


def test_the_array_of_a_history_pattern_holds_only_its_live_cells_as_in_the_first_release():
    pattern = la.load("x = 7, y = 1, rule = LifeHistory\nBACEDAF!")
    assert pattern.to_array().tolist() == [[1, 1, 1, 0, 1]]
    assert la.evolve(pattern.to_array()).shape == (1, 5)
