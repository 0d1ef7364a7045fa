"""What each key does. A button stands for a key, and the list of keys is made from this table too."""

from collections.abc import Callable
from typing import NamedTuple

from lifeanim.render.colours.theme import DEFAULT_THEME, THEMES
from lifeanim.sources import draw_seed
from lifeanim.viewer.window import choices
from lifeanim.viewer.window.editing import shapes
from lifeanim.viewer.window.editing.stamp import Stamp, browsed
from lifeanim.viewer.window.parameters import SEED
from lifeanim.viewer.window.picker import Picker
from lifeanim.viewer.window.playing.positions import Position
from lifeanim.viewer.window.playing.viewport import Viewport
from lifeanim.viewer.window.saving.film_options import cue_for
from lifeanim.viewer.window.session import Session

Action = Callable[[Session], object]

CLOSING_KEYS = "ctrl+q ctrl+w"
TEXT_SIZES = range(-2, 9)  # notches


class Binding(NamedTuple):
    """One row of the list of keys."""

    label: str
    help: str
    actions: dict[str, Action]  # by matplotlib's names for the keys, with spaces between; none for the mouse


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


def _toggle_loop(session: Session) -> None:
    """Loop between the marks or over the timeline, or stop looping."""
    session.player.looping = not session.player.looping


def _viewport(session: Session) -> Viewport:
    """Return the viewport, which a finished film does not have."""
    return session.editor.player.viewport


