"""Makes the film of what a player shows, with the arguments of `lifeanim render` that make it again."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from lifeanim.clips import Clip, Shot
from lifeanim.clips.clip import Info
from lifeanim.clips.shot import with_model_defaults
from lifeanim.clips.timing import Timing
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.errors import UsageError
from lifeanim.models.files import ModelFile, function_of
from lifeanim.models.parameters import default_options
from lifeanim.options import Options, merge
from lifeanim.options.flags import as_flags
from lifeanim.render.frame import Frame
from lifeanim.viewer.window.origin import Origin
from lifeanim.viewer.window.playing.model_player import ModelPlayer
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.saving.film_options import FASTEST_FILM, exported_range, film_options

MOST_SAVED_CELLS = 5_000_000  # a larger pattern is exported from the file that it came in

Maker = Callable[[], tuple[Clip, list[str]]]  # gives a film, and any arguments that make it again


def film_maker(
    player: Player, size: str | None, origin: Origin | None, keep: Callable[[bytes], Path]
) -> Maker:
    """Return what makes the film later. `keep` saves the pattern that its command is to name."""
    if not isinstance(player, WorldPlayer):
        return _clip_film(player, {}, size, origin)
    is_within = exported_range(player)[1].frame < player.plan.timeline.frames
    if player.chapters and is_within and player.viewport.follows_camera and not player.branch.edited:
        return _clip_film(player, player.restyled, size, origin)  # which keeps what its cues say
    return _world_film(player, size, keep)


def _world_film(player: WorldPlayer[Any], size: str | None, keep: Callable[[bytes], Path]) -> Maker:
    """Return what makes the film just as its command will."""
    film, branch = player.shot.simulation, player.branch
    if isinstance(player, ModelPlayer):
        shot = replace(player.shot, given=Options(), stored=None)
        shot = shot.with_simulation(recording=branch.simulation.recording)  # so that no code runs again
        source = film.source.label if isinstance(film.source, ModelFile) else film.about.path
        choices = [_without_defaults(film.source, options) for options in film_options(player, size, True)]

        def film_of(options: Options) -> Shot:
            return shot.with_options(with_model_defaults(film.source, options).given())
    else:
        is_too_large = player.world.population > MOST_SAVED_CELLS and not branch.edited
        own_file = film.about.path if is_too_large else None
        choices = film_options(player, size, bool(own_file))
        source = own_file or keep(player.as_file(branch.generation)[1])
        film_of = partial(Shot.of, source.absolute())

    def make() -> tuple[Clip, list[str]]:
        for options in choices:
            if (made := film_of(options)).info.loops:
                break
        can_be_typed = source and not any(map(callable, options.given().values()))
        return made, [str(source), *as_flags(options)] if can_be_typed else []

    return make


def _without_defaults(source: Any, options: Options) -> Options:
    """Return options less each that the model's own make needless."""
    wanted = with_model_defaults(source, options)
    # In order, since `states` that are given change the model's own `theme`.
    for name in sorted(options.given().keys() & default_options(function_of(source)).keys()):
        with suppress(UsageError):
            fewer = merge({name: None}, base=options)
            options = fewer if with_model_defaults(source, fewer) == wanted else options
    return options


def _clip_film(player: Player, restyled: dict[str, object], size: str | None, origin: Origin | None) -> Maker:
    """Return what makes the marked part of a film. Only a whole film at its own speed has a command."""
    options = restyled | {"size": size} if size else restyled
    clip = player.clip.with_options(options) if options else player.clip
    first, last = exported_range(player)
    if (first.frame, last.frame + 1, player.fps) == (0, clip.timing.frame_count, clip.timing.fps):
        flags = [origin.source, *as_flags(merge(origin.options, options))] if origin else []
        return lambda: (clip, [*flags, "--trust"] if origin and origin.trust else flags)
    stride = math.ceil(player.fps / FASTEST_FILM)
    excerpt = Excerpt(clip, range(first.frame, last.frame + 1, stride), player.fps / stride)
    return lambda: (excerpt, [])


class Excerpt(WrappedClip):
    """The marked frames of another clip, at the speed at which they were watched."""

    def __init__(self, inner: Clip, numbers: range, fps: Fraction) -> None:
        super().__init__(inner)
        self._numbers, self._fps = numbers, fps

    def wrapping(self, inner: Clip) -> Clip:
        return Excerpt(inner, self._numbers, self._fps)

    @property
    def timing(self) -> Timing:
        return Timing.of(self.options, self._fps, len(self._numbers))

    @property
    def info(self) -> Info:
        return replace(self.inner.info, chapters=(), subtitles=())

    def frames(self, first: int = 0) -> Iterator[Frame]:
        numbers = self._numbers[first:]
        return islice(self.inner.frames(numbers.start), 0, numbers.stop - numbers.start, numbers.step)
