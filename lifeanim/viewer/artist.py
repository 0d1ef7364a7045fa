"""An artist that hands ready pixels to the renderer, with none of imshow's colour mapping."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import BboxBase
from PIL import Image

from lifeanim.render.frame import Frame, RgbaFrame, colour_in, rows_of


class FrameArtist(Artist):
    """Fills `area`, a live box in display pixels, with its frame: one to one if the sizes agree."""

    def __init__(self, area: BboxBase) -> None:
        super().__init__()
        self._area = area
        self._frame: Frame | None = None

    def show(self, frame: Frame) -> None:
        """Make this the frame that is drawn."""
        self._frame = frame
        self.stale = True

    def draw(self, renderer: RendererBase) -> None:
        if self._frame is None or not self.get_visible():
            return
        self.stale = False
        # Vector back ends count in points, and take images at another resolution.
        fine = renderer.get_image_magnification()
        left, bottom, right, top = (round(edge * fine) for edge in self._area.extents)
        size = (max(right - left, 1), max(top - bottom, 1))
        frame = self._frame
        if _fills_canvas(frame, renderer, (left, bottom, *size)):
            # Nothing shows through and nothing needs scaling, so the colours go straight into the canvas.
            colour_in(np.asarray(renderer.buffer_rgba()), frame.indices, frame.palette)  # type: ignore[attr-defined]
            return
        upright = rows_of(frame, slice(None, None, -1)).rgba()
        if upright.shape[1::-1] != size:
            upright = resized(upright, size)
        context = renderer.new_gc()
        renderer.draw_image(context, left / fine, bottom / fine, upright)
        context.restore()


def _fills_canvas(frame: Frame, renderer: RendererBase, bounds: tuple[int, ...]) -> bool:
    """Return whether an indexed frame hides the whole canvas, pixel for pixel."""
    if isinstance(frame, RgbaFrame):
        return False
    size = frame.indices.shape[::-1]
    fits = bounds == (0, 0, *size) and renderer.get_canvas_width_height() == size
    return fits and isinstance(renderer, RendererAgg) and frame.palette[0, 3] == 255


def resized(rgba: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Return a picture at another size, with sharp edges and no lone cell dropped.

    It is enlarged by a whole factor, and then reduced by area.
    """
    image = Image.fromarray(rgba)
    factor = -(-size[0] // image.width)
    if factor > 1:
        image = image.resize((image.width * factor, image.height * factor), Image.Resampling.NEAREST)
    return np.array(image.resize(size, Image.Resampling.HAMMING))
