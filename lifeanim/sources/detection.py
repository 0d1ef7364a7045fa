"""Telling a file's format from its content."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from lifeanim.errors import ParseError
from lifeanim.life.notation import is_built_in
from lifeanim.sources import images, refusals
from lifeanim.sources.files import unpacked
from lifeanim.sources.formats import arrays, dblife, life, macrocell, mcell, plaintext, rle
from lifeanim.sources.parsing.checks import SEVERAL_PATTERNS, check_rows, line_at
from lifeanim.sources.parsing.comments import Comment
from lifeanim.sources.parsing.parsed import ParsedSource, ReadOptions
from lifeanim.sources.parsing.rows import ALIVE
from lifeanim.sources.pasted import drawings, layout, literals, markup, tables

_SIGNATURES = (
    (r"\[M2\]", macrocell.read),
    (r"#\s*+MCell", mcell.read),
    (r"#\s*+Life\s*+1\.06", life.read_106),
    (r"#\s*+Life\s*+1\.05", life.read_105),
)
# Where a pattern starts below a title. A line break comes first, since it is found far faster than ^ is.
_SIGNATURE_LINE = re.compile(r"\n[^\S\n]*+(?=\[M2\]|#MCell|#Life 1\.0[56][^\S\n]*+\n)")
_THREE_ROWS = re.compile(r"^(?:[^\S\n]*+[.O*X01][.O*oX#01, \t]++\n){3}", re.MULTILINE)
# Such as `Rule: B36/S23`, `"rule": "HighLife"` or `#R 23/3`. A pair of numbers after #R is a position.
_STATED_RULE = re.compile(
    r"""(?:(?i:rule)(?<!\w....)["']? *+[:=]|#[Rr] (?![-0-9 ]*+\n)) *+["']?([\w/].{0,199})"""
)


def read(data: bytes, options: ReadOptions) -> ParsedSource:
    """Read the content of a file, in any format."""
    data = unpacked(data)
    if data.startswith(arrays.NPY_MAGIC):
        return arrays.read_npy(data, options)
    if images.is_image(data):
        return images.read(data, options)
    refusals.refuse_other_file(data)
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()
    return _read_text(text, None if options.alive in images.SHADES else options.alive)


def _read_text(text: str, alive: str | None) -> ParsedSource:
    """Read text in a Life program's format, or else the first pattern that is typed or pasted in it."""
    text = text.rstrip("\x1a")  # the end-of-file mark of DOS, which old collections still carry
    if not text or text.isspace():
        raise ParseError("It is empty.")
    if parsed := _read_format(text, alive):
        return parsed
    refusals.refuse_web_page(text)
    patterns = _patterns(text, alive)
    if not (parsed := next(patterns, None)):
        raise refusals.no_pattern(text)
    with suppress(ParseError):  # a fault in what follows the pattern does not matter
        parsed = parsed.warning(SEVERAL_PATTERNS) if next(patterns, None) else parsed
    return parsed if parsed.rule.value else _with_stated_rule(parsed, text, alive)


def _patterns(text: str, alive: str | None) -> Iterator[ParsedSource]:
    """Yield the first pattern of each block of code, and of each stretch of text between them."""
    for block, lines_before in markup.blocks(text):
        with suppress(ParseError):
            if lines_before and not _read_first(block, alive):
                continue  # without the padding, which gives messages the file's own line numbers
        if parsed := _read_first("\n" * lines_before + block, alive):
            yield parsed


def _with_stated_rule(parsed: ParsedSource, text: str, alive: str | None) -> ParsedSource:
    """Take the rule from the text around a pattern, unless it is stated for a later pattern."""
    found = _STATED_RULE.search(text)
    if not found or (SEVERAL_PATTERNS in parsed.warnings and any(_patterns(text[: found.start()], alive))):
        return parsed
    phrase = re.split(r"""["`]|'(?!s )|[,;] """, found[1])[0].rstrip(" \t.,;")
    word = phrase.split()[0]
    rule = phrase if is_built_in(phrase) or word == phrase else word if "/" in word else ""
    return replace(parsed, rule=Comment(rule, line_at(text, found.start())))


def _read_format(text: str, alive: str | None) -> ParsedSource | None:
    """Read the text if it is in a Life program's format from its start."""
    for signature, read_format in _SIGNATURES:
        if opening := re.match(r"\s*+" + signature, text, re.IGNORECASE):
            second = _SIGNATURE_LINE.search(text, opening.end())
            return (
                read_format(text[: second.start()]).warning(SEVERAL_PATTERNS) if second else read_format(text)
            )
    start = rle.end_of_comments(text)
    first_line = text[start : start + 200].partition("\n")[0]
    if (rle.find_header(first_line) or rle.BARE_RUNS.match(text, start)) and not _has_two_symbols(text):
        return rle.read(text)
    if first_line.startswith((".", *ALIVE)):
        if life.BLOCK.search(text, 0, start):
            return life.read_105(text)
        if not alive and plaintext.matches(text):
            return plaintext.read(text)
    return dblife.read(text) if dblife.matches(text) and not _has_two_symbols(text) else None


def _read_first(text: str, alive: str | None) -> ParsedSource | None:
    """Read the first pattern in the text, whatever comes above it."""
    if parsed := _read_format(text, alive):
        return parsed
    marks = (
        header := rle.find_header(text),
        _SIGNATURE_LINE.search(text),
        "$" in text and rle.LINE_OF_RUNS.search(text),  # each test spares a slow scan
        "#P" in text and life.FIRST_BLOCK.search(text),
    )
    start = min((mark.start() for mark in marks if mark), default=None)
    if start is None or _has_two_symbols(text):
        return _read_typed(text, alive)
    if _THREE_ROWS.search(text, 0, start) and (parsed := _read_typed(text[:start], alive)):
        return parsed.warning(SEVERAL_PATTERNS)
    if header and header.start() == start:
        return rle.read(text)
    parsed = _read_format("\n" * text.count("\n", 0, start) + text[start:], alive)
    titles = [(n, line) for n, line in enumerate(text[:start].split("\n"), 1) if line.strip()]
    return parsed and parsed.warning(*layout.left_out_warning(titles))


def _read_typed(text: str, alive: str | None) -> ParsedSource | None:
    """Read the first rows in brackets, of symbols or of numbers."""
    check_rows(text)
    if (start := literals.find_start(text)) is not None:
        return literals.read(text, start, alive)
    if not (body := layout.find_body(text)):
        return None
    parsed = drawings.read(body, alive) if body.symbols else tables.read_lines(body, alive)
    above = "\n".join(text.split("\n", body.first_line)[: body.first_line - 1])
    return plaintext.described(parsed, above).warning(*body.warnings)


def _has_two_symbols(text: str) -> bool:
    """Return whether the text starts with rows in two symbols. Drawn with $ or =, they could pass for RLE."""
    start = text[:4096].strip()
    symbols = set(start) - set(" \t\n")
    return "\n" in start and len(symbols) <= 2 and not symbols <= set("o$!")
