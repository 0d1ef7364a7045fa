"""Every engine gives the padded kernel's answers, and the padded kernel gives the oracle's and Golly's."""

import base64
import itertools
from dataclasses import replace

import golly
import numpy as np
import oracle
import pytest
import random_rules

from lifeanim.engines import ENGINES, auto, launch, loading, obstacle
from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE, MAX_GENERATION
from lifeanim.life.notation import parse_rule, rule_text
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.rule_file import parse_rule_file
from lifeanim.life.topology import PLANE


def lopsided_map(first, last):
    """A rule with no symmetry, which shows any mirrored neighbourhood."""
    table = np.random.default_rng(5).random(512) < 0.3
    table[0], table[-1] = first, last
    return "MAP" + base64.b64encode(np.packbits(table)).decode().rstrip("=")


LOPSIDED = lopsided_map(0, 0)
TWO_STATES = ["B3/S23", "B36/S23", "B2/S", "B3678/S34678", "B1357/S02468", "B/S", "B12345678/S012345678"]
TWO_STATES += ["B2/S013V", "B2/S34H", "B3/S2-i34q", "B2c/S", LOPSIDED]
B0 = ["B0123478/S34678", "B03/S23", "B017/S1", "B0/S", "B01/S1V", "B02ak3/S2", lopsided_map(1, 0)]
GENERATIONS = ["/2/3", "345/2/4", "23/3/5", "12/34/6", "2-a3/2ce3/10", "345/2/256"]
RULES = TWO_STATES + B0 + GENERATIONS

SIZES = [(1, 1), (1, 7), (2, 2), (7, 1), (63, 15), (64, 16), (65, 17), (128, 32), (130, 2)]
WORLDS = [f"{kind}{width},{height}" for kind in "PTC" for width, height in SIZES]
WORLDS += [form.format(*size) for form in ("K{}*,{}", "K{},{}*") for size in SIZES]
WORLDS += ["T64+5,16", "T65-9,18", "T64,32+1", "T20,17-3", "T5+13,4", "K64*+1,17", "K2*+1,3", "K63,32*+1"]
WORLDS += ["K10*+3,8", "S1", "S2", "S16", "S63", "S64", "S65"]
WORLDS += [
    f"{kind}{size}" for kind in "PT" for size in ("0,1", "0,16", "0,17", "1,0", "63,0", "64,0", "65,0")
]

CASES = RULES + [f"B3/S23:{world}" for world in WORLDS]
CASES += [f"{LOPSIDED}:{world}" for world in WORLDS]
CASES += [
    f"{rule}:{world}"
    for rule in ("B03/S23", "B0123478/S34678", "345/2/4", "12/34/6")
    for world in ("P65,17", "T64,16", "T63+2,20", "K30*,18", "C65,15", "S20", "T0,20", "P20,0")
]

# Rule files, by a name of ours. Few states are looked up in an array, and many by sorting.
FILES = {
    f"{shape}-{symmetry}-{states}": random_rules.table(shape, symmetry, states)
    for (shape, symmetry), states in zip(random_rules.KINDS, itertools.cycle([3, 5, 30]), strict=False)
}
FILES |= {f"Moore-rotate4-{states}": random_rules.table("Moore", "rotate4", states) for states in (2, 256)}
FILES |= {f"tree{n}-{states}": random_rules.tree(n, states) for n in (4, 8) for states in (2, 6, 256)}
TABLES = [*FILES, "WireWorld", "Langtons-Ant", "Langtons-Loops", "B3/S23History"]
TABLES += [
    f"{rule}:{world}"
    for rule in ("tree8-6", "Moore-rotate4-256", "B3/S23History")
    for world in ("P25,17", "T24,16", "T23+2,20", "K30*,18", "C25,15", "S20", "T0,20")
]
BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
LARGER = [BOSCO, "R2,C5,M0,S3..9,B5..7,NM", "R3,C0,M1,S6..13,B7..11,NN", "R4,C3,M0,S12..30,B15..22,NC"]
LARGER += ["R9,C0,M1,S100..190,B110..150,NM", "R1,C4,M1,S1..2,B2..2,NN"]
LARGER += [f"{rule}:{world}" for rule in LARGER[:4] for world in ("T40,31", "P33,40", "T10,11")]
LARGER += ["R2,C0,M1,S5..9,B0..3,NM:T20,20", "R2,C4,M1,S0..9,B0..3,NC:P20,20"]
CASES += TABLES + LARGER
STEPS = [0, 1, 1, 2, 3, 16, 17, 33, 1]


