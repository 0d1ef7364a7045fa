"""The panels that cover the picture: a picker, and the list of keys."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from lifeanim.render.colours.mixing import mix
from lifeanim.sources.catalogue import Entry
from lifeanim.viewer.window.commands import BINDINGS
from lifeanim.viewer.window.editing.stamp import Stamp
from lifeanim.viewer.window.picker import Choice, Picker
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.screen.panel import Button, Hotspot, Panel, Region, for_this_system, text_width
from lifeanim.viewer.window.screen.skin import HEADING_TYPE, RADIUS, SMALL_TYPE, TYPE, Skin

MARGIN = 14  # units, around a dialog and inside it
HEADER, FOOTER = 84, 30  # units of a picker, for its title and field, and for a note
CARD, TILE = (112, 106), (150, 42)  # units, of a choice with a thumbnail and of one without
WIDEST_WITH_CARDS, WIDEST_WITH_TILES = 940, 640
LARGEST_THUMBNAIL_CELL = 8  # units
HELP_COLUMNS = (("Play", "Clip", "Models"), ("Draw", "Files"), ("Look", "Stamp and select"))
HELP_LINE = 19  # units of height
HELP_KEYS, HELP_COLUMN = 92, 258  # units of width, of the keys alone and with their help


def picker_panel(skin: Skin, room: Region, picker: Picker, pointer: Pixel | None) -> Panel:
    """Return a picker, drawn at the top of the room. Its size stays the same as the user types."""
    everything = picker.listed
    has_cards, has_notes = any(one.entry for one in everything), any(one.note for one in everything)
    (least_width, cell_height), footer = CARD if has_cards else TILE, FOOTER if has_notes else MARGIN / 2
    width = min(room.width - 2 * MARGIN, WIDEST_WITH_CARDS if has_cards else WIDEST_WITH_TILES)
    columns = max(int((width - 2 * MARGIN) // least_width), 1)
    most_rows = int((room.height - 2 * MARGIN - HEADER - footer) // cell_height)
    rows = max(min(most_rows, -(-len(everything) // columns)), 1)
    if len(picker.choices) == 1 and not has_cards:
        columns = 1  # room for whatever was typed
    picker.lay_out(columns, rows)
    height = HEADER + rows * cell_height + footer
    area = Region(room.x + (room.width - width) / 2, room.y + MARGIN, width, height)
    panel = Panel.floating(skin, area, pointer)
    _draw_heading(panel, picker.title)
    _draw_field(panel, picker)

    cell_width, first = (width - 2 * MARGIN + 4) / columns, picker.first_row * columns
    for place, choice in enumerate(picker.choices[first : first + rows * columns]):
        row, column = divmod(place, columns)
        x, y = MARGIN + column * cell_width, HEADER + row * cell_height
        area = Region(x, y, cell_width - 4, cell_height - 4)
        panel.add_target(area, Hotspot("choice", number=first + place))
        if first + place == picker.index:
            panel.fill(area, mix(panel.colour, skin.accent, 0.16), RADIUS)
            panel.fill(area, skin.accent, RADIUS, stroke=1)
        (_draw_card if choice.entry else _draw_tile)(panel, area, choice)
    if not picker.choices:
        panel.text("Nothing matches.", width / 2, HEADER + cell_height / 2, skin.dim, align=0.5)
    elif has_notes:
        note = picker.choices[picker.index].note
        panel.text(note, MARGIN, height - FOOTER / 2 - 2, skin.dim, room=width - 2 * MARGIN)
    if (all_rows := -(-len(picker.choices) // columns)) > rows:
        _draw_scroll_bar(panel, Region(width - 10, HEADER, 4, rows * cell_height - 4), picker, all_rows)
    return panel


def help_panel(skin: Skin, room: Region, pointer: Pixel | None) -> Panel:
    """Return the list of keys, as large as fits the room."""
    lines = max(sum(len(BINDINGS[title]) + 1.5 for title in titles) for titles in HELP_COLUMNS)
    width, height = len(HELP_COLUMNS) * HELP_COLUMN + MARGIN, 44 + lines * HELP_LINE
    shrink = max(min(1, (room.width - 8) / width, (room.height - 8) / height), 0.1)
    x, y = (room.x + (room.width - width * shrink) / 2, room.y + (room.height - height * shrink) / 2)
    skin = replace(skin, scale=skin.scale * shrink)
    panel = Panel.floating(skin, Region(x / shrink, y / shrink, width, height), pointer)
    _draw_heading(panel, "Keys")
    for column, titles in enumerate(HELP_COLUMNS):
        x, y = MARGIN + column * HELP_COLUMN, 52.0
        for title in titles:
            panel.text(title, x, y, skin.accent, bold=True)
            for binding in BINDINGS[title]:
                y += HELP_LINE
                panel.text(for_this_system(binding.label), x, y, skin.dim)
                panel.text(binding.help, x + HELP_KEYS, y, skin.text)
            y += 1.5 * HELP_LINE
    return panel


def _draw_heading(panel: Panel, title: str) -> None:
    """Draw a dialog's title, and the button that closes it."""
    panel.text(title, MARGIN, 22, panel.skin.text, HEADING_TYPE, bold=True, room=panel.width - 70)
    panel.row([Button(Hotspot("close", tip="Close", shortcut="Esc"), "close")], panel.width - 38, 22)


