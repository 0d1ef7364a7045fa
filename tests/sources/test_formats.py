import gzip
import io

import numpy as np
import pytest
from reading import read_bytes

import lifeanim as la
from lifeanim.errors import LifeanimError
from lifeanim.life.quadtree import Quadtree
from lifeanim.life.topology import Topology
from lifeanim.sources import load

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
GLIDERS = {
    "rle": "#N Glider\n#C Small.\nx = 3, y = 3, rule = B36/S23\nbo$2bo$\n3o!\n",
    "bare rle": "bo$2bo$\n3o!\n",
    "plaintext": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "stars": ".*.\n..*\n***\n",
    "1.05": "#Life 1.05\n#D Name: Glider\n#R 23/36\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "1.05 with no signature": "#P\n.*\n..*\n***\n",
    "1.06": "#Life 1.06\n1 1\n0 -1\n1 0\n-1 1\n0 1\n",
    "mcell": "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#D A ship.\n#L .A$2\n#L .A$ABC\n",
    "macrocell": "[M2] (golly 3.3)\n#R B36/S23\n$$..*$...*$.***$$$$\n4 0 0 0 1\n",
    "csv": "0,1,0\n0,0,1\n1,1,1\n",
    "tabs": "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
    "spaces": "0 1 0\n0 0 1\n1 1 1\n",
    "digits": "010\n001\n111\n",
    "printed": f"{np.array(GLIDER)}\n",
}
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "no last line end": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
    "indented by a tab": lambda text: ("\t" + text.replace("\n", "\n\t")).encode(),
    "dos end mark": lambda text: (text + "\x1a").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def read(content, **options):
    return read_bytes(content.encode() if isinstance(content, str) else content, "my.file", **options)


def places(pattern):
    cells = pattern.cells.expanded()
    return list(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))


@pytest.mark.parametrize("name", GLIDERS)
def test_each_format_gives_the_glider_however_it_was_saved(name):
    clean = read(GLIDERS[name])
    assert clean.to_array().tolist() == GLIDER
    assert clean.rule.name == ("B36/S23" if "36" in GLIDERS[name] else "B3/S23")
    assert clean.name == ("Glider" if "Glider" in GLIDERS[name] else None)
    assert [saving for saving, save in SAVINGS.items() if read(save(GLIDERS[name])) != clean] == []


@pytest.mark.parametrize(
    ("content", "cells"),
    [
        ("o3$o!", [(0, 0), (0, 3)]),
        ("ooo!", [(0, 0), (1, 0), (2, 0)]),
        ("$bo!", [(1, 1)]),
        ("x=1,y=1\n1\n2o!", [(x, 0) for x in range(12)]),
        ("x=1,y=1\n2bo5!", [(2, 0)]),
        ("x=0,y=0\nxby$o!", [(0, 0), (2, 0), (0, 1)]),
        ("x=9,y=9\nb o $\n\n#C Hello!\no! and more o$o!", [(1, 0), (0, 1)]),
        ("X = 2 Y = 1 RULE = life\n.A!", [(1, 0)]),
        ("x = 2, y = 1, rule = B3/S23 bo!", [(1, 0)]),
        ("x = 2, y = 1 bo!", [(1, 0)]),
        ("! A comment\nx = 1, y = 1\no!", [(0, 0)]),
        ("x = 0, y = 0\nb!", []),
        ("#CXRLE Pos=-5,12 Gen=4\nx = 1, y = 1\no!", [(-5, 12)]),
        ("#P -5 12\nx = 1, y = 1\no!", [(-5, 12)]),
        ("#R -5 12\nx = 1, y = 1\no!", [(-5, 12)]),
        ("x = 1, y = 1\no1000000000000bo!", [(0, 0), (10**12 + 1, 0)]),
        ("x = 6, y = 1, rule = LifeHistory\nAB.F!", [(0, 0), (1, 0), (3, 0)]),
        (b"#C G\xf6tz\nx = 1, y = 1\no!", [(0, 0)]),
        ("! Gap\nO\n\n.O\n", [(0, 0), (1, 2)]),
        ("! Hello!\nOOO\n! The end\n", [(0, 0), (1, 0), (2, 0)]),
        ("#Life 1.05\n#N\n#P -3 -2\n*\n.\n*\n\n#P 4 0\n.*\n", [(-3, -2), (-3, 0), (5, 0)]),
        ("#Life 1.06\n0 0\n0 0\n#D twice\n\n+2\t-1", [(2, -1), (0, 0)]),
        ("[M2]\n*$\n4 1 0 0 1\n", [(-8, -7), (0, 1)]),
        ("[M2] (golly 3.3)\n#R B3/S23\n", []),
        ("[M2]\n#R LifeHistory\n1 1 2 0 3\n2 0 0 0 1\n", [(0, 1), (1, 1), (1, 2)]),
    ],
)
def test_oddities(content, cells):
    assert places(read(content)) == cells


