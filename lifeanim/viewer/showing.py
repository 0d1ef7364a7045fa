"""Opens the window, or plays inline in a notebook, or says why it can do neither."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib import pyplot
from matplotlib.backends.registry import backend_registry

from lifeanim.errors import LifeanimError, printable
from lifeanim.plan import Director
from lifeanim.viewer.chrome import Chrome
from lifeanim.viewer.controls import Controls
from lifeanim.viewer.editor import Editor
from lifeanim.viewer.figure import DPI
from lifeanim.viewer.keeper import Keeper
from lifeanim.viewer.notebook import inline_html
from lifeanim.viewer.window import Window


def show(director: Director) -> None:
    if _has_windows():
        window = open_window(director)
        if matplotlib.is_interactive():
            window.figure.show()
            return
        try:
            with _closing_on_interrupt(window):
                pyplot.show()
        except BaseException:
            window.stop()  # at exit matplotlib waits for Tk to fall idle
            window.controls.keeper.abandon()
            raise
        window.controls.keeper.finish()
    elif hasattr("IPython" in sys.modules and sys.modules["IPython"].get_ipython(), "kernel"):
        sys.modules["IPython"].display.display_html(inline_html(director), raw=True)
    else:
        raise LifeanimError(
            "Cannot open a window: there is no display, or this Python has neither tkinter nor lifeanim's "
            "`qt` extra. `lifeanim render` writes a GIF or a video without one."
        )


def open_window(director: Director) -> Window:
    editor = Editor(director.plan())
    controls = Controls(editor, Keeper(lambda line: print(printable(line), flush=True)))  # noqa: T201
    width, height = editor.lens.size
    height += Chrome(controls, width, 1).height
    background = tuple(editor.painter.look.palette.rgba[0, :3] / 255)
    # The toolbar's pan and zoom work on axes, and the window has none.
    with matplotlib.rc_context({"toolbar": "none"}):
        figure = pyplot.figure(
            figsize=(width / DPI, height / DPI), dpi=DPI, facecolor=background, layout="none"
        )
    if manager := figure.canvas.manager:
        manager.set_window_title(" - ".join(filter(None, (printable(editor.world.name or ""), "lifeanim"))))
    return Window(figure, controls)


def _has_windows() -> bool:
    try:
        pyplot.switch_backend(name := matplotlib.get_backend())
    except ImportError:  # a back end was asked for that cannot run here
        return False
    return bool(backend_registry.load_backend_module(name).FigureCanvas.required_interactive_framework)


@contextmanager
def _closing_on_interrupt(window: Window) -> Iterator[None]:
    """Tk would print the KeyboardInterrupt and carry on, so it is raised once the window has gone."""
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
