"""The small panels that float over the picture: notices, progress, tips and the selection's buttons."""

from time import perf_counter
from typing import Any

from lifeanim.errors import printable
from lifeanim.viewer.window.background import Job
from lifeanim.viewer.window.notice import Notice
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.screen.panel import Button, Hotspot, Panel, Region, Row, row_width, text_width
from lifeanim.viewer.window.screen.skin import PADDING, WARNING, Skin

MARGIN = 10  # units from the edge of the picture
WIDEST_TEXT, LINE = 620, 17  # units
MOST_LINES, LONGEST_NOTICE = 6, 800
PROGRESS_WIDTH = 250  # units, at least


def notice_panel(skin: Skin, room: Region, notice: Notice, pointer: Pixel | None) -> Panel:
    """Return a notice at the bottom of the room, with a button for any remedy."""
    row = [Button(Hotspot("offer"), label=notice.offer.label, look="filled")] if notice.offer else []
    left, right = 28 if notice.is_error else 14, row_width(skin, row) + 20 if row else 14
    text_room = max(min(room.width - 2 * MARGIN - left - right, WIDEST_TEXT), 40)
    # A backslash in a path is kept from reading as a line break.
    text = printable(notice.text[:LONGEST_NOTICE]).replace("\\n", "\\\u200bn")
    lines = skin.type().wrap(text, skin.pixels(text_room))[:MOST_LINES]
    width = left + max((text_width(skin, line) for line in lines), default=0) + right
    panel = _at_the_bottom(skin, room, width, max(len(lines) * LINE + 16, 38 if row else 0), pointer)
    panel.targets.clear()  # one can draw through it
    for number, line in enumerate(lines):
        panel.text(line, left, panel.height / 2 + (number - (len(lines) - 1) / 2) * LINE, skin.text)
    if notice.is_error:
        panel.fill(Region(12, panel.height / 2 - 4, 8, 8), WARNING, 4)
    panel.row(row, width - right + 14, panel.height / 2, height=26)
    return panel


def progress_panel(skin: Skin, room: Region, job: Job[Any], pointer: Pixel | None) -> Panel:
    """Return a job's progress, with a button to cancel it. Unknown progress is a bar that goes to and fro."""
    row = [Button(Hotspot("cancel", tip="Cancel", shortcut="Esc"), label="Cancel", look="outlined")]
    right, label = row_width(skin, row) + 22, printable(job.label)
    wanted = max(text_width(skin, label) + 50, PROGRESS_WIDTH)
    bar_width = max(min(wanted, room.width - 2 * MARGIN - right - 14), 60)
    panel = _at_the_bottom(skin, room, 14 + bar_width + right, 46, pointer)
    bar = Region(14, 31, bar_width, 4)
    panel.text(label, 14, 17, skin.text, room=bar_width - 44)
    panel.fill(bar, skin.line, 2)
    progress = job.progress  # read once, since the job's thread may change it at any moment
    if progress is None:
        swing = abs(perf_counter() % 2 - 1)
        panel.fill(bar._replace(x=14 + bar_width * 0.75 * swing, width=bar_width / 4), skin.accent, 2)
    else:
        panel.fill(bar._replace(width=max(bar_width * progress, 4)), skin.accent, 2)
        panel.text(f"{progress:.0%}", 14 + bar_width, 17, skin.dim, align=1)
    panel.row(row, panel.width - right + 12, 23, height=26)
    return panel


def row_panel(skin: Skin, room: Region, row: Row, pointer: Pixel | None) -> Panel:
    """Return a row of buttons at the top of the room."""
    width = row_width(skin, row) + PADDING
    area = Region(room.x + (room.width - width) / 2, room.y + MARGIN, width, 36)
    panel = Panel.floating(skin, area, pointer)
    panel.row(row, PADDING / 2, 18, height=28)
    return panel


def tip_panel(skin: Skin, window: Region, beside: Region, tip: str, shortcut: str = "") -> Panel:
    """Return a tip, under what it is about in the top half of the window, and else over it."""
    width = text_width(skin, tip) + 2 * PADDING + (text_width(skin, shortcut) + PADDING if shortcut else 0)
    x = max(min(beside.x + (beside.width - width) / 2, window.width - width - 4), 4)
    y = beside.y + beside.height + 8 if beside.y < window.height / 2 else beside.y - 32
    panel = Panel.floating(skin, Region(x, y, width, 26), None)
    panel.targets.clear()
    panel.text(tip, PADDING, 13, skin.text)
    panel.text(shortcut, width - PADDING, 13, skin.dim, align=1)
    return panel


def _at_the_bottom(skin: Skin, room: Region, width: float, height: float, pointer: Pixel | None) -> Panel:
    """Return an empty panel in the middle of the room's bottom edge."""
    corner = room.x + (room.width - width) / 2, room.y + room.height - MARGIN - height
    return Panel.floating(skin, Region(*corner, width, height), pointer)
