"""The formats that lifeanim writes, by suffix."""

from typing import Literal, NamedTuple

Kind = Literal["animation", "video", "still", "sequence", "data"]


class Format(NamedTuple):
    """How one kind of file is written."""

    kind: Kind
    plugin: str = ""  # "module:class" in `plugins`: named, so that a GIF does not wait for PyAV to load
    can_be_transparent: bool = True
    is_vector: bool = False  # its plugin takes a `Picture`, not pixels


FORMATS = {
    ".gif": Format("animation", "gif:GifPlugin"),
    ".mp4": Format("video", "video:Mp4Plugin", can_be_transparent=False),
    ".webm": Format("video", "video:WebmPlugin"),
    ".mov": Format("video", "video:MovPlugin"),
    ".webp": Format("animation", "webp:WebpPlugin"),
    ".apng": Format("animation", "png:ApngPlugin"),
    ".html": Format("animation", "page.plugin:PagePlugin"),
    ".png": Format("still", "png:PngPlugin"),
    ".svg": Format("still", "vector.svg:SvgPlugin", is_vector=True),
    ".pdf": Format("still", "vector.pdf:PdfPlugin", is_vector=True),
    ".rle": Format("data"),
    ".csv": Format("data"),
    ".srt": Format("data"),
}
