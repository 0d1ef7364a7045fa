"""Opens the window, or plays inline in a notebook, or says why it can do neither."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib import pyplot
from matplotlib.backends.registry import backend_registry

from lifeanim.clips import Clip
from lifeanim.errors import LifeanimError, printable
from lifeanim.viewer.figure import DPI
from lifeanim.viewer.notebook import inline_html
from lifeanim.viewer.window.origin import Origin
from lifeanim.viewer.window.planning import plan_or_stand_in
from lifeanim.viewer.window.screen.screen import BARS_HEIGHT, side_width
from lifeanim.viewer.window.session import Session
from lifeanim.viewer.window.toolkits import toolkit_for
from lifeanim.viewer.window.window import Window

SCREEN_MARGIN = (20, 80)  # pixels of the screen left to the window's frame, and to a task bar
LARGEST_PICTURE = (1400, 860)  # pixels, as the window opens


def show(clip: Clip, origin: Origin | None = None) -> None:
    """Play a clip in the window, or else in the notebook. One with an `origin` reloads when that is saved."""
    if _has_windows():
        _run(open_window(clip, origin))
    elif hasattr("IPython" in sys.modules and sys.modules["IPython"].get_ipython(), "kernel"):
        sys.modules["IPython"].display.display_html(inline_html(clip), raw=True)
    else:
        raise LifeanimError(
            "Cannot open a window: there is no display, or this Python has neither tkinter nor lifeanim's "
            "`qt` extra. `lifeanim render` writes a GIF or a video without one."
        )


def open_window(clip: Clip, origin: Origin | None = None) -> Window:
    """Return a window on a new figure, as large as the clip if the screen has room for that."""
    clip, planning = plan_or_stand_in(clip)  # before there is a figure, which an error would leave open
    # The toolbar's pan and zoom work on axes, and the window has none.
    with matplotlib.rc_context({"toolbar": "none"}):
        figure = pyplot.figure(dpi=DPI, layout="none")
    toolkit = toolkit_for(figure)
    session = Session(clip, toolkit, lambda line: print(printable(line), flush=True), origin)  # noqa: T201
    if planning:
        session.await_plan(planning)
    (screen_width, screen_height), side = toolkit.screen_size(), side_width(session)
    widest = min(screen_width - SCREEN_MARGIN[0] - side, LARGEST_PICTURE[0])
    tallest = min(screen_height - SCREEN_MARGIN[1] - BARS_HEIGHT, LARGEST_PICTURE[1])
    width, height = session.player.best_size((widest, tallest))
    figure.set_size_inches(toolkit.side_for(width + side) / DPI, toolkit.side_for(height + BARS_HEIGHT) / DPI)
    return Window(figure, session)


def _run(window: Window) -> None:
    """Show a window. Unless matplotlib is interactive, wait until it is closed and its exports are done."""
    if matplotlib.is_interactive():
        window.figure.show()
        return
    try:
        with _closing_on_interrupt(window):
            pyplot.show()
    except BaseException:
        window.session.saver.cancel()
        raise
    finally:
        window.close()  # which saves any drawing, and lets Tk fall idle, as matplotlib waits for at exit
    window.session.saver.finish()


def _has_windows() -> bool:
    """Return whether matplotlib has a back end here that opens windows."""
    try:
        pyplot.switch_backend(name := matplotlib.get_backend())
    except ImportError:  # a back end was asked for that cannot run here
        return False
    return bool(backend_registry.load_backend_module(name).FigureCanvas.required_interactive_framework)


@contextmanager
def _closing_on_interrupt(window: Window) -> Iterator[None]:
    """Close the window at Ctrl-C, and only then raise it: Tk would print it and carry on."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = threading.Event()
    timer = window.figure.canvas.new_timer(1)
    timer.single_shot = True
    timer.add_callback(pyplot.close, "all")

    def interrupt(*_: object) -> None:
        interrupted.set()
        timer.start()

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted.is_set():
        raise KeyboardInterrupt
