"""What every kind of film offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from lifeanim.clips.timing import Timing
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.style import text_palette
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.render.frame import Frame, Pixels, rgba_of
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size

# What a recipe says was chosen still holds when only these options are changed.
OPTIONS_THAT_KEEP_THE_PLAN = dict.fromkeys(("engine", "pause", "hold", "order", "plays", "quality", "recipe"))


class Contents(NamedTuple):
    """What a film is of. This is known without planning it."""

    name: str | None = None  # in a few words
    files: tuple[Path, ...] = ()  # that it was made from, and that saving it must not replace
    simulation: Simulation | None = None  # if it is one run of one pattern or model
    shots: int = 1  # with cards and panels, however deeply nested
    depth: int = 0  # of composites within each other
    piped: tuple[bytes, ...] = ()  # what came on standard input, whose file saving must not replace either

    def only_simulation(self, wanted: str) -> Simulation:
        """Return the simulation, or refuse what is `wanted` of a film that has none or several."""
        if not self.simulation:
            raise UsageError(f"This animation is no single pattern or model, so it has no {wanted}.")
        return self.simulation


class Chapter(NamedTuple):
    """A shot or a cue. It lasts until the next one."""

    frame: int
    title: str  # it may be empty
    count_from: int | None = 0  # what is added to a frame's generation for the reader; None if it has none


class Subtitle(NamedTuple):
    """What a cue says, from its first frame to its last."""

    first: int
    last: int
    text: str


@dataclass(frozen=True, eq=False)
class Info:
    """What a film's frames are like. The defaults are safe for any film."""

    cell_area: Box  # the pixels that show cells, as opposed to text beside them
    palette: Pixels | None = None  # the RGBA rows that every frame's indices refer to, if they share any
    loops: bool = False  # whether the first frame follows from the last without a seam
    camera_moves: bool = True  # whether frames may show different parts of a world
    block_size: int = 1  # the side of the squares of one colour that make up every frame, in pixels
    chapters: tuple[Chapter, ...] = ()
    subtitles: tuple[Subtitle, ...] = ()
    reduction: Reduction = UNREDUCED  # what it has given up to make a smaller file
    cell: Fraction | None = None  # pixels, if all its cells have one size
    features: frozenset[str] = frozenset()  # those that a reduction may take: such as "trails"


class Clip(ABC):
    """Frames of one size, at one rate. A clip is immutable, and does no work until it is asked something.

    It runs forwards whatever its options say: `order.in_order` gives the clip that is played.
    """

    @property
    @abstractmethod
    def options(self) -> Options:
        """The options in force, those of any preset included."""

    @property
    @abstractmethod
    def contents(self) -> Contents:
        """What the film is of."""

    @property
    @abstractmethod
    def size(self) -> Size:
        """The width and height of every frame, in pixels."""

    @property
    @abstractmethod
    def timing(self) -> Timing:
        """How many frames there are, and when each is shown."""

    @property
    @abstractmethod
    def info(self) -> Info:
        """What the frames are like."""

    @abstractmethod
    def frames(self, first: int = 0) -> Iterator[Frame]:
        """Yield each frame from number `first`, drawing it only when it is asked for."""

    @abstractmethod
    def with_options(self, options: Mapping[str, Any]) -> "Clip":
        """Return the same film with these options on top of its own."""

    def check(self) -> None:
        """Plan the film, so as to raise now any error that planning can find."""
        _ = self.info

    def with_defaults(self, options: Mapping[str, Any]) -> "Clip":
        """Return the same film with the options of a composite around it, less those it cannot use."""
        return self.with_options(options)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        """Return these frames as pictures, for a sheet or a vector file. By default they are pixels."""
        palette, cursor = text_palette(self.options), Cursor(self)
        found = {number: rgba_of(cursor.at(number)) for number in sorted(numbers)}
        return [Picture(self.size, palette, found[number]) for number in numbers]

    def fitted(self, size: Size) -> "Clip":
        """Return the film drawn anew at this size, or as it is if it cannot be."""
        return self

    def reduced(self, reduction: Reduction) -> "Clip":
        """Return the film with as much of `reduction` as it can take."""
        return self

    def still(self, beside_film: bool) -> "Clip":
        """Return the clip whose first frame is the film's still. `beside_film` if both are being saved."""
        return self


class Cursor:
    """Gives a clip's frames by number. Going on is cheap, and going back starts the clip anew."""

    _frame: Frame

    def __init__(self, clip: Clip) -> None:
        self._clip, self._number = clip, -1
        self._frames: Iterator[Frame] | None = None

    def at(self, number: int) -> Frame:
        """Return a frame."""
        if self._frames is None or number < self._number:
            self._frames, self._number = self._clip.frames(number), number - 1
        while self._number < number:
            self._frame, self._number = next(self._frames), self._number + 1
        return self._frame
