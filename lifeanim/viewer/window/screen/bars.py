"""The toolbar over the picture, and the transport and status rows under it."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal

from lifeanim.life.box import Box
from lifeanim.render.overlays.templates import format_value
from lifeanim.viewer.window.choices import world_name
from lifeanim.viewer.window.editing.editor import Editor
from lifeanim.viewer.window.editing.shapes import Cell
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.saving.film_options import exported_range, may_export_a_loop
from lifeanim.viewer.window.screen.panel import (
    PADDING,
    Button,
    Panel,
    Region,
    Row,
    key_button,
    row_width,
    text_width,
)
from lifeanim.viewer.window.screen.skin import Skin
from lifeanim.viewer.window.screen.timeline import draw_timeline
from lifeanim.viewer.window.session import Session

TOOLBAR_HEIGHT, TRANSPORT_HEIGHT, STATUS_HEIGHT = 42, 58, 28  # units
NARROWEST = 620  # units that the most crowded rows need
# How crowded a row is. Each level gives up more: first labels, and then the buttons that are used least.
ROOMY, FEWER_LABELS, NO_LABELS, FEWER_BUTTONS, FEWEST_BUTTONS = LEVELS = range(5)
LONGEST_RULE_NAME = 18  # characters


def toolbar_panel(skin: Skin, box: Box, session: Session, pointer: Pixel | None) -> Panel:
    """Return the files and the tools on the left, and the view and the exports on the right."""
    is_pointed_at = pointer and pointer[1] < box.bottom
    clip = _clip_in_words(session) if is_pointed_at else "it"  # which in play may change with every frame
    left, right = _roomiest(skin, box.width / skin.scale, lambda level: _toolbar(session, clip, level))
    return _drawn_toolbar(skin, box, tuple(left), tuple(right), pointer if is_pointed_at else None)


def draw_footer(panel: Panel, session: Session, pointed_at: Cell | None) -> Box:
    """Draw the transport, the timeline and the status. Return the window's pixels that the frames span."""
    player, skin, middle = session.player, panel.skin, TRANSPORT_HEIGHT / 2 - 2
    panel.fill(Region(0, 0, panel.width, 1), skin.line)
    icon, tip = ("pause", "Pause") if player.running else ("play", "Run")
    transport = [
        key_button("home", "start", "Return to the start"),
        key_button(",", "back", "Step back", "Left"),
        key_button(" ", icon, tip, "Space", look="filled", least_width=40),
        key_button(".", "forward", "Step forward", "Right"),
    ]
    marks = [
        key_button("i", "in", "Mark the in point", look=_lit(player.mark_in)),
        key_button("O", "out", "Mark the out point", look=_lit(player.mark_out)),
        key_button("l", "loop", "Loop", look=_lit(player.looping)),
        key_button("x", "close", "Remove the marks", look="plain" if player.marked else "disabled"),
    ]
    left = panel.row(transport, PADDING, middle) + 14
    right = panel.width - PADDING - row_width(skin, marks)
    panel.row(marks, right, middle)
    frames = draw_timeline(panel, Region(left, 9, max(right - 14 - left, 8), TRANSPORT_HEIGHT - 9), player)
    status = _roomiest(skin, panel.width, lambda level: _status(skin, session, pointed_at, level))
    _draw_both_ends(panel, *status, TRANSPORT_HEIGHT + STATUS_HEIGHT / 2 - 2, height=24)
    return frames


def selection_row(session: Session) -> Row:
    """Return the buttons for the stamp or the selection."""
    editor, box = session.document.editor, session.player.selection
    turn = [key_button("o", "turn", "Rotate"), key_button("m", "mirror", "Mirror")]
    if editor and editor.stamp:
        label = Button(None, label=f"Click to place {editor.stamp.name:.30}")
        return [label, None, *turn, key_button("escape", "close", "Put it away", "Esc")]
    assert box
    edits = [
        *turn,
        key_button("ctrl+c", "copy", "Copy as RLE"),
        key_button("ctrl+x", "cut", "Cut"),
        key_button("delete", "clear", "Delete"),
    ]
    return [
        Button(None, label=f"{box.width:,} \u00d7 {box.height:,} selected"),
        None,
        *edits * bool(editor and editor.player.is_editable),
        key_button("C", None, "Copy a cue with this as its label", label="Cue"),
        key_button("escape", "close", "Select nothing", "Esc"),
    ]


