"""With no length or step, each kind of pattern gets its own sort of film."""

from itertools import pairwise

import numpy as np
import oracle
import pytest
from media import live_cells
from scenery import inside, start_of, without_gliders

import lifeanim as la

# Hartmut Holzwart's boatstretcher.
WICKSTRETCHER = (
    "10bo$9b2o$9bobo3bo$13b2o$14bo2bo$12b2obo2bo$8b3ob2o4bo$7bo2bo4bo$6bo4bo4b2o$b2o3bo5bobob2o$2o4b2o9bo$"
    "2bo5bo9bo$5b2o2bo6b3o$3bob2o11bobo$3b2o4bo9b2o$2bo2bobo$8b2o2bo$4bo3b3obo$5b2o4b3o$14bo$13b2o!"
)
GLIDER = la.load("bo$2bo$3o!")
# Periods 46 and 15, which together take 690 generations, and 1,380 beside a mold.
LONG_PERIOD = la.load("twin-bees-shuttle") | la.load("pentadecathlon").moved(0, 25)


def shown(frame):
    """The live cells in a frame of one pixel a cell, at their places in the world."""
    return live_cells(frame.rgb(), 1, frame.view.x, frame.view.y)


def generations(source, **options):
    return [frame.generation for frame in la.animate(source, cell=1, theme="mono", **options).frames()]


@pytest.mark.parametrize(
    ("source", "period", "shift"),
    [
        ("gosper-gun", 30, (0, 0)),
        ("simkin-gun", 120, (0, 0)),
        ("blinker-puffer", 8, (-4, 0)),
        ("space-rake", 20, (10, 0)),
        (WICKSTRETCHER, 4, (-1, -1)),
        ("block-layer", 288, None),
        (LONG_PERIOD, 690, (0, 0)),
    ],
    ids=["gun", "slow gun", "puffer", "rake", "wickstretcher", "switch engine", "oscillator"],
)
def test_a_loop_shows_true_generations_and_the_one_after_its_last_is_its_first(source, period, shift):
    frames = list(la.animate(source, cell=1, theme="mono").frames())
    first, cells = frames[0], start_of(source)
    assert [frame.generation - first.generation for frame in frames] == list(range(period))
    cells = oracle.run(cells, first.generation)
    for frame in frames:
        assert shown(frame) == inside(cells, frame.view) != set()
        cells = oracle.step(cells)
    dx, dy = shift or la.identify(source).displacement
    assert {(x - dx, y - dy) for x, y in inside(cells, first.view.moved(dx, dy))} == shown(first)
    assert max(abs(frames[-1].view.x - first.view.x - dx), abs(frames[-1].view.y - first.view.y - dy)) <= 1


@pytest.mark.parametrize("source", ["blinker-puffer", "space-rake", WICKSTRETCHER])
def test_exhaust_streams_out_of_the_picture_and_the_engine_stays_inside(source):
    seen = np.any(
        [frame.rgb()[..., 1] for frame in la.animate(source, cell=1, theme="mono").frames()], axis=0
    )
    dx, dy = la.identify(source).displacement
    crossed = {(-1, 0): seen[:, 0], (1, 0): seen[:, -1], (0, -1): seen[0], (0, 1): seen[-1]}
    ahead = [x * dx + y * dy > 0 for (x, y), edge in crossed.items() if edge.any()]
    assert ahead and not any(ahead)


@pytest.mark.parametrize("source", ["gosper-gun", "space-rake"])
def test_start_picks_the_phase_of_a_loop(source):
    whole, later = generations(source), generations(source, start=7)
    assert len(later) == len(whole)
    assert later[0] % len(whole) == 7


@pytest.mark.parametrize(("extra", "step"), [([], 2), (["blinker"], 3), (["blinker", "pulsar"], 5)], ids=str)
def test_a_long_period_is_divided_by_a_step_that_freezes_no_small_part(extra, step):
    pattern = LONG_PERIOD | la.load("mold").moved(25, 22)
    for number, name in enumerate(extra):
        pattern |= la.load(name).moved(20 * number, 45)
    assert generations(pattern) == list(range(0, 1380, step))


