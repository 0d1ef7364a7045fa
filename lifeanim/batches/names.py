"""Makes file names that are distinct, stay in their folder, and are valid on any system."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePath
from string import Formatter
from typing import Any

from lifeanim.errors import UsageError, suggestion
from lifeanim.export.formats import FORMATS

SEQUENCE = "sequence"  # a folder of numbered pictures
FRAME_NAME = "%05d.png"
FORMAT_NAMES = (*(suffix[1:] for suffix in FORMATS), SEQUENCE)
THUMBNAILS, TABLE, GALLERY, PRIVATE = "thumbnails", "results.csv", "index.html", ".lifeanim"
# Columns of results.csv that a parameter or a value cannot take over: it gets `_` after its name.
OWN_COLUMNS = ("name", "source", "seed", "status", "title", "files", "error", "warnings", "command", "batch")

LONGEST_NAME = 150  # bytes, of the 255 that file systems allow
_NUMBER_FORMAT = re.compile(r"[0-9]{0,2}(\.[0-9])?[df]?")
_MOSAIC_SUFFIXES = [suffix for suffix, one in FORMATS.items() if one.kind in ("animation", "video", "still")]
_NAME = r"[^./\\:][^/\\:]*"
_JOB_FILE = re.compile(
    rf"{THUMBNAILS}/(?P<thumbnail>{_NAME})\.png|(?P<frame>{_NAME})\.{SEQUENCE}/[0-9]+\.png|(?P<file>{_NAME})\.\w+"
)
_PLAIN = re.compile(r"[a-zA-Z]{1,40}-[\w-]{1,90}[0-9]", re.ASCII)
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def check_template(template: str) -> None:
    """Refuse a `name` with any field but a plain word, or any format but a number's."""
    try:
        parts = list(Formatter().parse(template))
    except ValueError:
        raise UsageError(f"name has a brace without its partner: {template!r}.") from None
    for _, field, spec, conversion in parts:
        if field is not None and not field.isidentifier():
            raise UsageError(
                f"name has the unknown field {{{field}}}. Use {{source}} or an option such as {{seed}}."
            )
        if conversion or not _NUMBER_FORMAT.fullmatch(spec or ""):
            raise UsageError(f"name can only pad or round {{{field}}}, as in {{seed:04}} or {{density:.2f}}.")


def fill_template(template: str, fields: Mapping[str, Any]) -> str:
    """Return a `name` with its fields filled in."""
    try:
        return template.format_map(fields)
    except KeyError as missing:
        hint = suggestion(field := missing.args[0], fields)
        raise UsageError(f"name has {{{field}}}, which this job neither sets nor sweeps.{hint}") from None
    except ValueError:
        raise UsageError(f"name {template!r} has a number format that does not suit its field.") from None


def check_mosaic_name(file: str) -> None:
    """Refuse a mosaic that is no plain name of a film or a picture in the output folder."""
    stem, dot, suffix = file.rpartition(".")
    if dot + suffix not in _MOSAIC_SUFFIXES:
        raise UsageError(f"mosaic must end in one of {' '.join(_MOSAIC_SUFFIXES)}, and is {file!r}.")
    if file.casefold() == GALLERY:
        raise UsageError(f"mosaic cannot be {file}, which is the gallery. Give another name.")
    if stem != safe_name(stem):
        example = f"{safe_name(PurePath(file).stem)}.{suffix}"
        raise UsageError(f"mosaic goes in the output folder, and needs a plain name, such as {example}.")


def job_of(file: str) -> str | None:
    """Return the name of the job that a file in the output folder would belong to, if any."""
    match = _JOB_FILE.fullmatch(file)
    return match and (match["thumbnail"] or match["frame"] or match["file"])


def thumbnail_file(name: str) -> str:
    """Return the path of a job's thumbnail within the output folder."""
    return f"{THUMBNAILS}/{name}.png"


class Names:
    """Hands out each name once. Windows and macOS take two names that differ in case for the same."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(map(str.casefold, taken))  # by earlier batches
        self._claimed: set[str] = set()
        self._repeats: Counter[str] = Counter()

    def __contains__(self, name: str) -> bool:
        """Return whether this batch has handed out a name."""
        return name.casefold() in self._claimed

    def claim(self, wanted: str) -> str:
        """Return `wanted` if it is free, or else `wanted` with the next free number."""
        name = wanted
        while name.casefold() in self._taken or not self.reclaim(name):
            self._repeats[wanted.casefold()] += 1
            name = f"{wanted}-{self._repeats[wanted.casefold()] + 1}"
        return name

    def reclaim(self, name: str) -> bool:
        """Take a name that an earlier batch gave. Return False if this batch has handed it out already."""
        is_free = name.casefold() not in self._claimed
        self._claimed.add(name.casefold())
        return is_free


def safe_name(wanted: str) -> str:
    """Return a name with nothing that a file system or a shell would mind."""
    if _PLAIN.fullmatch(wanted):  # as most are
        return wanted
    encoding = sys.getfilesystemencoding()
    storable = unicodedata.normalize("NFC", wanted).encode(encoding, "replace")[:LONGEST_NAME]
    name = re.sub(r"[^\w.+-]+|\.{2,}", "_", storable.decode(encoding, "ignore"))
    return _WINDOWS_DEVICE.sub(r"\1_", name.lstrip("._+-").rstrip("._")) or "job"
