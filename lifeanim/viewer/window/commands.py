"""What each key does. A button stands for a key, and the list of keys is made from this table too."""

from collections.abc import Callable
from typing import NamedTuple

from lifeanim.render.colours.theme import DEFAULT_THEME, THEMES
from lifeanim.viewer.window import choices
from lifeanim.viewer.window.editing import shapes
from lifeanim.viewer.window.editing.editor import Tool
from lifeanim.viewer.window.editing.stamp import browsed
from lifeanim.viewer.window.picker import Picker
from lifeanim.viewer.window.playing.player import Position
from lifeanim.viewer.window.session import Session

Action = Callable[[Session], object]

CLOSING_KEYS = "ctrl+q ctrl+w"
PANS_A_PICTURE = 8
TEXT_SIZES = range(-2, 9)  # notches


class Binding(NamedTuple):
    """One row of the list of keys."""

    label: str
    help: str
    actions: dict[str, Action]  # by matplotlib's name for the key; none for the mouse


def _keys(names: str, action: Action) -> dict[str, Action]:
    """Return the same action for each of some keys."""
    return dict.fromkeys(names.split(), action)


def _run(session: Session, running: bool) -> None:
    """Play or pause."""
    session.player.running = running


def _arrow(across: int, down: int) -> Action:
    """Return what an arrow does: nudge the selection, or else step through time or through the catalogue."""

    def act(session: Session) -> None:
        editor = session.document.editor
        if editor and editor.player.selection:
            editor.move_selection(across, down)
        elif across:
            session.player.step(forwards=across > 0)
        else:
            _browse(session, down)

    return act


def _mark(session: Session, out: bool) -> None:
    """Put a mark at the position."""
    session.player.set_mark(out, session.player.position)


def _toggle_loop(session: Session) -> None:
    """Loop between the marks or over the timeline, or stop looping."""
    session.player.looping = not session.player.looping


def _zoom(session: Session, closer: bool) -> None:
    """Zoom about the middle of the picture."""
    player = session.editor.player
    player.viewport.zoom(player.position.frame, closer)


def _pan(across: int, down: int) -> Action:
    """Return the action that pans by a part of the picture."""

    def act(session: Session) -> None:
        player = session.editor.player
        stride = min(player.viewport.size) // PANS_A_PICTURE
        player.viewport.pan(player.position.frame, across * stride, down * stride)

    return act


def _keep_fitting(session: Session) -> None:
    """Turn the camera that keeps fitting on or off."""
    player = session.editor.player
    player.viewport.toggle_fitting(player.position.frame)


def _next_theme(session: Session) -> None:
    """Change to the theme after this one."""
    player, names = session.editor.player, list(THEMES)
    now = next((n for n, name in enumerate(names) if name == (player.options.theme or DEFAULT_THEME)), -1)
    player.restyle(theme=(name := names[(now + 1) % len(names)]))
    session.say(f"Theme: {name}")


def _toggle_grid(session: Session) -> None:
    """Show the grid if it is not to be seen, and else hide it."""
    player = session.editor.player
    player.restyle(grid=not player.shows_grid)
    if player.options.grid and not player.shows_grid:
        session.say("Zoom in to see the grid.")


def _resize_text(session: Session, notches: int) -> None:
    """Make the buttons and the text larger or smaller. No notches go back to the usual size."""
    session.text_size = min(max(session.text_size + notches, TEXT_SIZES[0]), TEXT_SIZES[-1]) if notches else 0


def _tool(tool: Tool) -> Action:
    """Return the action that takes a tool."""
    return lambda session: session.editor.take_tool(tool)


def _browse(session: Session, step: int, by_kind: bool = False) -> None:
    """Take another pattern of the catalogue in hand."""
    editor = session.editor
    session.take_stamp(browsed(editor.stamp, editor.player.world.rule, step, by_kind))


