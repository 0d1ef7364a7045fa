"""Says what is on screen in the options of `lifeanim render`, for the pattern that the run began with."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from lifeanim.clips import Shot
from lifeanim.direction.framing import tracks
from lifeanim.errors import LifeanimError
from lifeanim.options import OPTIONS, WORLD_OPTIONS, Scene, merge
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.render.view import Size, View
from lifeanim.viewer.window.playing.pace import step_between
from lifeanim.viewer.window.playing.player import Player, Position
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.saving.keyframes import keyframes_for

Options = dict[str, Any]

FASTEST_FILM = 60  # frames a second. Faster play becomes a longer step,
FAST_FILM = Fraction(50)  # at the fastest rate that a GIF can keep.
UNMARKED_SECONDS = 15  # of a clip with no end in sight
_FRAMING = ("cell", "size", "view", "camera")
_WHICH_GENERATIONS = ("start", "step", "speed", "frames", "duration", "until", "seamless", "fps")


@dataclass(frozen=True)
class FilmOptions:
    """The options of a range of generations, and those of a loop, which is preferred if there is one."""

    range: Scene
    loop: Scene | None = None

    def in_world_of(self, scene: Scene) -> "FilmOptions":
        """Return these options with the rule and the board of others."""
        world = {name: getattr(scene, name) for name in WORLD_OPTIONS}
        return FilmOptions(merge(world, base=self.range), self.loop and merge(world, base=self.loop))

    def shot(self, source: Any) -> Shot:
        """Return the film of a source that holds the run's pattern."""
        if self.loop and (looped := Shot.of(source, self.loop)).info.loops:
            return looped
        return Shot.of(source, self.range)


def exported_range(player: Player) -> tuple[Position, Position]:
    """Return what an export holds: what is marked, the film that was planned, or a stretch from here."""
    if player.marked:
        return player.marked
    if not isinstance(player, WorldPlayer):
        return player.first, Position(player.end)
    now, end = player.position, player.film_end
    if player.looping or now.frame == end or (end and now.frame < end and not player.pause_at):
        return player.first, Position(player.end if end is None or player.looping else end)
    if end is None or end < now.frame:
        end = player.within_the_film(now.frame + math.ceil(UNMARKED_SECONDS * player.fps) - 1)
    return now, now._replace(frame=end)


def may_export_a_loop(player: WorldPlayer) -> bool:
    """Return whether nothing has set the film's length, so that a pattern which repeats gives one loop."""
    return not (player.marked or player.pause_at) and player.fps <= FASTEST_FILM


def film_options(player: WorldPlayer) -> FilmOptions:
    """Return the options that make a film of what the player shows."""
    first, last = exported_range(player)
    timeline = player.shot.plan.timeline
    if player.run.edited or not player.viewport.follows_camera or player.fps > FASTEST_FILM:
        is_planned_film = False
    elif timeline.loop:
        is_planned_film = not player.marked
    else:
        is_planned_film = (first, last) == (Position(0), Position(player.film_end or 0))
    if is_planned_film and (timeline.loop or player.fps == timeline.fps):
        return FilmOptions(_as_planned(player))
    in_range = merge(_looks(player), _framing(player), _range(player, first, last))
    if in_range.zooms and not player.viewport.zooms:  # keyframes would have a grid only at a closer zoom
        in_range = merge({"grid": player.shows_grid}, base=in_range)
    if in_range.zooms or not may_export_a_loop(player):
        return FilmOptions(in_range)
    return FilmOptions(in_range, merge({"start": None, "until": None}, base=in_range))


def options_from_here(player: WorldPlayer) -> Scene:
    """Return the look, the view and the speed on screen, for a film of no set length."""
    fps, stride = _rate(player)
    pace = {"fps": fps, "step": player.generations_a_frame * stride or None}
    return merge(_looks(player) | {"labels": None}, _fixed_view(player), pace)


def _as_planned(player: WorldPlayer) -> Scene:
    """Return the options that the window was opened with, at the speed and with the look on screen."""
    options = _beside_the_world(player.scene)
    timeline = player.shot.plan.timeline
    if player.fps != timeline.fps:
        options |= {"fps": player.fps, "duration": None}
    return merge(options)


def _looks(player: WorldPlayer) -> Options:
    """Return the options that do not choose the cells, the generations or the view."""
    left_out = (*_FRAMING, *_WHICH_GENERATIONS, "preset", "labels")
    looks = {name: value for name, value in _beside_the_world(player.scene).items() if name not in left_out}
    if player.scene.labels and not player.run.edited:
        since = {"from": player.shot.plan.timeline.start}  # where a label found the object that it follows
        looks["labels"] = [since | one if one.get("follow") else one for one in player.scene.labels]
    return looks


