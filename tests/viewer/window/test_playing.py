"""Time in the window: playing, stepping, the timeline, the marks and the camera."""

import threading
from fractions import Fraction

import numpy as np
import oracle
import pytest
from window_user import User

import lifeanim as la
from lifeanim.engines import loading
from lifeanim.viewer.window import planning
from lifeanim.viewer.window.controls import MIDDLE
from lifeanim.viewer.window.playing import branch, runner
from lifeanim.viewer.window.playing.clock import SLACK, Clock
from lifeanim.viewer.window.playing.pattern_player import PatternPlayer
from lifeanim.viewer.window.playing.positions import step_at


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("soup:100x60", {"seed": 1, "cell": 8}),
        ("soup:100x60", {"seed": 1, "cell": 8, "start": 7, "step": "5/2", "rule": "345/2/4"}),
        ("acorn", {"size": "800x450", "step": 9, "theme": "ember"}),
        ("glider", {"size": "800x400", "camera": "track", "theme": "wiki"}),
        ("r-pentomino", {"camera": "fit", "theme": "mono"}),
        ("r-pentomino", {"size": "800x400", "envelope": True, "step": 3}),
        ("r-pentomino", {"size": "800x400", "rule": "LifeHistory"}),
        ("soup:60x50", {"seed": 1, "size": "800x400", "rule": "B2/S34H"}),
        ("acorn", {"size": "800x560", "caption": "{generation}", "title": "{rule}"}),
        ("glider", {"size": "800x400", "counts": True, "labels": [{"text": "A glider", "at": [1, 1]}]}),
        ("glider", {"size": "800x400", "smooth": True}),
    ],
)
def test_the_window_shows_the_frames_of_the_export(source, options):
    user = User(source, frames=20, **options)
    for frame in la.animate(source, frames=20, **options).frames():
        assert user.generation == frame.generation
        assert np.array_equal(user.picture(), frame.rgb())
        user.play(1)


def test_a_gun_opens_at_generation_0_and_runs_past_its_loop():
    user = User("gosper-gun")
    assert (user.generation, user.player.running) == (0, True)
    user.play(3000)
    assert (user.generation, user.player.picture.main_value, user.player.running) == (3000, 536, True)


def test_a_film_of_a_given_length_pauses_at_its_end_and_can_run_on():
    user = User("acorn", until=10)
    user.play(50)
    assert (user.generation, user.player.running) == (10, False)
    user.keys("enter")
    user.play(5)
    assert (user.generation, user.player.running) == (15, True)


@pytest.mark.parametrize("clear", ["r", "R"])
def test_enter_runs_space_toggles_and_r_clears(clear):
    user = User()
    user.drag((5, 5), (25, 5))
    states = []
    for key in ("enter", "enter", " ", " ", clear):
        user.keys(key)
        states.append(user.player.running)
    assert states == [True, True, False, True, False]
    assert user.cells() == set()


@pytest.mark.parametrize("options", [{}, {"envelope": True}])
def test_stepping_back_retraces_every_picture(options):
    user = User("soup:40x30", seed=2, frames=200, cell=2, **options)
    user.resize(160, 120)
    user.go_to(50)
    pictures = []
    for _ in range(30):
        pictures.append(user.picture())
        user.keys("right")
    for picture in reversed(pictures):
        user.keys("left")
        assert np.array_equal(user.picture(), picture)
    user.keys("home", "left")
    assert user.notice == "This is the start."


def test_a_step_is_a_change_of_generation_even_in_slow_motion():
    user = User("glider", step="1/8")
    user.keys("right", "right", "right", "left")
    assert user.generation == 2


def test_a_step_is_one_generation_where_the_film_hurries():
    user = User("r-pentomino")
    user.go_to(1001)
    assert step_at(user.player.timeline, user.player.position.frame) > 1
    seen = []
    for key in ("right", "right", "left", "left", "left"):
        user.keys(key)
        seen.append(user.generation)
    assert seen == [1002, 1003, 1002, 1001, 1000]


