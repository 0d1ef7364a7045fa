import io
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lifeanim as la
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.topology import PLANE, Topology
from lifeanim.sources import load, snapshot
from lifeanim.sources.generators.pixel_font import GLYPHS

GLIDER = "bo$2bo$3o!"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["gosper-gun", "Gosper Gun", "GOSPER_GUN", "gosperglidergun"])
def test_case_spaces_and_hyphens_do_not_matter_in_a_name(name):
    assert (load(name).name, load(name).population) == ("gosper-gun", 36)


def test_a_file_wins_over_a_name_but_a_folder_does_not():
    Path("glider").write_text("3o!")
    Path("acorn").mkdir()
    assert (load("glider").population, load("acorn").population) == (3, 7)


def test_content_wins_over_the_suffix():
    Path("ship.RLE").write_text("!Name: Ship\nOO\n")
    assert load("ship.RLE") == load(Path("ship.RLE")) == replace(load("2o!"), name="Ship")


def test_stdin(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(GLIDER.encode())))
    assert load("-") == load(GLIDER)


def test_a_snapshot_outlives_changes_to_its_source():
    Path("ship.rle").write_text(GLIDER)
    rows = [[0, 1, 0]]
    file, grid = snapshot("ship.rle"), snapshot(rows)
    Path("ship.rle").unlink()
    rows[0][1] = 0
    assert (load(file), file.path, load(grid).population) == (load(GLIDER), Path.cwd() / "ship.rle", 1)


def test_a_name_that_is_a_files_loses_its_suffix():
    assert load("#N p67loop.rle\nx = 1, y = 1\no!").name == "p67loop"
    assert load("#N Mr. Life\nx = 1, y = 1\no!").name == "Mr. Life"


def test_rle_text_longer_than_any_file_name():
    assert load("o$" * 5000 + "!").population == 5000


@pytest.mark.parametrize(
    ("code", "cells"),
    [("xq4_153", "3o$2bo$bo!"), ("xs4_33", "2o$2o!"), ("xp2_1w1x1y01z2", "o2bo3bo4bo6$o!")],
)
def test_apgcodes(code, cells):
    assert load(code) == replace(load(cells), name=code)


def test_lettering():
    assert load("text:HI").to_array()[[0, 3]].tolist() == [
        [1, 0, 0, 0, 1, 0, 1, 1, 1],
        [1] * 5 + [0, 0, 1, 0],
    ]
    assert load("text:I\\nHH").bounds == load("text:I\nHH").bounds == (0, 0, 11, 17)


def test_the_font_has_a_different_glyph_for_each_ascii_character():
    shapes = {load(f"text:|{chr(code)}|").to_array().tobytes() for code in range(32, 127)}
    assert len(shapes) == len(GLYPHS) == 95


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("gospr-gun", "Did you mean gosper-gun"),
        ("missing.rle", "missing.rle: There is no such file"),
        ("./glider", "no such file"),
        ("cost$5.rle", "no such file"),
        (Path("glider"), "glider: Cannot read the file"),
        (".", "folder"),
        ("", "empty"),
        ("a\0b", "no such file"),
        (None, "not NoneType"),
        ("xs5_33", "promises 5 cells"),
        ("xq4_15y", "not the apgcode"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "xs, xp or xq"),
        ("text:", "nothing to write"),
        ("text:\U0010fffe", "No installed font has"),
        ([[0, 1], [1]], "one length"),
        ([0, 1], "two dimensions"),
        ([[]], "no cells"),
        ([["dead", "alive"]], "numbers"),
        ([[0, 0.5]], "0.5 at x=1, y=0"),
        ([[0, float("nan")]], "nan"),
        ([[-1, 0, 256]], "-1"),
        ([[0, 1, 255]], "state 255"),
    ],
)
def test_a_source_that_is_not_one(source, message):
    with pytest.raises(LifeanimError, match=message):
        load(source)


def test_an_array_keeps_its_frame_and_is_copied():
    array = np.zeros((4, 6), np.uint8)
    array[0, 1] = 1
    pattern = load(array)
    array[:] = 0
    assert (pattern.topology, pattern.bounds) == (Topology("T", 6, 4), (1, 0, 1, 1))
    assert load(pattern) == pattern
    assert load(pattern, board=(10, 10)).bounds == (3, 3, 1, 1)
    assert load(pattern, board="infinite") == load("bo!")


