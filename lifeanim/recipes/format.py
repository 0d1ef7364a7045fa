"""What the writer and the reader of recipes agree on."""

import base64
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.panels import Panels
from lifeanim.clips.composites.sequence import Sequence
from lifeanim.clips.composites.sheet import Sheet

Data = Mapping[str, Any]

VERSION = 3
OPENING = '{"lifeanim":'  # how a recipe's text begins
MOST_RLE_BYTES = 4_000_000
MOST_COMPOSITE_BYTES = 500_000  # of the recipes of all the parts of a composite: past this they are left out
MADE_BY_USERS_CODE = {"omitted": {"reason": "code"}}
PART_KEYS: dict[type[Composite], str] = {Panels: "panels", Sequence: "sequence", Sheet: "sheet"}


def parts_of(data: Data) -> list[Any]:
    """Return the recipes of a composite's parts. A shot or a card has none."""
    return [part for key in PART_KEYS.values() for part in data.get(key, ())]


def shots_and_cards(data: Data) -> Iterator[Data]:
    """Yield the recipe of each part, however deeply nested, or else this recipe itself."""
    parts = parts_of(data)
    for part in parts:
        yield from shots_and_cards(part)
    if not parts:
        yield data


def packed(content: bytes) -> str:
    """Return bytes as short text."""
    return base64.b64encode(zlib.compress(content)).decode()


def unpacked(text: str, most_bytes: int) -> bytes:
    """Return the bytes that `packed` was given, and refuse more than can have been."""
    unpacker = zlib.decompressobj()
    content = unpacker.decompress(base64.b64decode(text), most_bytes)
    if not unpacker.eof:
        raise ValueError
    return content
