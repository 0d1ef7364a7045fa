"""The whole pipeline, in one place:

source + options -> Pattern + Scene -> Plan -> Frames -> files, a figure, a window or a notebook
"""

import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifeanim import sources
from lifeanim.analysis import DEFAULT_LIMIT, Ending, find_ending
from lifeanim.errors import UsageError
from lifeanim.export.recipe import read_recipe, write_recipe
from lifeanim.export.saving import Progress, Recording, Saved
from lifeanim.life.pattern import Pattern
from lifeanim.plan import Director
from lifeanim.render.frame import Frame
from lifeanim.scene import OPTIONS, PRESETS, Scene, values
from lifeanim.sources import Source
from lifeanim.viewer import route_for

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes

log = logging.getLogger("lifeanim")

MAX_LIMIT = 10_000_000


class Animation:
    """A pattern and how to show it. Immutable; nothing runs until it is saved, shown or iterated."""

    def __init__(self, source: Source, **options: Any) -> None:
        self._source, self._scene, self._pattern = resolve(source, options)
        self._director = Director(self._scene, self._pattern)

    def replace(self, **options: Any) -> "Animation":
        """The same animation with other options. None takes an option away."""
        return Animation(self._source, **_layered(self._scene, options).options())

    def frames(self) -> Iterator[Frame]:
        """Each frame, drawn as it is asked for."""
        return self._director.plan().frames()

    def save(self, *paths: str | os.PathLike[str], progress: Progress | None = None) -> list[Saved]:
        """Writes each path in the format of its suffix, from one run. If one fails, no file changes.

        `progress` is called with the frames done and the frames in all.
        """
        wanted = self._scene.recipe is not False
        recipe = write_recipe(self._source, self._pattern, self._scene) if wanted else None
        return Recording(self._director, route_for(self._scene), recipe, progress).save(
            list(map(Path, paths))
        )

    def to_matplotlib(self, ax: "Axes | None" = None) -> "FuncAnimation":
        """A FuncAnimation on `ax`, or on a new figure of the animation's own size."""
        from lifeanim.viewer.figure import animate_axes, animate_figure, figure_settings

        plan = self._director.plan()
        if ax is not None:
            return animate_axes(plan, ax)
        from matplotlib import pyplot

        return animate_figure(plan, pyplot.figure(**figure_settings(plan)))  # type: ignore[arg-type]

    def show(self) -> None:
        """Plays in a window that you can draw in, or inline in a notebook."""
        from lifeanim.viewer.showing import show

        show(self._director)

    def _repr_html_(self) -> str:
        from lifeanim.viewer.notebook import inline_html

        return inline_html(self._director)

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self._scene.options().items())
        return (
            f"Animation({self._source if isinstance(self._source, str) else self._pattern!r:.200}{options})"
        )


def animate(source: Source, **options: Any) -> Animation:
    """An animation of any source. The options are those of `lifeanim render`, with underscores."""
    return Animation(source, **options)


def load(source: Source, **world_options: Any) -> Pattern:
    """The pattern of any source, in its rule and on its board."""
    return resolve(source, _world_only(world_options))[2]


def identify(source: Source, *, limit: int = DEFAULT_LIMIT, **world_options: Any) -> Ending:
    """What a source ends as, looking at up to `limit` generations."""
    limit = read_limit(limit)
    _, scene, pattern = resolve(source, _world_only(world_options))
    return find_ending(pattern, limit, scene.engine)[0]


def read_limit(limit: object) -> int:
    return int(values.read("limit", values.whole(1, MAX_LIMIT), limit))


def resolve(source: Source, options: Mapping[str, Any]) -> tuple[Source, Scene, Pattern]:
    """Opens a source and lays the options over its recipe, if it has one.

    The source comes back in a form that can be loaded again.
    """
    scene = Scene().overlaid(options)
    if isinstance(source, str | os.PathLike) and (recipe := read_recipe(Path(source))):
        source, scene = recipe[0], _layered(recipe[1], options)
    if sources.is_soup(source) and scene.seed is None:
        scene = scene.overlaid({"seed": sources.draw_seed()})
        log.warning("Drew seed %d. Give it as the seed to get this soup again.", scene.seed)
    pattern = sources.load(source, **scene.world())
    return source if sources.is_soup(source) else _as_read(source, pattern), scene, pattern


def _as_read(source: Source, pattern: Pattern) -> Source:
    """Standard input can be read only once, and an array may be changed by its owner."""
    if isinstance(source, str | os.PathLike):
        return pattern if source == "-" else source
    return source if isinstance(source, Pattern) else sources.load(source)


def _layered(earlier: Scene, options: Mapping[str, Any]) -> Scene:
    """A newly chosen preset beats earlier options, and yields to those given with it."""
    preset = Scene(preset=options.get("preset")).preset
    return earlier.overlaid(PRESETS[preset] if preset else {}).overlaid(options)


def _world_only(options: Mapping[str, Any]) -> Mapping[str, Any]:
    for name in options:
        if name in OPTIONS and OPTIONS[name].group != "World":
            raise UsageError(f"{name} is an option of animations, and has no meaning here.")
    return options
