"""Telling a file's format from its content."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lifeanim.errors import ParseError
from lifeanim.sources import images
from lifeanim.sources.formats import (
    arrays,
    dblife,
    dots,
    life105,
    life106,
    macrocell,
    mcell,
    plaintext,
    refusals,
    rle,
)
from lifeanim.sources.parsing.checks import MAX_FILE_BYTES, SEVERAL_PATTERNS, check_rows, line_at
from lifeanim.sources.parsing.comments import Comment
from lifeanim.sources.parsing.options import ReadOptions
from lifeanim.sources.parsing.parsed import ParsedSource
from lifeanim.sources.pasted import drawings, layout, literals, markup, tables

_SIGNATURES = (
    (r"\[M2\]", macrocell.read),
    (r"#\s*+MCell", mcell.read),
    (r"#\s*+Life\s*+1\.06", life106.read),
    (r"#\s*+Life\s*+1\.05", life105.read),
)
# Where a pattern starts below a title. A line break comes first, since it is found far faster than ^ is.
_SIGNATURE_LINE = re.compile(r"\n[^\S\n]*+(?=\[M2\]|#MCell|#Life 1\.0[56][^\S\n]*+\n)")
_THREE_ROWS = re.compile(r"^(?:[^\S\n]*+[.O*X01][.O*oX#01, \t]++\n){3}", re.MULTILINE)
_STATED_RULE = re.compile(r"""(?i:rule)(?<!\w....)["']? *+[:=] *+["']?([\w-]*+/[\w/:,-]*\w|[\w-]++/)""")

Reader = Callable[[], ParsedSource]


def read(data: bytes, options: ReadOptions) -> ParsedSource:
    """Read the content of a file, in any format."""
    _check_length(data, "It is")
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data)
    if data.startswith(arrays.NPY_MAGIC):
        return arrays.read_npy(data, options)
    if images.SIGNATURE.match(data):
        return images.read(data, options)
    refusals.refuse_other_file(data)
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()
    return _read_text(text, None if options.alive in images.SHADES else options.alive)


def _read_text(text: str, alive: str | None) -> ParsedSource:
    """Read text in a Life program's format, or else the first pattern that is typed or pasted in it."""
    if "\0" in text[:1024]:
        raise ParseError("It is neither UTF-8 text nor an image. If it is text in UTF-16, save it as UTF-8.")
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS, which old collections still carry
    if not text or text.isspace():
        raise ParseError("It is empty.")
    if reader := _format_reader(text, alive):
        return reader()
    refusals.refuse_web_page(text)
    found = ((block, reader) for block in markup.blocks(text) if (reader := _any_reader(block.text, alive)))
    for block, reader in found:
        if block.lines_before:  # so that messages give the file's own line numbers
            reader = _any_reader("\n" * block.lines_before + block.text, alive) or reader
        parsed = reader()
        try:
            has_more = next(found, None) is not None
        except ParseError:
            has_more = False
        return parsed.warning(SEVERAL_PATTERNS) if has_more else parsed
    raise refusals.no_pattern(text)


def _format_reader(text: str, alive: str | None) -> Reader | None:
    """Return a reader if the text is in a Life program's format from its start."""
    for signature, read_format in _SIGNATURES:
        if opening := re.match(r"\s*+" + signature, text, re.IGNORECASE):
            if second := _SIGNATURE_LINE.search(text, opening.end()):
                return _first_of_several(partial(read_format, text[: second.start()]))
            return partial(read_format, text)
    start = rle.end_of_comments(text)
    has_header = text.startswith(("x", "X"), start) and rle.find_header(
        text[start : start + 200].split("\n")[0]
    )
    if (has_header or rle.BARE_RUNS.match(text, start)) and not _has_two_symbols(text):
        return partial(rle.read, text)
    if life105.BLOCK.search(text, 0, start) and text.startswith((".", *dots.ALIVE), start):
        return partial(life105.read, text)
    if text.startswith((".", *dots.ALIVE), start) and not alive and plaintext.matches(text):
        return partial(plaintext.read, text)
    is_dblife = dblife.matches(text) and not _has_two_symbols(text)
    return partial(dblife.read, text) if is_dblife else None


