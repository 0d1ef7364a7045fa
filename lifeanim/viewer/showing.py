"""Opens the window, or plays inline in a notebook, or says why it can do neither."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib import pyplot
from matplotlib.backends.registry import backend_registry

from lifeanim.clips import Clip, Shot
from lifeanim.errors import LifeanimError, printable
from lifeanim.viewer.controls import Controls
from lifeanim.viewer.editor import Editor
from lifeanim.viewer.figure import DPI, animate_new_figure
from lifeanim.viewer.notebook import inline_html
from lifeanim.viewer.saver import Saver
from lifeanim.viewer.window import Window
from lifeanim.viewer.window_renderer import WindowRenderer


def show(clip: Clip) -> None:
    if _has_windows():
        if not isinstance(clip, Shot):
            animate_new_figure(clip)
            pyplot.show()
            return
        window = open_window(clip)
        if matplotlib.is_interactive():
            window.figure.show()
            return
        try:
            with _closing_on_interrupt(window):
                pyplot.show()
        except BaseException:
            window.stop()  # at exit matplotlib waits for Tk to fall idle
            window.controls.saver.abandon()
            raise
        window.controls.saver.finish()
    elif hasattr("IPython" in sys.modules and sys.modules["IPython"].get_ipython(), "kernel"):
        sys.modules["IPython"].display.display_html(inline_html(clip), raw=True)
    else:
        raise LifeanimError(
            "Cannot open a window: there is no display, or this Python has neither tkinter nor lifeanim's "
            "`qt` extra. `lifeanim render` writes a GIF or a video without one."
        )


def open_window(shot: Shot) -> Window:
    editor = Editor(shot)
    controls = Controls(editor, Saver(lambda line: print(printable(line), flush=True)))  # noqa: T201
    width, height = editor.viewport.size
    height += WindowRenderer(controls, width, 1).height
    background = tuple(editor.painter.style.palette.rgba[0, :3] / 255)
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
