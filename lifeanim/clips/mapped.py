"""A film whose frames pass through a function of the user's."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from lifeanim.clips.clip import Clip
from lifeanim.clips.order import in_order
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.direction.layout import check_size
from lifeanim.errors import LifeanimError
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, subject_of
from lifeanim.render.view import Size

Draw = Callable[[Frame], ArrayLike | Image.Image]


class Mapped(WrappedClip):
    """Shows what `draw` makes of each frame."""

    def __init__(self, inner: Clip, draw: Draw) -> None:
        super().__init__(in_order(inner))
        self._draw = draw

    def wrapping(self, inner: Clip) -> Clip:
        return Mapped(inner, self._draw)

    @cached_property
    def size(self) -> Size:
        height, width = next(self.frames()).rgba().shape[:2]
        return width, height

    def fitted(self, size: Size) -> Clip:
        """Return the clip at a new size, which it can take only if `draw` keeps the size of its frames."""
        return self.wrapping(self.inner.fitted(size)) if self.size == self.inner.size else self

    def frames(self, first: int = 0) -> Iterator[Frame]:
        first_shape = None
        for frame in self.inner.frames(first):
            pixels = _as_rgba(self._draw(frame))
            first_shape = first_shape or pixels.shape
            if pixels.shape != first_shape:
                raise LifeanimError(
                    "map: every picture must be of one size, but the first was {1}x{0} and that of "
                    "generation {3:,} is {5}x{4}.".format(*first_shape, frame.generation, *pixels.shape)
                )
            subject = subject_of(frame)
            if subject and pixels.shape[1::-1] != self.inner.size:
                subject = subject._replace(cell_area=None)
            yield RgbaFrame(frame.generation, pixels, subject)


def _as_rgba(picture: ArrayLike | Image.Image) -> Pixels:
    """Return a copy of what the function gave, since it may reuse its buffer. Floats run from 0 to 1."""
    pixels = np.asarray(picture.convert("RGBA") if isinstance(picture, Image.Image) else picture)
    if pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or not pixels.size or pixels.dtype.kind not in "uif":
        given = f"an array of shape {pixels.shape}" if pixels.ndim else f"{picture!r:.60}"
        raise LifeanimError(
            f"map: the function must return a Pillow image, or an RGB or RGBA array, not {given}."
        )
    check_size((pixels.shape[1], pixels.shape[0]))
    highest = 1 if pixels.dtype.kind == "f" else 255
    if pixels.dtype != np.uint8 and not 0 <= pixels.min() <= pixels.max() <= highest:
        raise LifeanimError(
            "map: colours run from 0 to 255 as integers, or from 0 to 1 as floats, but these run from "
            f"{pixels.min()} to {pixels.max()} as {pixels.dtype}."
        )
    rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    rgba[..., : pixels.shape[2]] = np.rint(pixels * 255) if highest == 1 else pixels
    return rgba
