import math
import re

import golly
import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of

import lifeanim as la
from lifeanim.analysis import examine
from lifeanim.analysis.action import find_action
from lifeanim.analysis.rhythm import find_rhythm, steady_from
from lifeanim.engines import launch
from lifeanim.sources import catalogue


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("block", ("still life", 1, (0, 0), 0)),
        ("2o$o!", ("still life", 1, (0, 0), 1)),
        ("blinker", ("oscillator", 2, (0, 0), 0)),
        ("bo$2bo$3o!", ("spaceship", 4, (1, 1), 0)),
        ("b!", ("empty", 1, (0, 0), 0)),
        ("diehard", ("empty", 1, (0, 0), 130)),
        ("gosper-gun", ("gun", 30, (0, 0), 0)),
        ("r-pentomino", ("ash", 2, (0, 0), 1103)),
        ("acorn", ("ash", 2, (0, 0), 5206)),
        ("blinker-puffer", ("puffer", 8, (-4, 0), 0)),
        ("space-rake", ("rake", 20, (10, 0), 0)),
        ("block-layer", ("puffer", 288, (-24, -24), 197)),
        ("noahs-ark", ("puffer", 1344, (-112, -112), 1264)),
        ("puffer-train", ("puffer", 140, (0, -70), 5531)),  # its pulsars give the population a rhythm of 420
    ],
)
def test_known_endings(source, expected):
    assert la.identify(source) == la.Ending(*expected)


@pytest.mark.parametrize("entry", [e for e in catalogue.entries() if e.period], ids=lambda entry: entry.name)
def test_a_catalogue_pattern_gets_its_period_or_is_unknown_but_never_wrong(entry):
    ending = la.identify(entry.name, limit=600)
    if entry.kind in ("still life", "oscillator", "spaceship", "gun"):
        assert (ending.kind, ending.period) == (entry.kind, entry.period)
    elif ending.kind != "unknown":
        assert (entry.kind, ending.period, ending.displacement) == (
            "puffer",
            entry.period,
            entry.displacement,
        )
    if entry.kind == "spaceship":
        assert ending.displacement == entry.displacement


@pytest.mark.parametrize("seed", range(25))
def test_a_soup_on_a_board_settles_where_the_oracle_first_repeats(seed):
    wrap = seed % 3 > 0
    options = {"seed": seed, "edges": "wrap" if wrap else "dead"}
    cells, seen = cells_of(la.load("soup:14x11", **options).to_array()), {}
    while frozenset(cells) not in seen:
        seen[frozenset(cells)] = len(seen)
        cells = oracle.step(cells, board=(14, 11), wrap=wrap)
    first = seen[frozenset(cells)]
    ending = la.identify("soup:14x11", **options)
    assert (ending.settles_at, ending.period) == (first, len(seen) - first)


@pytest.mark.parametrize("seed", range(20))
def test_a_soup_on_the_plane_keeps_to_its_ending_long_after(seed):
    pattern = la.load("soup:10x10", seed=seed, board="infinite")
    ending = la.identify(pattern)
    universe = launch(pattern)
    populations = np.append(universe.population, universe.populations(ending.settles_at + 3000))
    settled = populations[ending.settles_at :]
    assert np.array_equal(settled[ending.period :], settled[: -ending.period])
    if ending.kind == "ash":
        assert populations[ending.settles_at - 1] != populations[ending.settles_at - 1 + ending.period]


def test_a_glider_that_is_still_on_its_way_to_a_block_is_no_ash():
    doomed = la.load("glider") | la.load("block").moved(300, 301)
    assert la.identify(doomed, limit=500).kind == "unknown"
    assert la.identify(doomed).settles_at > 1100


def test_two_gliders_that_will_meet_are_no_ash():
    pair = la.load("bo$2bo$3o!") | la.load("bo$o$3o!").moved(601, 0)
    assert la.identify(pair, limit=500).kind == "unknown"


def test_two_gliders_that_part_are_ash():
    assert la.identify(la.load("bo$2bo$3o!").moved(10, 0) | la.load("bo$o$3o!")).kind == "ash"


def test_a_gun_that_fires_at_a_distant_block_is_not_yet_a_gun():
    gun = la.load("gosper-gun")
    universe = launch(gun)
    universe.advance(1500)
    ahead = universe.bounds
    assert la.identify(gun | la.load("block").moved(ahead.right, ahead.bottom), limit=1000).kind == "unknown"


def test_a_glider_on_a_torus_repeats_when_it_has_come_round():
    assert la.identify("glider", board="10x6") == la.Ending("oscillator", 120, (0, 0), 0)


def test_a_blinker_that_hides_behind_a_constant_population_is_found():
    assert la.identify(la.load("blinker") | la.load("pulsar").moved(20, 0)).period == 6


