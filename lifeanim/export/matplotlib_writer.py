"""A matplotlib movie writer, named "imageio", for any figure."""

import io
import json
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import AbstractMovieWriter, writers
from matplotlib.figure import Figure

from lifeanim.clips.timing import Timing
from lifeanim.errors import UsageError
from lifeanim.export.output import Output, single_output
from lifeanim.export.plugins.base import EncodeSettings
from lifeanim.export.target import Target
from lifeanim.render.frame import Pixels


@writers.register("imageio")
class ImageioWriter(AbstractMovieWriter):
    """Writes any of lifeanim's formats, chosen by the file's suffix.

    `codec` and `bitrate`, in kilobits a second, are for video. `metadata` becomes a video's tags, or an
    image's comment.
    """

    def __init__(
        self,
        fps: float = 5,
        metadata: dict[str, str] | None = None,
        codec: str | None = None,
        bitrate: int | None = None,
        extra_args: list[str] | None = None,
    ) -> None:
        if extra_args:
            raise UsageError("The imageio writer runs no ffmpeg command, so it takes no extra_args.")
        super().__init__(fps, metadata, codec, bitrate)  # type: ignore[arg-type]
        self._codec = codec  # the base class fills in matplotlib's default, which is not every format's

    @classmethod
    def isAvailable(cls) -> bool:
        return True

    def setup(self, fig: Figure, outfile: str | Path, dpi: float | None = None) -> None:
        self.fig, self.outfile, self.dpi = fig, outfile, dpi or fig.dpi
        self._inches = fig.get_size_inches()
        self._output: Output | None = None
        is_m4v = str(outfile).endswith(".m4v")  # what `to_html5_video` calls an MP4
        self._target = Target.checked(outfile, ".mp4" if is_m4v else None)
        if self._target.kind == "data" or self._target.format.is_vector:
            raise UsageError(
                f"The imageio writer saves pixels, which {self._target.path.suffix} does not hold. "
                "Give a name such as a.gif or a.mp4, or use savefig for one frame."
            )
        self._cleanup = ExitStack()
        # A file that is never finished is given up, as after an error.
        weakref.finalize(self, self._cleanup.__exit__, GeneratorExit, GeneratorExit(), None)

    @contextmanager
    def saving(
        self, fig: Figure, outfile: str | Path, dpi: float | None, *args: Any, **kwargs: Any
    ) -> Iterator[Any]:
        """Publish the file only if the block ends well. matplotlib calls `finish` after an error too."""
        with super().saving(fig, outfile, dpi, *args, **kwargs), self._cleanup:
            yield self

    def grab_frame(self, **savefig_kwargs: Any) -> None:
        self.fig.set_size_inches(*self._inches)  # a window may be resized meanwhile
        drawn = _ShapedBuffer()
        self.fig.savefig(drawn, **{**savefig_kwargs, "format": "rgba", "dpi": self.dpi})
        if self._output is None:
            self._output = self._cleanup.enter_context(
                single_output(self._target, self._settings(drawn.pixels))
            )
        self._output.write(drawn.pixels)

    def finish(self) -> None:
        """Complete the file, unless `saving` has done so or has given it up."""
        self._cleanup.close()

    def _supports_transparency(self) -> bool:
        return self._target.format.can_be_transparent

    def _settings(self, first: Pixels) -> EncodeSettings:
        """Return how to encode a film that begins with this frame."""
        tags = {str(key): str(value) for key, value in self.metadata.items()}
        return EncodeSettings(
            Timing(Fraction(self.fps).limit_denominator(10_000)),
            transparent=self._supports_transparency() and bool(first[..., 3].min() < 255),
            comment=json.dumps(tags) if tags and self._target.kind != "video" else None,
            tags=tags,
            codec=self._codec,
            bitrate=1000 * self.bitrate if self.bitrate > 0 else None,
        )


class _ShapedBuffer(io.BytesIO):
    """Keeps the shape that Agg drew. Working it out from inches and DPI can round the other way."""

    def write(self, buffer: Any, /) -> int:
        self.pixels: Pixels = np.array(buffer)
        return self.pixels.size
