"""Finds the recipe in a picture, a video or a page that lifeanim wrote."""

import html
import logging
import re
import zlib
from contextlib import suppress
from pathlib import Path

from PIL import Image

from lifeanim.errors import LifeanimError
from lifeanim.options.limits import MAX_PIXELS
from lifeanim.recipes.format import MOST_COMPOSITE_BYTES, OPENING

log = logging.getLogger("lifeanim")

PNG_KEY = "Comment"


def with_checksum(comment: str, image: Image.Image) -> str:
    """Return a PNG's recipe with a checksum of its pixels, since editors keep a picture's comment."""
    return f'{comment[:-1]},"pixels":{_checksum(image)}}}' if comment.startswith(OPENING) else comment


def embedded_recipe(path: Path) -> str | None:
    """Return the text of a file's recipe, or None if it has none."""
    text = _embedded_text(path)
    return text if text.startswith(OPENING) else None


def _embedded_text(path: Path) -> str:
    """Return the comment of a media file, or nothing if it is no such file."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return ""
        with path.open("rb") as file:
            head = file.read(15)
    except (OSError, ValueError):
        return ""  # no file name at all, or one whose fault the pattern reader reports
    if head[4:8] == b"ftyp" or head.startswith(b"\x1a\x45\xdf\xa3"):
        return _video_comment(path, "mp4" if head[4:8] == b"ftyp" else "matroska")
    if head.startswith((b"GIF8", b"\x89PNG", b"RIFF")):
        return _image_comment(path)
    if head.startswith(b"%PDF"):
        return _pdf_keywords(path)
    if head == b"<!DOCTYPE html>":
        return _page_recipe(path)
    return _svg_metadata(path) if head.startswith(b"<svg xmlns") else ""


def _pdf_keywords(path: Path) -> str:
    """Return the keywords of a PDF."""
    from PIL.PdfParser import PdfParser

    try:
        with path.open("rb") as file, PdfParser(f=file) as document:
            return str(document.info.Keywords)
    except Exception:  # some other program's, which the pattern reader reports
        return ""


def _page_recipe(path: Path) -> str:
    """Return the recipe in a page's head. One of lifeanim's pages is no source without it."""
    with path.open(encoding="latin-1") as file:
        head = file.read(8 * MOST_COMPOSITE_BYTES)
    found = re.search('<script type="application/json" id="recipe">([^<]*)</script>', head)
    if found and found[1] == "null":
        raise LifeanimError(f"{path} is a page with no recipe in it. Render from the pattern instead.")
    return found[1] if found else ""


def _svg_metadata(path: Path) -> str:
    """Return the metadata of an SVG, which lifeanim writes as its second line."""
    with path.open(encoding="latin-1") as file:
        file.readline(MOST_COMPOSITE_BYTES)
        found = re.match("<metadata>(.*)</metadata>", file.readline(8 * MOST_COMPOSITE_BYTES))
    return html.unescape(found[1]) if found else ""


def _image_comment(path: Path) -> str:
    """Return the comment of a GIF, a PNG or a WebP."""
    from PIL import GifImagePlugin, PngImagePlugin, WebPImagePlugin

    # The format classes read only the header, so Pillow's limit on decoded pixels does not apply.
    classes = GifImagePlugin.GifImageFile, PngImagePlugin.PngImageFile, WebPImagePlugin.WebPImageFile
    for image_class in classes:
        try:
            with image_class(path) as image:
                info = image.info
                _warn_if_edited(path, image)
        except Exception:  # another format, or damaged, which the image reader reports
            continue
        in_xmp = re.search(r"<dc:source>(.*)</dc:source>", info.get("xmp", b"").decode("latin-1"))
        return str(
            info.get(PNG_KEY)
            or info.get("comment", b"").decode("latin-1")
            or html.unescape(in_xmp[1] if in_xmp else "")
        )
    return ""


def _warn_if_edited(path: Path, image: Image.Image) -> None:
    """Warn of a PNG whose pixels are no longer those that its recipe was saved with."""
    stored = re.search(r',"pixels":(\d{1,10})}$', str(image.info.get(PNG_KEY)))
    if stored and image.width * image.height <= MAX_PIXELS:
        with suppress(OSError):  # the recipe of a picture that is cut short is still good
            if _checksum(image) != int(stored[1]):
                log.warning(
                    "%s was edited after lifeanim made it, and its recipe knows nothing of that. "
                    "To read its pixels instead, give --alive dark or --alive light.",
                    path,
                )


def _checksum(image: Image.Image) -> int:
    """Return a number that changes with any pixel's colour."""
    return zlib.crc32(image.convert("RGBA").tobytes())


def _video_comment(path: Path, container_format: str) -> str:
    """Return a video's recipe. A video is no source without one, so that is an error."""
    import av

    try:
        with path.open("rb") as file, av.open(file, "r", container_format) as video:
            comment = {key.lower(): value for key, value in video.metadata.items()}.get("comment", "")
    except (av.FFmpegError, OSError) as error:
        raise LifeanimError(f"{path} is a damaged video: {error.strerror}.") from None
    except UnicodeDecodeError:  # some other program's tags
        comment = ""
    if not comment.startswith(OPENING):
        raise LifeanimError(
            f"{path} is a video with no lifeanim recipe in it. Render from the pattern instead."
        )
    return comment