def test_an_array_may_hold_dying_states():
    assert load([[1, 2]], rule="/2/3").to_array().tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("source", "options", "world", "corner"),
    [
        (GLIDER, {}, PLANE, (0, 0)),
        (GLIDER, {"board": (10, 7)}, Topology("T", 10, 7), (4, 2)),
        (GLIDER, {"board": [3, 3], "edges": "dead"}, Topology("P", 3, 3), (0, 0)),
        (GLIDER, {"rule": "Life:C10,7"}, Topology("C", 10, 7), (4, 2)),
        (GLIDER, {"rule": "Life:T10,7", "board": (10, 7), "edges": "wrap"}, Topology("T", 10, 7), (4, 2)),
        (GLIDER, {"rule": "Life:T0,7"}, Topology("T", 0, 7), (0, 2)),
        ("x=8,y=8\n" + GLIDER, {"board": (10, 10)}, Topology("T", 10, 10), (1, 1)),
        ("x=99,y=99\n" + GLIDER, {"board": (5, 5)}, Topology("T", 5, 5), (1, 1)),
        ("x=1,y=1\n" + GLIDER, {"board": (3, 3)}, Topology("T", 3, 3), (0, 0)),
        ("#CXRLE Pos=90,90\nx=3,y=3\n" + GLIDER, {"board": (5, 5)}, Topology("T", 5, 5), (1, 1)),
        (
            "#CXRLE Pos=-4,1\nx=3,y=3,rule=Life:T9,9\n" + GLIDER,
            {"edges": "dead"},
            Topology("P", 9, 9),
            (0, 5),
        ),
        ("x=3,y=3,rule=Life:P9,9\n" + GLIDER, {"board": (5, 5)}, Topology("P", 5, 5), (1, 1)),
        ("x=3,y=3,rule=Life:P9,9\n" + GLIDER, {"board": "infinite"}, PLANE, (0, 0)),
        ("x=3,y=3,rule=Life:S9\n" + GLIDER, {"rule": "Seeds"}, Topology("S", 9, 9), (3, 3)),
        ("x=3,y=3,rule=Life:T99999,99999\n" + GLIDER, {"board": "infinite"}, PLANE, (0, 0)),
        ("x=0,y=0,rule=Life:T9,9\n" + GLIDER, {}, Topology("T", 9, 9), (3, 3)),
        ("x=0,y=0,rule=Life:P9,9\n" + GLIDER, {}, Topology("P", 9, 9), (0, 0)),
        ("[M2]\n*$\n4 1 0 0 0", {"board": (5, 5)}, Topology("T", 5, 5), (2, 2)),
    ],
)
def test_the_world_and_the_place_in_it(source, options, world, corner):
    pattern = load(source, **options)
    assert (pattern.topology, pattern.bounds[:2]) == (world, corner)


def test_a_pattern_larger_than_the_board_names_both_sizes():
    with pytest.raises(LifeanimError, match=r"gosper-gun: .*36x9.*20x20"):
        load("gosper-gun", board=(20, 20))


def test_a_rule_lets_a_foreign_file_load(caplog):
    pattern = load("x=3,y=1,rule=NoSuchRule\nABC!", rule="HighLife")
    assert (pattern.rule.name, pattern.population) == ("B36/S23", 1)
    assert "2 cells in states that B36/S23 lacks" in caplog.text


def test_history_marks_are_read_under_any_rule():
    assert load("x=3,y=1,rule=LifeHistory\nABC!", rule="/2/4").to_array().tolist() == [[1, 0, 1]]
    assert load("x=3,y=1\nABC!", rule="LifeHistory").population == 2


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"edges": "dead"}, "edges needs a board"),
        ({"edges": "wrap", "board": "infinite"}, "edges needs a board"),
        ({"edges": "mirror"}, "edges"),
        ({"seed": 0}, "seed"),
        ({"density": 0.5}, "density"),
        ({"symmetry": "C2"}, "symmetry"),
        ({"rule": "B3/S23:T9,9", "board": (8, 8)}, "board contradicts"),
        ({"rule": "B3/S23:T9,9", "board": "infinite"}, "board contradicts"),
        ({"rule": "B3/S23:T9,9", "edges": "dead"}, "edges contradicts"),
        ({"rule": "B9/S"}, "rule 'B9/S'"),
        ({"rule": 23}, "rule"),
        *(({"board": board}, "board") for board in [(0, 5), (-1, 5), (2.5, 5), (5,), "big", (10**6, 10**6)]),
    ],
)
def test_wrong_options_are_usage_errors_that_name_them(options, named):
    with pytest.raises(UsageError, match=named):
        la.load(GLIDER, **options)
