"""A user's own model in the window: playing it as it is recorded, drawing on it, and its parameters."""

from itertools import count
from pathlib import Path

import numpy as np
import pytest
from media import cells_of, frames
from window_user import User, check_command, save_and_wait

import lifeanim as la
from lifeanim.models.files import built_in_models
from lifeanim.viewer.window.parameters import nudged
from lifeanim.viewer.window.playing import model_player

DRIFT = """\
import numpy as np

def drift(rng, density=0.3, stride=1, down=False):
    board = (rng.random((20, 40)) < density).astype(int)
    while True:
        yield board
        board = np.roll(board, stride, axis=0 if down else 1)
"""
NOISE = np.random.default_rng(1).random((6, 20, 30))


def drifted(generation, density=0.3, stride=1, down=False, seed=1):
    board = np.random.default_rng(seed).random((20, 40)) < density
    return cells_of(np.roll(board, generation * stride, axis=0 if down else 1))


def open_drift(**options):
    Path("drift.py").write_text(DRIFT)
    return User("drift.py", watch=True, seed=1, frames=5, **options)


def walkers():
    for n in range(6):
        yield la.Board(np.eye(9), [(n, 2), (4, n)], ["well", "ill"], {"mood": n / 3})


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (lambda: (NOISE * 3).astype(int), {"states": "empty,tree,fire", "graph": True, "caption": "{fire}"}),
        (lambda: NOISE, {"legend": True}),
        (lambda: {"u": NOISE, "v": NOISE - 0.5}, {"legend": True}),
        (lambda: NOISE[0, :6] > 0.5, {"time_axis": 0, "legend": True}),
        (lambda: np.stack([NOISE, NOISE**2, 1 - NOISE], axis=-1), {}),
        (walkers, {"legend": True, "graph": True, "title": "{mood:.2f}", "smooth": True, "step": "1/2"}),
        (lambda: "wireworld-xor", {"legend": True, "graph": True, "caption": "{generation}", "frames": 6}),
    ],
)
def test_the_window_shows_all_that_a_film_does(source, options):
    user = User(source(), size="800x500", **options)
    if job := getattr(user.player, "_job", None):
        job.wait(None)
        user.look()
    for frame in la.animate(source(), size="800x500", **options).frames():
        assert np.array_equal(user.picture(), frame.rgb())
        user.play(1)


def test_an_endless_model_plays_before_it_is_recorded_and_its_scale_grows_with_it(monkeypatch):
    for name in ("OPENING_SECONDS", "PAUSED_SECONDS"):
        monkeypatch.setattr(model_player, name, 0)
    made = []

    def rising():
        for generation in count():
            made.append(generation)
            yield np.arange(20.0).reshape(4, 5) * (generation + 1) / 7

    user = User(rising, legend=True, graph=True, theme="gray", caption="{generation}: {mean}")
    assert len(made) < 9
    user.go_to(400)
    (ramp,) = user.player.drawer.simulation.scale.key
    assert user.generation == 400 and 19 * 401 / 7 <= ramp.high < 19 * 410 / 7
    assert user.player.picture.main_value == pytest.approx(9.5 * 401 / 7)
    before = user.picture()
    user.keys("t", "]", "home")
    assert made == list(range(len(made))) and not np.array_equal(user.picture(), before)


def boards(count):
    for number in range(count):
        yield np.eye(8, k=number - 4, dtype=int)


@pytest.mark.parametrize("make", [boards, lambda count: np.array(list(boards(count)))])
def test_a_recorded_run_ends_at_its_last_board_and_cannot_be_edited(make):
    user = User(make(9))
    user.play(500)
    assert (user.generation, user.player.running, user.player.end) == (8, False, 8)
    user.go_to(2)
    for edit in (lambda: user.keys("r"), lambda: (user.keys("d"), user.drag((400, 200)))):
        edit()
        assert "cannot be changed" in user.notice
        assert user.cells() == cells_of(np.eye(8, k=-2))


def test_a_key_that_follows_a_refused_stroke_at_once_still_acts():
    user = User(boards(9))
    user.keys("d")
    user.controls.press(1, (400, 200))
    user.keys("right")
    assert "cannot be changed" in user.notice and user.generation == 1


def test_a_step_function_runs_on_from_what_is_drawn():
    user = User(np.zeros((40, 80), int), rule=lambda board: np.roll(board, 1, axis=1), cell=10)
    user.keys("right")
    user.drag((55, 35))
    user.play(7)
    assert (user.generation, user.cells()) == (8, {(12, 3)})


