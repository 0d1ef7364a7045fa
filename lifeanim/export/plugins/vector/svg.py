"""SVG. Words are real text, which can be searched and edited, and the letters that they use are embedded."""

import base64
import io
import logging
import re
from collections import defaultdict
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import Image

from lifeanim.export.plugins.base import WriterPlugin
from lifeanim.export.plugins.vector.shapes import (
    Area,
    Bitmap,
    Discs,
    Layer,
    Paint,
    Rounded,
    Shape,
    Strokes,
    Words,
    layers_of,
)
from lifeanim.export.plugins.vector.tracing import Points
from lifeanim.fonts import open_font
from lifeanim.render.overlays.text import TextStyle
from lifeanim.render.picture import Picture

_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class SvgPlugin(WriterPlugin):
    """Writes one picture as SVG."""

    def write(self, picture: Picture) -> None:  # type: ignore[override]
        (width, height), aspect = map(str, picture.size), picture.size[1] / picture.size[0]
        root = Element(
            "svg",
            xmlns="http://www.w3.org/2000/svg",
            width=f"{picture.millimetres:g}mm" if picture.millimetres else width,
            height=f"{picture.millimetres * aspect:.2f}mm" if picture.millimetres else height,
            viewBox=f"0 0 {width} {height}",
        )
        if self.settings.comment:
            SubElement(root, "metadata").text = self.settings.comment
        layers = list(layers_of(picture))
        if faces := _font_faces(layers):
            SubElement(root, "style").text = faces
        for layer in layers:
            _add_layer(root, layer)
        indent(root, "")
        self.file.write(tostring(root, "utf-8") + b"\n")


def _add_layer(root: Element, layer: Layer) -> None:
    """Add a layer as an inner picture, which cuts off whatever passes its edges."""
    x, y, width, height = layer.window
    place = _numbers(x=layer.origin[0] + x, y=layer.origin[1] + y, width=width, height=height)
    group = SubElement(root, "svg", place, viewBox=" ".join(map(_number, layer.window)))
    group.extend(map(_element, layer.shapes))


def _element(shape: Shape) -> Element:
    """Return a shape as an element."""
    match shape:
        case Area(polygons, paint):
            return Element("path", _painted("fill", paint), d="".join(_path(one) + "z" for one in polygons))
        case Strokes(lines, width, paint):
            return Element("path", _stroked(paint, width), d="".join(map(_path, lines)))
        case Discs(centres, radius, paint):
            dots = "".join(f"M{_number(x)} {_number(y)}h0" for x, y in centres.tolist())
            return Element("path", _stroked(paint, 2 * radius) | {"stroke-linecap": "round"}, d=dots)
        case Rounded((x, y, width, height), radius, stroke, paint):
            look = _stroked(paint, stroke) if stroke else _painted("fill", paint)
            return Element("rect", _numbers(x=x, y=y, width=width, height=height, rx=radius) | look)
        case Words(text, x, y, style, paint):
            font = {
                "font-family": f"'{_family(style)}',sans-serif",
                "font-size": str(style.size),
                "font-weight": _weight(style),
            }
            setting = {"text-anchor": "middle", "xml:space": "preserve"}
            element = Element("text", _numbers(x=x, y=y) | font | setting | _painted("fill", paint))
            element.text = _NOT_IN_XML.sub("\ufffd", text)
            return element
    assert isinstance(shape, Bitmap)
    Image.fromarray(shape.pixels).save(png := io.BytesIO(), "PNG")
    place = _numbers(**dict(zip(("x", "y", "width", "height"), shape.box, strict=True)))
    return Element("image", place, href=_data_url("image/png", png), style="image-rendering:pixelated")


def _path(points: Points) -> str:
    """Return a line through points as path data. Each step is measured from the last, which is shortest."""
    points = points.round(2)
    steps = (
        f"h{_number(dx)}" if not dy else f"v{_number(dy)}" if not dx else f"l{_number(dx)} {_number(dy)}"
        for dx, dy in np.diff(points, axis=0).tolist()
    )
    return f"M{_number(points[0, 0])} {_number(points[0, 1])}{''.join(steps)}"


def _painted(attribute: str, paint: Paint) -> dict[str, str]:
    """Return the attributes that give a fill or a stroke its paint."""
    colour = {attribute: f"#{bytes(paint[:3]).hex()}"}
    return colour if paint[3] == 1 else colour | {f"{attribute}-opacity": _number(paint[3])}


def _stroked(paint: Paint, width: float) -> dict[str, str]:
    """Return the attributes of a line."""
    line = {"fill": "none", "stroke-width": _number(width), "stroke-linejoin": "round"}
    return line | _painted("stroke", paint)


def _numbers(**values: float) -> dict[str, str]:
    """Return numbers as attributes."""
    return {name: _number(value) for name, value in values.items()}


def _number(value: float) -> str:
    """Return a number to a hundredth of a pixel."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _font_faces(layers: list[Layer]) -> str:
    """Return the style sheet that embeds each font."""
    letters: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for words in (shape for layer in layers for shape in layer.shapes if isinstance(shape, Words)):
        letters[_family(words.style), _weight(words.style), words.style.file].update(words.text)
    return "".join(
        f"@font-face{{font-family:'{family}';font-weight:{weight};src:url({_subset(file, ''.join(used))})}}"
        for (family, weight, file), used in letters.items()
    )


def _subset(file: str, letters: str) -> str:
    """Return a font with only these letters in it, as a URL."""
    from fontTools import subset

    logging.getLogger("fontTools.subset").setLevel(logging.ERROR)  # it warns of each table that it drops
    options: Any = subset.Options(flavor="woff", hinting=False, font_number=0, name_IDs=[])
    options.drop_tables += ["MATH"]
    with subset.load_font(file, options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(text=letters)
        subsetter.subset(font)
        subset.save_font(font, woff := io.BytesIO(), options)
    return _data_url("font/woff", woff)


def _family(style: TextStyle) -> str:
    """Return the name of a style's font, with nothing in it that a style sheet could take for its own."""
    return re.sub(r"[^\w -]", "", open_font(style.file, style.size).getname()[0] or "")


def _weight(style: TextStyle) -> str:
    """Return a style's weight. The user's own font is used as it is."""
    return "bold" if style.bold and not style.font else "normal"


def _data_url(kind: str, file: io.BytesIO) -> str:
    """Return a URL that holds a file."""
    return f"data:{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
