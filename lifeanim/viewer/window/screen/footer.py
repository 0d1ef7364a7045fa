"""The rows under the picture: the buttons for play and marks beside the timeline, and the status."""

from fractions import Fraction

from lifeanim.life.box import Box
from lifeanim.render.overlays.templates import format_value
from lifeanim.viewer.window.choices import world_name
from lifeanim.viewer.window.editing.shapes import Cell
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.positions import step_at
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.screen.panel import Button, Panel, Region, Row, clipped, key_button, text_width
from lifeanim.viewer.window.screen.skin import PADDING, Skin
from lifeanim.viewer.window.screen.timeline import draw_timeline

TIMELINE_HEIGHT, STATUS_HEIGHT = 58, 28  # units
LONGEST_RULE_NAME = 18  # characters


def draw_footer(panel: Panel, player: Player, pointed_at: Cell | None) -> Box:
    """Draw both rows. Return the window's pixels that the timeline's frames span."""
    panel.fill(Region(0, 0, panel.width, 1), panel.skin.line)
    icon, tip = ("pause", "Pause") if player.running else ("play", "Run")
    play = [
        key_button("home", "start", "Return to the start"),
        key_button(",", "back", "Step back"),
        key_button(" ", icon, tip, look="filled", least_width=40),
        key_button(".", "forward", "Step forward"),
    ]
    marks = [
        key_button("i", "in", "Mark the in point", is_on=player.mark_in),
        key_button("O", "out", "Mark the out point", is_on=player.mark_out),
        key_button("l", "loop", "Loop", is_on=player.looping),
        key_button("x", "close", "Remove the marks", look="plain" if player.marked else "disabled"),
    ]
    left, right = panel.rows_at_both_ends(play, marks, TIMELINE_HEIGHT / 2 - 2)
    settings = _settings(player)
    for cell, letters in ((pointed_at, 20), (pointed_at, 3), (None, 3)):  # until it fits
        if panel.holds(numbers := _numbers(panel.skin, player, cell, letters), settings):
            break
    panel.rows_at_both_ends(numbers, settings, TIMELINE_HEIGHT + STATUS_HEIGHT / 2 - 2, height=24)
    between = Region(left + 14, 9, max(right - left - 28, 8), TIMELINE_HEIGHT - 9)
    return draw_timeline(panel, between, player)


def _numbers(skin: Skin, player: Player, pointed_at: Cell | None, letters: int) -> Row:
    """Return the numbers of what is on screen, with so many letters of each name, and a cell's place."""

    def counter(name: str, number: float, button: Button | None = None) -> Button:
        name, text = name.capitalize()[:letters], format_value(number)
        width = text_width(skin, f"{name} {text:0>7}") + 2 * PADDING
        return (button or Button(None))._replace(label=f"{name} {text}", least_width=width)

    picture = player.picture
    position = picture.position if picture else player.position
    row = [counter(player.unit, player.number_at(position), key_button("j", None, f"Go to a {player.unit}"))]
    if isinstance(player, WorldPlayer):
        row.append(counter(player.main_series, picture.main_value if picture else 0))
    else:
        seconds, chapter = float(position.frame / player.clip.timing.fps), player.chapter_at(position.frame)
        row.append(Button(None, label=f"{seconds:.2f} s", look="dim", least_width=62))
        if picture and chapter and chapter.count_from is not None:
            row.append(counter("generation", picture.frame.generation + chapter.count_from))
    if pointed_at:
        row.append(Button(None, label="x {:,}  y {:,}".format(*pointed_at), look="dim"))
    return row


def _settings(player: Player) -> Row:
    """Return the buttons for the speed, and for a pattern's rule and board."""
    slower, faster = key_button("-", "minus", "Slower"), key_button("+", "plus", "Faster")
    if not isinstance(player, WorldPlayer):
        return [slower, Button(None, label=f"{_rate(player.fps)} fps"), faster]
    rate = player.fps * step_at(player.timeline, player.position.frame)
    speed = [slower, Button(None, label=f"{_rate(rate)} gen/s"), faster]
    if player.has_own_rule:
        return speed
    name = clipped(player.world.rule.name, LONGEST_RULE_NAME)
    rule = key_button("u", None, "Change the rule", name, opens=True)
    board = key_button("B", None, "Board or plane", world_name(player.world.topology), opens=True)
    return [*speed, None, rule, board]


def _rate(rate: Fraction) -> str:
    """Return a speed in a few characters."""
    return f"{float(rate):.3g}" if rate < 100 or rate >= 10**7 else f"{round(rate):,}"