def test_on_floats_the_pencil_and_a_stamp_put_the_highest_value():
    user = User(np.full((40, 80), 0.25), rule=lambda board: board / 2, cell=10, value_range=(0, 1))
    user.drag((55, 35))
    user.paste("2o!")
    user.drag((205, 105))
    user.keys("right", "s")
    assert cells_of(np.load("lifeanim-1.npy") == 0.5) == {(5, 3), (19, 10), (20, 10)}


def test_an_error_in_a_step_function_is_shown_and_play_stops():
    def step(board):
        return board + 1 if board[0, 0] < 5 else 1 / 0

    user = User(np.ones((4, 4), int), rule=step, frames=3)
    user.go_to(9)
    assert "ZeroDivisionError" in user.notice
    assert (user.generation, user.player.running) == (0, False)


def test_a_drawing_keeps_other_values_and_walls_and_is_exported_and_rescued():
    board = np.where(np.eye(40, 80), np.nan, NOISE[0, 0, 0] * np.arange(80))
    user = User(board, rule=lambda cells: cells + 0, cell=10, caption="{generation}", frames=9)
    user.go_to(3)
    user.drag((5, 5), (25, 5))
    user.mark(4, 5)
    user.export()
    assert len(frames("lifeanim-1.gif")) == 2 and not any("render" in line for line in user.said)
    user.session.close()
    board[0, 1:3] = board[0, -1]
    assert np.array_equal(np.load("lifeanim-2.npy"), board, equal_nan=True)


def test_a_state_is_drawn_by_its_name_and_the_rule_stays():
    user = User(np.ones((40, 80), int), rule=np.fliplr, states={-1: "down", 1: "up", 5: "odd"}, frames=2)
    user.keys("w", *"odd", "enter")
    user.drag((400, 200))
    user.keys("s", "u")
    assert np.count_nonzero(np.load("lifeanim-1.npy") == 5) == 1 and "its own rule" in user.notice


def test_a_value_with_no_name_stops_play_where_it_comes(monkeypatch):
    monkeypatch.setattr(model_player, "OPENING_SECONDS", 0)
    user = User(np.zeros((4, 4), int), rule=lambda board: board + 1, states="a,b,c,d")
    for _ in range(5):
        user.play(1)
    assert user.generation == 3 and "no name" in user.notice


def test_each_parameter_has_a_control_that_restarts_the_run_with_its_seed(cli):
    user = open_drift()
    user.play(3)
    user.click("parameter", key="stride", number=1)
    assert (user.generation, user.cells()) == (0, drifted(0))
    user.click("parameter", key="down")
    user.click("parameter", key="density", number=0)
    user.keys(*"lots", "enter")
    assert "must be of type float" in user.notice
    user.keys("ctrl+u", *"0.5", "enter", "right")
    assert user.cells() == drifted(1, 0.5, 2, True)
    user.export()
    assert "drift.py --seed 1 --params stride=2,down=True,density=0.5 " in user.said[0]
    check_command(user, cli)
    user.keys("P", *"seed", "enter", "7", "enter")
    assert user.cells() == drifted(0, 0.5, seed=7)
    user.keys("z")
    assert user.cells() == drifted(1, 0.5, 2, True)


@pytest.mark.parametrize(
    ("value", "lower", "higher"),
    [(0.01, 0.0099, 0.011), (2.269, 2.2, 2.3), (200, 190, 210), (10, 9, 11), (0, -1, 1), (0.0, -0.01, 0.01)],
)
def test_a_parameter_moves_in_its_second_digit(value, lower, higher):
    assert [nudged("x", value, up) for up in (False, True)] == [lower, higher]


def test_a_saved_model_is_reloaded_and_an_error_keeps_the_last_good_run():
    user = open_drift()
    user.click("parameter", key="stride", number=1)
    user.click("parameter", key="down")
    user.go_to(3)
    for fault, line in (("np.rol(", "line 7"), ("np.roll((", "line 7")):
        save_and_wait(user, "drift.py", DRIFT.replace("np.roll(", fault))
        assert f"drift.py, {line}" in user.notice and user.cells() == drifted(3, stride=2, down=True)
    save_and_wait(
        user, "drift.py", DRIFT.replace("0.3", "0.6").replace(", down=False", "").replace("down", "0")
    )
    assert (user.notice, user.cells()) == ("Reloaded drift.py.", drifted(3, 0.6, 2))


def test_the_catalogue_opens_a_built_in_model_whose_command_is_short(cli):
    user = User()
    user.keys("M")
    assert {one.label for one in user.session.picker.choices} == set(built_in_models())
    user.keys(*" traffic", "enter")
    user.mark(2, 4)
    user.export()
    assert user.said[0].startswith("lifeanim render traffic --seed") and len(user.said[0]) < 130
    check_command(user, cli)
