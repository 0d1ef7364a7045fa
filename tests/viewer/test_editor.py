import random
import shlex
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import oracle
import pytest
from media import GLIDER, frames, live_cells, normalised

import lifeanim as la
from lifeanim.viewer import history
from lifeanim.viewer.clock import SLACK, Clock
from lifeanim.viewer.controls import BINDINGS, LEFT, MIDDLE, RIGHT, Controls
from lifeanim.viewer.editor import Editor
from lifeanim.viewer.saver import Saver
from lifeanim.viewer.window_renderer import WindowRenderer


def opened(source="b!", said=None, **options):
    if source == "b!":
        options = {"board": "80x40", "cell": 10} | options
    plan = la.animate(source, **options)._clip
    return Controls(Editor(plan), Saver(([] if said is None else said).append))


def cells(controls):
    held = controls.editor.pattern().cells.expanded()
    return set(zip(held.xs.tolist(), held.ys.tolist(), strict=True))


def drag(controls, *pixels, button=LEFT):
    controls.press(button, pixels[0])
    for pixel in pixels[1:]:
        controls.move(pixel)
    controls.release()


def keys(controls, *names):
    for name in names:
        controls.key(name)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("soup:100x60", {"seed": 1, "cell": 8}),
        ("soup:100x60", {"seed": 1, "cell": 8, "start": 7, "step": "5/2", "rule": "345/2/4"}),
        ("acorn", {"size": "800x450", "step": 9, "theme": "ember"}),
        ("glider", {"size": "800x400", "camera": "track", "theme": "wiki"}),
        ("r-pentomino", {"camera": "fit", "theme": "mono"}),
    ],
)
def test_the_window_shows_the_frames_of_the_export(source, options):
    editor = opened(source, frames=20, **options).editor
    for frame in la.animate(source, frames=20, **options).frames():
        assert editor.generation == frame.generation
        assert np.array_equal(editor.paint(), frame.indices)
        editor.play(1)


def test_a_gun_opens_at_generation_0_and_runs_past_its_loop():
    editor = opened("gosper-gun").editor
    assert (editor.generation, editor.running) == (0, True)
    editor.play(3000)
    assert (editor.generation, editor.population, editor.running) == (3000, 536, True)


def test_a_film_of_a_given_length_pauses_at_its_end_and_can_run_on():
    controls = opened("acorn", until=10)
    controls.editor.play(50)
    assert (controls.editor.generation, controls.editor.running) == (10, False)
    controls.key("enter")
    controls.editor.play(5)
    assert (controls.editor.generation, controls.editor.running) == (15, True)


@pytest.mark.parametrize("clear", ["r", "R"])
def test_enter_runs_space_toggles_and_r_clears(clear):
    controls = opened()
    drag(controls, (5, 5), (25, 5))
    states = []
    for key in ("enter", "enter", " ", " ", clear):
        controls.key(key)
        states.append(controls.editor.running)
    assert states == [True, True, False, True, False]
    assert cells(controls) == set()


def test_an_empty_board_shows_its_first_cell():
    controls = opened(theme="mono")
    drag(controls, (799, 399))
    assert live_cells(WindowRenderer(controls, 800, 1).frame().rgb()[:400], 10) == {(79, 39)}


def test_a_cell_drawn_while_running_is_seen_before_it_dies():
    controls = opened(theme="mono")
    drag(controls, (5, 5))
    controls.editor.play(1)
    assert cells(controls) == {(0, 0)}
    controls.editor.play(1)
    assert cells(controls) == set()


def test_a_fast_drag_leaves_no_gap_and_the_right_button_erases():
    controls = opened()
    drag(controls, (5, 5), (795, 215))
    line = sorted(cells(controls))
    assert (line[0], line[-1], len(line)) == ((0, 0), (79, 21), 80)
    assert all(b[1] - a[1] in (0, 1) for a, b in pairwise(line))
    drag(controls, (5, 5), (795, 215), button=RIGHT)
    assert cells(controls) == set()


def test_a_drag_off_the_board_draws_only_what_is_on_it():
    controls = opened()
    drag(controls, (25, 5), (-900, 5), None, (-900, 2000))
    assert cells(controls) == {(0, 0), (1, 0), (2, 0)}


def test_stepping_back_retraces_every_picture():
    controls = opened("soup:40x30", seed=2)
    pictures = []
    for _ in range(140):
        pictures.append(controls.editor.paint())
        controls.key("right")
    for picture in reversed(pictures):
        controls.key("left")
        assert np.array_equal(controls.editor.paint(), picture)
    controls.key("left")
    assert controls.notice == "This is the start."


def test_a_step_is_a_change_of_generation_even_in_slow_motion():
    controls = opened("glider", step="1/8")
    keys(controls, "right", "right", "right", "left")
    assert controls.editor.generation == 2


def test_home_returns_to_the_drawing():
    controls = opened()
    drag(controls, (5, 55), (95, 55))
    controls.editor.play(1)
    controls.key("home")
    drag(controls, (5, 55), (95, 55))
    controls.key("right")
    controls.editor.play(500)
    controls.key("home")
    assert (controls.editor.generation, cells(controls)) == (0, {(x, 5) for x in range(10)})


