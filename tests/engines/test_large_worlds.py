import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import golly
import numpy as np
import psutil
import pytest
import random_rules

import lifeanim as la
from lifeanim.engines import ENGINES, auto, launch
from lifeanim.engines.compiled import tile_steps
from lifeanim.engines.hashlife.engine import HashLife
from lifeanim.engines.tiles import threads
from lifeanim.engines.tiles.engine import Tiles


def at(pattern, generation, engine="auto"):
    universe = launch(pattern, engine)
    universe.advance(generation)
    return universe


def test_acorn_in_the_far_future():
    assert at(la.load("acorn"), 10**15).population == 633


@golly.needs_golly
@pytest.mark.parametrize(
    ("file", "generation", "population"),
    [("metapixel-galaxy.mc.gz", 2**20, 6_835_194), ("metacatacryst.mc", 2**24, 17_647_153)],
)
def test_gollys_large_patterns(file, generation, population):
    assert at(la.load(golly.PATTERNS / "HashLife" / file), generation).population == population


@golly.needs_golly
@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
@pytest.mark.parametrize("rule", ["B3/S23", "B36/S23", "B3/S2-i34q"])
def test_a_long_run_agrees_with_golly(engine, rule, folder):
    la.animate("soup:70x70", seed=4, board="infinite", rule=rule).save("soup.rle")
    ours = at(la.load("soup.rle"), 3001, engine).snapshot().cells.expanded()
    assert golly.cropped(ours) == golly.run(Path("soup.rle"), 3001)


def test_hashlife_collects_garbage_within_its_cap():
    soup = la.load("soup:500x500", seed=1, board="infinite")
    cramped, roomy = HashLife(soup, memory=2**22), HashLife(soup)
    for universe in (cramped, roomy):
        universe.advance(5000)
    assert len(cramped._store.forest.nodes) < roomy._store.node_count
    assert cramped.snapshot() == at(soup, 5000, "tiles").snapshot()


@pytest.mark.parametrize("engine", [Tiles, HashLife])
def test_a_world_that_outgrows_its_memory_is_refused(engine):
    universe = engine(la.load("soup:30x30", seed=1, board="infinite", rule="Seeds"), memory=2**20)
    with pytest.raises(la.LifeanimError, match="earlier generation"):
        universe.advance(10**5)


@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4", "B3/S2-i34q"])
def test_threads_change_no_cell(rule, monkeypatch):
    monkeypatch.setattr(threads, "TILES_A_THREAD", 4)
    monkeypatch.setattr(threads, "_CORES", 3)
    workers, compute = set(), tile_steps.compute
    monkeypatch.setattr(
        tile_steps, "compute", lambda *part: workers.add(threading.get_ident()) or compute(*part)
    )
    soup = la.load("soup:200x150", seed=1, rule=rule)
    threaded, reference = launch(soup, "tiles"), launch(soup, "padded")
    assert np.array_equal(threaded.populations(60), reference.populations(60))
    assert threaded.snapshot() == reference.snapshot()
    assert len(workers) > 1


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S2-i34q"])
def test_work_follows_the_activity_and_not_the_box(rule):
    glider, block = la.load("glider", rule=rule), la.load("block", rule=rule)
    near, far = (Tiles(glider | block.moved(-distance, 0)) for distance in (128, 2**40))
    for universe in (near, far):
        universe.advance(4000)
    assert far.work == near.work
    assert far.population == 9


@pytest.mark.parametrize("options", [{"cell": 2}, {"size": "40x30"}, {"camera": "fit", "size": "90x60"}])
def test_the_engine_never_changes_a_pixel(options):
    films = [la.animate("acorn", step=61, frames=12, engine=engine, **options).frames() for engine in ENGINES]
    for first, *others in zip(*films, strict=True):
        assert all(np.array_equal(first.indices, other.indices) for other in others)


@pytest.mark.parametrize("engine", ["tiles", "hashlife"])
def test_ctrl_c_stops_a_run_that_would_never_end(engine):
    at(la.load("acorn"), 99, engine)  # so that the child has nothing to compile
    line = f"info soup:99x99 --seed 1 --rule B34/S34 --board infinite --start 10^9 --engine {engine}"
    program = f"import lifeanim.cli, lifeanim.engines.{engine}.engine; print(flush=True); lifeanim.cli.main()"
    with psutil.Popen([sys.executable, "-c", program, *line.split()], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            well_under_way = process.cpu_times().user + 0.5
            while process.poll() is None and process.cpu_times().user < well_under_way:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            if process.poll() is None:
                process.kill()


def test_a_far_jump_on_a_board_skips_whole_periods():
    glider = la.load("glider", board=(20, 21))
    assert at(glider, 10**12 + 3).snapshot() == at(glider, (10**12 + 3) % (4 * 20 * 21), "padded").snapshot()
    bosco = la.load("bosco")
    assert at(bosco, 166 * 10**12 + 7).snapshot() == at(bosco, 7).snapshot()


def test_a_far_jump_carries_a_ship_that_hashlife_cannot_run():
    bug, periods = la.load("bosco-bug"), 10**12
    assert at(bug, 6 * periods + 4).snapshot() == at(bug, 4, "padded").snapshot().moved(5 * periods, 0)
    with pytest.raises(la.LifeanimError, match="limit on coordinates"):
        at(bug.moved(2**59, 0), 10**18)


def test_a_pattern_too_large_to_move_is_hashed_from_its_start(monkeypatch):
    monkeypatch.setattr(auto, "MAX_CELLS", 1000)
    monkeypatch.setattr(auto, "WORK_BEFORE_TRIAL", 10**5)
    monkeypatch.setattr(auto, "_TRIAL_SHARE", 10**6)
    launch(pattern := la.load("spacefiller"), "hashlife").advance(
        1
    )  # so that neither engine has to be loaded
    universe = at(pattern, 0)
    launch(pattern, "tiles")
    universe.populations(500)
    assert (universe.engine, universe.population > 1000) == ("tiles", True)
    universe.advance(10**6)
    assert universe.population == at(pattern, 10**6 + 500, "hashlife").population


def test_auto_hashes_a_rule_table_but_gives_up_on_a_chaotic_one(monkeypatch):
    monkeypatch.setattr(auto, "WORK_BEFORE_TRIAL", 10**7)
    assert at(la.load("langtons-ant"), 10**15).bounds.width > 10**13
    soup = la.load("soup:40x40", seed=1, board="infinite", rule=random_rules.tree(8, 256))
    universe = at(soup, 30)
    assert universe.engine == "padded"
    assert universe.snapshot() == at(soup, 30, "padded").snapshot()


@pytest.mark.parametrize("name", ["spacefiller", "breeder"])
def test_auto_hashes_a_regular_pattern_that_is_filmed_in_middling_jumps(name):
    universe, reference = (launch(la.load(name), engine) for engine in ("auto", "hashlife"))
    for _ in range(10):
        universe.advance(2040)
    reference.advance(20400)
    assert (universe.engine, universe.population) == ("hashlife", reference.population)
