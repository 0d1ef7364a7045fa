"""The public functions, and the whole pipeline in one place:

source + options -> Clip -> frames -> files, a figure, a window or a notebook
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, overload

from numpy.typing import NDArray

from lifeanim.analysis import DEFAULT_LIMIT, Ending, count_objects
from lifeanim.clips import Clip, Shot
from lifeanim.clips.card import Card
from lifeanim.clips.composites.panels import Panels, read_columns
from lifeanim.clips.composites.sequence import Sequence, read_fade
from lifeanim.clips.mapped import Draw, Mapped
from lifeanim.clips.order import in_order
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export import saving
from lifeanim.export.encoding import Progress, Saved
from lifeanim.models.kinds import AnySource
from lifeanim.models.parameters import DEFAULT_OPTIONS
from lifeanim.opening import open_clip, open_shot
from lifeanim.options import OPTIONS, merge, parsers
from lifeanim.options.keywords import Function, Keywords, WorldKeywords, documented
from lifeanim.options.limits import MAX_SEARCH
from lifeanim.pattern import Pattern, pattern_of
from lifeanim.render.frame import Frame
from lifeanim.sweep import Sweep, open_sweep
from lifeanim.viewer.axes import with_axes

if TYPE_CHECKING:
    from matplotlib.animation import FuncAnimation
    from matplotlib.axes import Axes


class Animation:
    """A film that can be saved, shown or iterated. Make one with `animate`.

    It is immutable, and nothing runs until it is used. As the last line of a notebook's cell, it plays.
    """

    def __init__(self, source: AnySource, *, trust: bool = False, **options: Unpack[Keywords]) -> None:
        self._clip: Clip = open_clip(source, options, trust=trust is True)

    @documented()
    def replace(self, **options: Unpack[Keywords]) -> "Animation":
        """Return the same animation with other options. A value of None takes an option away.

        >>> gun = lifeanim.animate("gosper-gun")
        >>> gun.replace(theme="paper", size=(1280, 720)).save("gun.mp4")
        """
        return animation_of(self._clip.with_options(options))

    def map(self, draw: Draw) -> "Animation":
        """Return an animation of what `draw` makes of each `Frame`.

        `draw` returns an RGB or RGBA array, or a Pillow image, of the same size every time.

        >>> lifeanim.animate("glider").map(lambda frame: 255 - frame.rgb()).save("negative.gif")
        """
        if not callable(draw):
            raise UsageError(f"map takes a function of a frame, not {draw!r:.60}.")
        return animation_of(Mapped(self._clip, draw))

    def frames(self) -> Iterator[Frame]:
        """Yield each `Frame`, drawing it only when it is asked for.

        >>> [frame.population for frame in lifeanim.animate("beacon").frames()]
        """
        return in_order(self._clip).frames()

    def series(self) -> dict[str, NDArray[Any]]:
        """Return a dict of arrays with a row for every generation of the film, shown or not.

        It has `generation`, `population`, the count of each named state, and each of a `Board`'s values.

        >>> lifeanim.animate("beacon", until=3).series()["population"].tolist()
        """
        return self._clip.contents.only_simulation("series").series()

    def save(self, *paths: str | os.PathLike[str], progress: Progress | None = None) -> list[Saved]:
        """Write each path in the format of its suffix, and return a `Saved` for each.

        If one fails, no file changes. `progress` is called with the frames done and the frames in all.

        >>> lifeanim.animate("pulsar").save("pulsar.gif", "pulsar.mp4")
        """
        return saving.save(with_axes(self._clip), paths, progress, remake=_remade)

    def to_bytes(self, format: str = "gif") -> bytes:
        """Return what `save` would write, in any format that is one file, such as "gif", "mp4" or "png".

        >>> lifeanim.animate("pulsar").to_bytes("gif")[:6]
        b'GIF89a'
        """
        return saving.to_bytes(with_axes(self._clip), format)

    def to_matplotlib(self, ax: "Axes | None" = None) -> "FuncAnimation":
        """Return a FuncAnimation on `ax`, or on a new figure of the animation's own size.

        It plays for as long as its figure lives. Data coordinates are cells.

        >>> lifeanim.animate("pulsar").to_matplotlib().save("pulsar.gif", writer="imageio")
        """
        from lifeanim.viewer.figure import animate_axes, animate_new_figure

        clip = in_order(self._clip)
        return animate_new_figure(clip) if ax is None else animate_axes(clip, ax)

    def show(self) -> None:
        """Play in a window that you can draw in, or inline in a notebook."""
        from lifeanim.viewer.showing import show

        show(self._clip)

    def _repr_html_(self) -> str:
        """Return the page that a notebook plays."""
        from lifeanim.viewer.notebook import inline_html

        return inline_html(self._clip)

    def __repr__(self) -> str:
        clip = self._clip
        if not isinstance(clip, Shot):
            return f"<Animation: {type(clip).__name__.lower()}>"
        source = clip.simulation.source if isinstance(clip.simulation.source, str) else pattern_of(clip)
        options = "".join(f", {name}={value!r}" for name, value in clip.given.as_data().items())
        return f"Animation({source!r:.200}{options})"


@documented()
def animate(
    source: AnySource, *, sweep: Sweep | None = None, trust: bool = False, **options: Unpack[Keywords]
) -> Animation:
    """Return an `Animation` of a pattern. Whatever no option gives is chosen to suit the pattern.

    Parameters
    ----------
    source
        A name from `lifeanim patterns`, a file, RLE text, an apgcode, "soup:64x48", "text:HELLO", a
        `Pattern`, or an array of cells. For your own model: an array or an iterable of boards, a
        generator function, an object with a `step` method, or one board with a function as `rule`.
        "FILE.py" or "FILE.py:NAME" runs that file for its model.
    sweep
        A titled panel for each value of a parameter or an option, such as {"density": [0.1, 0.2]}.
        Two names give rows and columns.
    trust
        Let a film file run the Python files that it names.

    Examples
    --------
    >>> lifeanim.animate("gosper-gun").save("gun.gif")
    >>> lifeanim.animate("soup:80x60", seed=1, theme="ember", duration=10).save("soup.mp4")
    """
    if sweep is not None:
        return animation_of(open_sweep(source, sweep, None, options, trust is True))
    return Animation(source, trust=trust, **options)


@overload
def model(function: Function, /) -> Function: ...
@overload
def model(**options: Unpack[Keywords]) -> Callable[[Function], Function]: ...
def model(function: Any = None, /, **options: Unpack[Keywords]) -> Any:
    """Mark a generator function as a model, and give it any options of `animate` as its defaults.

    The function is not changed. Its keyword arguments are its `params`, and one named `rng` gets a
    numpy generator that is made from `seed`.

    Examples
    --------
    >>> @lifeanim.model(states=["tails", "heads"], frames=10)
    ... def coins(rng, size=20):
    ...     while True:
    ...         yield rng.integers(0, 2, (size, size))
    >>> lifeanim.animate(coins, params={"size": 40}, seed=1).save("coins.gif")
    """
    defaults = merge(options).given()

    def mark(function: Function) -> Function:
        if not callable(function):
            raise UsageError(f"model takes options by name, such as states=[...], not {function!r:.60}.")
        setattr(function, DEFAULT_OPTIONS, defaults)
        return function

    return mark if function is None else mark(function)


def card(text: str, **options: Unpack[Keywords]) -> Animation:
    """Return a title card: `text` in the middle of an empty picture, with any `caption` under it.

    It takes those options of `animate` that are not about cells, such as `duration`, `size` and `theme`.

    Examples
    --------
    >>> lifeanim.card("Three rules, one soup", duration=2).save("card.gif")
    """
    return animation_of(Card.of(text, options))


def panels(*animations: Animation, columns: int | None = None, **options: Unpack[Keywords]) -> Animation:
    """Return animations side by side, on one clock, in rows of `columns`.

    One that ends early loops if it is a loop, and else keeps its last frame. The options are those of
    `animate`, and hold for every panel. `size` is that of the whole.

    Examples
    --------
    >>> ships = [lifeanim.animate(name, title="{name}") for name in ("glider", "lwss")]
    >>> lifeanim.panels(*ships, columns=2).save("ships.gif")
    """
    whole = Panels(_clips_of("panels", animations), columns=read_columns(columns))
    return animation_of(whole.with_options(options))


def sequence(*animations: Animation, fade: float = 0, **options: Unpack[Keywords]) -> Animation:
    """Return animations one after another. A fade overlaps each with the next by that many seconds.

    The options are those of `animate`, and hold for every shot.

    Examples
    --------
    >>> lifeanim.sequence(lifeanim.card("A gun"), lifeanim.animate("gosper-gun"), fade=0.5).save("gun.mp4")
    """
    whole = Sequence(_clips_of("sequence", animations), fade=read_fade(fade))
    return animation_of(whole.with_options(options))


@documented("World")
def load(source: AnySource, **world_options: Unpack[WorldKeywords]) -> Pattern:
    """Return the `Pattern` of any source that `animate` takes, in its rule and on its board.

    Examples
    --------
    >>> lifeanim.load("acorn").after(5206).population
    633
    """
    return pattern_of(open_world(source, world_options))


@documented("World")
def identify(
    source: AnySource, *, limit: int = DEFAULT_LIMIT, **world_options: Unpack[WorldKeywords]
) -> Ending:
    """Return the `Ending` of a source: what it becomes, looking at up to `limit` generations.

    Examples
    --------
    >>> lifeanim.identify("glider").displacement
    (1, 1)
    """
    limit = read_limit(limit)
    return open_world(source, world_options).simulation.ending(limit)


@documented("World")
def census(
    source: AnySource, *, limit: int = DEFAULT_LIMIT, **world_options: Unpack[WorldKeywords]
) -> Counter[str]:
    """Return a `Counter` of the objects that a source ends as, each by catalogue name or else by apgcode.

    It looks at up to `limit` generations. What does not settle, or grows for ever, is an error.

    Examples
    --------
    >>> lifeanim.census("r-pentomino").most_common(2)
    [('block', 8), ('glider', 6)]
    """
    return census_of(read_limit(limit), open_world(source, world_options))


def census_of(limit: int, shot: Shot, progress: Progress | None = None) -> Counter[str]:
    """Return the objects that a shot's pattern ends as."""
    if not (pattern := shot.simulation.pattern):
        raise LifeanimError(
            "A census runs each object by itself, which a run of your own cannot do. "
            "Give one of its boards as the source, with a rule."
        )
    return count_objects(pattern, limit, shot.options.engine, progress)