@pytest.mark.parametrize("change", ["r", "n"])
def test_a_clear_or_a_soup_is_undone_and_redone(change):
    controls = opened("acorn")
    controls.editor.play(70)
    before = cells(controls)
    controls.key(change)
    after = cells(controls)
    controls.key("ctrl+z")
    assert (controls.editor.generation, cells(controls)) == (70, before)
    controls.key("ctrl+Z")
    assert (controls.editor.generation, cells(controls)) == (0, after)
    assert after != before


def test_stepping_back_over_a_drawing_does_not_lose_it():
    controls = opened()
    controls.key("right")
    drag(controls, (5, 5))
    keys(controls, "left")
    assert cells(controls) == set()
    keys(controls, "z")
    assert cells(controls) == {(0, 0)}


def test_a_new_soup_names_itself():
    controls = opened(density=None)
    controls.key("n")
    source, _, seed = controls.notice.split()
    assert np.array_equal(controls.editor.pattern().to_array(), la.load(source, seed=seed).to_array())


def test_history_is_bounded_and_says_where_it_ends(monkeypatch):
    monkeypatch.setattr(history, "MOST_CELLS", 20)
    controls = opened("glider", board="9x9")
    for _ in range(10):
        controls.editor.play(64)
    assert len(controls.editor._history.checkpoints) == 4
    keys(controls, *["left"] * 200)
    assert controls.editor.generation == 7 * 64
    assert "History ends" in controls.notice
    for _ in range(30):
        controls.key("n")
    assert len(controls.editor._undo_stack._before) <= 2


def test_the_wheel_keeps_the_cell_under_the_pointer():
    controls = opened()
    for notches in (1, 0.5, 0.5, 3, -4):
        controls.scroll(notches, (205, 105))
        assert [int(c) for c in controls.editor.view.cell_at(205, 105)] == [20, 10]
    assert controls.editor.view.zoom == 12
    drag(controls, (300, 300), (180, 288), button=MIDDLE)
    drag(controls, (85, 93))
    assert cells(controls) == {(20, 10)}
    controls.key("f")
    assert controls.editor.view.cells == (0, 0, 80, 40)


def test_a_stamp_lands_at_the_pointer_turned_and_mirrored():
    controls = opened()
    keys(controls, "p", "o", "m")
    drag(controls, (205, 105))
    turned = normalised({(y, x) for x, y in GLIDER})
    assert cells(controls) == {(x + 19, y + 9) for x, y in turned}
    keys(controls, "escape")
    drag(controls, (5, 5))
    assert len(cells(controls)) == 6


def test_theme_grid_and_speed_keys():
    controls = opened("glider", cell=10)
    lined = controls.editor.paint()
    keys(controls, "g")
    assert np.count_nonzero(controls.editor.paint()) == 500 < np.count_nonzero(lined)
    keys(controls, "t", "+", "+", "-")
    assert (controls.editor.scene.theme, controls.editor.fps) == ("aurora", 30)


def test_an_export_is_what_its_printed_command_makes_and_overwrites_nothing(cli):
    Path("lifeanim-1.gif").write_text("mine")
    said = []
    controls = opened("soup:30x20", said, seed=1, frames=9, theme="mono", cell=4, caption="it's {rule}")
    keys(controls, "right", "s", "e")
    controls.saver.finish()
    assert Path("lifeanim-1.gif").read_text() == "mine"
    assert la.load("lifeanim-2.rle") == controls.editor.pattern()
    assert controls.saver.news() == said[2] == "Exported lifeanim-3.gif."
    assert live_cells(frames("lifeanim-3.gif")[8][:80], 4) == oracle.run(cells(controls), 8, board=(30, 20))
    assert cli([*shlex.split(said[1])[1:-1], "again.gif"])[0] == 0
    assert Path("again.gif").read_bytes() == Path("lifeanim-3.gif").read_bytes()


def test_a_save_that_fails_is_a_notice(folder, monkeypatch):
    (folder / "gone").mkdir()
    monkeypatch.chdir("gone")
    (folder / "gone").rmdir()
    controls = opened()
    controls.key("s")
    assert "Cannot write" in controls.notice


@pytest.mark.parametrize("seed", range(8))
def test_any_input_in_any_order_leaves_a_window_that_draws(seed):
    chance = random.Random(seed)
    source, options = [
        ("b!", {}),
        ("glider", {"caption": "{generation}", "graph": True}),
        ("soup:30x20", {"seed": 1, "rule": "B03/S23", "transparent": True}),
        ("acorn", {"rule": "B3/S23:T30,0", "camera": "fit", "frames": 9}),
    ][seed % 4]
    controls = opened(source, **options)
    names = [key for title in BINDINGS if title != "Keep" for one in BINDINGS[title] for key in one.actions]
    for _ in range(70):
        pixel = (chance.randrange(-50, 900), chance.randrange(-50, 500))
        controls.key(chance.choice([*names, "?"]))
        controls.scroll(chance.choice([0, 0, 0, 2, -2, -10]), pixel)
        drag(controls, pixel, pixel[::-1], button=chance.choice([LEFT, MIDDLE, RIGHT]))
        controls.editor.play(chance.randrange(3))
        width, height = controls.editor.viewport.size = (chance.choice([1, 90, 400]), chance.choice([1, 200]))
        chrome = WindowRenderer(controls, width, chance.choice([1, 1.5]))
        assert chrome.frame().indices.shape == (height + chrome.height, width)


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
