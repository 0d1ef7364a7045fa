"""The real window, on a virtual screen, worked by a real pointer and keyboard."""

import os
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, frames, live_cells, normalised
from PIL import ImageGrab

import lifeanim as la

BACKENDS = {"TkAgg": "_tkinter", "QtAgg": "PySide6"}
TOP = 42  # pixels of toolbar


@pytest.fixture(scope="module")
def display():
    if not all(map(shutil.which, ("Xvfb", "xdotool", "xclip"))):
        pytest.skip("needs Xvfb, xdotool and xclip")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1700x1300x24",
        "-dpi",
        "96",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def eventually(condition):
    deadline = time.monotonic() + 40
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return found


class Screen:
    buttons = (0, 0, 300, 40)

    def __init__(self, display, backend, arguments, **variables):
        if not find_spec(BACKENDS[backend]):
            pytest.skip(f"needs {BACKENDS[backend]}")
        self.display = display
        self.env = (
            os.environ | {"DISPLAY": display, "MPLBACKEND": backend, "QT_QPA_PLATFORM": "xcb"} | variables
        )
        self.process = subprocess.Popen(
            [sys.executable, *arguments],
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        self.window = eventually(lambda: self.do("search --onlyvisible --name lifeanim").split())[-1]
        self.do(f"windowmove {self.window} 0 0 windowfocus {self.window}")
        eventually(lambda: len(self.picture(*self.buttons).getcolors(9999)) > 3)
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def do(self, line):
        return subprocess.run(["xdotool", *line.split()], env=self.env, capture_output=True, text=True).stdout

    def picture(self, *box):
        return ImageGrab.grab(box, xdisplay=self.display)

    def cells(self, cell, top):
        return live_cells(np.asarray(self.picture(0, top, 80 * cell, top + 40 * cell)), cell)

    def shows(self, cells, cell=10, top=TOP):
        return eventually(lambda: self.cells(cell, top) == cells)

    def copy(self, text):
        command = ["xclip", "-selection", "clipboard"]
        subprocess.run(command, input=text, text=True, env=self.env, stderr=subprocess.DEVNULL, check=True)

    def clipboard(self):
        command = ["xclip", "-selection", "clipboard", "-out"]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout


@pytest.mark.parametrize("backend", BACKENDS)
def test_drawing_playing_and_saving(display, backend, folder):
    row = {(x, 10) for x in range(20, 30)}
    with Screen(display, backend, ["-m", "lifeanim", "preview", "--theme", "mono"]) as screen:
        screen.do("mousemove 205 147 mousedown 1 mousemove 305 147 mouseup 1 click 3")
        screen.shows(row)
        screen.do("key q key Right")
        screen.shows(oracle.step(row))
        screen.do("mousemove 130 469 click 1 mousemove 5 50")  # the Step button
        screen.shows(oracle.run(row, 2))
        screen.do("key 9 key Return")
        screen.shows(oracle.run(row, 9))
        screen.do("key Return")
        screen.shows(oracle.run(row, 5))  # the pentadecathlon has come round
        screen.do("key space key r")
        screen.shows(set())
        screen.do("key z key Home")
        screen.shows(row)
        screen.do("key e")
        eventually(Path("lifeanim-1.gif").exists)
        assert live_cells(frames("lifeanim-1.gif")[0], 10) == row
        assert normalised(cells_of(la.load("lifeanim-1.rle").to_array())) == normalised(row)

        screen.do("key ctrl+c")
        eventually(lambda: "10o!" in screen.clipboard())
        screen.copy(".O.\n..O\nOOO")
        eventually(lambda: ".O." in screen.clipboard())
        screen.do("key ctrl+v mousemove 15 57 click 1 key Escape")
        screen.shows(row | GLIDER)
        screen.do("key ctrl+z")
        screen.shows(row)
        screen.do("key ctrl+shift+z")
        screen.shows(row | GLIDER)

        screen.do(f"windowsize {screen.window} 1600 960")
        screen.shows(row | GLIDER, cell=20, top=52)
        screen.process.send_signal(signal.SIGINT)
        output, errors = screen.process.communicate(timeout=40)
        assert screen.process.returncode == 130
        assert output.startswith("lifeanim render lifeanim-1.rle ")
        assert "Traceback" not in errors
        assert cells_of(la.load("lifeanim-2.rle").to_array()) == row | GLIDER


def test_a_dense_screen_gets_twice_the_pixels_and_the_same_cells(display):
    arguments = ["-m", "lifeanim", "preview", "--theme", "mono"]
    screen = Screen(display, "QtAgg", arguments, QT_SCALE_FACTOR="2")
    screen.buttons = (0, 0, 600, 80)
    with screen:
        screen.do("mousemove 1590 874 click 1")
        screen.shows({(79, 39)}, cell=20, top=2 * TOP)


def test_the_window_lives_without_a_reference(display):
    program = (
        "import gc, lifeanim; from matplotlib import pyplot; pyplot.ion();"
        "lifeanim.animate('glider', board='80x40', cell=10, theme='mono', until=40).show();"
        "gc.collect(); pyplot.show(block=True)"
    )
    start = cells_of(la.load("glider", board="80x40").to_array())
    with Screen(display, "TkAgg", ["-c", program]) as screen:
        screen.shows(oracle.run(start, 40))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("backend", ["", "TkAgg"])
def test_with_no_display_it_points_to_render(backend):
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name} | {
        "MPLBACKEND": backend
    }
    done = subprocess.run(
        [sys.executable, "-m", "lifeanim", "preview"], env=env, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "no display" in done.stderr
    assert "lifeanim render" in done.stderr
    assert "Traceback" not in done.stderr
