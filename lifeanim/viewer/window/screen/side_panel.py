"""The panel beside a model's picture, with a control for each of its parameters."""

from collections.abc import Mapping
from functools import lru_cache

from lifeanim.life.box import Box
from lifeanim.viewer.window.parameters import as_typed, is_number
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.screen.panel import Button, Hotspot, Panel, Region, clipped, key_button, row_width
from lifeanim.viewer.window.screen.skin import PADDING, Skin

SIDE_WIDTH, HEADING, LINE = 260, 38, 30  # units
VALUE_WIDTH, LONGEST_VALUE = 84, 10  # units, and characters


def parameters_panel(skin: Skin, box: Box, values: Mapping[str, object], pointer: Pixel | None) -> Panel:
    """Return the panel for some values."""
    lines = tuple(
        (name, clipped(as_typed(value), LONGEST_VALUE), is_number(value)) for name, value in values.items()
    )
    return _drawn(skin, box, lines, pointer)


@lru_cache(maxsize=1)  # it does not change during play
def _drawn(skin: Skin, box: Box, lines: tuple[tuple[str, str, bool], ...], pointer: Pixel | None) -> Panel:
    """Return a line for each parameter that there is room for. The heading lists them all."""
    panel = Panel(skin, box, pointer)
    panel.fill(Region(0, 0, 1, panel.height), skin.line)
    heading = key_button("P", None, "List the parameters", "Parameters", look="dim", opens=True)
    panel.row([heading], PADDING / 2, HEADING / 2, LINE - 4)
    for line, (name, text, has_steps) in enumerate(lines[: max(int((panel.height - HEADING) // LINE), 0)]):
        middle, target = HEADING + (line + 0.5) * LINE, Hotspot("parameter", name, 0, f"Change {name}")
        field = Button(target, label=text, look="outlined", least_width=VALUE_WIDTH)
        less, more = (
            Button(Hotspot("parameter", name, sign, f"{verb} {name}"), icon) if has_steps else Button(None)
            for sign, verb, icon in ((-1, "Lower", "minus"), (1, "Raise", "plus"))
        )
        left = panel.width - PADDING / 2 - row_width(skin, row := [less, field, more])
        panel.text(name, 1.5 * PADDING, middle, skin.text, room=left - 1.5 * PADDING)
        panel.row(row, left, middle, LINE - 6)
    return panel