def _any_reader(text: str, alive: str | None) -> Reader | None:
    """Return a reader for the first pattern in the text, whatever comes above it."""
    if reader := _format_reader(text, alive):
        return reader
    header = None if _has_two_symbols(text) else rle.find_header(text)
    marks = (
        header,
        _SIGNATURE_LINE.search(text),
        "$" in text and rle.LINE_OF_RUNS.search(text),  # each test spares a slow scan
        "#P" in text and life105.FIRST_BLOCK.search(text),
    )
    start = min((mark.start() for mark in marks if mark), default=None)
    if start is None or _has_two_symbols(text):
        return _typed_reader(text, alive)
    if _THREE_ROWS.search(text, 0, start) and (reader := _typed_reader(text[:start], alive)):
        return _first_of_several(reader)
    if header and header.start() == start:
        return partial(rle.read, text)
    reader = _format_reader("\n" * text.count("\n", 0, start) + text[start:], alive)
    return reader and _below(text[:start], reader)


def _below(titles: str, reader: Reader) -> Reader:
    """Return a reader that also takes a rule from the text above the pattern, and mentions that text."""
    lines = [(n, line) for n, line in enumerate(titles.split("\n"), 1) if line.strip()]
    return lambda: _with_stated_rule(reader(), titles).warning(*layout.left_out_warning(lines))


def _typed_reader(text: str, alive: str | None) -> Reader | None:
    """Return a reader for rows in brackets, of symbols or of numbers."""
    check_rows(text)
    if (start := literals.find_start(text)) is not None:
        return lambda: _with_stated_rule(literals.read(text, start, alive), text)
    if "O" in text and not _has_two_symbols(text) and (rows := dblife.find_rows(text)):
        return _below(text[: rows.start()], partial(dblife.read, rows[0]))
    if not (body := layout.find_body(text)):
        return None

    def read_body() -> ParsedSource:
        """Read the rows, with what the lines above say of them."""
        if body.symbols:
            parsed = drawings.read(body.lines, body.first_line, body.symbols, alive)
        else:
            parsed = tables.read_lines(body, alive)
        above = "\n".join(text.split("\n", body.first_line)[: body.first_line - 1])
        return _with_stated_rule(plaintext.described(parsed, above), above).warning(*body.warnings)

    return read_body


def _with_stated_rule(parsed: ParsedSource, text: str) -> ParsedSource:
    """Take the rule from words such as `Rule: B36/S23`, unless the pattern has one."""
    found = None if parsed.rule.value else _STATED_RULE.search(text)
    return replace(parsed, rule=Comment(found[1], line_at(text, found.start()))) if found else parsed


def _first_of_several(reader: Reader) -> Reader:
    """Return a reader that also mentions the patterns that it leaves."""
    return lambda: reader().warning(SEVERAL_PATTERNS)


def _has_two_symbols(text: str) -> bool:
    """Return whether the text starts with rows in two symbols. Drawn with $ or =, they could pass for RLE."""
    start = text[:4096].strip()
    symbols = set(start) - set(" \t\n")
    return "\n" in start and len(symbols) <= 2 and not symbols <= set("o$!")


def _unpacked(data: bytes) -> bytes:
    """Unpack gzip data, up to the limit."""
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise ParseError("The gzip data is damaged or cut short.") from None
    _check_length(unpacked, "Unpacked, it is")
    return unpacked


def _check_length(data: bytes, subject: str) -> None:
    """Refuse more bytes than the limit."""
    if len(data) > MAX_FILE_BYTES:
        raise ParseError(f"{subject} larger than the limit of {MAX_FILE_BYTES >> 20} MiB.")