def _beside_the_world(scene: Scene) -> Options:
    """Return the options that a saved pattern does not already hold. A font is also that of any text."""
    given = scene.given()
    return {name: given[name] for name in given if OPTIONS[name].group != "World" or name == "font"}


def _rate(player: Player) -> tuple[Fraction, Fraction]:
    """Return a film's frames a second, and how many of the player's frames each stands for."""
    return (player.fps, Fraction(1)) if player.fps <= FASTEST_FILM else (FAST_FILM, player.fps / FAST_FILM)


def _has_given_size(player: WorldPlayer) -> bool:
    """Return whether the user gave a size and has kept its framing, which the window may show smaller."""
    is_same_shape = player.view.hexagonal == player.viewport.camera_view(0).hexagonal
    return bool(player.scene.size) and player.viewport.follows_camera and is_same_shape


def _size(player: WorldPlayer) -> Size:
    """Return the size of the film, with its text."""
    return player.scene.size if player.scene.size and _has_given_size(player) else player.size


def _view(player: WorldPlayer, frame: int) -> View:
    """Return the view of a frame, at the size of the film."""
    return player.viewport.camera_view(frame) if _has_given_size(player) else player.viewport.view(frame)


def _fixed_view(player: WorldPlayer) -> Options:
    """Return the cells in view at their size on screen, without what lies off the board."""
    view, board, size = _view(player, player.position.frame), player.world.topology.board, _size(player)
    cells = (board and board.overlap(view.cells)) or view.cells
    if _has_given_size(player) and cells == board:
        return {"size": size, "cell": player.scene.cell}
    # A `view` holds whole cells only, and one of hexagons leans.
    if _has_given_size(player) or (view.hexagonal and cells != board):
        return {"camera": keyframes_for(lambda _: view, None, 1, player.fps), "size": size}
    if view.zoom >= 1:
        return {"view": cells, "cell": round(view.zoom)}
    if cells == view.cells:
        return {"view": cells, "size": size}
    text = size[1] - view.height
    return {
        "view": cells,
        "size": (math.ceil(cells.width * view.zoom), math.ceil(cells.height * view.zoom) + text),
    }


def _framing(player: WorldPlayer) -> Options:
    """Return the options of the camera, if it has a name, and else those of the view at the position."""
    viewport, zoom = player.viewport, _view(player, player.position.frame).zoom
    if viewport.keeps_fitting:
        return {"camera": "fit", "size": player.size}
    loop = player.timeline.loop  # one with a subject is a puffer's, which `track` would frame with its trail
    tracks_a_ship = tracks(player.scene, player.timeline) and not (loop and loop.subject)
    if viewport.follows_camera and tracks_a_ship and not player.run.edited:
        return {"camera": "track", "size": _size(player), "cell": int(zoom) or None}
    return _fixed_view(player)


def _range(player: WorldPlayer, first: Position, last: Position) -> Options:
    """Return the options that show these positions. A moving camera or an uneven pace needs keyframes."""
    (fps, stride), viewport, origin = _rate(player), player.viewport, player.run.generation
    start, until = player.number_at(first), player.number_at(last)
    options: Options = {"start": start - origin, "fps": fps}
    if origin:
        options["count_from"] = origin + (player.scene.count_from or 0)
    count = math.ceil((last.frame - first.frame) / stride) + 1
    if count > MAX_FRAMES:
        raise LifeanimError(f"That is {count:,} frames. Mark a shorter range, or raise the speed.")

    def position(frame: int) -> Position:
        return first._replace(frame=min(first.frame + math.floor(frame * stride), last.frame))

    step = step_between(player.timeline, first.frame, last.frame)
    is_named = isinstance(_framing(player).get("camera"), str)
    moves = viewport.follows_camera and viewport.camera.moves and not is_named
    if step and not moves:
        return options | {"until": until - origin, "step": step * stride}
    if is_named:  # a named camera cannot also set the pace, which is then evened out
        return options | {"until": until - origin, "frames": count}
    generations = None
    if not step:
        generations = [min(player.number_at(position(frame)), until) for frame in range(count)]
        generations += [until] * (generations[-1] < until)
        count = len(generations)
    keys = keyframes_for(lambda frame: _view(player, position(frame).frame), generations, count, fps)
    pace = {"until": until - origin, "step": step * stride} if step else {"frames": count}
    return options | pace | {"camera": keys, "size": _size(player)}
