"""What every kind of film offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

from lifeanim.direction.layout import text_palette
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.render.frame import Frame, Pixels, rgba_of
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size


class Clip(ABC):
    """Frames of one size, at one rate. A clip is immutable, and does no work until it is asked something.

    A new kind needs only the abstract members. The rest have answers that are safe for any clip.
    """

    @property
    @abstractmethod
    def scene(self) -> Scene:
        """The options in force, those of any preset included."""

    @property
    @abstractmethod
    def size(self) -> Size:
        """The width and height of every frame, in pixels."""

    @property
    @abstractmethod
    def fps(self) -> Fraction:
        """The frames per second."""

    @property
    @abstractmethod
    def frame_count(self) -> int | None:
        """The number of frames, or None if that is not known until they end."""

    @abstractmethod
    def frames(self) -> Iterator[Frame]:
        """Yield each frame from the first, drawing it only when it is asked for."""

    @abstractmethod
    def with_options(self, options: Mapping[str, Any]) -> "Clip":
        """Return the same film with these options on top of its own."""

    def frames_from(self, first: int) -> Iterator[Frame]:
        """Yield each frame from number `first`. Most kinds get there without drawing those before it."""
        return islice(self.frames(), first, None)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        """Return these frames as pictures, for a sheet or a vector file. One past the end is the last frame.

        A kind that cannot say what its frames are made of gives their pixels.
        """
        palette, wanted, found = text_palette(self.scene), set(numbers), {}
        for number, frame in enumerate(islice(self.frames(), max(numbers) + 1)):
            if number in wanted:
                found[number] = frame
        return [Picture(self.size, palette, rgba_of(found.get(number, frame))) for number in numbers]

    def check(self) -> None:
        """Raise any error that planning finds, so that a long film does not fail half way."""
        self.size, self.frame_count  # noqa: B018 (these plan it)

    def inheriting(self, options: Mapping[str, Any]) -> "Clip":
        """Return the same film with the options of a composite around it, less those it cannot use."""
        return self.with_options(options)

    def fitted(self, size: Size) -> "Clip":
        """Return the film drawn anew at this size, or as it is if it cannot be."""
        return self

    @property
    def palette(self) -> Pixels | None:
        """The RGBA rows that every frame's indices refer to, or None if frames have colours of their own."""
        return None

    @property
    def name(self) -> str | None:
        """What the film shows, in a few words."""
        return None

    @property
    def loops(self) -> bool:
        """Whether the first frame follows from the last without a seam."""
        return False

    @property
    def cell_area(self) -> Box:
        """The pixels of a frame that show cells, as opposed to text beside them."""
        return Box(0, 0, *self.size)

    @property
    def camera_moves(self) -> bool:
        """Whether frames may show different parts of a world."""
        return True

    @property
    def block_size(self) -> int:
        """The side of the squares of one colour that make up every frame, in pixels."""
        return 1

    @property
    def source_files(self) -> tuple[Path, ...]:
        """The files that the film was made from, which saving it must not replace."""
        return ()

    @property
    def reduction(self) -> Reduction:
        """What the film has given up to make a smaller file."""
        return UNREDUCED

    def reduced(self, reduction: Reduction) -> "Clip":
        """Return the film with as much of `reduction` as it can take."""
        return self

    def changes_from(self, full: "Clip") -> list[str]:
        """Return, in words, what this reduced clip lacks that `full` has."""
        return []

    def still(self, beside_film: bool) -> "Clip":
        """Return the clip whose first frame is the film's still. `beside_film` if both are being saved."""
        return self

    def first_pattern(self) -> Pattern:
        """Return the cells at generation `start`, for a file that holds a pattern."""
        raise UsageError("This animation is no single pattern, so it cannot be saved as one.")

    def recipe(self) -> dict[str, Any] | None:
        """Return JSON data from which the film can be made again, or None if there can be none."""
        return None


def size_change(full: Clip, smaller: Clip) -> str:
    """Return, in words, how a reduced clip's size differs from the full one's."""
    return "size {}x{} to {}x{}".format(*full.size, *smaller.size)
