"""Every claim in the catalogue, checked by running the pattern."""

import pytest

import lifeanim as la
from lifeanim.engines import launch
from lifeanim.life.box import Box
from lifeanim.life.rule.names import plain_name
from lifeanim.sources import catalogue, load


def of_kind(*kinds):
    chosen = [entry for entry in catalogue.entries() if entry.kind in kinds]
    return pytest.mark.parametrize("entry", chosen, ids=lambda entry: entry.name)


def history(entry, generations):
    """The cells at each of these generations, as sets of (x, y, state)."""
    universe = launch(load(entry.name))
    for generation in generations:
        universe.advance(generation - universe.generation)
        cells = universe.snapshot().cells.expanded()
        yield set(zip(cells.xs.tolist(), cells.ys.tolist(), cells.states.tolist(), strict=True))


def moved(cells, dx, dy):
    return {(x + dx, y + dy, state) for x, y, state in cells}


def at_origin(cells):
    x, y, _ = min(cells)
    return moved(cells, -x, -y)


def test_there_are_fifty_classics_under_distinct_names():
    entries = catalogue.entries()
    names = [plain_name(name) for entry in entries for name in (entry.name, *entry.aliases)]
    assert len(entries) >= 50
    assert len(set(names)) == len(names)
    assert {entry.kind for entry in entries} == {
        *("still life", "oscillator", "spaceship", "gun", "puffer"),
        *("methuselah", "breeder", "spacefiller", "replicator", "seed"),
    }
    for entry in entries:
        pattern = load(entry.name)
        assert (pattern.name, pattern.rule.name, pattern.bounds[:2]) == (entry.name, entry.rule, (0, 0))


@of_kind("still life", "oscillator", "spaceship")
def test_it_first_repeats_at_its_period(entry):
    first, *between, last = history(entry, range(entry.period + 1))
    assert last == moved(first, *entry.displacement or (0, 0))
    assert at_origin(first) not in map(at_origin, between)
    assert (entry.kind == "spaceship") == any(entry.displacement or ())
    assert (entry.kind == "still life") == (entry.period == 1 and not entry.displacement)


@of_kind("gun")
def test_a_gun_repeats_and_leaves_gliders(entry):
    first, *between, last = history(entry, range(entry.period, 2 * entry.period + 1))
    assert first < last
    assert len(last - first) in (5, 10)
    assert not any(first <= cells for cells in between)


@of_kind("puffer")
def test_a_puffer_has_an_engine_that_repeats_and_leaves_a_trail(entry):
    """The engine is what lies in the pattern's first box, carried along at the claimed speed."""
    (dx, dy), box = entry.displacement, load(entry.name).bounds
    laps = range(1, 3) if entry.period > 1000 else range(4, 8)
    worlds = list(history(entry, [lap * entry.period for lap in laps]))
    engines = {
        frozenset((x, y) for x, y, _ in moved(world, -lap * dx, -lap * dy) if box.overlap(Box(x, y, 1, 1)))
        for lap, world in zip(laps, worlds, strict=True)
    }
    assert len(engines) == 1
    assert len(engines.pop()) >= 5
    assert len(worlds[-1]) > len(worlds[0])


@of_kind("methuselah")
def test_it_settles_at_its_lifespan_and_no_sooner(entry):
    worlds = list(history(entry, range(entry.lifespan - 1, entry.lifespan + 20)))
    ships_escape = worlds[-1] != worlds[-3]
    before, *settled = map(len, worlds) if ships_escape else worlds
    assert settled[2:] == settled[:-2]
    assert before != settled[1]


@of_kind("breeder", "spacefiller")
def test_growth_is_quadratic(entry):
    step = 960 if entry.kind == "breeder" else 48
    a, b, c, d = map(len, history(entry, range(step, 5 * step, step)))
    assert d - 2 * c + b == c - 2 * b + a > 0


@of_kind("replicator")
def test_a_replicator_becomes_two(entry):
    first, last = history(entry, [0, entry.period])
    if entry.name == "langtons-loop":  # the parent has turned to build its next copy upwards
        assert {cell for cell in last if cell[0] > 10} == moved(first, 11, 0)
    else:
        assert last == moved(first, -2, -2) | moved(first, 2, 2)


def test_the_ant_walks_as_langton_defined_and_builds_its_highway():
    entry = catalogue.find("Langton's ant")
    black, (x, y), (dx, dy), path = set(), (0, 0), (0, -1), []
    for _ in range(10_200 + entry.period):
        dx, dy = (dy, -dx) if (x, y) in black else (-dy, dx)
        black ^= {(x, y)}
        x, y = x + dx, y + dy
        path.append((x, y))
    (cells,) = history(entry, [len(path)])
    assert {(x, y) for x, y, state in cells if state in (1, 6, 7, 8, 9)} == black
    assert [cell[:2] for cell in cells if cell[2] > 1] == [(x, y)]
    assert path[-1 - entry.period] == (x - entry.displacement[0], y - entry.displacement[1])


def test_rule_30_has_its_known_middle_column():
    assert "".join(map(str, la.load("rule 30").after(15).to_array()[:, 15])) == "1101110011000101"
