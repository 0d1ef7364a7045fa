"""Says what is on screen as a cue, or as options for the cells that the branch began with."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lifeanim.direction.framing import tracks
from lifeanim.errors import LifeanimError
from lifeanim.options import OPTIONS, Options, merge
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.render.colours.scale import ColourBar
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.positions import Position, step_at
from lifeanim.viewer.window.playing.viewport import whole_cells
from lifeanim.viewer.window.playing.world_player import WorldPlayer

Keywords = dict[str, Any]

FASTEST_FILM = 60  # frames a second. Faster play becomes a longer step,
FAST_FILM = Fraction(50)  # at the fastest rate that a GIF can keep.
UNMARKED_SECONDS = 15  # of a clip with no end in sight
CUES = 3  # that stand for a changing pace or camera: more would follow it better, in a longer command
_FRAMING = ("cell", "size", "view", "camera")
_WHICH_GENERATIONS = ("start", "step", "speed", "frames", "duration", "until", "seamless", "fps", "cues")


def exported_range(player: Player) -> tuple[Position, Position]:
    """Return what an export holds: what is marked, the film that was planned, or a stretch from here."""
    if player.marked:
        return player.marked
    if not isinstance(player, WorldPlayer):
        return player.first, Position(player.end)
    now, end = player.position, player.film_end
    if player.looping:
        return player.first, Position(player.end)
    if now.frame == end or (end and now.frame < end and (player.chapters or not player.pause_at)):
        return player.first, Position(end)
    if end is None or end < now.frame:
        end = player.within_the_film(now.frame + math.ceil(UNMARKED_SECONDS * player.fps) - 1)
    return now, now._replace(frame=end)


def may_export_a_loop(player: WorldPlayer[Any]) -> bool:
    """Return whether nothing has set the film's length, so that a pattern which repeats gives one loop."""
    has_length = player.marked or player.pause_at or player.shot.simulation.about.may_end
    return not has_length and player.fps <= FASTEST_FILM


def film_options(player: WorldPlayer[Any], size: str | None, with_world: bool) -> list[Options]:
    """Return the options of a film of what is shown, and before them any for a loop, which is preferred."""
    (first, last), timeline = exported_range(player), player.plan.timeline
    sized, whole = {"size": size} if size else {}, (Position(0), Position(player.film_end or 0))
    is_whole = not player.marked if timeline.loop else (first, last) == whole
    has_its_pace = player.fps == timeline.fps or (timeline.loop and player.fps <= FASTEST_FILM)
    if is_whole and has_its_pace and player.viewport.follows_camera and not player.branch.edited:
        rate = {} if player.fps == timeline.fps else {"fps": player.fps, "duration": None, "speed": None}
        return [merge(_kept(player.shot.given, with_world), player.restyled, rate, sized)]
    options = merge(_looks(player, with_world), _range(player, first, last), sized)
    if options.zooms and not player.viewport.zooms:  # such a camera has a grid only at a closer zoom
        options = merge({"grid": player.shows_grid}, base=options)
    if options.zooms or options.cues or not may_export_a_loop(player):
        return [options]
    return [merge({"start": None, "until": None}, base=options), options]


def options_from_here(player: WorldPlayer[Any]) -> Options:
    """Return the look, the view and the speed on screen, for a film of no set length."""
    fps, stride = _rate(player)
    pace = {"fps": fps, "step": step_at(player.timeline, player.position.frame) * stride or None}
    return merge(_looks(player, False) | {"labels": None}, _fixed_view(player), pace)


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


def _kept(options: Options, with_world: bool) -> Keywords:
    """Return all the options, or those that a saved pattern does not hold. A font is also for any text."""
    given = options.given()
    return {
        name: given[name] for name in given if with_world or OPTIONS[name].group != "World" or name == "font"
    }