def test_any_generation_can_be_typed_clicked_or_dragged_to():
    user = User("r-pentomino", until=200, step=4)
    start = user.cells()
    user.go_to(77)
    assert (user.generation, user.cells()) == (77, oracle.run(start, 77))
    user.click("timeline")
    assert (user.generation, user.cells()) == (100, oracle.run(start, 100))
    middle = next(pixel for target, pixel in user.targets().items() if target.kind == "timeline")
    user.drag_in_window(middle, (5000, 0))
    assert user.generation == 200
    user.go_to("1e6")
    assert (user.generation, user.player.picture.main_value) == (1_000_000, 116)
    user.go_to("12x")
    assert user.session.notices.current.is_error and user.generation == 1_000_000


def test_the_timeline_holds_the_populations_ahead_of_the_player():
    user = User("r-pentomino", until=40)
    user.player._job.wait(None)
    assert user.player.curve(41).tolist() == [len(oracle.run(user.cells(), n)) for n in range(41)]


def test_play_loops_between_the_marks_which_can_be_dragged_and_removed():
    user = User("acorn", until=100)
    user.mark(10, 12)
    seen = []
    for _ in range(5):
        user.play(1)
        seen.append(user.generation)
    assert seen == [10, 11, 12, 10, 11]
    out = next(pixel for target, pixel in user.targets().items() if target.kind == "mark" and target.number)
    user.drag_in_window(out, (5000, 0))
    assert [mark.frame for mark in user.player.marked] == [10, 100]
    user.keys("x")
    assert (user.player.marked, user.player.looping) == (None, False)


def test_every_generation_stays_in_reach_in_bounded_memory(monkeypatch):
    monkeypatch.setattr(branch, "MOST_CELLS", 20)
    user = User("glider", board="9x9", frames=1)
    start = user.cells()
    for _ in range(10):
        user.play(64)
    assert user.player.branch.cells_held <= 25
    user.go_to(70)
    assert user.cells() == oracle.run(start, 70, board=(9, 9))


def test_a_cancelled_jump_leaves_the_window_where_it_was(monkeypatch):
    user, release = User("acorn", frames=9), threading.Event()
    user.go_to(3)
    before = user.cells()
    with monkeypatch.context() as patch:
        patch.setattr(runner.Runner, "reach", lambda *_: release.wait())
        patch.setattr(user.session.waiter, "meanwhile", lambda: user.session.waiter.job.cancel())
        user.go_to(5000)
        release.set()
    assert (user.notice, user.generation, user.cells()) == ("Cancelled.", 3, before)
    assert user.player.end == 8
    user.keys("right")
    assert user.cells() == oracle.step(before)


@pytest.mark.parametrize("keys", [(), ("]",), ("n",), ("+",)])
def test_a_pattern_plays_while_it_is_planned_and_takes_the_plan_unless_the_user_has_taken_over(
    keys, monkeypatch
):
    shot, release, plan = la.animate("diehard")._clip, threading.Event(), planning._planned
    monkeypatch.setattr(planning, "LONGEST_WAIT_SECONDS", 0)
    monkeypatch.setattr(
        planning, "_planned", lambda clip: (clip is not shot or release.wait()) and plan(clip)
    )
    stand_in, job = planning.plan_or_stand_in(shot)
    user = User(stand_in)
    user.session.await_plan(job)
    user.play(40)
    assert (user.generation, user.player.running) == (40, True)
    user.keys(*keys)
    before = user.generation, user.cells()
    release.set()
    job.wait(None)
    user.session.poll()
    user.look()
    assert (user.generation, user.cells(), user.player.running) == (*before, True)
    assert user.player.clip is (stand_in if keys else shot)


