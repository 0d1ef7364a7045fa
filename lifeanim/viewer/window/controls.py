"""Turns keys and movements of the mouse into actions. Places are pixels from the window's top left."""

import math
from collections.abc import Callable
from fractions import Fraction

from lifeanim.errors import LifeanimError
from lifeanim.viewer.window.choices import change_parameter
from lifeanim.viewer.window.commands import ACTIONS
from lifeanim.viewer.window.editing import shapes
from lifeanim.viewer.window.editing.editor import Editor
from lifeanim.viewer.window.editing.shapes import Cell
from lifeanim.viewer.window.picker import Picker
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.screen.panel import Hotspot
from lifeanim.viewer.window.screen.screen import Screen
from lifeanim.viewer.window.session import Session

LEFT, MIDDLE, RIGHT = 1, 2, 3
FARTHEST_DRAWING = Fraction(1, 8)  # pixels a cell
LONGEST_CLICK = 4  # pixels that the pointer may move in one
MOST_NOTCHES = 10  # of the wheel in one event
_MODIFIERS = {
    *("shift", "control", "ctrl", "alt", "cmd", "super", "meta"),
    *("caps_lock", "num_lock", "iso_level3_shift"),
}
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1), "tab": (1, 0)}

Drag = Callable[[Pixel, Pixel], None]  # is given where the pointer was, and where it is