def short(case):
    return case if len(case) < 40 else case[:8] + case[89:]


def soup(case, seed=0, side=40):
    """Random cells that fill a board, and that straddle zero along an infinite side."""
    name, colon, suffix = case.partition(":")
    rule, topology = parse_rule("Life" + colon + suffix if name in FILES else case)
    rule = parse_rule_file(FILES[name]) if name in FILES else rule
    topology = topology or PLANE
    random, shape = np.random.default_rng(seed), (topology.height or side, topology.width or side)
    grid = (random.random(shape) < 0.4).astype(np.uint8)
    if rule.states > 2:
        grid = np.where(
            random.random(shape) < (0.9 if rule.state_meaning == "distinct" else 0.2),
            random.integers(rule.states, size=shape, dtype=np.uint8),
            grid,
        )
    x, y = (0 if length else -side // 2 for length in (topology.width, topology.height))
    return BasePattern(Cells.from_grid(grid, x, y), rule, topology, "soup")


def engines_for(pattern):
    return [engine for engine in ENGINES if not obstacle(engine, pattern)]


def listed(universe):
    pattern = universe.snapshot()
    return replace(pattern, cells=pattern.cells.expanded())


def counted(pattern):
    """The cells that are alive or dying, and not only marked."""
    cells = pattern.cells
    return cells.where(cells.states % 2 == 1) if pattern.rule.state_meaning == "history" else cells


def pooled_by_hand(cells, blocks, shift):
    picture = np.zeros((blocks.height, blocks.width), np.float32)
    for x, y in zip(cells.xs.tolist(), cells.ys.tolist(), strict=True):
        column, row = (x >> shift) - blocks.x, (y >> shift) - blocks.y
        if 0 <= column < blocks.width and 0 <= row < blocks.height:
            picture[row, column] += 1
    return picture


def assert_shows(universe, generation, expected):
    cells = expected.cells
    assert (universe.generation, universe.population) == (generation, counted(expected).population)
    assert universe.bounds == counted(expected).bounds
    assert listed(universe) == expected
    for box in (Box(-70, -35, 210, 110), Box(3, -1, 62, 18), Box(63, 15, 2, 2)):
        assert np.array_equal(universe.window(box), cells.window(box))


@pytest.mark.parametrize("case", CASES, ids=short)
def test_engines_agree_with_the_padded_kernel(case):
    pattern = soup(case)
    reference = launch(pattern, "padded")
    universes = [launch(pattern, engine) for engine in engines_for(pattern)]
    steps = [*STEPS[:5], 6] if case in FILES else STEPS  # HashLife is slow to learn a random rule
    for step, counting in zip(steps, itertools.cycle([False, True, True]), strict=False):
        census = reference.populations(step)
        expected = reference.snapshot()
        assert not step or census[-1] == counted(expected).population
        for universe in universes:
            if counting:
                assert universe.populations(step).tolist() == census.tolist()
            else:
                universe.advance(step)
            assert_shows(universe, reference.generation, expected)


def as_rle(pattern):
    """Golly centres a pattern on a board by the size in its header."""
    board = Box(0, 0, pattern.topology.width, pattern.topology.height)
    x, y = (0 if side else -20 for side in board[2:])
    grid = pattern.cells.window(Box(x, y, board.width or 40, board.height or 40))
    names = [prefix + letter for prefix in ["", *"pqrstuvwxy"] for letter in "ABCDEFGHIJKLMNOPQRSTUVWX"]
    symbols = "bo" if pattern.rule.states == 2 else [".", *names]
    body = "$\n".join("".join(symbols[state] for state in row) for row in grid.tolist())
    rule = rule_text(pattern.rule, pattern.topology)
    return f"x = {grid.shape[1]}, y = {grid.shape[0]}, rule = {rule}\n{body}!\n"


@golly.needs_golly
@pytest.mark.parametrize("case", CASES, ids=short)
def test_the_padded_kernel_agrees_with_golly(case):
    pattern = soup(case, seed=1)
    algorithm = golly.algorithm_for(pattern.rule)
    universe = launch(pattern, "padded")
    for generation in (1, 24):
        universe.advance(generation - universe.generation)
        assert golly.cropped(universe.snapshot().cells) == golly.run(
            as_rle(pattern), generation, algorithm, FILES.get(case.partition(":")[0])
        )


@pytest.mark.parametrize(
    ("case", "world"),
    [
        ("B3/S23", {}),
        ("B36/S125", {"births": (3, 6), "survivals": (1, 2, 5)}),
        ("B3/S23:T30,20", {"board": (30, 20)}),
        ("B3/S23:P30,20", {"board": (30, 20), "wrap": False}),
    ],
)
def test_the_padded_kernel_agrees_with_the_oracle(case, world):
    def living(cells):
        return set(zip(cells.xs.tolist(), cells.ys.tolist(), strict=True))

    pattern = soup(case)
    universe = launch(pattern, "padded")
    universe.advance(400)
    assert living(universe.snapshot().cells) == oracle.run(living(pattern.cells), 400, **world)


@pytest.mark.parametrize(
    "case",
    ["B3/S23", "B36/S23", "B3/S2-i34q", "23/3/3", "B03/S23"]
    + [f"B3/S23:{world}" for world in ("T128,64", "T100+7,70", "K90*,50", "C70,70", "S80", "T0,40", "P70,0")],
)
def test_engines_agree_while_parts_settle_and_wake(case):
    pattern = soup(case, seed=3, side=90)
    generations = 150 if case == "B03/S23" else 1200
    reference = launch(pattern, "padded")
    census = reference.populations(generations)
    for engine in engines_for(pattern):
        universe = launch(pattern, engine)
        universe.advance(generations - 101)
        assert universe.populations(101).tolist() == census[-101:].tolist()
        assert_shows(universe, generations, reference.snapshot())
    assert launch(pattern, "tiles").populations(generations).tolist() == census.tolist()


@pytest.mark.parametrize("case", ["B3/S23", "B03/S23", "345/2/4", "B3/S23:K70*,40"])
def test_auto_agrees_through_its_changes_of_engine(case, new_process, monkeypatch):
    monkeypatch.setattr(loading, "LOADING_NUMBA", 1_000_000)
    monkeypatch.setattr(auto, "WORK_BEFORE_TRIAL", 1000)
    monkeypatch.setattr(auto, "_WORK_TO_MOVE_A_CELL", 1)
    monkeypatch.setattr(auto, "_WORK_TO_SETTLE_A_CELL", 0)
    monkeypatch.setattr(auto, "_FAR_JUMP", 100)
    pattern = soup(case)
    universe, reference, used = launch(pattern), launch(pattern, "padded"), []
    for step, tiles_per_cell in [(1, 2), (4, 2), (60, 2), (130, 10**6), (3, 10**6), (5, 0), (7, 2)]:
        monkeypatch.setattr(auto, "_TILE_WORK_A_CELL", tiles_per_cell)
        if step == 130:
            monkeypatch.setattr(loading, "LOADING_NUMBA", 0)
            monkeypatch.setattr(auto, "_TRIAL_SHARE", 10**6)
            universe.advance(step)
            reference.advance(step)
        else:
            assert universe.populations(step).tolist() == reference.populations(step).tolist()
        assert_shows(universe, reference.generation, reference.snapshot())
        used.append(universe.engine)
    path = ["padded", "tiles"] if obstacle("hashlife", pattern) else ["padded", "tiles", "hashlife", "tiles"]
    assert [engine for engine, _ in itertools.groupby(used)] == path


@pytest.mark.parametrize("engine", ENGINES)
class TestEveryEngine:
    @pytest.mark.parametrize("shift", [0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 40, 61, 62, 63, 100])
    def test_pools_into_aligned_blocks(self, engine, shift):
        near, far = soup("B3/S23", side=90).cells, soup("B3/S23").cells.moved(-9000, 20000)
        cells = Cells.of(np.append(near.xs, far.xs), np.append(near.ys, far.ys))
        universe = launch(BasePattern(cells), engine)
        universe.advance(3)
        later = listed(universe).cells
        for blocks in (Box(-9, -7, 20, 15), Box(0, -1, 1, 1), Box(-1, 0, 3, 2)):
            picture = universe.pooled(blocks, shift)
            assert picture.dtype == np.float32
            assert np.array_equal(picture, pooled_by_hand(later, blocks, shift))

    def test_sees_nothing_in_empty_or_distant_boxes(self, engine):
        universe = launch(soup("B3/S23"), engine)
        assert universe.window(Box(0, 0, 0, 5)).shape == (5, 0)
        assert universe.pooled(Box(0, 0, 4, 0), 2).shape == (0, 4)
        for far in (2**61, -(2**63), 10**30):
            assert not universe.window(Box(far, 0, 3, 3)).any()
            assert not universe.pooled(Box(0, far, 3, 3), 20).any()

    def test_runs_an_empty_world(self, engine):
        universe = launch(BasePattern(Cells.of()), engine)
        universe.advance(40)
        assert universe.populations(3).tolist() == [0, 0, 0]
        assert_shows(universe.copy(), 43, BasePattern(Cells.of()))

    @pytest.mark.parametrize(("dx", "dy"), [(2**59 + 3, -(2**59) - 5), (-(2**60) + 100, 2**60 - 100)])
    def test_is_exact_far_from_the_origin(self, engine, dx, dy):
        pattern = soup("B3/S23")
        home, away = launch(pattern, "padded"), launch(BasePattern(pattern.cells.moved(dx, dy)), engine)
        home.advance(37)
        away.advance(37)
        assert listed(away).cells == home.snapshot().cells.moved(dx, dy)
        assert np.array_equal(away.window(away.bounds), home.window(home.bounds))

    def test_copies_are_independent(self, engine):
        first = launch(soup("B36/S23"), engine)
        first.advance(5)
        before, second = listed(first), first.copy()
        second.advance(70)
        assert_shows(first, 5, before)
        first.advance(70)
        assert_shows(second, 75, listed(first))

    def test_takes_numpy_integers(self, engine):
        universe = launch(soup("B3/S23"), engine)
        universe.advance(np.int64(3))
        universe.populations(np.int32(2))
        assert universe.generation == 5
        assert universe.pooled(Box(*np.array([-1, -1, 2, 2])), np.int64(6)).sum() == universe.population

    def test_refuses_what_is_past_the_limits(self, engine):
        universe = launch(soup("B3/S23"), engine)
        for request, words in [
            (lambda: universe.advance(-1), "backwards"),
            (lambda: universe.advance(MAX_GENERATION + 1), "past the limit"),
            (lambda: universe.populations(10**12), "past the limit"),
            (lambda: universe.window(Box(0, 0, 10**6, 10**6)), "limit"),
            (lambda: universe.pooled(Box(0, 0, -1, 4), 1), "window of -1x4"),
        ]:
            with pytest.raises(LifeanimError, match=words):
                request()
        assert universe.generation == 0

    def test_refuses_to_pass_the_largest_coordinate(self, engine):
        glider = Cells.of([1, 2, 0, 1, 2], [0, 1, 2, 2, 2]).moved(MAX_COORDINATE - 12, 0)
        universe = launch(BasePattern(glider), engine)
        universe.advance(40)
        assert universe.bounds == Box(MAX_COORDINATE - 2, 10, 3, 3)
        with pytest.raises(LifeanimError, match="limit on coordinates"):
            universe.advance(4)


@pytest.mark.parametrize(
    "case", ["B3/S23", "B03/S23", "345/2/4", "B017/S1:T20+3,20", "tree4-2", "tree8-6", "B36/S23History"]
)
def test_a_snapshot_carries_on_in_any_engine(case):
    pattern = soup(case)
    reference = launch(pattern, "padded")
    reference.advance(20)
    for first, second in itertools.product(engines_for(pattern), repeat=2):
        universe = launch(pattern, first)
        universe.advance(7)
        universe = launch(universe.snapshot(), second)
        universe.advance(13)
        assert listed(universe) == reference.snapshot()


@pytest.mark.parametrize(
    "case", ["345/2/4:T70,20", "B3/S23:S20", "345/2/4", "B3/S23History", f"{BOSCO}:T30,20"]
)
def test_pooling_counts_dying_cells_and_no_marks_or_padding(case):
    for engine in engines_for(soup(case)):
        universe = launch(soup(case), engine)
        universe.advance(5)
        for shift in (0, 2, 13):
            blocks, cells = Box(-2, -2, 80, 30), counted(listed(universe))
            assert np.array_equal(universe.pooled(blocks, shift), pooled_by_hand(cells, blocks, shift))
