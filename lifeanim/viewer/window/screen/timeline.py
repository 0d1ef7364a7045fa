"""Draws the timeline: the population, the shots and cues, a scale, the marked range and the playhead."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifeanim.life.box import Box
from lifeanim.render.colours.mixing import mix
from lifeanim.render.overlays.ticks import round_ticks
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.positions import Position
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.screen.panel import Hotspot, Panel, Region, text_width
from lifeanim.viewer.window.screen.skin import SMALL_TYPE

SCALE_HEIGHT = 15  # units, for the numbers under the track
TICK_SPACING = 26  # units between two numbers, at least
HANDLE = 6  # units: the width of a mark
AREA_OPACITY, AHEAD_OPACITY = 0.3, 0.45  # under the curve, and of the curve past the playhead


def draw_timeline(panel: Panel, area: Region, player: Player) -> Box:
    """Draw a player's timeline. Return the pixels of the window over which its frames are spread."""
    skin, track = panel.skin, area._replace(height=area.height - SCALE_HEIGHT)

    def x_of(position: Position) -> float:
        return track.x + (track.width - 1) * min(position.frame / max(player.end, 1), 1)

    reach = Region(area.x - HANDLE, area.y - 6, area.width + 2 * HANDLE, area.height + 4)
    panel.add_target(reach, Hotspot("timeline"))
    panel.fill(track, skin.background, 3)
    if marked := player.marked:
        left, right = map(x_of, marked)
        tinted = mix(skin.background, skin.accent, 0.2)
        panel.fill(Region(left, track.y, right - left + 1, track.height), tinted)
    now = x_of(player.position)
    if isinstance(player, WorldPlayer):
        box = panel.pixels(track)
        ink = _curve(player.curve(box.width), box.height, skin.scale)
        ink[:, skin.pixels(now) - box.x :] *= AHEAD_OPACITY
        panel.ink(Image.fromarray(ink.astype(np.uint8)), box.x, box.y, skin.accent)
        for branch in player.branches[1:]:  # the edits
            panel.fill(Region(x_of(Position(branch.frame)) - 1.5, track.y + 2, 4, 4), skin.text, 2)
    else:
        bar = Region(track.x, track.y + track.height / 2 - 2, track.width, 4)
        panel.fill(bar, skin.line)
        panel.fill(bar._replace(width=now - track.x), skin.accent)
    for chapter in player.chapters[1:]:
        panel.fill(Region(x_of(Position(chapter.frame)), track.y + 5, 1.5, track.height - 10), skin.dim)
    _draw_scale(panel, track, [(x_of(place), label) for place, label in _ticks(player, track.width)])
    for out, mark in enumerate((player.mark_in, player.mark_out)):
        if mark:
            handle = Region(x_of(mark) + (1 if out else -HANDLE), track.y - 1, HANDLE, track.height + 2)
            tip = f"{'Out' if out else 'In'} at {player.unit} {player.number_at(mark):,}: drag to move"
            target = Hotspot("mark", number=out, tip=tip)
            hovered = panel.add_target(handle._replace(x=handle.x - 2, width=HANDLE + 4), target)
            panel.fill(handle, mix(skin.accent, skin.text, 0.4 * hovered), 2)
            panel.fill(Region(handle.x + 2, handle.y + handle.height / 2 - 5, 2, 10), skin.background)
    panel.fill(Region(now - 0.5, track.y - 2, 2, track.height + 2), skin.text)
    panel.fill(Region(now - 3.5, track.y - 6, 8, 8), skin.text, 4)
    return panel.pixels(track).moved(panel.box.x, panel.box.y)


def _draw_scale(panel: Panel, track: Region, ticks: list[tuple[float, str]]) -> None:
    """Draw each number under the track that has room beside those before it."""
    skin, bottom = panel.skin, track.y + track.height
    drawn: list[tuple[float, float]] = []
    for x, label in ticks:
        half = text_width(skin, label, SMALL_TYPE) / 2
        centre = min(max(x, track.x + half), track.x + track.width - half)
        if all(abs(centre - other) >= half + its_half + TICK_SPACING / 2 for other, its_half in drawn):
            panel.fill(Region(x, bottom, 1, 3), skin.faint)
            panel.text(label, centre, bottom + SCALE_HEIGHT / 2 + 1.5, skin.dim, SMALL_TYPE, align=0.5)
            drawn.append((centre, half))


def _curve(populations: NDArray[np.float64], height: int, stroke: float) -> NDArray[np.floating]:
    """Return the ink, from 0 to 255, of a line through one population a column and of the area under it."""
    known = ~np.isnan(populations)
    populations = np.where(known, populations - populations.min(where=known, initial=0), 0)
    ys = (height - stroke - (height - 5 * stroke) * populations / (populations.max() or 1)).astype(np.float32)
    neighbours = np.where(np.append(known[1:], False), np.append(ys[1:], ys[-1]), ys)
    tops, bottoms = np.minimum(ys, neighbours) - stroke * 0.6, np.maximum(ys, neighbours) + stroke * 0.6
    rows = np.arange(height, dtype=np.float32)[:, None]
    below_top, below_bottom = (np.clip(rows + 1 - edge, 0, 1) for edge in (tops, bottoms))
    return (below_top - (1 - AREA_OPACITY) * below_bottom) * (known * np.float32(255))


def _ticks(player: Player, width: float) -> list[tuple[Position, str]]:
    """Return round generations, or round seconds of a film, with about as many as there is room for."""
    if not isinstance(player, WorldPlayer):
        fps = player.clip.timing.fps
        return [
            (Position(round(at * fps)), f"{label} s") for at, label in _round(0, player.end // fps, width)
        ]
    first, last = player.number_at(Position(0)), player.number_at(Position(player.end))
    ticks = _round(first, last, width)
    if player.timeline.pace and len(ticks) > 1:  # its slow start has room for more
        ticks = [*ticks, *_round(first, round(ticks[1][0]), width / 4)]
    return [(player.position_of(round(at)), label) for at, label in ticks]


@lru_cache(maxsize=4)
def _round(first: int, last: int, width: float) -> list[tuple[float, str]]:
    """Return as many whole, round numbers in a range as fit a width, with their labels."""
    return round_ticks(first, last, int(width // (TICK_SPACING + 7 * len(f"{last:,}"))) - 1, whole=True)
