"""The `axes` option: a clip as the FuncAnimation draws it, with axes and ticks."""

from collections.abc import Iterator
from typing import Any

from lifeanim.clips import Clip
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.direction.layout import with_margins
from lifeanim.render.frame import Frame
from lifeanim.render.view import Size


def as_saved(clip: Clip) -> Clip:
    """Return the clip that a file gets. Only one with axes needs a canvas, and so matplotlib."""
    return WithAxes(clip) if clip.scene.axes else clip


class WithAxes(WrappedClip):
    """The frames of a figure that plays another clip."""

    def around(self, inner: Clip) -> Clip:
        return as_saved(inner)

    @property
    def size(self) -> Size:
        return with_margins(self.scene, self.inner.size)

    def frames(self) -> Iterator[Frame]:
        from lifeanim.viewer.figure import figure_frames

        return figure_frames(self.inner)

    def recipe(self) -> dict[str, Any] | None:
        return self.inner.recipe()