def _looks(player: WorldPlayer[Any], with_world: bool) -> Keywords:
    """Return the options that do not choose the generations or the view."""
    left_out, simulation = (*_FRAMING, *_WHICH_GENERATIONS, "preset", "labels"), player.drawer.simulation
    looks = {name: value for name, value in _kept(player.options, with_world).items() if name not in left_out}
    if player.options.labels and not player.branch.edited:
        since = {"from": player.plan.timeline.start}  # where a label found the object that it follows
        looks["labels"] = [since | one if one.get("follow") else one for one in player.options.labels]
    for ramp in () if simulation.pattern else simulation.scale.key:
        # A part of a run would get a range of its own. A named ramp is of agents, or one of several.
        if isinstance(ramp, ColourBar) and ramp.low < ramp.high and not (ramp.steps or ramp.name):
            looks.setdefault("value_range", (ramp.low, ramp.high))
    return looks


def _rate(player: Player) -> tuple[Fraction, Fraction]:
    """Return a film's frames a second, and how many of the player's frames each stands for."""
    return (player.fps, Fraction(1)) if player.fps <= FASTEST_FILM else (FAST_FILM, player.fps / FAST_FILM)


def _fixed_view(player: WorldPlayer[Any]) -> Keywords:
    """Return the cells in view, at their size on screen or at the size that was given for this framing."""
    view, board, options = player.view, player.world.topology.board, player.options
    if has_given_size := options.size and player.viewport.follows_camera:
        view = player.viewport.camera_view(player.position.frame)
    cells = whole_cells(view) if has_given_size else view.cells
    cells = (board and board.overlap(cells)) or cells
    shown = {} if cells == board or player.drawer.simulation.field_boxes else {"view": cells}
    if has_given_size:
        return shown | {"size": options.size, "cell": options.cell}
    return shown | ({"cell": round(view.zoom)} if view.zoom >= 1 else {"size": player.size})


def _range(player: WorldPlayer[Any], first: Position, last: Position) -> Keywords:
    """Return the options that show these positions. A camera that moves or an uneven pace needs cues."""
    (fps, stride), viewport, timeline = _rate(player), player.viewport, player.timeline
    origin, frames = player.branch.generation, last.frame - first.frame + 1
    if frames / stride > MAX_FRAMES:
        raise LifeanimError(
            f"That is {math.ceil(frames / stride):,} frames. Mark a shorter range, or raise the speed."
        )
    size = (viewport.follows_camera and player.options.size) or player.size
    ends = sorted({first.frame + (frames - 1) * part // CUES for part in range(1, CUES + 1)})
    views = [whole_cells(viewport.view(frame)) for frame in (first.frame, *ends)]
    # A loop with a subject is a puffer's, which `track` would frame with its trail.
    tracks_a_ship = tracks(player.options, timeline) and not (timeline.loop and timeline.loop.subject)
    if viewport.keeps_fitting:
        options: Keywords = {"camera": "fit", "size": size}
    elif viewport.follows_camera and tracks_a_ship and not player.branch.edited:
        zoom = (viewport.camera_view(0) if player.options.size else player.view).zoom
        options = {"camera": "track", "size": size, "cell": int(zoom) or None}
    else:
        options = _fixed_view(player) if len(set(views)) == 1 else {"size": size}
    moves = len(set(views)) > 1 and "camera" not in options
    options |= {"start": player.number_at(first) - origin, "fps": fps}
    if origin:
        options["count_from"] = origin + (player.options.count_from or 0)
    uneven = range(first.frame, max(min(last.frame, timeline.source_frames), first.frame + 1))
    steps: set[Fraction | int] = {timeline.step or 1}
    if timeline.pace:
        steps = {timeline.elapsed(n + 1) - timeline.elapsed(n) for n in uneven}
    if len(steps) == 1 and (step := steps.pop()) and not moves:
        return options | {"until": player.number_at(last) - origin, "step": step * stride}
    cues = [
        {
            "to": player.number_at(last._replace(frame=end)) - origin,
            "seconds": max(round(float((end - before) / player.fps), 3), 0.001),
            **({"view": view} if moves else {}),
        }
        for (before, end), view in zip(pairwise([first.frame - 1, *ends]), views[1:], strict=True)
    ]
    return options | {"cues": cues}