def _draw_field(panel: Panel, picker: Picker) -> None:
    """Draw what has been typed, or its end if it is long."""
    skin, field = panel.skin, Region(MARGIN, 42, panel.width - 2 * MARGIN, 32)
    panel.fill(field, skin.background, RADIUS)
    panel.fill(field, skin.faint, RADIUS, stroke=1)
    x, middle, text = field.x + 32, field.y + field.height / 2, picker.text[-120:]
    panel.icon("search", field.x + 9, middle, skin.dim)
    while text and text_width(skin, text) > field.width - 44:
        text = text[1:]
    if not text:
        panel.text(picker.hint, x + 4, middle, skin.dim, room=field.width - 44)
    panel.fill(Region(x + panel.text(text, x, middle, skin.text) + 1, middle - 8, 1.5, 16), skin.accent)


def _draw_scroll_bar(panel: Panel, track: Region, picker: Picker, all_rows: int) -> None:
    """Draw which rows are in sight. A click on the bar brings that part into sight."""
    row_height = track.height / all_rows
    panel.fill(track, panel.skin.line, 2)
    thumb = track._replace(y=track.y + picker.first_row * row_height, height=picker.grid[1] * row_height)
    panel.fill(thumb, panel.skin.dim, 2)
    for row in range(all_rows):
        part = Region(track.x - 4, track.y + row * row_height, 14, row_height)
        panel.add_target(part, Hotspot("scroll", number=row))


def _draw_card(panel: Panel, area: Region, choice: Choice) -> None:
    """Draw a choice as a thumbnail over its name."""
    assert choice.entry
    skin, well = panel.skin, Region(area.x + 4, area.y + 4, area.width - 8, area.height - 40)
    panel.fill(well, skin.background, RADIUS - 2)
    box = panel.pixels(well)
    if isinstance(choice.entry, str):
        panel.image.paste(_model_thumbnail(choice.entry, box[2:]), box[:2])
    else:
        room = (max(side - skin.pixels(10), 1) for side in (box.width, box.height))
        mask = _thumbnail(choice.entry, *room, skin.pixels(LARGEST_THUMBNAIL_CELL))
        x, y = box.x + (box.width - mask.width) // 2, box.y + (box.height - mask.height) // 2
        panel.ink(mask, x, y, skin.accent)
    middle, bottom = area.x + area.width / 2, area.y + area.height
    panel.text(choice.label, middle, bottom - 25, skin.text, TYPE - 1, align=0.5, room=area.width - 6)
    panel.text(choice.detail, middle, bottom - 11, skin.dim, SMALL_TYPE - 0.5, align=0.5, room=area.width - 6)


def _draw_tile(panel: Panel, area: Region, choice: Choice) -> None:
    """Draw a choice as its swatches, its name and its detail."""
    skin, x, middle = panel.skin, area.x + 8, area.y + area.height / 2
    if choice.colours:
        swatch = Region(x, middle - 11, 22 if len(choice.colours) == 1 else 46, 22)
        panel.fill(swatch, choice.colours[0], 4)
        panel.fill(swatch, skin.faint, 4, stroke=1)
        for place, colour in enumerate(choice.colours[1:]):
            panel.fill(Region(x + 6 + 12 * place, middle - 5, 10, 10), colour)
        x += swatch.width + 8
    room = area.x + area.width - 4 - x
    panel.text(choice.label, x, middle - 7 * bool(choice.detail), skin.text, room=room)
    panel.text(choice.detail, x, middle + 8, skin.dim, SMALL_TYPE, room=room)


@lru_cache(maxsize=256)
def _thumbnail(entry: Entry, width: int, height: int, largest_cell: int) -> Image.Image:
    """Return the mask of a pattern that fits a size: whole squares if there is room, or their density."""
    stamp = Stamp.of_entry(entry)
    ink = np.where(stamp.cells.window(stamp.bounds), 255, 0).astype(np.uint8)
    zoom = min(width / ink.shape[1], height / ink.shape[0], largest_cell)
    if zoom < 1:
        size = max(round(ink.shape[1] * zoom), 1), max(round(ink.shape[0] * zoom), 1)
        return Image.fromarray(ink).resize(size, Image.Resampling.BOX).point(lambda v: round(16 * v**0.5))
    side = int(zoom)
    square = np.ones((side, side), np.uint8)
    if side >= 4:
        square[-1] = square[:, -1] = 0
    return Image.fromarray(np.kron(ink, square))


@lru_cache(maxsize=32)
def _model_thumbnail(name: str, size: tuple[int, int]) -> Image.Image:
    """Return the picture of a built-in model, which is stored since running one takes too long."""
    with Image.open(Path(__file__).with_name("thumbnails") / f"{name}.png") as image:
        return ImageOps.fit(image.convert("RGBA"), (max(size[0], 1), max(size[1], 1)), Image.Resampling.BOX)