def _turn_or_mark(session: Session) -> None:
    """Turn what is in hand or selected. With neither, set the out mark, as O does in a video editor."""
    editor = session.document.editor
    if editor and (editor.stamp or editor.player.selection):
        editor.transform(shapes.turned)
    else:
        _mark(session, out=True)


def _delete(session: Session) -> None:
    """Remove the selected cells."""
    session.editor.delete_selection()


def _pick(make: Callable[[Session], Picker]) -> Action:
    """Return the action that opens a picker."""
    return lambda session: setattr(session, "picker", make(session))


def _type_number(digit: str) -> Action:
    """Return the action that begins to type a number to go to."""
    return _pick(lambda session: choices.position_picker(session, digit))


def _escape(session: Session) -> None:
    """Put away the stamp, the selection, an export, full screen or a notice: the first that there is."""
    editor = session.document.editor
    if session.player.selection or (editor and editor.stamp):
        session.player.selection = None
        if editor:
            editor.stamp = None
    elif session.saver.export:
        session.saver.cancel()
    elif session.toolkit.is_full_screen:
        session.toolkit.toggle_full_screen()
    session.notice = None


BINDINGS: dict[str, list[Binding]] = {
    "Play": [
        Binding("Enter", "Run", _keys("enter", lambda s: _run(s, True))),
        Binding("Space", "Pause, or resume", {" ": lambda s: _run(s, not s.player.running)}),
        Binding("Right", "Step forward", {"right": _arrow(1, 0), ".": lambda s: s.player.step(True)}),
        Binding("Left", "Step back", {"left": _arrow(-1, 0), ",": lambda s: s.player.step(False)}),
        Binding("Home", "Return to the start", _keys("home", lambda s: s.player.jump(Position(0)))),
        Binding("End", "Go to the end", _keys("end", lambda s: s.player.jump(Position(s.player.end)))),
        Binding("PgUp, PgDn", "Jump back, on", {
            "pageup": lambda s: s.player.page(False), "pagedown": lambda s: s.player.page(True),
        }),
        Binding("J, 0 to 9", "Go to a generation", {
            "j": _pick(choices.position_picker), "ctrl+g": _pick(choices.position_picker),
            **{digit: _type_number(digit) for digit in "0123456789"},
        }),
        Binding("+", "Faster", _keys("+ = add", lambda s: s.player.change_speed(True))),
        Binding("-", "Slower", _keys("- _ subtract", lambda s: s.player.change_speed(False))),
    ],
    "Clip": [
        Binding("I", "Mark the in point", _keys("i", lambda s: _mark(s, out=False))),
        Binding("O, Shift+O", "Mark the out point", _keys("O", lambda s: _mark(s, out=True))),
        Binding("L", "Loop on or off", _keys("l", _toggle_loop)),
        Binding("X", "Remove the marks", _keys("x", lambda s: s.player.clear_marks())),
        Binding("E", "Export a GIF", _keys("e", lambda s: s.export(".gif"))),
        Binding("Shift+E", "Export an MP4", _keys("E", lambda s: s.export(".mp4"))),
        Binding("Ctrl+E", "Export by name and size", _keys("ctrl+e ctrl+E", _pick(choices.export_picker))),
        Binding("Shift+C", "Copy a cue", _keys("C", Session.copy_cue)),
    ],
    "Look": [
        Binding("Wheel, ] [", "Zoom", {"]": lambda s: _zoom(s, True), "[": lambda s: _zoom(s, False)}),
        Binding("Shift+drag", "Pan (or middle drag)", {}),
        Binding("Shift+arrows", "Pan", {
            "shift+left": _pan(-1, 0), "shift+right": _pan(1, 0),
            "shift+up": _pan(0, -1), "shift+down": _pan(0, 1),
        }),
        Binding("F", "Fit", _keys("f", lambda s: s.editor.player.fit())),
        Binding("Shift+F", "Keep fitting", _keys("F", _keep_fitting)),
        Binding("T", "Next theme", _keys("t", _next_theme)),
        Binding("Shift+T", "Choose a theme", _keys("T", _pick(choices.theme_picker))),
        Binding("G", "Grid on or off", _keys("g", _toggle_grid)),
        Binding("F11, Ctrl+F", "Full screen", _keys("f11 ctrl+f", lambda s: s.toolkit.toggle_full_screen())),
        Binding("Ctrl + - 0", "Size of the text", {
            **_keys("ctrl++ ctrl+= ctrl+plus ctrl+equal", lambda s: _resize_text(s, 1)),
            **_keys("ctrl+- ctrl+minus", lambda s: _resize_text(s, -1)),
            **_keys("ctrl+0", lambda s: _resize_text(s, 0)),
        }),
    ],
    "Draw": [
        Binding("Left button", "Draw", {}),
        Binding("Right button", "Erase", {}),
        Binding("D, A, V, H", "Draw, erase, select, pan", {
            "d": _tool("draw"), "a": _tool("erase"), "v": _tool("select"), "h": _tool("pan"),
        }),
        Binding("W", "Choose a state", _keys("w", _pick(choices.state_picker))),
        Binding("R", "Clear, and pause", _keys("r ctrl+n", lambda s: s.editor.clear())),
        Binding("N", "New soup, or new seed", _keys("n", Session.start_anew)),
        Binding("U", "Change the rule", _keys("u", _pick(choices.rule_picker))),
        Binding("B", "Board or plane", _keys("b", lambda s: s.change_world(s.editor.other_world()))),
        Binding("Shift+B", "Choose a board", _keys("B", _pick(choices.world_picker))),
        Binding("Z, Ctrl+Z", "Undo", _keys("z ctrl+z", lambda s: s.undo())),
        Binding("Y, Ctrl+Y", "Redo", _keys("y ctrl+y ctrl+Z", lambda s: s.undo(forwards=True))),
    ],
    "Stamp and select": [
        Binding("C, /", "Open the catalogue", _keys("c /", _pick(choices.pattern_picker))),
        Binding("P", "Pick up a pattern", _keys("p", lambda s: _browse(s, 1))),
        Binding("Up, Down", "Previous, next one", {"up": _arrow(0, -1), "down": _arrow(0, 1)}),
        Binding("K", "Next kind", _keys("k", lambda s: _browse(s, 1, by_kind=True))),
        Binding("O", "Rotate", _keys("o", _turn_or_mark)),
        Binding("M", "Mirror", _keys("m", lambda s: s.editor.transform(shapes.mirrored))),
        Binding("Ctrl+A", "Select all", _keys("ctrl+a", lambda s: s.editor.select_all())),
        Binding("Arrows", "Move the selection", {}),
        Binding("Delete", "Delete the selection", _keys("delete backspace", _delete)),
        Binding("Esc", "Put it away, or cancel", _keys("escape", _escape)),
    ],
    "Models": [
        Binding("Shift+M", "Open a built-in model", _keys("M", _pick(choices.model_picker))),
        Binding("Shift+P", "Change a parameter", _keys("P", _pick(choices.parameter_picker))),
    ],
    "Files": [
        Binding("Ctrl+O", "Open a file", _keys("ctrl+o", lambda s: s.open(s.toolkit.choose_file()))),
        Binding("S", "Save as RLE or .npy", _keys("s ctrl+s", Session.save)),
        Binding("Ctrl+C, X", "Copy, cut as RLE", {
            "ctrl+c": Session.copy, "ctrl+x": lambda s: s.copy(cut=True),
        }),
        Binding("Ctrl+V", "Paste a pattern", _keys("ctrl+v shift+insert", Session.paste)),
        Binding("Ctrl+Q, W", "Close the window", _keys(CLOSING_KEYS, lambda s: s.toolkit.close())),
        Binding("?", "These keys", _keys("? f1", lambda s: setattr(s, "is_helping", True))),
    ],
}  # fmt: skip
ACTIONS = {key: act for group in BINDINGS.values() for one in group for key, act in one.actions.items()}
