"""Patterns as people type, print and paste them."""

import io
import json
import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reading import read_bytes

from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.topology import PLANE, Topology
from lifeanim.sources import load, rle

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
PAIRS = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]
WHITE, BLACK, GREEN, BLOCK = "\u2b1c", "\u2b1b", "\U0001f7e9", "\u2588"


def read(text, **options):
    return read_bytes(text.encode(), "my.file", **options)


def live(pattern):
    """The live cells, with their box moved to (0, 0)."""
    cells = pattern.cells.expanded()
    return moved_home(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))


def moved_home(places):
    xs, ys = zip(*places, strict=True)
    return {(x - min(xs), y - min(ys)) for x, y in zip(xs, ys, strict=True)}


def drawn(grid, dead, alive, gap=""):
    return "".join(gap.join(alive if cell else dead for cell in row) + "\n" for row in grid)


def savetxt(grid, **options):
    file = io.StringIO()
    np.savetxt(file, grid, **options)
    return file.getvalue()


PLAIN = [
    drawn(GLIDER, WHITE + "\ufe0f", GREEN),
    drawn(GLIDER, "", "x", ","),
    drawn(GLIDER, "", "X", "\t"),
    drawn(GLIDER, ".", "#", ", "),
    drawn(GLIDER, ",", "#"),
    drawn(GLIDER, "\xa0", "*"),
    drawn(GLIDER, "0", "255", " "),
    drawn(GLIDER, ".", "0"),
    drawn(GLIDER, ".", "1"),
    drawn(GLIDER, "0", "8"),
    drawn(GLIDER, ".", "$"),
    drawn(GLIDER, ".", ">"),
    "\u2026\n.O\n..O\nOOO",
    "# ------\n# A glider\n# ------\n0,1,0\n0,0,1\n1,1,1",
    "3 3\n010\n001\n111",
    "3\n0,1,0\n0,0,1\n1,1,1",
    "A,B,C\n0,1,0\n0,0,1\n1,1,1",
    '"","V1","V2","V3"\n"1",0,1,0\n"2",0,0,1\n"3",1,1,1',
    ",a,b,c\ntop,0,1,0\nmiddle,0,0,1\nlow,1,1,1",
    str(pd.DataFrame(GLIDER)),
    pd.DataFrame(GLIDER, [5, 6, 7]).to_csv(),
    pd.DataFrame(PAIRS, columns=["x", "y"]).to_csv(),
    pd.DataFrame(PAIRS).to_csv(),
    ",x,y\n1,1,0\n2,2,1\n3,0,2\n4,1,2\n5,2,2",
    ",A,B,C\n1,,x,\n2,,,x\n3,x,x,x",
    ",0,1,2\n0,.,#,.\n1,.,.,#\n2,#,#,#",
    "  0 1 2\n0 . # .\n1 . . #\n2 # # #",
    "row;col\n0;1\n1;2\n2;0\n2;1\n2;2",
    "x,y,alive\n0,0,0\n1,0,1\n2,1,1\n0,2,1\n1,2,1\n2,2,1",
    "x,y,is_alive\n7,3,0\n1,0,1\n2,1,1\n0,2,1\n1,2,1\n2,2,1",
    "id,X,Y,Status\n1,7,3,dead\n" + "".join(f"{n},{x},{y},alive\n" for n, (x, y) in enumerate(PAIRS, 2)),
    json.dumps([{"x": x, "y": y, "isAlive": x < 7} for x, y in [(7, 3), *PAIRS]]),
    str(pd.DataFrame(PAIRS, columns=["x", "y"])),
    "10\n10\n100\n5\n1 0\n2 1\n0 2\n1 2\n2 2",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n,\n,",
    "20 20\n5\n1 0\n2 1\n0 2\n1 2\n2 2",
    savetxt(np.array(PAIRS) - 7, header="x y"),
    str(set(PAIRS)),
    f"x = {PAIRS}",
    f"glider = np.array({GLIDER})",
    str({(np.int64(x), np.int64(y)) for x, y in PAIRS}),
    ", ".join(map(str, PAIRS)),
    "\n".join(map(str, PAIRS)),
    "GLIDER = [\n  (1, 0),  # nose (front)\n  (2, 1),\n  (0, 2), (1, 2), (2, 2),\n]",
    json.dumps([{"y": y, "x": x} for x, y in PAIRS], indent=2),
    json.dumps({"name": "glider", "size": [3, 3], "cells": PAIRS}, indent=2),
    json.dumps([".#.", "..#", "###"], indent=2),
    str([list(row) for row in (".#.", "..#", "###")]),
    str([list(row) for row in (" # ", "  #", "###")]),
    "int grid[3][3] = {{0,1,0},{0,0,1},{1,1,1}};",
    "[0 1 0]\n[0 0 1]\n[1 1 1]",
    '! "main" (cells 5)\n3k2h@!\n12.O\n13.O\n11.3O\n',
    "! Short rows\n.O\n2.O\n3O\n",
    "`bo$2bo$3o!`",
    "~~~\n *\n  *\n***\n~~~",
    "[quote=Ann][code]bo$2bo$3o![/code][/quote]",
    '"x = 3, y = 3, rule = B3/S23"\n"bo$2bo$3o!"',
]


