"""The recipe that media carries, so that it can be made again. It holds no path, and is read as data."""

import base64
import html
import json
import re
import zlib
from pathlib import Path
from typing import Any

from lifeanim.errors import LifeanimError
from lifeanim.life.pattern import Pattern
from lifeanim.scene import WORLD_OPTIONS, Scene
from lifeanim.sources import is_soup, read_bytes, rle

VERSION = 1
MOST_PLAIN_BYTES = 2_000  # longer RLE is compressed,
MOST_PACKED_BYTES = 48_000  # and if it is still longer than this, left out
MOST_RLE_BYTES = 4_000_000
MOST_CELLS = 500_000
_OPENING = '{"lifeanim":'


def write_recipe(source: object, pattern: Pattern, scene: Scene) -> str:
    """A soup is stored by its seed, and anything else by its cells, in the rule and on the board it ran."""
    options = scene.options()
    options.pop("engine", None)
    recipe: dict[str, Any] = {"lifeanim": VERSION}
    if is_soup(source):
        recipe["soup"] = source
    else:
        options = {name: value for name, value in options.items() if name not in WORLD_OPTIONS}
        recipe |= _stored(pattern)
    return json.dumps(recipe | {"options": options}, separators=(",", ":"))


def _stored(pattern: Pattern) -> dict[str, Any]:
    if pattern.population <= MOST_CELLS and len(text := rle.dumps(pattern)) <= MOST_RLE_BYTES:
        if len(text) <= MOST_PLAIN_BYTES:
            return {"rle": text}
        packed = base64.b64encode(zlib.compress(text.encode())).decode()
        if len(packed) <= MOST_PACKED_BYTES:
            return {"rle_zlib": packed}
    return {"omitted": {"name": (pattern.name or "")[:200], "population": pattern.population}}


def read_recipe(path: Path) -> tuple[str | Pattern, Scene] | None:
    """The source and scene in a media file, or None if it has no recipe."""
    text = _embedded_text(path)
    if not text.startswith(_OPENING):
        return None
    try:
        recipe = json.loads(text)
        if recipe["lifeanim"] != VERSION:
            raise LifeanimError(f"it has version {recipe['lifeanim']!r:.20}. Upgrade lifeanim to read it.")
        return _source(recipe), Scene().overlaid(dict(recipe["options"]))
    except LifeanimError as error:
        raise LifeanimError(f"Cannot use the recipe in {path}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, zlib.error):
        raise LifeanimError(f"The recipe in {path} is damaged. Render from the pattern instead.") from None


def _source(recipe: dict[str, Any]) -> str | Pattern:
    if "omitted" in recipe:
        raise LifeanimError("its pattern was too large to embed. Render from the pattern's own file.")
    if "soup" in recipe:
        if not re.fullmatch(r"[\w: \u00d7]+", recipe["soup"]) or not is_soup(recipe["soup"]):
            raise ValueError
        return str(recipe["soup"])
    if "rle" in recipe:
        return read_bytes(recipe["rle"].encode(), "its pattern")
    unpacker = zlib.decompressobj()
    data = unpacker.decompress(base64.b64decode(recipe["rle_zlib"]), 4 * MOST_RLE_BYTES)
    if not unpacker.eof:
        raise ValueError
    return read_bytes(data, "its pattern")


def _embedded_text(path: Path) -> str:
    try:
        if not path.is_file():  # a pipe can be read only once
            return ""
        with path.open("rb") as file:
            head = file.read(12)
    except (OSError, ValueError):
        return ""  # no file name at all, or one whose fault the pattern reader reports
    if head[4:8] == b"ftyp" or head.startswith(b"\x1a\x45\xdf\xa3"):
        return _video_comment(path, "mp4" if head[4:8] == b"ftyp" else "matroska")
    if head.startswith((b"GIF8", b"\x89PNG", b"RIFF")):
        return _image_comment(path)
    return ""


def _image_comment(path: Path) -> str:
    from PIL import GifImagePlugin, PngImagePlugin, WebPImagePlugin

    from lifeanim.export.png import RECIPE_KEY

    # The format classes read only the header, so Pillow's limit on decoded pixels does not apply.
    for image_class in (
        GifImagePlugin.GifImageFile,
        PngImagePlugin.PngImageFile,
        WebPImagePlugin.WebPImageFile,
    ):
        try:
            with image_class(path) as image:
                info = image.info
        except Exception:  # another format, or damaged, which the image reader reports
            continue
        in_xmp = re.search(r"<dc:source>(.*)</dc:source>", info.get("xmp", b"").decode("latin-1"))
        return str(
            info.get(RECIPE_KEY)
            or info.get("comment", b"").decode("latin-1")
            or html.unescape(in_xmp[1] if in_xmp else "")
        )
    return ""


def _video_comment(path: Path, container_format: str) -> str:
    import av

    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_format) as video,
        ):
            comment = {key.lower(): value for key, value in video.metadata.items()}.get("comment", "")
    except (av.FFmpegError, OSError) as error:
        raise LifeanimError(f"{path} is a damaged video: {error.strerror}.") from None
    except UnicodeDecodeError:  # some other program's tags
        comment = ""
    if not comment.startswith(_OPENING):
        raise LifeanimError(
            f"{path} is a video with no lifeanim recipe in it. Render from the pattern instead."
        )
    return comment