class Controls:
    """Sends each input to the picker, the panel or the picture that it is meant for."""

    def __init__(self, session: Session, screen: Screen) -> None:
        self.session, self.screen = session, screen
        self._drag: Drag | None = None
        self._on_release: Callable[[], None] | None = None
        self._wheel = 0.0

    def key(self, name: str) -> None:
        """Act on a key, by matplotlib's name for it."""
        session = self.session
        if not name or name.rpartition("+")[2] in _MODIFIERS:
            return
        self.screen.shows_tips = False
        self._begin_input()
        with session.notices.showing_errors():
            if session.picker:
                self._key_in_picker(session.picker, name)
                return
            was_helping, session.is_helping = session.is_helping, False
            if not (was_helping and name in ("escape", "?", "f1")):
                self._act(name)

    def press(self, button: int, pixel: Pixel, shifted: bool = False) -> None:
        """Act on a mouse button going down."""
        session, target = self.session, self.screen.target_at(pixel)
        offer = session.notices.current and session.notices.current.offer
        self.screen.pointer = pixel
        self._begin_input()
        with session.notices.showing_errors():
            if target and target.kind == "offer" and offer:
                offer.take()
            elif target and target.kind != "panel":
                if button == LEFT:
                    self._press_target(target, pixel)
            elif session.is_helping or (session.picker and not target):
                session.picker, session.is_helping = None, False
            elif not target:
                self._press_picture(button, pixel, shifted)

    def move(self, pixel: Pixel | None) -> None:
        """Follow the pointer, which is None outside the window."""
        last, self.screen.shows_tips = self.screen.pointer, True
        self.screen.pointer = pixel or (last if self._drag else None)
        if last and pixel and self._drag:
            with self.session.notices.showing_errors():
                self._drag(last, pixel)
        elif (picker := self.session.picker) and (target := self.screen.target_at(pixel)):
            is_listed = target.kind == "choice" and target.number < len(picker.choices)  # after any typing
            picker.index = target.number if is_listed else picker.index

    def release(self) -> None:
        """End a drag."""
        finish, self._drag, self._on_release = self._on_release, None, None
        self.screen.carried = None
        if finish:
            with self.session.notices.showing_errors():
                finish()

    def scroll(self, notches: float, pixel: Pixel) -> None:
        """Scroll a picker, or zoom the timeline or the picture. A touchpad sends parts of notches."""
        session, target = self.session, self.screen.target_at(pixel)
        session.planning = None
        whole = math.trunc(round(self._wheel + notches, 6))  # or three thirds may fall just short
        self._wheel += notches - whole
        for _ in range(min(abs(whole), MOST_NOTCHES)):
            if session.picker:
                session.picker.scroll(-1 if whole > 0 else 1)
            elif target and target.kind in ("timeline", "mark"):
                session.player.zoom_timeline(closer=whole > 0)
            elif not target and (editor := session.document.editor):
                editor.player.viewport.zoom(whole > 0, self.screen.in_view(pixel))

    def _begin_input(self) -> None:
        """Remove the notice, and put in what has been drawn, so that the input acts on what is seen."""
        notices, editor = self.session.notices, self.session.document.editor
        self.session.planning = None  # the user has taken over
        if notices.current and not notices.current.is_lasting:
            notices.current = None
        if editor:
            with notices.showing_errors():
                editor.apply_strokes()

    def _act(self, key: str) -> None:
        """Do what a key stands for, or say that it has no use."""
        if action := ACTIONS.get(key) or ACTIONS.get(key.lower()) or ACTIONS.get(key.removeprefix("shift+")):
            action(self.session)
        elif key == "q":
            self.session.notices.say("Ctrl+Q closes the window.")
        else:
            self.session.notices.say(f"{key.title()} does nothing here. Press ? for the keys.")

    def _key_in_picker(self, picker: Picker, key: str) -> None:
        """Type in a picker's field, or move through its choices."""
        if key == "escape":
            self.session.picker = None
        elif key == "enter":
            self._pick(picker, picker.index)
        elif key in _ARROWS:
            picker.move(*_ARROWS[key])
        elif key in ("pageup", "pagedown", "home", "end"):
            rows = picker.grid[1] if key.startswith("page") else len(picker.choices)
            picker.move(0, rows if key in ("pagedown", "end") else -rows)
        elif key in ("backspace", "delete", "ctrl+backspace", "ctrl+u", "ctrl+a"):
            picker.type(picker.text[:-1] if key == "backspace" else "")
        elif key == "ctrl+v":
            picker.type(picker.text + " ".join(self.session.toolkit.clipboard().split()))
        elif len(key) == 1:
            picker.type(picker.text + key)
        else:
            self.session.picker = None
            self._act(key)

    def _pick(self, picker: Picker, index: int) -> None:
        """Pick a choice. If what was typed turns out to be wrong, the picker stays open to mend it."""
        if index >= len(picker.choices):
            raise LifeanimError("Nothing matches. Backspace takes letters away, and Esc closes this.")
        choice = picker.choices[index]
        self.session.picker = None if choice.entry or not picker.text else picker
        choice.pick()
        if self.session.picker is picker:  # else the choice has led to another
            self.session.picker = None

    def _press_target(self, target: Hotspot, pixel: Pixel) -> None:
        """Press a button or a choice, or begin to drag on the timeline."""
        session, player = self.session, self.session.player
        if target.kind == "choice" and session.picker:
            self._pick(session.picker, target.number)
            return
        if target.kind == "scroll" and (picker := session.picker):
            self._drag = lambda _, to: self._drag_scroll_bar(picker, (pixel[0], to[1]))
            self._drag(pixel, pixel)
            return
        session.picker, session.is_helping = None, False
        if target.kind == "key":
            self._act(target.key)
        elif target.kind == "parameter":
            change_parameter(session, target.key, target.number)
        elif target.kind == "cancel":
            session.saver.cancel()
        elif target.kind == "mark":
            self._drag = lambda _, to: player.drag_mark(bool(target.number), self.screen.position_at(to))
        elif target.kind == "timeline":
            self._drag = lambda _, to: player.jump(self.screen.position_at(to))
            self._drag(pixel, pixel)

    def _drag_scroll_bar(self, picker: Picker, pixel: Pixel) -> None:
        """Bring the row that a place on the scroll bar stands for into the middle."""
        if (target := self.screen.target_at(pixel)) and target.kind == "scroll":
            picker.scroll(target.number - picker.grid[1] // 2 - picker.first_row)

    def _press_picture(self, button: int, pixel: Pixel, shifted: bool) -> None:
        """Use the tool or the stamp. On a film, a click plays or pauses, and a drag selects."""
        editor = self.session.document.editor
        is_panning = shifted or (editor and editor.tool == "pan" and not editor.stamp)
        if not editor:
            self._press_film(pixel)
        elif button == MIDDLE or (button == LEFT and is_panning):
            self._drag = lambda was, to: editor.player.viewport.pan(was[0] - to[0], was[1] - to[1])
        elif button == RIGHT and (editor.stamp or editor.tool == "select"):
            editor.stamp = editor.player.selection = None
        elif editor.stamp and button == LEFT:
            editor.put_stamp(editor.stamp, self.screen.cell_at(pixel))
        elif editor.tool == "select" and button == LEFT:
            self._begin_selecting(editor, self.screen.cell_at(pixel))
        elif button in (LEFT, RIGHT):
            self._begin_stroke(editor, pixel, erase=button == RIGHT or editor.tool == "erase")

    def _press_film(self, pixel: Pixel) -> None:
        """Play or pause, and if the pointer then moves over a world, pause and drag out a box."""
        player, cell_at = self.session.player, self.screen.cell_at

        def select(_: Pixel, to: Pixel) -> None:
            if math.dist(pixel, to) > LONGEST_CLICK and player.picture and player.picture.view:
                player.running, player.selection = False, shapes.box_between(cell_at(pixel), cell_at(to))

        player.running, player.selection, self._drag = not player.running, None, select

    def _begin_stroke(self, editor: Editor, pixel: Pixel, erase: bool) -> None:
        """Draw or erase from here until the button is let go."""

        def stroke(was: Pixel, to: Pixel) -> None:
            if editor.player.view.zoom < FARTHEST_DRAWING:
                raise LifeanimError("Zoom in to draw.")
            editor.draw(self.screen.cell_at(was), self.screen.cell_at(to), erase)

        editor.begin_stroke()
        stroke(pixel, pixel)
        self._drag = stroke

    def _begin_selecting(self, editor: Editor, start: Cell) -> None:
        """Pause, and drag out a box, or carry the selection if the drag begins in it."""
        editor.player.running, box = False, editor.player.selection
        if not (box and editor.player.is_editable and box.overlap(shapes.box_between(start, start))):
            editor.select(None)
            self._drag = lambda _, to: editor.select(shapes.box_between(start, self.screen.cell_at(to)))
            return
        cells, shift = editor.selected_cells(), [0, 0]

        def carry(_: Pixel, to: Pixel) -> None:
            x, y = self.screen.cell_at(to)
            shift[:] = x - start[0], y - start[1]
            self.screen.carried = cells.moved(*shift), box.moved(*shift)

        self._drag = carry
        self._on_release = lambda: editor.move_selection(*shift) if any(shift) else None