def test_nothing_found_within_the_limit_is_unknown():
    assert la.identify("r-pentomino", limit=1000) == la.Ending("unknown")


def test_the_action_leaves_out_a_glider_that_is_leaving_but_not_one_that_is_coming():
    block, glider = la.load("block"), la.load("bo$2bo$3o!")
    assert cells_of(glider.to_array()) == GLIDER
    assert find_action(launch(block | glider.moved(50, 50))).box == block.bounds
    assert find_action(launch(block | glider.moved(-50, -50))).box.x <= -50


def test_an_explosion_is_given_up_long_before_the_limit():
    assert la.identify("soup:100x100", seed=3, rule="Seeds", board="infinite").kind == "unknown"


def test_a_population_that_swings_more_with_each_ship_has_a_rhythm():
    generations = np.arange(400)
    populations = 50 + generations // 46 * np.where(generations % 2, 12, 9)
    populations[:17] += 1
    assert find_rhythm(populations, may_grow=True) == 46
    assert steady_from(populations, 46) == 17


def test_a_ship_that_will_cross_a_stream_yet_to_be_fired_delays_the_ending():
    pattern = la.load("gosper-gun") | la.load("copperhead").moved(60, 200)
    assert la.identify(pattern, limit=1000).kind == "unknown"
    assert la.identify(pattern).settles_at > 1300


def test_a_puffer_that_has_yet_to_reach_a_block_is_no_puffer():
    doomed = la.load("blinker-puffer") | la.load("block").moved(-400, 3)
    assert la.identify(doomed, limit=600).kind == "unknown"


def test_a_rake_that_a_ship_will_meet_head_on_is_no_rake():
    doomed = la.load("space-rake") | la.load("lwss").moved(1000, 1)
    assert la.identify(doomed, limit=600).kind == "unknown"


def test_two_engines_that_part_are_no_puffer():
    puffer = la.load("blinker-puffer")
    assert la.identify(puffer | puffer.flipped().moved(40, 0), limit=1000).kind == "unknown"
    assert la.identify(puffer | la.load("gosper-gun").moved(40, 40), limit=1000).kind == "unknown"


@pytest.mark.parametrize("name", ["blinker-puffer", "space-rake", "block-layer"])
@pytest.mark.parametrize("degrees", [0, 90])
def test_a_moving_core_comes_back_under_the_oracle(name, degrees):
    pattern = la.load(name).rotated(degrees)
    ending = la.identify(pattern)
    dx, dy = ending.displacement
    before = oracle.run(cells_of(pattern.to_array()), ending.settles_at + 2 * ending.period)
    after = {(x - dx, y - dy) for x, y in oracle.run(before, ending.period)}
    front = max(x * dx + y * dy for x, y in before) - dx * dx - dy * dy
    assert {(x, y) for x, y in before if x * dx + y * dy >= front} == {
        (x, y) for x, y in after if x * dx + y * dy >= front
    }
    assert len(after) > len(before)


@golly.needs_golly
@pytest.mark.parametrize(
    ("file", "kind", "period"),
    [
        ("Guns/gun-p165mwss.rle", "gun", 165),
        ("Guns/vacuum-cleaner.rle", "gun", 138),
        ("Guns/period-52-glider-gun.rle", "gun", 52),
        ("Rakes/basic-rakes.rle", "rake", 240),
        ("Puffers/puffer-train.rle", "puffer", 140),
    ],
)
def test_settling_times_agree_with_the_populations_of_bgolly(file, kind, period):
    path = golly.PATTERNS / "Life" / file
    ending = la.identify(path)
    assert (ending.kind, ending.period) == (kind, period)
    lag = math.lcm(period, 84)  # also of the ships and the debris
    printed = golly.bgolly("-m", ending.settles_at + 3 * lag, "-i", 1, path)
    counts = np.array([int(n.replace(",", "")) for n in re.findall(r"^[\d,]+: ([\d,]+)", printed, re.M)])
    bends = counts[2 * lag :] - 2 * counts[lag:-lag] + counts[: -2 * lag]
    assert ending.settles_at == max(np.flatnonzero(bends), default=-1) + 1


def test_progress_is_told_of_the_generations_done():
    told = []
    examine(la.load("r-pentomino"), 5000, progress=lambda done, total: told.append((done, total)))
    assert told == sorted(set(told))
    assert len(told) > 5
    assert told[-1][0] > 1103
    assert told[-1][1] == 5000


def test_with_limited_effort_a_machine_that_pours_out_cells_is_soon_given_up():
    findings = examine(la.load("breeder"), effort=1e9)
    assert findings.ending.kind == "unknown"
    assert findings.populations.sum() < 1e8
