"""What our imageio plugins share."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from numpy.typing import NDArray
from PIL import Image

from lifeanim.clips.clip import Chapter, Subtitle
from lifeanim.clips.timing import Timing
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, rgba_of

DEFAULT_THREADS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True)
class EncodeSettings:
    """What holds for every frame of a file."""

    timing: Timing
    palette: NDArray[np.uint8] | None = None  # RGBA rows, 255 at most; without one, frames are RGBA
    transparent: bool = False
    plays: int | None = None  # None is forever
    quality: str = "standard"
    extra_crf: int = 0  # added to a video's CRF, to meet a size
    cell: Fraction | None = None  # pixels, if all cells have one size
    comment: str | None = None  # in ASCII: it carries the recipe
    threads: int = DEFAULT_THREADS  # for compressing pictures
    # Only a page uses these.
    title: str | None = None
    chapters: Sequence[Chapter] = ()
    subtitles: Sequence[Subtitle] = ()
    # Only matplotlib's writer sets these, for video.
    tags: Mapping[str, str] = field(default_factory=dict)
    codec: str | None = None
    bitrate: int | None = None  # bits a second, in place of a quality

    def image(self, pixels: Pixels) -> Image.Image:
        """Return a frame as a Pillow image."""
        image = Image.fromarray(pixels)
        if self.palette is None:
            return image if self.transparent else image.convert("RGB")
        mode = "RGBA" if self.transparent else "RGB"
        image.putpalette(self.palette[:, : len(mode)].tobytes(), mode)
        return image


class WriterPlugin(PluginV3):
    """Takes frames one `write` at a time. Only `finish` completes the file; `close` just lets go.

    imageio calls `close` after an error and again from `__del__`, and masks errors in `__init__`.
    A frame may be kept for a while, so the caller must not reuse its buffer.
    """

    dropped = 0  # frames that the format had no time to show

    def __init__(self, request: Request, settings: EncodeSettings) -> None:
        super().__init__(request)
        self.settings = settings
        self.file = request.get_file()

    def write(self, ndimage: Any) -> None:
        """Add a frame's pixels."""
        raise NotImplementedError

    def write_frame(self, frame: Frame) -> None:
        """Add a film's frame: as indices if the film has one palette, and else as RGBA."""
        self.write(rgba_of(frame) if self.settings.palette is None else frame.indices)

    def finish(self) -> None:
        """Write whatever follows the last frame."""


def stored_form(frame: Frame) -> tuple[Pixels, Pixels | None]:
    """Return a frame with no conversion: its indices and its palette, or its RGBA and None."""
    return (frame.pixels, None) if isinstance(frame, RgbaFrame) else (frame.indices, frame.palette)