def test_a_duration_times_a_loop_that_is_longer(folder):
    (saved,) = la.animate(LONG_PERIOD, cell=1, seamless=True, duration=5).save("a.gif")
    assert saved.seconds == pytest.approx(5, rel=0.15)
    shown_generations = generations(LONG_PERIOD, seamless=True, duration=5)
    assert shown_generations == [frame * 690 // saved.frames for frame in range(saved.frames)]


def test_a_pooled_ship_does_not_jump_at_the_seam():
    once = la.animate("sir-robin", seamless=True, size="64x64")
    length = len(list(once.frames()))
    frames = [frame.indices for frame in once.replace(frames=2 * length).frames()]
    assert np.array_equal(frames[:length], frames[length:])


def test_a_collision_opens_on_its_start_and_rests_on_its_result():
    collision = GLIDER | la.load("block").moved(12, 11)
    shown_generations, settled = generations(collision), la.identify(collision).settles_at
    fps = la.animate(collision)._clip.timing.fps
    assert shown_generations.count(0) >= fps
    assert sum(generation >= settled for generation in shown_generations) >= fps


def test_a_conduit_is_framed_on_itself_and_not_on_the_glider_that_left():
    options = la.load("herschel") | la.load("eater").moved(-25, 0) | la.load("beehive").moved(25, 0)
    *_, last = la.animate(options).frames()
    cells = oracle.run(start_of(options), last.generation)
    kept = without_gliders(cells)
    assert inside(kept, last.view) == kept != cells
    assert last.view.width < 1.3 * np.ptp([x for x, _ in kept])


def test_a_gun_that_destroys_a_still_life_is_shown_doing_so():
    gun = la.load("gosper-gun") | la.load("block").moved(33, 19)
    assert la.identify(gun).kind == "gun"
    assert generations(gun)[0] == 0


def test_a_gun_whose_block_is_still_forming_is_a_loop():
    gun = la.load("gosper-gun").to_array()
    gun[4, 0] = 0
    assert la.identify(gun, board="infinite").settles_at > 0
    assert len(generations(gun, board="infinite")) == 30


def test_a_methuselah_plays_to_its_end_at_a_rising_pace_as_the_camera_widens():
    animation = la.animate("r-pentomino", theme="mono")
    frames = [(frame.generation, frame.view) for frame in animation.frames()]
    steps = [b - a for (a, _), (b, _) in pairwise(frames) if b <= 1103]
    assert frames[-1][0] > 1103
    assert len(frames) <= 45 * animation._clip.timing.fps
    assert steps == sorted(steps)
    assert steps[0] == 1 < steps[-1]
    assert frames[-1][1].width >= 1.9 * frames[0][1].width
    cells, now = start_of("r-pentomino"), 0
    for generation, view in frames[::10]:
        cells, now = oracle.run(cells, generation - now), generation
        assert inside(without_gliders(cells), view) == without_gliders(cells)


@pytest.mark.parametrize("frames", [3, 4, 57, 160, 1000])
def test_a_methuselah_that_is_given_a_length_starts_slowly_and_ends_as_it_settles(frames):
    timeline = la.animate("r-pentomino", until="settled", frames=frames, cell=1)._clip.plan.timeline
    shown = list(timeline.generations())
    steps = np.diff(shown).tolist()
    assert (len(shown), shown[0], shown[-1]) == (frames, 0, 1103)
    assert steps[0] == 1 and steps == sorted(steps)


def test_a_seed_on_a_large_board_is_framed_on_its_action_unless_an_option_chooses_the_board():
    source = "x = 7, y = 3, rule = B3/S23:T400,400\n6bo$2o$bo3b3o!"  # the diehard
    frames = list(la.animate(source, theme="mono").frames())
    assert all(frame.view.width < 50 for frame in frames)
    assert all(np.count_nonzero(frame.cells) == frame.population for frame in frames)
    for chosen in ({"board": "400x400"}, {"camera": "fixed"}, {"cell": 1}, {"frames": 2}):
        assert next(la.animate(source, **chosen).frames()).view[2:] == (400, 400)


def test_growth_on_a_board_is_followed_from_close_up_until_it_fills_the_board():
    film = la.animate(
        "x = 5, y = 5, rule = B34/S34:P120,120\n2o2bo$b4o$obobo$3obo$bo2bo!", theme="mono"
    )._clip
    first, last = next(film.frames()), next(film.frames(film.timing.frame_count - 1))
    assert first.view.width < 70
    assert last.view[2:] == (120, 120) and last.population > 2000


@pytest.mark.parametrize(("source", "last"), [("acorn", 5206), ("rabbits", 17331), ("langtons-ant", 11000)])
def test_a_long_life_is_shown_to_its_end_within_45_seconds(source, last):
    timeline = la.animate(source)._clip.plan.timeline
    assert timeline.generation(timeline.frames - 1) >= last
    assert timeline.frames <= 45 * timeline.fps


@pytest.mark.parametrize("source", ["spacefiller", "rule-30"])
def test_growth_ends_on_its_whole_shape_filling_the_picture(source):
    *_, last = la.animate(source, theme="mono").frames()
    grown = la.load(source).after(last.generation)
    assert np.count_nonzero(last.cells) == grown.population
    assert max(grown.bounds[2:]) >= 300
    assert grown.bounds.area > 0.7 * last.view.area


def test_a_breeder_is_shown_until_it_has_tripled_and_a_lone_pooled_glider_is_bright():
    breeder, timeline = la.load("breeder"), la.animate("breeder")._clip.plan.timeline
    assert breeder.after(timeline.generation(timeline.frames - 1)).bounds.width >= 3 * breeder.bounds.width
    far = next(la.animate(GLIDER | GLIDER.moved(40_000, 40_000), frames=1).frames())
    assert far.rgb().max() > 220


def test_a_vast_pattern_that_hashlife_can_run_is_seen_to_move(caplog, monkeypatch):
    monkeypatch.setattr("lifeanim.direction.lookahead.GLANCE_LIMIT", 100)  # it finds nothing, so be quick
    block = la.load("block")
    far = GLIDER | block.moved(-9, 500_000) | block.moved(2_000_000, -9)
    film = la.animate(far, theme="mono")._clip
    first, last = (next(film.frames(number)).rgb() for number in (0, film.timing.frame_count - 1))
    gone, come = (np.argwhere((one > other).any(axis=2))[0] for one, other in ((first, last), (last, first)))
    assert min(come - gone) > 50
    assert "little will move" not in caplog.text


@pytest.mark.parametrize("source", ["blinker-puffer", "60o!", "2o$2o300$2o$2o!"])
def test_no_picture_on_the_plane_is_a_sliver(source):
    size = la.animate(source)._clip.size
    assert max(size) <= 3 * min(size)


@pytest.mark.parametrize("board", ["3x3", "1000x4", "5x9000", "2048x2048", "8000x8000"])
def test_a_picture_of_no_given_size_is_one_that_every_mp4_player_takes(board):
    width, height = la.animate("blinker", board=board, frames=2)._clip.size
    assert 48 <= width <= 4096
    assert 48 <= height <= 2304


def test_a_thin_board_keeps_its_cells_in_the_middle_of_the_added_room():
    frame = next(la.animate("blinker", board="1000x4", theme="mono", frames=1).frames())
    assert frame.view[2:] == (1000, 4)
    assert {y for _, y in live_cells(frame.rgb())} <= set(range(22, 26)) and len(live_cells(frame.rgb())) == 3