@pytest.mark.parametrize("text", PLAIN, ids=range(len(PLAIN)))
def test_what_is_plain_is_read_without_a_warning(text, caplog):
    assert live(read(text, board="infinite")) == set(PAIRS)
    assert caplog.text == ""


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("XXXX\nXOXX\nXXOX\nOOOX", "'O' is taken as alive, since it is the rarer.* --alive 'X'"),
        (drawn(np.pad(GLIDER, 1), BLACK, WHITE), "rarer"),
        (drawn(np.pad(GLIDER, 1), "1", "2", ","), "'2' is taken as alive"),
        (drawn(GLIDER, "  ", BLOCK * 2), "pair of blocks"),
        (drawn(GLIDER, " ", "*", " "), "spacing"),
        ("Generation 1:\n3 3\n.*.\n..*\n***", "Line 1, 'Generation 1:', and 1 more"),
        ("3\n3\n-X-\n--X\nXXX", "Line 1"),
        ("Glider\n------\n-X-\n--X\nXXX", "Line 1"),
        ("Glider\n======\n *\n  *\n***", "Line 1"),
        ("*** Glider ***\n.*.\n..*\n***", "Line 1"),
        (":ship: (p4) A line,\n" + "  and another.\n" * 30 + "\t.O.\n\t..O\n\tOOO\nSee also.", "31 more"),
        ("My glider,,\n,,\n0,1,0\n0,0,1\n1,1,1", "My glider"),
        ("0,1,0\n0,0,1\n1,1,1\nMade on Monday", "Line 4"),
        (pd.DataFrame(GLIDER).to_csv(index=False), "first row seems"),
        (pd.DataFrame(GLIDER).to_csv(header=False), "first column seems"),
        ("Mine\n#Life 1.05\n#P 0 0\n.*\n..*\n***", "Mine"),
        (".#.\n..#\n###\n\n##\n##", "more than one"),
        ("0,1,0\n0,0,1\n1,1,1\n\n1,0,1\n0,1,1\n0,1,0", "more than one"),
        ("010\n001\n111\n\n101\n011\n010", "more than one"),
        ("0 1 0\n0 0 1\n1 1 1\n\n1 1\n1 1", "more than one"),
        ("!Name: A\n.O\n..O\nOOO\n!Name: B\nOO\nOO", "more than one"),
        (".O\n..O\nOOO\nor\nx = 2, y = 2\n2o$2o!", "more than one"),
        ("bo$2bo$3o!\n2o$2o!", "more than one"),
        (f"{np.array(GLIDER)}\n{np.eye(3)}", "more than one"),
        ("#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n#Life 1.06\n9 9\n", "more than one"),
        ("x,y,note\n1,0,the nose\n2,1,\n0,2,\n1,2,\n2,2,end", "column 'note'"),
        ("year,sales\n1,0\n2,1\n0,2\n1,2\n2,2", "'year' and 'sales' are taken as x and y"),
        (". O .\n. . O\nO O O\n\n. . .\nO . O\n. O O", "more than one"),
        (str(PAIRS * 2), "5 of them repeat"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_guess_is_told(text, warning, caplog):
    assert live(read(text)) == set(PAIRS)
    assert any(re.search(warning, message) for message in caplog.messages), caplog.messages


@pytest.mark.parametrize(
    ("text", "height"), [("O..\n.O.\n\nO..\n.O.", 5), ("1,0,0\n0,1,0\n\n1,0,0\n0,1,0\n0,0,1", 5)]
)
def test_a_blank_line_keeps_its_meaning_in_plaintext_and_numbers(text, height, caplog):
    assert read(text).bounds[3] == height
    assert "several patterns" in caplog.text


def test_alive_names_the_live_symbol(caplog):
    assert live(read("XOX\nXXO\nOOO", alive="O")) == set(PAIRS)
    assert live(read("O.O\nOO.\n...", alive=".")) == set(PAIRS)
    assert live(read("1,0,1\n1,1,0\n0,0,0", alive="0", board="infinite")) == set(PAIRS)
    assert caplog.text == ""
    with pytest.raises(UsageError, match="drawn with 'O' and 'X'"):
        read("XO\nOX", alive="#")
    assert load("glider", alive="#") == load("glider")
    assert "alive is ignored" in caplog.text


def test_numbers_get_a_torus_and_drawings_and_pairs_the_plane():
    assert read("Title\n010\n001").topology == read("0,255,0\n0,0,0").topology == Topology("T", 3, 2)
    assert read(".#\n#.").topology == PLANE
    assert read("x,y\n-4,7").bounds == (-4, 7, 1, 1)


@pytest.mark.parametrize(
    "cells", ["x = 3, y = 3\nbo$2bo$3o!", "1 0\n2 1\n0 2\n1 2\n2 2", ".O\n..O\nOOO", str(PAIRS)]
)
@pytest.mark.parametrize(
    "around",
    [
        "rule = B36/S23\n{}",
        "Mine\n#R B36/S23\n{}",
        "#R 23/36\n{}",
        "# Rule: B36/S23\n{}",
        "Rule: HighLife\n```\n{}\n```",
        "Mine\n{}\nRule: B36/S23, I think.",
    ],
)
def test_a_rule_that_is_stated_around_any_cells_holds(around, cells):
    pattern = read(around.format(cells))
    assert (live(pattern), pattern.rule.name) == (set(PAIRS), "B36/S23")


def test_a_later_patterns_rule_and_a_figure_of_speech_are_not_taken():
    assert read("One\n.O\nOO\n\nRule: B2/S\nOO\nO.").rule.name == "B3/S23"
    assert read("My rule: be kind\n.O\nOO").rule.name == "B3/S23"


@pytest.mark.parametrize("name", ["lwss", "gosper-gun", "simkin-gun"])
def test_a_grid_that_is_cropped_tight_is_told_of_the_plane(name, caplog):
    grid = load(name).to_array()
    for quiet in ({"board": "infinite"}, {"edges": "wrap"}):
        read(savetxt(grid, fmt="%d", delimiter=","), **quiet)
    load(np.pad(grid, 2))
    load(load("soup:30x30", seed=1).to_array())
    load("soup:8x8", seed=1)
    assert caplog.text == ""
    read(savetxt(grid, fmt="%d", delimiter=","))
    assert "--board infinite" in caplog.text


def test_a_rule_is_taken_from_above_the_cells():
    assert read("Rule: B36/S23\n.#\n#.").rule.name == "B36/S23"
    assert read(json.dumps({"rule": "B2/S", "cells": PAIRS})).rule.name == "B2/S"
    assert read("!Name: Ship\n.#\n#.").name == "Ship"


@pytest.mark.parametrize(
    "source", ["[[0,0],[1,0],[1,1]]", "0 0\n1 0\n1 1", "3 2\n0 0\n1 0\n1 1", [(0, 0), (1, 0), (1, 1)]]
)
def test_pairs_of_0_and_1_stay_a_grid_with_a_warning(source, caplog):
    assert load(source).to_array().tolist() == [[0, 0], [1, 0], [1, 1]]
    assert "grid with two columns" in caplog.text


def test_a_set_is_always_cells(caplog):
    assert load(set(PAIRS)) == load(frozenset(PAIRS)) == load("bo$2bo$3o!")
    assert load({(0, 0), (1, 0)}) == read("x,y\n0,0\n1,0") == load("2o!")
    assert load(set()).population == 0
    assert caplog.text == ""


def test_a_list_of_pairs_is_cells_only_if_it_is_no_grid(caplog):
    assert load(PAIRS) == load(np.array(PAIRS)) == load("bo$2bo$3o!")
    assert "read as x, y pairs" in caplog.text
    assert load(PAIRS, rule="/2/3").to_array().shape == (5, 2)
    assert "grid with two columns" in caplog.text


def test_255_is_alive_unless_it_is_a_state():
    assert load(np.multiply(GLIDER, 255)) == load(GLIDER)
    assert load([[0, 255, 0]], rule="/2/256").to_array().max() == 255


@pytest.mark.parametrize(
    "cells", [{1, 2}, {(1, 2, 3)}, {(1, 2), (3,)}, {("a", "b")}, {(0.5, 1)}, {(2**70, 0)}]
)
def test_a_set_of_other_things_is_refused(cells):
    with pytest.raises(LifeanimError, match=r"The set: .*whole number"):
        load(cells)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Hi", "no pattern"),
        ("no\non\n", "no pattern"),
        ("Notes\n-----\nFirst, think.\n* * *\nThen 2 more.\n1\n", "no pattern"),
        ("A long tale.\n" * 20 + "1 2\n3 4\n", "line 21: It seems to be a document"),
        ("Try [code]print(1)[/code] now", "prose"),
        ("<div>\n.O\nO.\n</div>", "web page"),
        ("<?xml version='1.0'?>\n<svg/>", "SVG"),
        ("%PDF-1.4", "PDF"),
        ("\0\0\0\x18ftypheic", "HEIC"),
        ("@RULE Wire\n@TABLE", "a rule, not a pattern"),
        ('{"name": "glider"}', "JSON"),
        ("import numpy\nprint(1)", "a program"),
        ("Title\n.#.\n.S#\n###", "line 3: 'S' is not a cell"),
        ("Text\n\n```\n0,1,0\n0,l,1\n```", "line 5: 'l' is not 0 or 1"),
        ("0,1,0\n0,0,1\n1,1,x", "line 3: 'x'"),
        ("010\n01\n111", "line 2: This row has 2 cells"),
        ("6\n1 0\n2 1\n0 2", "promises 6 cells, but 3 follow"),
        ("10\n10\n100\n4\n1 0\n2 1\n0 2", "line 4: It promises 4 cells, but 3 follow"),
        ("generation,x,y\n0,1,0\n0,2,1\n1,0,2", "column 'generation'"),
        ("generation,x,y\n0,1,0\n0,0,1\n1,0,0", "column 'generation'"),
        ("x,y,kind\n4,0,on\n2,1,off\n0,2,on", "column 'kind'"),
        (" \u2580\u2584\n\u2580\u2580\u2580", "no pattern"),
        (json.dumps([".#.", "..#", "###"]), "JSON"),
        ("1,0\n2,1\n5", "line 3: This row has 1 cells"),
        ("x,y\nNaN,0\n2,1\n3,4", "line 2: 'NaN' is not a whole"),
        ("x,y\n#DIV/0!,7\n2,1\n3,4", "line 2: '#DIV/0!' is not a whole"),
        ("5 7\n2 1\n3 l\n4 4", "line 3: 'l' is not a whole"),
        ("1.5,0\n2,1", "'1.5' is not a whole number"),
        ("9007199254740993,0\n2,1", "limit"),
        ("1,2,3\n4,5,7\n7,9,8", "is not 0 or 1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refusal_says_what_the_input_seems_to_be(text, message):
    with pytest.raises(LifeanimError, match=message):
        read(text)


def test_a_licence_is_no_pattern():
    with pytest.raises(LifeanimError, match="prose"):
        load(Path(__file__).parents[2] / "LICENSE")


def pairs_of(grid):
    return [(x - 3, y + 2) for y, x in np.argwhere(grid).tolist()]


SYMBOLS = [".#", "-X", ".O", ".*", "_o", "01", ".@", "\u2591" + BLOCK, WHITE + GREEN, "\xb7\u25cf"]
WRITERS = {
    "drawing": lambda grid, pick: drawn(grid, *pick(SYMBOLS), pick(["", " ", ",", "\t"])),
    "spaces": lambda grid, pick: drawn(grid, " ", pick("*#OX" + BLOCK)),
    "rarer": lambda grid, pick: drawn(np.pad(grid, 5), *pick(["XO", "OX", "ab", "#*", "*#", "12", "#O"])),
    "255": lambda grid, pick: drawn(grid, "0", "255", pick(", ;\t")),
    "pandas": lambda grid, pick: pd.DataFrame(grid).to_csv(sep=pick(",;\t")),
    "lines of pairs": lambda grid, pick: savetxt(pairs_of(grid), fmt="%d", delimiter=pick(", \t")),
    "literal": lambda grid, pick: pick([str, json.dumps])(pick([grid.tolist(), pairs_of(grid)])) + "\n",
    "rle": lambda grid, pick: rle.dumps(load(grid, board="infinite")),
}
SURROUNDINGS = {
    "nothing": lambda text: text,
    "a title": lambda text: f"My pattern\n{text}",
    "a letter": lambda text: f"Dear Ann,\n\nLook at this one!\n\n{text}\nYours, Bo\n",
    "a fence": lambda text: f"# Notes\n\nIt grows:\n\n```text\n{text}```\n\nAnd so:\n```\nOO\nOO\n```\n",
    "forum tags": lambda text: f"Found today: [code]{text}[/code] Is it known?",
    "a quotation": lambda text: "Ann wrote:\n" + "".join(f"> > {line}\n" for line in text.splitlines()),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("surrounding", SURROUNDINGS)
def test_any_grid_reads_back_however_it_is_written_and_whatever_surrounds_it(writer, surrounding):
    generator = random.Random(writer + surrounding)
    for _ in range(25):
        shape = generator.randint(3, 9), generator.randint(3, 9)
        grid = (np.random.default_rng(generator.getrandbits(32)).random(shape) < 0.4).astype(int)
        grid[0, :3], grid[1, :3] = (1, 1, 0), (0, 1, 1)  # so that spaces and blocks have one reading
        text = SURROUNDINGS[surrounding](WRITERS[writer](grid, generator.choice))
        assert live(read(text)) == moved_home(pairs_of(grid)), text


@pytest.mark.parametrize("row", [str, list, tuple])
@pytest.mark.parametrize("rows", [(".#.", "..#", "###"), (" X", "  X", "XXX"), ("010", "001", "111")])
def test_a_python_list_of_rows_is_a_drawing(rows, row):
    assert load(list(map(row, rows))).to_array().tolist() == GLIDER