@pytest.mark.parametrize(
    ("content", "states"),
    [
        ("x=5,y=1,rule=/2/256\nA2pAXyO!", [1, 25, 25, 24, 255]),
        ("#MCell 2.0\n#GAME Generations\n#RULE /2/60\n#L B2aAbC", [2, 25, 25, 51]),
        ("[M2]\n#R /2/9\n1 1 8 0 3\n2 1 0 0 0", [1, 8, 3]),
    ],
)
def test_generations_keep_their_states(content, states):
    assert read(content).cells.expanded().states.tolist() == states


def test_a_rule_may_come_in_a_comment():
    assert read("#r 23/36\nx = 1, y = 1\no!").rule.name == "B36/S23"
    assert read("!Rule: Seeds\nOO\n").rule.name == "B2/S"


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("x=3,y=3\nbo$2bo$3o", "cut short"),
        ("Code: Select all\nx=3,y=3\nbo$2bo$3o!", "above line 2"),
        ("x=3,y=3\nbo$2bo$3o!\nx=1,y=1\no!", "more than one pattern"),
        ("bo$2bo$3o!\nx=1,y=1\no!", "more than one pattern"),
    ],
)
def test_doubts_are_warnings_that_name_the_file(content, warning, caplog):
    assert read(content).to_array().tolist() == GLIDER
    assert "my.file" in caplog.text
    assert warning in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\n0;1;0\n0;0;1\n1;1;1\n",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n",
        '"0","1","0"\n"0","0","1"\n"1","1","1"\n',
        "0, 1, 0,\n0, 0, 1,\n1, 1, 1,\n",
        ",,,\n,0,1,0\n,0,0,1\n\n,1,1,1\n,,,\n",
        ",1,\n,,1\n1,1,1\n",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        "FALSE,TRUE,FALSE\nFALSE,FALSE,TRUE\nTRUE,TRUE,TRUE\n",
        "# saved\n" + "\n".join(" ".join(f"{cell:.18e}" for cell in row) for row in GLIDER),
        str(GLIDER),
        str(np.array(GLIDER, float)),
        str(np.array(GLIDER, bool)),
        repr(np.array(GLIDER, np.uint8)),
    ],
)
def test_grids_as_programs_save_them(content):
    assert read(content) == load(GLIDER)


def test_a_printed_array_whose_rows_wrap():
    array = load("soup:60x3", seed=1).to_array()
    assert read(str(array)) == read(repr(array)) == load(array)


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize("dtype", [bool, np.uint8, ">i4", np.float32])
@pytest.mark.parametrize("order", "CF")
def test_npy(dtype, order):
    assert read(npy(np.array(GLIDER, dtype, order=order))) == load(GLIDER)


def test_mcell_gives_its_board():
    pattern = read("#MCell 2.0\n#GAME Generations\n#RULE /2/3\n#BOARD 7x8\n#WRAP 0\n#L AB")
    assert (pattern.topology, pattern.bounds) == (Topology("P", 7, 8), (3, 4, 2, 1))


