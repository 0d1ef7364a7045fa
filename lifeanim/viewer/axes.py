"""The `axes` option: a clip as the FuncAnimation draws it, with axes and ticks."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from lifeanim.clips import Clip
from lifeanim.clips.clip import Info
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.direction.layout import with_margins
from lifeanim.render.colours.palette import BACKGROUND, MOST_ENTRIES
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, subject_of
from lifeanim.render.view import Size
from lifeanim.viewer.margins import page_theme, places_in_margins

INK_LEVELS = 32  # for the edges of ticks and their numbers


def with_axes(clip: Clip) -> Clip:
    """Return the clip that a file gets. Only one with axes needs a canvas, and so matplotlib."""
    return WithAxes(clip) if clip.options.axes else clip


class WithAxes(WrappedClip):
    """The frames of a figure that plays another clip."""

    follows_from_options = True

    def wrapping(self, inner: Clip) -> Clip:
        return with_axes(inner)

    @property
    def size(self) -> Size:
        return with_margins(self.options, self.inner.size)

    @property
    def info(self) -> Info:
        return replace(super().info, palette=self._palette)

    @cached_property
    def _palette(self) -> Pixels | None:
        """The inner clip's colours, and as many shades of the axes' ink as there is room for."""
        inner = self.inner.info.palette
        if inner is None:
            return None
        shares = np.linspace(255, 0, min(INK_LEVELS, MOST_ENTRIES - len(inner)), endpoint=False)
        return np.vstack([inner, self._inks[shares.astype(int)]])

    def frames(self, first: int = 0) -> Iterator[Frame]:
        return islice(self._drawn(), first, None)

    def _drawn(self) -> Iterator[Frame]:
        """Yield every frame, in its axes."""
        from lifeanim.viewer.figure import drawn_figures

        if self._palette is None:
            for frame, canvas in drawn_figures(self.inner, with_cells=True):
                yield RgbaFrame(frame.generation, canvas.copy(), subject_of(frame))
            return
        # Indexed frames are laid into the axes as they are, which spares colouring and quantising them.
        places, axes = places_in_margins(self.inner), None
        for frame, canvas in drawn_figures(self.inner, with_cells=False):
            if axes is None or self.inner.info.camera_moves:
                axes = self._indexed(canvas)
            pixels, row = axes.copy(), 0
            for box in places:
                pixels[box.y : box.bottom, box.x : box.right] = frame.indices[row : row + box.height]
                row += box.height
            yield Frame(frame.generation, pixels, self._palette, subject_of(frame))

    @cached_property
    def _inks(self) -> Pixels:
        """The RGBA of a pixel that the axes cover by 0 to 255."""
        theme, shares = page_theme(self.inner), np.linspace(0, 1, 256)[:, None]
        paper = (*theme.text, 0) if self.options.transparent else (*theme.background, 255)
        return np.rint((1 - shares) * paper + shares * (*theme.text, 255)).astype(np.uint8)

    def _indexed(self, canvas: Pixels) -> Pixels:
        """Return a canvas that holds only axes as indices."""
        channel, entries = self._entries_by_value
        return entries.take(canvas[..., channel])

    @cached_property
    def _entries_by_value(self) -> tuple[int, Pixels]:
        """The channel that the ink changes most, and the palette's entry for each of its values."""
        assert self._palette is not None
        inks, channel = self._inks.astype(int), int(np.ptp(self._inks, axis=0).argmax())
        entry_of_ink = np.abs(inks[:, None] - self._palette).sum(axis=2).argmin(axis=1).astype(np.uint8)
        entry_of_ink[0] = BACKGROUND
        return channel, entry_of_ink[np.abs(np.arange(256)[:, None] - inks[:, channel]).argmin(axis=1)]