def animation_of(clip: Clip) -> Animation:
    """Return the public face of a clip."""
    animation = Animation.__new__(Animation)
    animation._clip = clip
    return animation


def _remade(path: Path) -> bytes:
    """Return the file that the recipe in a file makes."""
    return Animation(path).to_bytes(path.suffix.lower())


def _clips_of(function: str, animations: tuple[object, ...]) -> tuple[Clip, ...]:
    """Return the clips of the arguments of `panels` or `sequence`."""
    clips = []
    for one in animations:
        if not isinstance(one, Animation):
            is_list = isinstance(one, Iterable) and not isinstance(one, str)
            hint = "Put * before the list." if is_list else "Make one with animate or card."
            raise UsageError(f"{function} takes animations, not {one!r:.60}. {hint}")
        clips.append(one._clip)
    return tuple(clips)


def read_limit(limit: object) -> int:
    """Parse the number of generations in which to look for an ending."""
    return int(parsers.parse("limit", parsers.whole(1, MAX_SEARCH), limit))


def open_world(source: AnySource, options: Mapping[str, Any]) -> Shot:
    """Open a source for its cells alone, and refuse the options that only a film could use."""
    for name in options:
        if name in OPTIONS and OPTIONS[name].group != "World":
            raise UsageError(f"{name} is an option of animations, and has no meaning here.")
    return open_shot(source, options, for_cells=True)
