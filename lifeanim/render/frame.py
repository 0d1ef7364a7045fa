"""One picture of a film."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifeanim.errors import LifeanimError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.render.colours.quantise import quantise
from lifeanim.render.view import View

Pixels = NDArray[np.uint8]  # [y, x] palette indices, or [y, x, channel] colours
_STRIP = 32  # rows


class Subject(NamedTuple):
    """What a frame is a picture of."""

    camera_view: View
    crop: Box | None  # the board or the user's view, outside which nothing is drawn
    cells: Callable[[Box], Any]  # these two read the frame's generation, whenever they are called
    population: Callable[[], int]
    cell_area: Box | None = None  # the pixels of the frame that show `camera_view`, if that is known


class Frame:
    """One picture of an animation, and the cells that it shows.

    `indices[y, x]` picks a row of `palette`, which is red, green, blue and alpha.

    >>> frame = next(lifeanim.animate("glider").frames())
    >>> frame.generation, frame.population
    (0, 5)
    """

    generation: int

    def __init__(
        self, generation: int, indices: Pixels, palette: Pixels, subject: Subject | None = None
    ) -> None:
        self.generation, self._subject = generation, subject
        self._indexed = indices, palette

    @property
    def indices(self) -> Pixels:
        """The row of `palette` for each pixel, indexed [y, x]."""
        return self._indexed[0]

    @property
    def palette(self) -> Pixels:
        """The colours, as rows of red, green, blue and alpha."""
        return self._indexed[1]

    @property
    def view(self) -> Box:
        """The (x, y, width, height) of the cells in view."""
        camera_view, crop, *_ = self._of_one_world()
        return (crop and crop.overlap(camera_view.cells)) or camera_view.cells

    @cached_property
    def cells(self) -> NDArray[Any]:
        """The states of the cells in view, indexed [y, x]. Your own simulation gives its own values."""
        if self.view.area > MAX_BOARD_CELLS:
            raise LifeanimError(
                f"This frame shows {self.view.width:,}x{self.view.height:,} cells, and an array's limit is "
                f"{MAX_BOARD_CELLS:,}. Give a smaller view."
            )
        return self._of_one_world().cells(self.view)

    @cached_property
    def population(self) -> int:
        """The number of live cells in the whole world, in view or not."""
        return self._of_one_world().population()

    def rgb(self) -> Pixels:
        """Return a new array of height x width x 3."""
        return self.palette[:, :3].take(self.indices, axis=0)

    def rgba(self) -> Pixels:
        """Return a new array of height x width x 4."""
        return colour_in(np.empty((*self.indices.shape, 4), np.uint8), self.indices, self.palette)

    def __repr__(self) -> str:
        return f"Frame(generation={self.generation})"

    def _repr_png_(self) -> bytes:
        """Return the picture that a notebook shows."""
        return Image.fromarray(self.rgba())._repr_png_() or b""

    def _of_one_world(self) -> Subject:
        """Return what the frame shows, or refuse if that is no single world."""
        if self._subject is None:
            raise LifeanimError("This frame shows no single world, so it has no cells, view or population.")
        return self._subject


class RgbaFrame(Frame):
    """A frame that may have more colours than a palette holds. It is quantised only if that is asked for."""

    def __init__(self, generation: int, pixels: Pixels, subject: Subject | None = None) -> None:
        self.generation, self._subject, self.pixels = generation, subject, pixels

    @cached_property
    def _indexed(self) -> tuple[Pixels, Pixels]:  # type: ignore[override]
        return quantise(self.pixels)

    def rgb(self) -> Pixels:
        return self.pixels[..., :3].copy()

    def rgba(self) -> Pixels:
        return self.pixels.copy()


def subject_of(frame: Frame) -> Subject | None:
    """Return what a frame shows. This is a function so that it stays out of `Frame`'s public names."""
    return frame._subject


def rgba_of(frame: Frame) -> Pixels:
    """Return a frame's colours for reading only, which spares an RGBA frame the copy."""
    return frame.pixels if isinstance(frame, RgbaFrame) else frame.rgba()


def rows_of(frame: Frame, rows: slice) -> Frame:
    """Return some rows of a frame's pixels, as a frame."""
    if isinstance(frame, RgbaFrame):
        return RgbaFrame(frame.generation, frame.pixels[rows])
    return Frame(frame.generation, frame.indices[rows], frame.palette)


def without_repeated_rows(pixels: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Return the rows that differ from the row above, and which of those each row is.

    Cells are several pixels tall, so most rows of a frame repeat the row above.
    """
    differs = np.ones(len(pixels), bool)
    differs[1:] = (pixels[1:] != pixels[:-1]).reshape(-1, pixels[0].size).any(axis=1)
    return pixels[differs], np.cumsum(differs) - 1


def colour_in(rgba: Pixels, indices: Pixels, palette: Pixels) -> Pixels:
    """Fill `rgba` with the colours that `indices` pick, and return it.

    It works in strips, since `take` first widens its indices to eight bytes each.
    """
    colours, pixels = palette.view(np.uint32).ravel(), rgba.view(np.uint32)[..., 0]
    for top in range(0, len(pixels), _STRIP):
        colours.take(indices[top : top + _STRIP], out=pixels[top : top + _STRIP], mode="wrap")
    return rgba
