"""The buttons, the keys and the layout, at any size."""

import logging
import random
import subprocess
import time
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.backend_bases import KeyEvent, MouseEvent, TimerBase
from window_user import User

import lifeanim as la
from lifeanim.viewer import showing
from lifeanim.viewer.window import background, toolkits
from lifeanim.viewer.window.commands import ACTIONS
from lifeanim.viewer.window.controls import LEFT, MIDDLE, RIGHT


@pytest.mark.parametrize("size", [(640, 480), (1280, 800), (320, 240), (2560, 1600)])
def test_every_button_is_in_the_window_and_none_hides_another(size):
    user = User(rule="WireWorld")
    user.resize(*size)
    buttons = {target: pixel for target, pixel in user.targets().items() if target.kind == "key"}
    assert {" ", "i", "O", "e", "E", "c", "u", "B", "w", "ctrl+o", "?"} <= {one.key for one in buttons}
    for target, pixel in buttons.items():
        assert target.key in ACTIONS and target.tip
        assert user.screen.target_at(pixel) == target and pixel < size and pixel[1] < size[1]


def test_the_text_grows_on_request_and_on_a_large_screen():
    user = User()
    user.resize(1280, 720)
    user.keys("ctrl++", "ctrl++")
    assert user.screen.picture_box.y == 53
    user.keys("ctrl+0")
    user.resize(1920, 1080)
    assert user.screen.picture_box.y == 63


@pytest.mark.parametrize("key", ["q", "tab", "f5", "ctrl+p", "delete", "m", "w", "ctrl+c", "y"])
def test_a_key_with_nothing_to_do_says_so(key):
    user = User()
    user.keys("escape")
    before = user.screenshot()
    user.keys(key)
    assert not np.array_equal(user.screenshot(), before)


@pytest.mark.parametrize("seed", range(10))
def test_any_input_in_any_order_leaves_a_window_that_draws(seed):
    chance = random.Random(seed)
    source, options = [
        ("b!", {}),
        ("glider", {"caption": "{generation}", "graph": True}),
        ("soup:30x20", {"seed": 1, "rule": "B03/S23", "transparent": True, "frames": 9}),
        ("acorn", {"rule": "B3/S23:T30,0", "camera": "fit", "frames": 9}),
        ("soup:30x20", {"seed": 1, "rule": "B2/S34H", "envelope": True, "frames": 9}),
        (iter(np.eye(9)[:, None] * np.ones((9, 1))), {}),
        (np.eye(9), {"rule": np.rot90, "frames": 9}),
        (la.animate("glider", frames=9, cell=2).map(lambda frame: frame.rgb()), {}),
        ("sir", {"seed": 1, "params": "size=20", "frames": 9}),
        ({"u": np.arange(48.0).reshape(3, 4, 4), "v": np.ones((3, 4, 4))}, {"legend": True}),
    ][seed % 10]
    user = User(source, **options)
    names = [key for key in ACTIONS if key.lower() not in ("e", "ctrl+e") and not key.isdigit()]
    for _ in range(20):
        user.resize(chance.choice([1, 90, 400, 400]), chance.choice([1, 300, 300]))
        pixel = (chance.randrange(-50, 450), chance.randrange(-50, 350))
        user.keys(chance.choice(names), chance.choice(["enter", "escape"]))
        user.controls.scroll(chance.choice([0, 0, 0, 2, -2, -10]), pixel)
        user.drag_in_window(pixel, pixel[::-1], button=chance.choice([LEFT, MIDDLE, RIGHT]))
        user.session.saver.cancel()
        user.play(chance.randrange(3))
        assert user.screenshot()[..., 3].min() == 255


def test_a_large_picture_opens_in_a_window_that_fits_the_screen():
    window = showing.open_window(la.animate("soup:112x120", seed=1, cell=8, frames=2)._clip)
    width, height = window.figure.bbox.size
    window.tick()
    assert width <= 1280 and height <= 740
    assert window.session.player.view.cells.overlap(la.load("soup:112x120", seed=1).bounds)[2:] == (112, 120)
    window.close()
    pyplot.close(window.figure)


def test_the_pointer_may_move_over_a_choice_that_typing_has_just_removed():
    user = User()
    user.keys("c")
    card = next(
        pixel for target, pixel in user.targets().items() if target.kind == "choice" and target.number == 5
    )
    for letter in "copperhead":
        user.controls.key(letter)
    user.controls.move(card)
    user.look()
    user.keys("enter")
    assert user.session.editor.stamp.name == "copperhead"


