"""A film as a GIF within the page, so that a notebook plays it offline."""

import base64
import html
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lifeanim.clips import Clip, Shot
from lifeanim.clips.clip import Info
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.export.saving import to_bytes
from lifeanim.life.pattern import BasePattern
from lifeanim.options import merge
from lifeanim.render.frame import Frame
from lifeanim.render.view import Size
from lifeanim.viewer.axes import with_axes

MOST_PAGE_BYTES = 40_000_000
MOST_GIF_BYTES = MOST_PAGE_BYTES * 3 // 4 - 1000  # base64 makes four bytes of three, and the tag needs a few


def inline_html(clip: Clip) -> str:
    """Return an <img> that holds the whole film."""
    most_bytes = clip.options.max_size or MOST_GIF_BYTES
    clip = with_axes(clip.with_options({"max_size": most_bytes, "recipe": False}))
    data = base64.b64encode(to_bytes(_OnePixelABlock(clip), "gif")).decode()
    return (
        f'<img alt="{html.escape(clip.contents.name or "Game of Life")}" width="{clip.size[0]}" '
        f'style="image-rendering: pixelated" src="data:image/gif;base64,{data}">'
    )


def pattern_png(pattern: BasePattern) -> bytes:
    """Return a picture of a pattern's cells."""
    return to_bytes(Shot.of(pattern, merge({"recipe": False})), "png")


class _OnePixelABlock(WrappedClip):
    """A clip of plain squares at one pixel each. The browser enlarges it to the very same picture."""

    def wrapping(self, inner: Clip) -> Clip:
        return _OnePixelABlock(inner)

    @property
    def size(self) -> Size:
        width, height = (side // self.inner.info.block_size for side in self.inner.size)
        return width, height

    @property
    def info(self) -> Info:
        return replace(super().info, palette=self.inner.info.palette)

    def frames(self, first: int = 0) -> Iterator[Frame]:
        side = self.inner.info.block_size
        for frame in self.inner.frames(first):
            if side > 1:
                indices = np.ascontiguousarray(frame.indices[::side, ::side])
                frame = Frame(frame.generation, indices, frame.palette)
            yield frame
