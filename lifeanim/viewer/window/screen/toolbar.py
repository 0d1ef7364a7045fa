"""The buttons over the picture: the toolbar, and the row for a stamp or a selection."""

from functools import lru_cache
from typing import Any

from lifeanim.life.box import Box
from lifeanim.viewer.window.editing.editor import Editor
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.saving.film_options import exported_range, may_export_a_loop
from lifeanim.viewer.window.screen.panel import Button, Panel, Region, Row, key_button
from lifeanim.viewer.window.screen.skin import Skin
from lifeanim.viewer.window.session import Session

HEIGHT = 42  # units
# What a toolbar that is too narrow gives up, step by step. Each button goes by its key.
_CUTS: list[tuple[str, dict[str, Any] | None]] = [
    ("ctrl+s ctrl+v d a v h n r", {"label": ""}),
    ("ctrl+o c M", {"label": ""}),
    ("e E", {"icon": None}),
    ("ctrl+v [ ]", None),  # the whole button
    ("ctrl+y h g T ctrl+e", None),
]
_TOOLS = {"d": "draw", "a": "erase", "v": "select", "h": "pan"}


def toolbar_panel(skin: Skin, box: Box, session: Session, pointer: Pixel | None) -> Panel:
    """Return the files and the tools on the left, and the view and the exports on the right."""
    editor, undo = session.document.editor, session.undo_stack
    clip = _clip_in_words(session.player) if pointer else "it"  # which in play may change with every frame
    save = key_button("ctrl+s", "save", "Save this generation", "Save")
    paste = key_button("ctrl+v", "paste", "Paste a pattern", "Paste")
    left = (
        key_button("ctrl+o", "open", "Open a file", "Open"),
        *([] if not editor else [save, paste] if editor.player.is_editable else [save]),
        None,
        key_button("ctrl+z", "undo", "Undo", look="plain" if undo.before else "disabled"),
        key_button("ctrl+y", "redo", "Redo", look="plain" if undo.after else "disabled"),
        *([None, *_tools(editor)] if editor else []),
    )
    right = (
        *(_views(editor.player) if editor else [key_button("C", "copy", "Copy a cue", "Cue")]),
        key_button("f11", "full screen", "Full screen", is_on=session.toolkit.is_full_screen),
        None,
        key_button("e", "save", f"Export {clip} as a GIF", "GIF", look="outlined"),
        key_button("E", "save", f"Export {clip} as a video", "MP4", look="outlined"),
        key_button("ctrl+e", "more", "Export with a name, a folder and a size"),
        key_button("?", "help", "The keys"),
    )
    return _drawn(skin, box, left, right, pointer)


def selection_row(session: Session) -> Row:
    """Return the buttons for the stamp or the selection, or none if there is neither."""
    editor, box = session.document.editor, session.player.selection
    turn = [key_button("o", "turn", "Rotate"), key_button("m", "mirror", "Mirror")]
    if editor and editor.stamp:
        label = Button(None, label=f"Click to place {editor.stamp.name:.30}")
        return [label, None, *turn, key_button("escape", "close", "Put it away")]
    if not box:
        return []
    edits = [
        key_button("ctrl+c", "copy", "Copy as RLE"),
        key_button("ctrl+x", "cut", "Cut"),
        key_button("delete", "clear", "Delete"),
    ]
    return [
        Button(None, label=f"{box.width:,} \u00d7 {box.height:,} selected"),
        None,
        *([*turn, *edits] if editor and editor.player.is_editable else []),
        key_button("C", None, "Copy a cue with this as its label", "Cue"),
        key_button("escape", "close", "Select nothing"),
    ]


@lru_cache(maxsize=1)  # it seldom changes during play
def _drawn(skin: Skin, box: Box, left: Row, right: Row, pointer: Pixel | None) -> Panel:
    """Return a toolbar of as much of these buttons as fits."""
    panel = Panel(skin, box, pointer)
    for keys, change in _CUTS:
        if not panel.holds(left, right):
            left, right = _cut(left, keys.split(), change), _cut(right, keys.split(), change)
    panel.fill(Region(0, panel.height - 1, panel.width, 1), skin.line)
    panel.rows_at_both_ends(left, right, HEIGHT / 2 - 0.5)
    return panel


def _cut(row: Row, keys: list[str], change: dict[str, Any] | None) -> Row:
    """Return a row with the buttons of some keys changed, or with no change, left out."""
    cut = [button for button in row if button and button.target and button.target.key in keys]
    if change is None:
        return [button for button in row if button not in cut]
    return [button._replace(**change) if button and button in cut else button for button in row]


def _tools(editor: Editor) -> Row:
    """Return the buttons that change the cells."""
    draw, erase, select, pan = (
        key_button(key, tool, tool.title(), tool.title(), is_on=editor.tool == tool and not editor.stamp)
        for key, tool in _TOOLS.items()
    )
    if not editor.player.is_editable:
        return [select, pan, key_button("M", "patterns", "Open a built-in model", "Models")]
    row: list[Button | None] = [draw, erase, select, pan]
    if editor.player.world.rule.states > 2:
        name, _, colour = editor.player.pen(editor.state)
        row.insert(1, key_button("w", None, f"Drawing with {name.lower()}: choose another", swatch=colour))
    stamp = key_button("c", "patterns", "Stamp a pattern, or open a model", "Patterns", is_on=editor.stamp)
    soup, clear = key_button("n", "soup", "New soup", "Soup"), key_button("r", "clear", "Clear", "Clear")
    return [*row, stamp, None, soup, clear]


def _views(player: WorldPlayer[Any]) -> Row:
    """Return the buttons that change the view and the look."""
    return [
        key_button("[", "zoom out", "Zoom out"),
        key_button("]", "zoom in", "Zoom in"),
        key_button("f", "fit", "Fit"),
        key_button("F", "follow", "Keep fitting", is_on=player.viewport.keeps_fitting),
        key_button("g", "grid", "Grid", is_on=player.shows_grid),
        key_button("T", "theme", "Theme"),
    ]


def _clip_in_words(player: Player) -> str:
    """Return what an export would hold."""
    first, last = map(player.number_at, exported_range(player))
    words = f"{player.unit}s {first:,} to {last:,}"
    if not (isinstance(player, WorldPlayer) and may_export_a_loop(player)):
        return words
    if player.branch.edited:
        return f"{words}, or a loop if it repeats,"
    return "the loop" if player.timeline.loop and player.viewport.follows_camera else words
