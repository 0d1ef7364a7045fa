"""File names that are distinct, stay in their folder, and are valid on any system."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Mapping
from string import Formatter
from typing import Any

from lifeanim.errors import UsageError, suggestion
from lifeanim.export.formats import FORMATS
from lifeanim.options import OPTIONS

SEQUENCE = "sequence"  # a folder of numbered pictures
FRAME_NAME = "%05d.png"
FORMAT_NAMES = (*(suffix[1:] for suffix in FORMATS), SEQUENCE)
THUMBNAILS, TABLE, GALLERY, PRIVATE = "thumbnails", "results.csv", "index.html", ".lifeanim"

LONGEST_NAME = 150  # bytes, of the 255 that file systems allow
_FIELDS = ("source", *OPTIONS)
_NUMBER_FORMAT = re.compile(r"[0-9]{0,2}(\.[0-9])?[df]?")
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def check_template(template: str) -> None:
    try:
        parts = list(Formatter().parse(template))
    except ValueError:
        raise UsageError(f"name has a brace without its partner: {template!r}.") from None
    for _, field, spec, conversion in parts:
        if field is not None and field not in _FIELDS:
            hint = suggestion(field, _FIELDS) or " Use {source}, or an option such as {seed}."
            raise UsageError(f"name has the unknown field {{{field}}}.{hint}")
        if conversion or not _NUMBER_FORMAT.fullmatch(spec or ""):
            raise UsageError(f"name can only pad or round {{{field}}}, as in {{seed:04}} or {{density:.2f}}.")


def fill_template(template: str, fields: Mapping[str, Any]) -> str:
    try:
        return template.format_map(fields)
    except KeyError as missing:
        raise UsageError(f"name has {{{missing.args[0]}}}, which this job neither sets nor sweeps.") from None
    except ValueError:
        raise UsageError(f"name {template!r} has a number format that does not suit its field.") from None


def thumbnail_file(name: str) -> str:
    return f"{THUMBNAILS}/{name}.png"


class Names:
    """Hands out each name once. Windows and macOS take two names that differ in case for the same."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def claim(self, wish: str) -> str:
        name = stem = _safe(wish)
        while name.casefold() in self._taken:
            self._repeats[stem.casefold()] += 1
            name = f"{stem}-{self._repeats[stem.casefold()] + 1}"
        self._taken.add(name.casefold())
        return name


def _safe(wish: str) -> str:
    encoding = sys.getfilesystemencoding()
    storable = unicodedata.normalize("NFC", wish).encode(encoding, "replace")[:LONGEST_NAME]
    name = re.sub(r"[^\w.+-]+|\.{2,}", "_", storable.decode(encoding, "ignore"))
    return _WINDOWS_DEVICE.sub(r"\1_", name.lstrip("._+-").rstrip("._")) or "job"
