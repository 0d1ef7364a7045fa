"""Keeps an output from replacing the file that its film is made from."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from PIL import Image, ImageSequence

from lifeanim.errors import UsageError
from lifeanim.recipes.embedded import embedded_recipe

Remake = Callable[[Path], bytes]  # gives the file that the recipe in a file makes


def check_is_as_made(source: Path, remake: Remake | None) -> None:
    """Refuse to replace a source, unless its recipe holds all that is in it."""
    if not remake or not embedded_recipe(source):
        raise _would_be_lost(source)
    if not _holds_same_film(source, remake(source)):
        raise UsageError(
            f"Cannot write {source}: it is the source, and differs from what its recipe makes, so changes "
            "to it would be lost. Give another name."
        )


def check_none_holds(piped: bytes, files: Iterable[Path]) -> None:
    """Refuse to replace the file that came on standard input. After a pipe, only its content tells which."""
    for file in files:
        if file.stat().st_size == len(piped) and file.read_bytes() == piped:
            raise _would_be_lost(file)


def _would_be_lost(path: Path) -> UsageError:
    """Return the error for an output that is the source."""
    return UsageError(f"Cannot write {path}: it is the source, and would be lost. Give another name.")


def _holds_same_film(path: Path, content: bytes) -> bool:
    """Return whether a file has this content, or the same frames as an earlier release would code them."""

    def frames(image: Image.Image) -> Iterator[object]:
        for frame in ImageSequence.Iterator(image):
            yield frame.convert("RGBA").tobytes(), frame.size, frame.info.get("duration")

    if path.read_bytes() == content:
        return True
    try:
        with Image.open(path) as old, Image.open(io.BytesIO(content)) as new:
            return all(one == other for one, other in zip_longest(frames(old), frames(new)))
    except (OSError, Image.DecompressionBombError):
        return False
