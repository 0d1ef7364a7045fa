"""What our imageio plugins share."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]  # palette indices, or RGBA if the film has no palette


@dataclass(frozen=True)
class Film:
    """What holds for every frame of a file."""

    fps: Fraction
    palette: NDArray[np.uint8] | None = None  # RGBA rows, 255 at most
    transparent: bool = False
    hold: Fraction = Fraction(0)
    plays: int | None = None  # None is forever
    quality: str = "standard"
    coarsening: int = 0  # added to a video's CRF, to meet a size
    recipe: str | None = None

    def image(self, pixels: Pixels) -> Image.Image:
        image = Image.fromarray(pixels)
        if self.palette is None:
            return image if self.transparent else image.convert("RGB")
        mode = "RGBA" if self.transparent else "RGB"
        image.putpalette(self.palette[:, : len(mode)].tobytes(), mode)
        return image


class FilmPlugin(PluginV3):
    """Takes frames one `write` at a time. Only `finish` completes the file; `close` just lets go.

    imageio calls `close` after an error and again from `__del__`, and masks errors in `__init__`.
    A frame may be kept for a while, so the caller must not reuse its buffer.
    """

    def __init__(self, request: Request, film: Film) -> None:
        super().__init__(request)
        self.film = film
        self.file = request.get_file()

    def write(self, ndimage: Any) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Write whatever follows the last frame."""