def _pan(across: int, down: int) -> Action:
    """Return the action that pans by some eighths of the picture."""
    return lambda session: _viewport(session).pan(across, down, unit=min(_viewport(session).size) // 8)


def _next_theme(session: Session) -> None:
    """Change to the theme after this one."""
    player, names = session.editor.player, list(THEMES)
    now = next((n for n, name in enumerate(names) if name == (player.options.theme or DEFAULT_THEME)), -1)
    player.restyle(theme=(name := names[(now + 1) % len(names)]))
    session.notices.say(f"Theme: {name}")


def _toggle_grid(session: Session) -> None:
    """Show the grid if it is not to be seen, and else hide it."""
    player = session.editor.player
    player.restyle(grid=not player.shows_grid)
    if player.options.grid and not player.shows_grid:
        session.notices.say("Zoom in to see the grid.")


def _resize_text(session: Session, notches: int) -> None:
    """Make the buttons and the text larger or smaller. No notches go back to the usual size."""
    session.text_size = min(max(session.text_size + notches, TEXT_SIZES[0]), TEXT_SIZES[-1]) if notches else 0


def _browse(session: Session, step: int, by_kind: bool = False) -> None:
    """Take another pattern of the catalogue in hand."""
    editor = session.editor
    editor.take_stamp(browsed(editor.stamp, editor.player.world.rule, step, by_kind))


def _turn_or_mark(session: Session) -> None:
    """Turn what is in hand or selected. With neither, set the out mark, as O does in a video editor."""
    editor = session.document.editor
    if editor and (editor.stamp or editor.player.selection):
        editor.transform(shapes.turned)
    else:
        session.player.set_mark(out=True)


def _new_seed(session: Session) -> None:
    """Start again from a new seed: a model's, or that of a soup."""
    if SEED in session.parameters:
        session.set_parameter(SEED, draw_seed())
    else:
        session.editor.new_soup(draw_seed())


def _paste(session: Session) -> None:
    """Take the pattern on the clipboard in hand."""
    text, rule = session.toolkit.clipboard(), session.editor.player.world.rule
    stamp = session.waiter.run("Reading the clipboard", lambda _: Stamp.of_text(text, rule))
    session.editor.take_stamp(stamp)


def _copy(session: Session, cut: bool = False) -> None:
    """Put the selection on the clipboard as RLE, or the whole world if nothing is selected."""
    session.toolkit.set_clipboard(session.editor.as_rle())
    what = "the selection" if session.player.selection else "every cell"
    if cut:
        session.editor.delete_selection()
    session.notices.say(f"{'Cut' if cut else 'Copied'} {what} as RLE.")


def _copy_cue(session: Session) -> None:
    """Put a cue for what is on screen on the clipboard."""
    session.toolkit.set_clipboard((cue := cue_for(session.player)) + "\n")
    session.notices.say(f"Copied {cue}")


def _save(session: Session) -> None:
    """Write the present generation as RLE, or a model's as an array."""
    session.notices.say(f"Saved {session.saver.save(session.editor.player)}.")


def _pick(make: Callable[..., Picker], *typed: str) -> Action:
    """Return the action that opens a picker, with any text in its field."""
    return lambda session: setattr(session, "picker", make(session, *typed))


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
    session.notices.current = None


BINDINGS: dict[str, list[Binding]] = {
    "Play": [
        Binding("Enter", "Run", {"enter": lambda s: _run(s, True)}),
        Binding("Space", "Pause, or resume", {" ": lambda s: _run(s, not s.player.running)}),
        Binding("Right", "Step forward", {"right": _arrow(1, 0), ".": lambda s: s.player.step(True)}),
        Binding("Left", "Step back", {"left": _arrow(-1, 0), ",": lambda s: s.player.step(False)}),
        Binding("Home", "Return to the start", {"home": lambda s: s.player.jump(Position(0))}),
        Binding("End", "Go to the end", {"end": lambda s: s.player.jump(Position(s.player.end))}),
        Binding("PgUp, PgDn", "Jump back, on", {
            "pageup": lambda s: s.player.page(False), "pagedown": lambda s: s.player.page(True),
        }),
        Binding("J, 0 to 9", "Go to a generation", {
            "j ctrl+g": _pick(choices.position_picker),
            **{digit: _pick(choices.position_picker, digit) for digit in "0123456789"},
        }),
        Binding("+", "Faster", {"+ = add": lambda s: s.player.change_speed(True)}),
        Binding("-", "Slower", {"- _ subtract": lambda s: s.player.change_speed(False)}),
    ],
    "Clip": [
        Binding("I", "Mark the in point", {"i": lambda s: s.player.set_mark(out=False)}),
        Binding("O, Shift+O", "Mark the out point", {"O": lambda s: s.player.set_mark(out=True)}),
        Binding("L", "Loop on or off", {"l": _toggle_loop}),
        Binding("X", "Remove the marks", {"x": lambda s: s.player.clear_marks()}),
        Binding("E", "Export a GIF", {"e": lambda s: s.saver.start_export(s.document, ".gif")}),
        Binding("Shift+E", "Export an MP4", {"E": lambda s: s.saver.start_export(s.document, ".mp4")}),
        Binding("Ctrl+E", "Export by name and size", {"ctrl+e ctrl+E": _pick(choices.export_picker)}),
        Binding("Shift+C", "Copy a cue", {"C": _copy_cue}),
    ],
    "Look": [
        Binding("Wheel, ] [", "Zoom", {
            "]": lambda s: _viewport(s).zoom(closer=True), "[": lambda s: _viewport(s).zoom(closer=False),
        }),
        Binding("Shift+drag", "Pan (or middle drag)", {}),
        Binding("Shift+arrows", "Pan", {
            "shift+left": _pan(-1, 0), "shift+right": _pan(1, 0),
            "shift+up": _pan(0, -1), "shift+down": _pan(0, 1),
        }),
        Binding("F", "Fit", {"f": lambda s: s.editor.player.fit()}),
        Binding("Shift+F", "Keep fitting", {"F": lambda s: _viewport(s).toggle_fitting()}),
        Binding("T", "Next theme", {"t": _next_theme}),
        Binding("Shift+T", "Choose a theme", {"T": _pick(choices.theme_picker)}),
        Binding("G", "Grid on or off", {"g": _toggle_grid}),
        Binding("F11, Ctrl+F", "Full screen", {"f11 ctrl+f": lambda s: s.toolkit.toggle_full_screen()}),
        Binding("Ctrl + - 0", "Size of the text", {
            "ctrl++ ctrl+= ctrl+plus ctrl+equal": lambda s: _resize_text(s, 1),
            "ctrl+- ctrl+minus": lambda s: _resize_text(s, -1),
            "ctrl+0": lambda s: _resize_text(s, 0),
        }),
    ],
    "Draw": [
        Binding("Left button", "Draw", {}),
        Binding("Right button", "Erase", {}),
        Binding("D, A, V, H", "Draw, erase, select, pan", {
            "d": lambda s: s.editor.take_tool("draw"), "a": lambda s: s.editor.take_tool("erase"),
            "v": lambda s: s.editor.take_tool("select"), "h": lambda s: s.editor.take_tool("pan"),
        }),
        Binding("W", "Choose a state", {"w": _pick(choices.state_picker)}),
        Binding("R", "Clear, and pause", {"r ctrl+n": lambda s: s.editor.clear()}),
        Binding("N", "New soup, or new seed", {"n": _new_seed}),
        Binding("U", "Change the rule", {"u": _pick(choices.rule_picker)}),
        Binding("B", "Board or plane", {"b": lambda s: s.editor.change_board(s.editor.other_world())}),
        Binding("Shift+B", "Choose a board", {"B": _pick(choices.world_picker)}),
        Binding("Z, Ctrl+Z", "Undo", {"z ctrl+z": lambda s: s.undo()}),
        Binding("Y, Ctrl+Y", "Redo", {"y ctrl+y ctrl+Z": lambda s: s.undo(forwards=True)}),
    ],
    "Stamp and select": [
        Binding("C, /", "Open the catalogue", {"c /": _pick(choices.pattern_picker)}),
        Binding("P", "Pick up a pattern", {"p": lambda s: _browse(s, 1)}),
        Binding("Up, Down", "Previous, next one", {"up": _arrow(0, -1), "down": _arrow(0, 1)}),
        Binding("K", "Next kind", {"k": lambda s: _browse(s, 1, by_kind=True)}),
        Binding("O", "Rotate", {"o": _turn_or_mark}),
        Binding("M", "Mirror", {"m": lambda s: s.editor.transform(shapes.mirrored)}),
        Binding("Ctrl+A", "Select all", {"ctrl+a": lambda s: s.editor.select_all()}),
        Binding("Arrows", "Move the selection", {}),
        Binding("Delete", "Delete the selection", {
            "delete backspace": lambda s: s.editor.delete_selection(),
        }),
        Binding("Esc", "Put it away, or cancel", {"escape": _escape}),
    ],
    "Models": [
        Binding("Shift+M", "Open a built-in model", {"M": _pick(choices.pattern_picker, "models")}),
        Binding("Shift+P", "Change a parameter", {"P": _pick(choices.parameter_picker)}),
    ],
    "Files": [
        Binding("Ctrl+O", "Open a file", {"ctrl+o": lambda s: s.open(s.toolkit.choose_file())}),
        Binding("S", "Save as RLE or .npy", {"s ctrl+s": _save}),
        Binding("Ctrl+C, X", "Copy, cut as RLE", {"ctrl+c": _copy, "ctrl+x": lambda s: _copy(s, cut=True)}),
        Binding("Ctrl+V", "Paste a pattern", {"ctrl+v shift+insert": _paste}),
        Binding("Ctrl+Q, W", "Close the window", {CLOSING_KEYS: lambda s: s.toolkit.close()}),
        Binding("?", "These keys", {"? f1": lambda s: setattr(s, "is_helping", True)}),
    ],
}  # fmt: skip
_BOUND = (pair for group in BINDINGS.values() for binding in group for pair in binding.actions.items())
ACTIONS = {key: action for keys, action in _BOUND for key in keys.split() or [" "]}