@pytest.mark.parametrize(("key", "closes"), [("escape", False), ("ctrl+q", True), ("cmd+w", True)])
def test_esc_or_closing_cancels_a_slow_job(key, closes, monkeypatch):
    monkeypatch.setattr(background, "NOTICEABLE_SECONDS", -1)
    window = showing.open_window(la.animate("glider", frames=2)._clip)
    canvas, waiter = window.figure.canvas, window.session.waiter
    canvas.draw()
    waiter.meanwhile = lambda: canvas.callbacks.process("key_press_event", KeyEvent("", canvas, key))
    with pytest.raises(background.Cancelled):
        waiter.run("Waiting", lambda _: time.sleep(5))
    window.tick()
    assert pyplot.fignum_exists(window.figure.number) != closes
    window.close()
    pyplot.close(window.figure)


def test_a_warning_shows_during_the_wait_that_it_explains(monkeypatch):
    monkeypatch.setattr(background, "NOTICEABLE_SECONDS", 0)
    window = showing.open_window(la.animate("glider", frames=2)._clip)
    window.figure.canvas.draw()
    notices, deadline = window.session.notices, time.monotonic() + 10

    def work(_):
        logging.getLogger("lifeanim").warning("Compiling.")
        while not notices.current and time.monotonic() < deadline:
            time.sleep(0.01)
        return notices.current

    assert window.session.waiter.run("Waiting", work).text == "Compiling."
    window.close()
    pyplot.close(window.figure)


def test_one_timer_runs_where_a_timer_cannot_be_restarted(monkeypatch):
    running = []

    class MacTimer(TimerBase):
        """Each start schedules one more, and only the last can be stopped."""

        ticket = None

        def _timer_start(self):
            self.ticket = object()
            running.append(self.ticket)

        def _timer_stop(self):
            running[:] = [ticket for ticket in running if ticket is not self.ticket]

    monkeypatch.setattr("matplotlib.backend_bases.FigureCanvasBase._timer_cls", MacTimer)
    window = showing.open_window(la.animate("b!", board="80x40", cell=10)._clip)
    canvas = window.figure.canvas
    for across in range(5, 200, 10):
        name = "motion_notify_event" if across > 5 else "button_press_event"
        canvas.callbacks.process(name, MouseEvent(name, canvas, across, 300, 1))
        assert len(running) == 1
        window.tick()
    assert (window.session.player.picture.main_value, len(running)) == (20, 1)
    window.close()
    pyplot.close(window.figure)
    assert not running


def test_a_mac_asks_its_own_programs_for_the_clipboard_and_a_file(monkeypatch):
    outputs = {"pbpaste": "3o!", "osascript": "/Users/me/a b.rle\n"}

    def run(command, input, **_):
        if command == ("pbcopy",):
            outputs["pbpaste"] = input
        return SimpleNamespace(stdout=outputs.get(command[0], ""))

    monkeypatch.setattr(subprocess, "run", run)
    mac = toolkits.toolkit_for(
        SimpleNamespace(canvas=SimpleNamespace(required_interactive_framework="macosx"))
    )
    mac.set_clipboard("2o$2o!")
    assert (mac.clipboard(), mac.choose_file()) == ("2o$2o!", "/Users/me/a b.rle")
    outputs["osascript"] = ""
    assert mac.choose_file() is None


@pytest.mark.parametrize(
    ("framework", "platform", "step", "angle", "events"),
    [
        ("tk", "linux", 1, 0, 1),
        ("tk", "darwin", 1 / 120, 0, 1),
        ("qt", "darwin", 4, 8, 15),
        ("macosx", "darwin", 1, 0, 9),
    ],
)
def test_one_notch_is_one_step_in_each_toolkit(framework, platform, step, angle, events, monkeypatch):
    user = User()
    toolkit = toolkits.toolkit_for(
        SimpleNamespace(canvas=SimpleNamespace(required_interactive_framework=framework))
    )
    monkeypatch.setattr(
        toolkits,
        "sys",
        SimpleNamespace(platform=platform, modules={"tkinter": SimpleNamespace(TkVersion=8.6)}),
    )
    monkeypatch.setattr(toolkits, "perf_counter", iter(np.arange(0, 1, 0.01)).__next__)
    event = SimpleNamespace(
        step=step, guiEvent=SimpleNamespace(angleDelta=lambda: SimpleNamespace(y=lambda: angle))
    )
    for _ in range(events):
        user.controls.scroll(toolkit.notches(event), (400, 200))
    assert user.player.view.zoom == 12
