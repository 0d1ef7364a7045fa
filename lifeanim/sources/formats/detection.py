"""Telling a file's format from its content."""

import gzip
import io
import re
import zlib

from lifeanim.sources import images, macrocell, mcell
from lifeanim.sources.checks import MAX_FILE_BYTES, ParseError, excerpt, line_at
from lifeanim.sources.formats import arrays, grids, life105, life106, plaintext, rle
from lifeanim.sources.options import ReadOptions
from lifeanim.sources.parsed import ParsedSource

# For finding patterns in a folder. Images, .txt and .csv load too, but there they are seldom patterns.
_SUFFIXES = (".rle", ".cells", ".lif", ".life", ".mc", ".mcl", ".npy")
PATTERN_SUFFIXES = (*_SUFFIXES, *(suffix + ".gz" for suffix in _SUFFIXES))

_SIGNATURES = (
    (r"\[M2\]", macrocell.read),
    (r"#\s*+MCell", mcell.read),
    (r"#\s*+Life\s*+1\.06", life106.read),
    (r"#\s*+Life\s*+1\.05", life105.read),
)


def read(data: bytes, options: ReadOptions) -> ParsedSource:
    """`size` is the board that an image is scaled to."""
    _check_length(data, "It is")
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data)
    if data.startswith(arrays.NPY_MAGIC):
        return arrays.read_npy(data, options)
    if images.SIGNATURE.match(data):
        return images.read(data, options)
    if data.startswith(b"PK\x03\x04"):
        raise ParseError("It is a zip archive or a workbook. Unpack the archive, or save the sheet as CSV.")
    return _read_text(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read())


def _read_text(text: str) -> ParsedSource:
    if "\0" in text[:1024]:
        raise ParseError("It is neither UTF-8 text nor an image. If it is text in UTF-16, save it as UTF-8.")
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS, which old collections still carry
    if not text or text.isspace():
        raise ParseError("It is empty.")
    for signature, reader in _SIGNATURES:
        if re.match(r"\s*+" + signature, text, re.IGNORECASE):
            return reader(text)
    if re.match(r"\s*+<(?:!doctype|html|head|body|\?xml|!--)", text, re.IGNORECASE):
        raise ParseError("It is a web page, not a pattern. Download the raw file.")
    if rle.find_header(text):
        return rle.read(text)
    start = rle.end_of_comments(text)
    first = text[start : start + 200].partition("\n")[0].rstrip()
    if not first:
        raise ParseError("It holds only comments, and no cells.")
    if rle.BARE_RUNS.match(text, start):
        return rle.read(text)
    if plaintext.ROW.fullmatch(first):
        return life105.read(text) if life105.BLOCK.search(text, 0, start) else plaintext.read(text)
    if grids.looks_like_grid(first):
        return grids.read(text)
    raise ParseError(
        f"{excerpt(first)} does not start a pattern in RLE, plaintext, Life 1.05 or 1.06, MCell or "
        "macrocell, nor a grid of 0 and 1. If it is a title, remove it.",
        line_at(text, start),
    )


def _unpacked(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise ParseError("The gzip data is damaged or cut short.") from None
    _check_length(unpacked, "Unpacked, it is")
    return unpacked


def _check_length(data: bytes, subject: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise ParseError(f"{subject} larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
