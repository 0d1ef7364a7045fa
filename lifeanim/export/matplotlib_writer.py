"""A matplotlib movie writer, named "imageio", for any figure."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import AbstractMovieWriter, writers
from matplotlib.figure import Figure

from lifeanim.errors import UsageError
from lifeanim.export.formats import Target, single_output
from lifeanim.export.plugin import Film, Pixels


class FrameGrabber(AbstractMovieWriter):
    """Hands each frame of a figure to `deliver`, as RGBA."""

    deliver: Callable[[Pixels], None]

    def setup(self, fig: Figure, outfile: str | Path, dpi: float | None = None) -> None:
        self.fig, self.outfile, self.dpi = fig, outfile, dpi or fig.dpi
        self._inches = fig.get_size_inches()

    def grab_frame(self, **savefig_kwargs: Any) -> None:
        self.fig.set_size_inches(*self._inches)  # a window may be resized meanwhile
        raw = _ShapedBuffer()
        self.fig.savefig(raw, **{**savefig_kwargs, "format": "rgba", "dpi": self.dpi})
        self.deliver(raw.pixels)

    def finish(self) -> None:
        """matplotlib calls this after an error too, so nothing is completed here."""


class _ShapedBuffer(io.BytesIO):
    """Keeps the shape that Agg drew. Working it out from inches and DPI can round the other way."""

    def write(self, buffer: Any, /) -> int:
        self.pixels: Pixels = np.array(buffer)
        return self.pixels.size


@writers.register("imageio")
class ImageioWriter(FrameGrabber):
    """Writes any of lifeanim's formats, chosen by the file's suffix."""

    def __init__(
        self,
        fps: float = 5,
        metadata: dict[str, str] | None = None,
        codec: str | None = None,
        bitrate: int | None = None,
        extra_args: list[str] | None = None,
    ) -> None:
        if codec or bitrate or extra_args or metadata:
            raise UsageError("The imageio writer takes no codec, bitrate, metadata or extra_args.")
        super().__init__(fps)  # type: ignore[arg-type]

    @classmethod
    def isAvailable(cls) -> bool:
        return True

    def _supports_transparency(self) -> bool:
        return False

    @contextmanager
    def saving(
        self, fig: Figure, outfile: str | Path, dpi: float | None, *args: Any, **kwargs: Any
    ) -> Iterator[Any]:
        target = Target.checked(outfile)
        if target.kind == "pattern":
            raise UsageError(f"A figure cannot be saved as {target.suffix}.")
        film = Film(Fraction(self.fps).limit_denominator(10_000))
        with single_output(target, film) as output:
            self.deliver = output.write
            with super().saving(fig, outfile, dpi, *args, **kwargs):
                yield self
