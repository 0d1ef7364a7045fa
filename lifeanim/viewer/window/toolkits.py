"""What matplotlib leaves to each toolkit: the clipboard, the file dialog, the wheel and the screen."""

import subprocess
import sys
from time import perf_counter
from typing import Any

from matplotlib import pyplot
from matplotlib.backend_bases import KeyEvent, MouseEvent
from matplotlib.figure import Figure

from lifeanim.errors import LifeanimError
from lifeanim.render.view import Size

DIALOG_TITLE = "Open a pattern, a model, a picture or a film"
NOTCH = 120  # of a wheel, as Qt and Windows count


class Toolkit:
    """What every back end can do. A subclass adds the rest for its own."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.canvas: Any = figure.canvas
        self.is_full_screen = False

    def screen_size(self) -> Size:
        """Return the size of the screen before any scaling for density. The default is a small laptop's."""
        return 1280, 800

    def side_for(self, pixels: int) -> int:
        """Return the side to ask for, so that the window gets this many pixels."""
        return pixels

    def clipboard(self) -> str:
        """Return the text on the clipboard, which is empty if there is none."""
        raise _unsupported("clipboard")

    def set_clipboard(self, text: str) -> None:
        """Put text on the clipboard."""
        raise _unsupported("clipboard")

    def choose_file(self) -> str | None:
        """Ask for a file to open, and return its path unless the user cancels."""
        raise _unsupported("file dialog")

    def key_name(self, event: KeyEvent) -> str:
        """Return matplotlib's name for a key, in which Shift makes a letter a capital."""
        return event.key or ""

    def notches(self, event: MouseEvent) -> float:
        """Return how far the wheel has turned. A touchpad gives parts of a notch."""
        return event.step

    def set_title(self, title: str) -> None:
        """Name the window."""
        if self.canvas.manager:
            self.canvas.manager.set_window_title(title)

    def toggle_full_screen(self) -> None:
        """Fill the screen, or go back to a window."""
        self.is_full_screen = not self.is_full_screen
        self.canvas.manager.full_screen_toggle()

    def close(self) -> None:
        """Close the window."""
        pyplot.close(self.figure)


class Tk(Toolkit):
    """The TkAgg back end."""

    _SHIFT = 1  # in an event's state

    def screen_size(self) -> Size:
        window, ratio = self.canvas.manager.window, self._ratio
        return round(window.winfo_screenwidth() / ratio), round(window.winfo_screenheight() / ratio)

    def side_for(self, pixels: int) -> int:
        """Return one more where the screen has a shade under 96 or 192 dots an inch, which would cost one."""
        return pixels + (0 < pixels * (round(self._ratio) / self._ratio - 1) <= 1)

    def clipboard(self) -> str:
        from tkinter import TclError

        try:
            return self.canvas.manager.window.clipboard_get()
        except TclError:  # how Tk says that there is no text
            return ""

    def set_clipboard(self, text: str) -> None:
        self.canvas.manager.window.clipboard_clear()
        self.canvas.manager.window.clipboard_append(text)

    def choose_file(self) -> str | None:
        from tkinter import filedialog

        return filedialog.askopenfilename(parent=self.canvas.manager.window, title=DIALOG_TITLE) or None

    def key_name(self, event: KeyEvent) -> str:
        """Return the key's name, with the Shift that matplotlib drops from Ctrl+Shift+Z."""
        *modifiers, key = (event.key or "").split("+")
        shifted = "ctrl" in modifiers and len(key) == 1 and getattr(event.guiEvent, "state", 0) & self._SHIFT
        return "+".join([*modifiers, key.upper() if shifted else key])

    def notches(self, event: MouseEvent) -> float:
        """Return the notches, which matplotlib takes to be 120 each. On a Mac, Tk 8.6 counts them singly."""
        is_old = sys.modules["tkinter"].TkVersion < 8.7
        return event.step * NOTCH if sys.platform == "darwin" and is_old else event.step

    @property
    def _ratio(self) -> float:
        """The factor by which matplotlib will scale the window."""
        return 1 if sys.platform == "darwin" else self.canvas.manager.window.winfo_fpixels("1i") / 96


class Qt(Toolkit):
    """The QtAgg back end."""

    def screen_size(self) -> Size:
        room = self.canvas.screen().availableGeometry()
        return room.width(), room.height()

    def notches(self, event: MouseEvent) -> float:
        """Return the wheel's own angle, since for a touchpad matplotlib gives pixels."""
        return event.guiEvent.angleDelta().y() / NOTCH if event.guiEvent else event.step

    def clipboard(self) -> str:
        return self._widgets().QApplication.clipboard().text()

    def set_clipboard(self, text: str) -> None:
        self._widgets().QApplication.clipboard().setText(text)

    def choose_file(self) -> str | None:
        return self._widgets().QFileDialog.getOpenFileName(self.canvas, DIALOG_TITLE)[0] or None

    def _widgets(self) -> Any:
        """Return QtWidgets, from whichever binding matplotlib uses."""
        return sys.modules["matplotlib.backends.qt_compat"].QtWidgets


class MacOS(Toolkit):
    """The macosx back end, which offers neither, so the system's own programs are asked."""

    _STREAM_SECONDS, _EVENTS_A_NOTCH = 0.03, 10
    _scrolled_at = -1.0

    def notches(self, event: MouseEvent) -> float:
        """Return a part of a notch for an event that follows another closely, as those of a touchpad do."""
        before, self._scrolled_at = self._scrolled_at, perf_counter()
        return event.step / (self._EVENTS_A_NOTCH if self._scrolled_at - before < self._STREAM_SECONDS else 1)

    def clipboard(self) -> str:
        return _output_of("pbpaste")

    def set_clipboard(self, text: str) -> None:
        _output_of("pbcopy", given=text)

    def choose_file(self) -> str | None:
        script = f'POSIX path of (choose file with prompt "{DIALOG_TITLE}")'
        return _output_of("osascript", "-e", "activate", "-e", script).removesuffix("\n") or None


def toolkit_for(figure: Figure) -> Toolkit:
    """Return the adapter for a figure's back end."""
    kinds: dict[str | None, type[Toolkit]] = {"tk": Tk, "qt": Qt, "macosx": MacOS}
    return kinds.get(figure.canvas.required_interactive_framework, Toolkit)(figure)


def _output_of(*command: str, given: str = "") -> str:
    """Return what a program prints. A cancelled dialog prints nothing."""
    return subprocess.run(command, input=given, capture_output=True, text=True, errors="replace").stdout


def _unsupported(what: str) -> LifeanimError:
    """Return the error for something that a back end lacks."""
    return LifeanimError(f"lifeanim cannot use this back end's {what}. Set MPLBACKEND to TkAgg or QtAgg.")
