"""What each key, button and movement of the mouse does. Places are pixels from the picture's top left."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from lifeanim import sources
from lifeanim.errors import LifeanimError
from lifeanim.life.cells import Cells
from lifeanim.viewer.editor import Editor
from lifeanim.viewer.saver import Saver
from lifeanim.viewer.stamps import Stamp

Pixel = tuple[int, int]
LEFT, MIDDLE, RIGHT = 1, 2, 3
FARTHEST_DRAWING = Fraction(1, 8)  # pixels a cell
FIRST_HINT = "Draw with the left button, erase with the right, then press Enter. ? lists the keys."


class Controls:
    def __init__(self, editor: Editor, saver: Saver) -> None:
        self.editor, self.saver = editor, saver
        self.notice = "" if editor.running else FIRST_HINT
        self.helping = False
        self.stamp: Stamp | None = None
        self._pointer: Pixel | None = None
        self._drag: int | None = None  # the button whose job is being done
        self._wheel = 0.0

    @contextmanager
    def noticing(self) -> Iterator[None]:
        """In a window an error is only a line of text."""
        try:
            yield
        except (LifeanimError, MemoryError) as error:
            self.notice, self.editor.running = str(error) or "Out of memory.", False

    def key(self, key: str) -> None:
        """Takes matplotlib's name for a key."""
        if action := _ACTIONS.get(key) or _ACTIONS.get(key.lower()):
            was_helping, self.notice = self.helping, ""
            with self.noticing():
                self.notice = action(self) or ""
            self.helping &= not was_helping

    def press(self, button: int, pixel: Pixel, shifted: bool = False) -> None:
        self._pointer, self.notice = pixel, ""
        if self.helping:
            self.helping = False
        elif button == MIDDLE or (shifted and button == LEFT):
            self._drag = MIDDLE
        elif self.stamp and button == RIGHT:
            self.stamp = None
        elif button in (LEFT, RIGHT):
            with self.noticing():
                self._begin_drawing(button, pixel)

    def move(self, pixel: Pixel | None) -> bool:
        """None is outside the window. Gives whether the picture has changed."""
        last, self._pointer = self._pointer, pixel or (self._pointer if self._drag else None)
        if last and pixel and self._drag == MIDDLE:
            self.editor.viewport.pan(self.editor.source_frame, last[0] - pixel[0], last[1] - pixel[1])
        elif last and pixel and self._drag:
            self._stroke(last, pixel)
        return bool(self._drag or self.stamp)

    def release(self) -> None:
        self._drag = None

    def scroll(self, notches: float, pixel: Pixel) -> None:
        """A touchpad sends parts of notches."""
        self._wheel, whole = math.modf(self._wheel + notches)
        for _ in range(min(abs(int(whole)), 10)):
            self.editor.viewport.zoom(self.editor.source_frame, whole > 0, pixel)

    def ghost(self) -> Cells | None:
        """Where the stamp would land."""
        if not (self.stamp and self._pointer):
            return None
        return self.editor.within_world(self.stamp.centred_on(*self._cell_at(self._pointer)))

    def _begin_drawing(self, button: int, pixel: Pixel) -> None:
        if self.editor.view.zoom < FARTHEST_DRAWING:
            self.notice = "Zoom in to draw."
            return
        self.editor.begin_edit()
        if ghost := self.ghost():
            self.editor.draw(ghost)
        else:
            self._drag = button
            self._stroke(pixel, pixel)

    def _stroke(self, start: Pixel, end: Pixel) -> None:
        """A line of cells that touch, as far as it is in sight."""
        view = self.editor.view
        if view.zoom < FARTHEST_DRAWING:
            return
        (x, y), (to_x, to_y) = self._cell_at(start), self._cell_at(end)
        line = np.linspace((0, 0), (to_x - x, to_y - y), max(abs(to_x - x), abs(to_y - y)) + 1)
        xs, ys = np.rint(line).astype(np.int64).T
        cells = Cells(xs + x, ys + y, np.full(len(xs), self._drag == LEFT, np.uint8))
        self.editor.draw(cells.where(cells.inside(view.cells)))

    def _cell_at(self, pixel: Pixel) -> tuple[int, int]:
        x, y = self.editor.view.cell_at(pixel[0] + 0.5, pixel[1] + 0.5)
        return math.floor(x), math.floor(y)

    def _toggle_play(self) -> None:
        self.editor.running = not self.editor.running

    def _new_soup(self) -> str:
        seed = sources.draw_seed()
        return f"{self.editor.new_soup(seed)} --seed {seed}"

    def _in_hand(self, change: Callable[[Stamp], None]) -> None:
        """The first such key only picks the stamp up."""
        if self.stamp:
            change(self.stamp)
        else:
            self.stamp = Stamp(self.editor.world.rule)

    def _zoom(self, closer: bool) -> None:
        self.editor.viewport.zoom(self.editor.source_frame, closer, None)

    def _pan(self, across: int, down: int) -> None:
        stride = min(self.editor.viewport.size) // 8
        self.editor.viewport.pan(self.editor.source_frame, across * stride, down * stride)