def test_the_wheel_keeps_the_cell_under_the_pointer():
    user = User()
    pointer = 205, 105 + user.screen.picture_box.y
    for notches in (1, 0.5, 0.5, 3, -4):
        user.controls.scroll(notches, pointer)
        assert user.screen.cell_at(pointer) == (20, 10)
    assert user.player.view.zoom == 12
    user.drag((300, 300), (180, 288), button=MIDDLE)
    user.drag((85, 93))
    assert user.cells() == {(20, 10)}
    user.keys("f")
    assert user.player.view.cells == (0, 0, 80, 40)


def test_a_camera_that_keeps_fitting_arrives_at_all_of_the_action():
    user = User("r-pentomino", frames=2, cell=20)
    user.keys("F")
    user.go_to(60)
    user.player.viewport._aim_at = 0
    user.look()
    user.player.viewport._glide(seconds=100)
    user.look()
    seen = user.player.view.cells
    assert all(seen.x <= x < seen.right and seen.y <= y < seen.bottom for x, y in user.cells())
    assert user.player.view.zoom >= 5


def test_theme_grid_and_speed_keys():
    user = User("glider", cell=10, frames=9)
    lined = user.player.picture.frame.indices
    user.keys("g")
    assert np.count_nonzero(user.player.picture.frame.indices) == 500 < np.count_nonzero(lined)
    user.keys("t", "+", "+", "-")
    assert (user.player.options.theme, user.player.fps) == ("aurora", 30)


def test_any_clip_plays_and_can_be_scrubbed():
    film = la.animate("glider", size="800x400", frames=12).map(lambda frame: 255 - frame.rgb())
    user, pictures = User(film), [frame.rgb() for frame in film.frames()]
    for number in (5, 11, 2):
        user.go_to(number)
        assert np.array_equal(user.picture(), pictures[number])
    user.keys("n")
    assert "finished film" in user.notice


def test_a_film_is_drawn_anew_for_the_size_of_the_window():
    film = la.sequence(la.card("Life", duration=1), la.animate("glider", frames=9), fade=0.2)
    user = User(film.replace(size="1600x800"))
    user.resize(800, 528)
    pictures = [frame.rgb() for frame in film.replace(size="800x400").frames()]
    for number in (22, 23, 18, 0):
        user.go_to(number)
        assert np.array_equal(user.picture(), pictures[number])


def test_a_reversed_film_plays_backwards():
    user = User("acorn", until=9, order="reverse")
    user.play(2)
    assert user.generation == 7


def test_the_clock_keeps_time_with_late_frames_and_owes_nothing_for_a_pause():
    clock, fps, played = Clock(), Fraction(60), 0
    clock.played(1, 0.001)
    for now in np.linspace(0, 10, 271):
        played += clock.due(now, fps)
    assert played == 600 - SLACK
    assert [clock.due(10, fps) for _ in range(SLACK + 1)] == [1] * SLACK + [0]
    assert clock.wait(10.01) == pytest.approx(1 / 60 - 0.01)
    assert clock.due(11, None) == clock.due(50, fps) == 0
    assert clock.due(50.02, fps) == 1


def test_the_clock_asks_no_more_of_a_slow_world_than_it_can_do():
    clock = Clock()
    clock.due(0, Fraction(1000))
    clock.played(1, 0.05)
    assert clock.due(1, Fraction(1000)) == 2


@pytest.mark.parametrize(("step", "stays_on_numpy"), [(10, True), (200, False)])
def test_play_loads_a_compiled_engine_only_if_frames_are_slow_without_it(
    new_process, monkeypatch, step, stays_on_numpy
):
    monkeypatch.setattr(loading, "LOADING_NUMBA", 30_000_000)
    monkeypatch.setattr(PatternPlayer, "_look_ahead", lambda player: None)
    user = User("soup:200x200", seed=1, cell=1, theme="mono", frames=1000, step=step)
    for _ in range(100):
        user.play(1)
    assert (user.player.drawer.runners[0].painter.world.engine == "padded") == stays_on_numpy
