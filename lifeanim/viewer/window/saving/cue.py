"""Writes what is on screen as a cue, to be pasted into a film file."""

from lifeanim.errors import LifeanimError
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.viewport import whole_cells


def cue_for(player: Player) -> str:
    """Return a line of TOML for the present generation and view, with any selection as its label."""
    if not (player.picture and (view := player.picture.view)):
        raise LifeanimError("This frame shows no single world, so it has no cue.")
    cells, crop = whole_cells(view), player.picture.crop
    parts = [
        f"to = {player.picture.frame.generation}",
        f"view = {[*((crop and crop.overlap(cells)) or cells)]}",
    ]
    if player.selection:
        parts.append(f'labels = [{{ box = {[*player.selection]}, text = "" }}]')
    return f"{{ {', '.join(parts)} }},"