def test_a_macrocell_is_not_expanded():
    nodes = "".join(f"{level} {f'{level - 3} ' * 4}\n" for level in range(4, 51))
    pattern = read(f"[M2]\n**$**$\n{nodes}")
    assert isinstance(pattern.cells, Quadtree)
    assert pattern.population == 4 * 4**47


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ": It is empty"),
        (" \n\n", ": It is empty"),
        ("!", ": It holds only comments"),
        ("!Name: Nothing\n!here\n", ": It holds only comments"),
        ("<!DOCTYPE html>\n<html>x = 3</html>", ": It is a web page"),
        ("Life is a game. It costs $5!\n", ", line 1: 'Life is a game"),
        ("010\n001\n!", ", line 1: .* has no cells"),
        ("404: Not Found", ", line 1: '404: Not Found' seems to be prose"),
        ("x = 1, y = 1\no!".encode("utf-16"), ": .* save it as UTF-8"),
        (b"PK\x03\x04", ": It is a zip"),
        (gzip.compress(b"o!" * 99, mtime=0)[:-9], ": The gzip data is damaged"),
        ("#C\nx = 3, y = 3, rule = B9/S23\no!", ", line 2: Cannot run the rule 'B9/S23'"),
        ("x = 3, y = 3, rule = NoSuchRule\n%%%!", ", line 1: Cannot run the rule 'NoSuchRule'"),
        ("x = 3, y = three\no!", ", line 1: The header"),
        ("x = 3, y = 3\n", ", line 1: No cells follow"),
        ("x = 3, y = 3\nbo$\n#C\n2bO%o!", ", line 4: '%' is not"),
        ("x = 3, y = 3\nbo$2bp$3o!", ", line 2: 'p' is not"),
        ("x = 1, y = 1, rule = /2/256\nyP!", ", line 2: 'yP' is not"),
        ("x = 1, y = 1\no\nx = 1, y = 1\no!", ", line 3: A second header"),
        ("x = 2, y = 1\nAB!", ": The cell at x=1, y=0 has state 2"),
        ("#CXRLE Pos=here\nx = 1, y = 1\no!", ", line 1: The position"),
        ("#CXRLE Pos=9,0\nx = 1, y = 1, rule = B3/S23:P4,4\no!", ": Its position puts cells outside"),
        ("!Hi\n.O\n.Q\n", ", line 3: 'Q' is not a cell"),
        (". O .\n.. O\n", ", line 2: Spaces part some cells"),
        ("#Life 1.05\n#P 1\n*\n", ", line 2: #P should"),
        ("#Life 1.05\n#N\n", ": It holds only comments"),
        ("#Life 1.06\n0 0\n1 2 3\n", ", line 3: '1 2 3' should be two"),
        ("#Life 1.06\n0 0\n1\n2\n", ", line 3: '1' should be two"),
        ("#MCell 4\n#GAME Vote for Life\n#RULE 23/3\n#L A", ", line 3: Cannot run the rule 'Vote for Life"),
        ("#MCell 4\n#BOARD big\n#WRAP 1\n#L A", ", line 2: #BOARD"),
        ("#MCell 4\n#L A$\n#L A?", ", line 3: '\\?' is not"),
        ("[M2]\n*$\n4 0 0 0 2\n", ", line 3: A node must refer"),
        ("[M2]\n*$\n5 0 0 0 1\n", ", line 3: A node must refer"),
        ("[M2]\n*********$\n", ", line 2: .* neither an 8x8 leaf"),
        ("[M2]\n*$\n4 0 0 0 1\n**$\n", ": Its last node"),
        ("0,1\n1,1,0\n", ", line 2: This row has 3 cells, but the row on line 1 has 2"),
        ("0,1,1\n1,,0\n", ", line 2: Value 2 of this row is missing"),
        ("0,1,7\n1,1,0\n", ", line 1: '7' is not 0 or 1"),
        ("NaN,1\n0,1\n", ", line 1: 'NaN' is not 0 or 1"),
        ("#N/A,1\n0,1\n", ", line 1: '#N/A' is not 0 or 1"),
        ("0 0.5 0\n1 1 1\n", ", line 1: '0.5' is not 0 or 1"),
        ("01 00\n01 01\n", ", line 1: '01' is not 0 or 1"),
        (str(np.zeros((99, 99), int)), ", line 1: numpy left out cells"),
        ("[[0 1]\n [1 0", ": Its brackets"),
        (str(np.ones((2, 2, 2), int)), ": A grid needs two dimensions"),
        (npy(np.ones(4)), ": A grid needs two dimensions"),
        (npy(np.array([[None]])), ": A grid holds the numbers"),
        (npy(np.ones((4, 4)))[:-1], ": The .npy file is cut short"),
        (npy(np.ones((4, 4)))[:20], ": The .npy header is damaged"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refusal_names_the_file_the_line_and_the_cause(content, message):
    with pytest.raises(LifeanimError, match="^my.file" + message):
        read(content)


@pytest.mark.parametrize("fields", ["h = 0, v = -4, rule = B36/S23", "rule = B36/S23, h = 0"])
def test_a_header_may_have_other_fields(fields):
    assert load(f"x = 3, y = 1, {fields}\n3o!") == load("3o!", rule="B36/S23")


@pytest.mark.parametrize("save", [np.save, np.savez])
@pytest.mark.parametrize("shape", [(30, 30), (3, 30, 30)])
def test_a_gzipped_array_is_filmed_as_the_plain_one_is(save, shape, folder):
    save(file := io.BytesIO(), np.random.default_rng(1).integers(0, 2, shape))
    (folder / "plain").write_bytes(file.getvalue())
    (folder / "packed.gz").write_bytes(gzip.compress(file.getvalue()))
    plain, packed = (
        [frame.cells for frame in la.animate(name, frames=3).frames()] for name in ("plain", "packed.gz")
    )
    assert np.array_equal(plain, packed) and len(plain) == 3
    (folder / "cut.gz").write_bytes(gzip.compress(file.getvalue())[:-9])
    with pytest.raises(la.LifeanimError, match=r"cut\.gz: The gzip data is damaged"):
        la.animate("cut.gz")
