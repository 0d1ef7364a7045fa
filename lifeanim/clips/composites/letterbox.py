"""Fits a clip to a size without blurring it."""

from collections.abc import Iterator

import numpy as np

from lifeanim.clips.clip import Clip
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.render.frame import Frame, RgbaFrame, rgba_of, subject_of
from lifeanim.render.view import Size


def fit(clip: Clip, size: Size) -> Clip:
    """Return a clip of exactly this size: drawn anew if it can be, and else letterboxed."""
    clip = clip.fitted(size)
    return clip if clip.size == size else Letterbox(clip, size)


class Letterbox(WrappedClip):
    """A clip scaled by a whole factor, up or down, in the middle of its first corner's colour."""

    follows_from_options = True

    def __init__(self, inner: Clip, size: Size) -> None:
        super().__init__(inner)
        self._size = size

    def wrapping(self, inner: Clip) -> Clip:
        return Letterbox(inner, self._size)

    @property
    def size(self) -> Size:
        return self._size

    def frames(self, first: int = 0) -> Iterator[Frame]:
        (width, height), (own_width, own_height) = self.size, self.inner.size
        factor = max(min(width // own_width, height // own_height), 1)
        stride = max(-(-own_width // width), -(-own_height // height))
        canvas = None
        for frame in self.inner.frames(first):
            pixels = rgba_of(frame)[::stride, ::stride].repeat(factor, axis=1).repeat(factor, axis=0)
            canvas = np.tile(pixels[0, 0], (height, width, 1)) if canvas is None else canvas.copy()
            top, left = (height - pixels.shape[0]) // 2, (width - pixels.shape[1]) // 2
            canvas[top : top + pixels.shape[0], left : left + pixels.shape[1]] = pixels
            subject = subject_of(frame)
            yield RgbaFrame(frame.generation, canvas, subject and subject._replace(cell_area=None))
