import gzip
import re

import golly
import pytest

from lifeanim.engines import launch
from lifeanim.errors import LifeanimError
from lifeanim.sources import PATTERN_SUFFIXES, load, rle

pytestmark = golly.needs_golly

# scripts/check_golly.py runs the large files too, for longer and on every engine.
FILES = sorted(
    path
    for path in golly.PATTERNS.rglob("*")
    if path.name.endswith(PATTERN_SUFFIXES) and path.stat().st_size < 12_000
)
GENERATIONS = 6


def cells_after(pattern, generations):
    universe = launch(pattern)
    universe.advance(generations)
    return golly.cropped(universe.snapshot().cells.expanded())


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_small_file_of_golly_agrees_with_bgolly_or_needs_its_jvn_algorithm(path):
    try:
        pattern = load(path)
    except LifeanimError as error:
        assert re.search("Cannot run the rule '(JvN29|Nobili32|Hutton32)'", str(error))
        return
    data = path.read_bytes()
    text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("latin-1")
    saved_at = re.search(r"^#(?:CXRLE.*Gen=|G )(\d+)", text, re.MULTILINE)
    start = int(saved_at[1]) if saved_at else 0
    algorithm = golly.algorithm_for(pattern.rule, ".mc" in path.suffixes)
    if pattern.population > 150_000:  # too many to compare one by one
        printed = golly.bgolly("-a", algorithm, "-s", f"{golly.RULES}/", "-m", start, path)
        assert printed.split()[-1] == f"{pattern.population:,}"
    else:
        assert cells_after(pattern, GENERATIONS) == golly.run(path, start + GENERATIONS, algorithm)


@pytest.mark.parametrize(
    "rule",
    ["B3/S23", "B2-a/S12:P21,20", "B3/S23:K20*+1,17", "B36/S23:S19", "B3/S23:P0,18", "2/13/60:C19,20"],
)
def test_golly_reads_what_we_write_and_puts_it_in_the_same_place(rule):
    pattern = load("soup:13x12", seed=1, rule=rule).moved(3, -2)
    assert cells_after(pattern, 30) == golly.run(rle.dumps(pattern), 30, golly.algorithm_for(pattern.rule))


def test_golly_carries_on_from_an_odd_generation_of_b0():
    universe = launch(load("soup:12x12", seed=1, rule="B013568/S01", board="infinite"))
    universe.advance(3)
    odd = universe.snapshot()
    assert cells_after(odd, 4) == golly.run(rle.dumps(odd), 1 + 4)


@pytest.mark.parametrize("board", ["8,8", "9,9", "8,9"])
@pytest.mark.parametrize(
    "layout",
    [
        "x = 4, y = 3, rule = B3/S23:P{0},{1}\n3o$bo$b3o!",
        "x = 7, y = 6, rule = B3/S23:P{0},{1}\n3o$bo$b3o!",
        "x = 0, y = 0, rule = B3/S23:P{0},{1}\n3o$bo$b3o!",
        "x = 30, y = 3, rule = B3/S23:P{0},{1}\n3o$bo$b3o!",
        "#CXRLE Pos=-4,1\nx = 4, y = 3, rule = B3/S23:P{0},{1}\n3o$bo$b3o!",
        "#MCell 4.00\n#GAME Life\n#RULE 23/3\n#BOARD {0}x{1}\n#WRAP 0\n#L 3A$.A$.3A",
        "#Life 1.05\n#R B3/S23:P{0},{1}\n#P -4 0\n***\n.*\n.***",
    ],
)
def test_a_pattern_lands_on_its_board_where_golly_puts_it(layout, board, tmp_path):
    source, saved = tmp_path / "in", tmp_path / "out.mc"
    source.write_text(layout.format(*board.split(",")) + "\n")
    golly.bgolly("-a", "HashLife", "-m", 0, "-o", saved, source)
    assert load(source) == load(saved)


def test_a_timeline_gives_its_first_frame(tmp_path):
    (tmp_path / "a.rle").write_text("x = 3, y = 3\nb2o$2o$bo!")
    golly.bgolly("-a", "HashLife", "-t", "-m", 40, "-i", 1, "-o", tmp_path / "a.mc", tmp_path / "a.rle")
    assert load(tmp_path / "a.mc").to_array().tolist() == [[0, 1, 1], [1, 1, 0], [0, 1, 0]]