@lru_cache(maxsize=1)  # it seldom changes during play
def _drawn_toolbar(skin: Skin, box: Box, left: Row, right: Row, pointer: Pixel | None) -> Panel:
    """Return a toolbar of these buttons."""
    panel = Panel(skin, box, pointer)
    panel.fill(Region(0, panel.height - 1, panel.width, 1), skin.line)
    _draw_both_ends(panel, left, right, TOOLBAR_HEIGHT / 2 - 0.5)
    return panel


def _roomiest(skin: Skin, width: float, rows_at: Callable[[int], tuple[Row, Row]]) -> tuple[Row, Row]:
    """Return the two ends of a bar, at the least crowded level that fits."""
    for level in LEVELS:
        left, right = rows_at(level)
        if row_width(skin, left) + row_width(skin, right) + 3 * PADDING <= width:
            break
    return left, right


def _draw_both_ends(panel: Panel, left: Row, right: Row, middle: float, height: float = 30) -> None:
    """Draw one row from the left and one from the right."""
    panel.row(left, PADDING, middle, height)
    panel.row(right, panel.width - PADDING - row_width(panel.skin, right), middle, height)


def _toolbar(session: Session, clip: str, level: int) -> tuple[Row, Row]:
    """Return the two ends of the toolbar. `clip` says what an export would hold."""
    editor = session.document.editor
    files = [key_button("ctrl+o", "open", "Open a file", label="Open" * (level < NO_LABELS))]
    history = [
        key_button("ctrl+z", "undo", "Undo", look="plain" if session.undo_stack.before else "disabled"),
        key_button("ctrl+y", "redo", "Redo", look="plain" if session.undo_stack.after else "disabled"),
    ]
    icon = "save" * (level < NO_LABELS)
    exports = [
        key_button("e", icon, f"Export {clip} as a GIF", label="GIF", look="outlined"),
        key_button("E", icon, f"Export {clip} as a video", label="MP4", look="outlined"),
        *[key_button("ctrl+e", "more", "Export with a name, a folder and a size")] * (level < FEWEST_BUTTONS),
        key_button("?", "help", "The keys"),
    ]
    full_screen = key_button("f11", "full screen", "Full screen", look=_lit(session.toolkit.is_full_screen))
    if not editor:
        return [*files, None, *history], [
            key_button("C", "copy", "Copy a cue", label="Cue"),
            full_screen,
            None,
            *exports,
        ]
    files.append(key_button("ctrl+s", "save", "Save this generation", label="Save" * (level == ROOMY)))
    if level < FEWER_BUTTONS and editor.player.is_editable:
        files.append(key_button("ctrl+v", "paste", "Paste a pattern", label="Paste" * (level == ROOMY)))
    left = [*files, None, *history[: 1 if level == FEWEST_BUTTONS else 2], None, *_tools(editor, level)]
    return left, [*_views(editor.player, level), full_screen, None, *exports]


def _tools(editor: Editor, level: int) -> Row:
    """Return the buttons that change the cells."""
    tools = [("d", "draw", "Draw"), ("a", "erase", "Erase"), ("v", "select", "Select"), ("h", "pan", "Pan")]
    row: list[Button | None] = [
        key_button(
            key, tool, tip, label=tip * (level == ROOMY), look=_lit(editor.tool == tool and not editor.stamp)
        )
        for key, tool, tip in (
            tools[: 3 if level == FEWEST_BUTTONS else 4] if editor.player.is_editable else tools[2:]
        )
    ]
    if not editor.player.is_editable:
        return [
            *row,
            key_button("M", "patterns", "Open a built-in model", label="Models" * (level < NO_LABELS)),
        ]
    if editor.player.world.rule.states > 2:
        pen = editor.player.pen(editor.state)
        row.insert(
            1, key_button("w", None, f"Drawing with {pen.name.lower()}: choose another", swatch=pen.colour)
        )
    label = "Patterns" * (level < NO_LABELS)
    return [
        *row,
        key_button("c", "patterns", "Stamp a pattern, or open a model", label=label, look=_lit(editor.stamp)),
        None,
        key_button("n", "soup", "New soup", label="Soup" * (level == ROOMY)),
        key_button("r", "clear", "Clear", label="Clear" * (level == ROOMY)),
    ]