Action = Callable[[Controls], Any]  # it may give a notice


class Binding(NamedTuple):
    label: str
    help: str
    actions: dict[str, Action]  # by matplotlib's name for the key; none for the mouse


def _all(keys: str, action: Action) -> dict[str, Action]:
    return dict.fromkeys(keys.split(), action)


BINDINGS: dict[str, list[Binding]] = {
    "Play": [
        Binding("Enter", "Run", _all("enter", lambda c: setattr(c.editor, "running", True))),
        Binding("Space", "Pause, or resume", {" ": Controls._toggle_play}),
        Binding("Right", "Step forward", _all("right", lambda c: c.editor.step_forward())),
        Binding("Left", "Step back", _all("left", lambda c: c.editor.step_back())),
        Binding("Home", "Return to the start", _all("home", lambda c: c.editor.restart())),
        Binding("+", "Faster", _all("+ = add", lambda c: c.editor.change_speed(True))),
        Binding("-", "Slower", _all("- subtract", lambda c: c.editor.change_speed(False))),
    ],
    "Look": [
        Binding("Wheel, ] [", "Zoom", {"]": lambda c: c._zoom(True), "[": lambda c: c._zoom(False)}),
        Binding("Shift+drag", "Pan (or middle drag)", {}),
        Binding("Shift+arrows", "Pan", {
            "shift+left": lambda c: c._pan(-1, 0), "shift+right": lambda c: c._pan(1, 0),
            "shift+up": lambda c: c._pan(0, -1), "shift+down": lambda c: c._pan(0, 1),
        }),
        Binding("F", "Fit", _all("f", lambda c: c.editor.fit())),
        Binding("T", "Next theme", _all("t", lambda c: f"Theme: {c.editor.next_theme()}")),
        Binding("G", "Grid on or off", _all("g", lambda c: c.editor.toggle_grid())),
    ],
    "Draw": [
        Binding("Left button", "Draw", {}),
        Binding("Right button", "Erase", {}),
        Binding("R", "Clear, and pause", _all("r", lambda c: c.editor.clear())),
        Binding("N", "New soup", _all("n", Controls._new_soup)),
        Binding("Z, Ctrl+Z", "Undo", _all("z ctrl+z cmd+z", lambda c: c.editor.undo())),
        Binding("Y, Ctrl+Y", "Redo", _all("y ctrl+y ctrl+Z cmd+Z", lambda c: c.editor.redo())),
    ],
    "Stamp": [
        Binding("P", "Pick up a pattern", _all("p", lambda c: c._in_hand(lambda stamp: stamp.browse(1)))),
        Binding("Up, Down", "Previous, next one", {
            "up": lambda c: c._in_hand(lambda stamp: stamp.browse(-1)),
            "down": lambda c: c._in_hand(lambda stamp: stamp.browse(1)),
        }),
        Binding("K", "Next kind", _all("k", lambda c: c._in_hand(Stamp.next_kind))),
        Binding("O", "Rotate", _all("o", lambda c: c._in_hand(Stamp.rotate))),
        Binding("M", "Mirror", _all("m", lambda c: c._in_hand(Stamp.flip))),
        Binding("Esc", "Put it away", _all("escape", lambda c: setattr(c, "stamp", None))),
    ],
    "Keep": [
        Binding("S", "Save as RLE", _all("s ctrl+s cmd+s", lambda c: c.saver.save(c.editor))),
        Binding("E", "Export a GIF", _all("e", lambda c: c.saver.export(c.editor))),
        Binding("?", "These keys", _all("? f1", lambda c: setattr(c, "helping", True))),
    ],
}  # fmt: skip
_ACTIONS = {key: act for group in BINDINGS.values() for one in group for key, act in one.actions.items()}
