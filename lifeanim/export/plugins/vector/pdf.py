"""PDF, which matplotlib writes. Fonts are embedded as TrueType, as journals ask."""

import io
import pathlib
import warnings
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import BboxImage
from matplotlib.patches import FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from lifeanim.export.plugins.base import WriterPlugin
from lifeanim.export.plugins.vector.shapes import (
    Area,
    Bitmap,
    Discs,
    Paint,
    Rounded,
    Shape,
    Strokes,
    Words,
    layers_of,
)
from lifeanim.export.plugins.vector.tracing import Points
from lifeanim.render.picture import Picture

POINTS_AN_INCH, MILLIMETRES_A_POINT = 72, 25.4 / 72
# On top of matplotlib's defaults, since the user's own settings could crop the page or call TeX.
_SETTINGS = {"pdf.fonttype": 42, "pdf.compression": 9, "path.simplify": False, "text.parse_math": False}


class PdfPlugin(WriterPlugin):
    """Writes one picture as a PDF of one page."""

    def write(self, picture: Picture) -> None:  # type: ignore[override]
        scale = picture.millimetres / MILLIMETRES_A_POINT / picture.size[0] or 1
        width, height = (side * scale for side in picture.size)
        with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # which has been reported already
            figure = Figure((width / POINTS_AN_INCH, height / POINTS_AN_INCH), POINTS_AN_INCH, frameon=False)
            for layer in layers_of(picture):
                on_page = Affine2D().translate(*layer.origin).scale(scale, -scale).translate(0, height)
                window = _on_page(layer.window, on_page)
                for shape in layer.shapes:
                    artist = _artist(shape, on_page, scale)
                    artist.set(transform=on_page, clip_box=window, clip_on=True, zorder=0)
                    figure.add_artist(artist)
            facts = {"Creator": "lifeanim", "CreationDate": None, "Keywords": self.settings.comment}
            # In memory, since matplotlib answers a failed write with another error.
            figure.savefig(document := io.BytesIO(), format="pdf", metadata=facts)
        self.file.write(document.getbuffer())


def _artist(shape: Shape, on_page: Affine2D, scale: float) -> Artist:
    """Return the artist that draws a shape, at `scale` points a pixel."""
    match shape:
        case Area(polygons, paint):
            return PathPatch(_path(polygons), **_patch_style(paint, 0))
        case Strokes(lines, width, paint):
            return PathPatch(_path(lines), **_patch_style(paint, width * scale))
        case Discs(centres, radius, paint):
            circle: Any = Path.unit_circle()
            points = (centres[:, None] + circle.vertices * radius).reshape(-1, 2)
            return PathPatch(Path(points, np.tile(circle.codes, len(centres))), **_patch_style(paint, 0))
        case Rounded((x, y, width, height), radius, stroke, paint):
            return FancyBboxPatch(
                (x, y),
                width,
                height,
                f"round,pad=0,rounding_size={radius}",
                **_patch_style(paint, stroke * scale),
            )
        case Words(text, x, y, style, paint):
            font = FontProperties(fname=pathlib.Path(style.file), size=style.size * scale)
            return Text(x, y, text, color=_rgba(paint), horizontalalignment="center", fontproperties=font)
    assert isinstance(shape, Bitmap)
    image = BboxImage(_on_page(shape.box, on_page), interpolation="none")
    image.set_data(shape.pixels)
    return image


def _on_page(box: tuple[float, float, float, float], on_page: Affine2D) -> Bbox:
    """Return where a box lies on the page, whose y runs upwards."""
    return Bbox(np.sort(on_page.transform(Bbox.from_bounds(*box).get_points()), axis=0))


def _path(lines: list[Points]) -> Path:
    """Return lines as one path. Filling it closes each of them."""
    codes = np.full(sum(map(len, lines)), Path.LINETO)
    codes[np.cumsum([0, *map(len, lines[:-1])])] = Path.MOVETO
    return Path(np.vstack(lines), codes)


def _patch_style(paint: Paint, stroke: float) -> dict[str, Any]:
    """Return the properties of a patch: filled, or a line if it has a stroke."""
    if stroke:
        return {"fill": False, "edgecolor": _rgba(paint), "linewidth": stroke, "joinstyle": "round"}
    return {"facecolor": _rgba(paint), "linewidth": 0}


def _rgba(paint: Paint) -> tuple[float, float, float, float]:
    """Return a paint as matplotlib takes a colour."""
    return paint[0] / 255, paint[1] / 255, paint[2] / 255, paint[3]