def _views(player: WorldPlayer[Any], level: int) -> Row:
    """Return the buttons that change the view and the look."""
    zooms = [key_button("[", "zoom out", "Zoom out"), key_button("]", "zoom in", "Zoom in")]
    fits = [
        key_button("f", "fit", "Fit"),
        key_button("F", "follow", "Keep fitting", look=_lit(player.viewport.keeps_fitting)),
    ]
    looks = [key_button("g", "grid", "Grid", look=_lit(player.shows_grid)), key_button("T", "theme", "Theme")]
    return [*zooms * (level < FEWER_BUTTONS), *fits, *looks * (level < FEWEST_BUTTONS)]


def _status(skin: Skin, session: Session, pointed_at: Cell | None, level: int) -> tuple[Row, Row]:
    """Return the two ends of the status row."""
    player, picture, short = session.player, session.player.picture, level >= FEWER_BUTTONS
    position = picture.position if picture else player.position

    def counter(name: str, number: float, button: Button) -> Button:
        name = name[:3] if short and name != "Frame" else name
        text = format_value(number)
        width = text_width(skin, f"{name} {text:0>7}") + 2 * PADDING
        return button._replace(label=f"{name} {text}", least_width=width)

    left = [
        counter(
            player.unit.title(), player.number_at(position), key_button("j", None, f"Go to a {player.unit}")
        )
    ]
    right: list[Button | None] = []
    if isinstance(player, WorldPlayer):
        name = player.headline.capitalize()
        left.append(counter(f"{name:.20}", picture.headline if picture else 0, Button(None)))
        speed, rule = f"{_rate(player.fps * player.generations_a_frame)} gen/s", player.world.rule.name
        rule = rule if len(rule) <= LONGEST_RULE_NAME else f"{rule[: LONGEST_RULE_NAME - 1]}\u2026"
        right = [
            None,
            key_button("u", None, "Change the rule", label=rule, opens=True),
            key_button("B", None, "Board or plane", label=world_name(player.world.topology), opens=True),
        ] * (not player.has_own_rule)
    else:
        speed, chapter = f"{_rate(player.fps)} fps", player.chapter_at(position.frame)
        left.append(
            Button(
                None,
                label=f"{float(position.frame / player.clip.timing.fps):.2f} s",
                look="dim",
                least_width=62,
            )
        )
        if picture and chapter and chapter.count_from is not None:
            left.append(counter("Generation", picture.frame.generation + chapter.count_from, Button(None)))
    if pointed_at and level < NO_LABELS:
        left.append(Button(None, label="x {:,}  y {:,}".format(*pointed_at), look="dim"))
    slower, faster = key_button("-", "minus", "Slower"), key_button("+", "plus", "Faster")
    return left, [slower, Button(None, label=speed), faster, *right]


def _clip_in_words(session: Session) -> str:
    """Return what an export would hold."""
    player = session.player
    first, last = map(player.number_at, exported_range(player))
    words = f"{player.unit}s {first:,} to {last:,}"
    if not isinstance(player, WorldPlayer):
        return words if player.marked else "the film"
    if not may_export_a_loop(player):
        return words
    if player.branch.edited:
        return f"{words}, or a loop if it repeats,"
    return "the loop" if player.timeline.loop and player.viewport.follows_camera else words


def _rate(rate: Fraction) -> str:
    """Return a speed in a few characters."""
    return f"{float(rate):.3g}" if rate < 100 or rate >= 10**7 else f"{round(rate):,}"


def _lit(is_on: object) -> Literal["lit", "plain"]:
    """Return the look of a switch."""
    return "lit" if is_on else "plain"
