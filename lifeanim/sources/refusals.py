"""Saying what an input seems to be, when it is no pattern."""

import re

from lifeanim.errors import ParseError, excerpt
from lifeanim.sources.formats.rle import end_of_comments, find_header
from lifeanim.sources.parsing.checks import line_at

_OTHER_FILES = (
    (rb"PK\x03\x04", "a zip archive or a workbook. Unpack the archive, or save the sheet as CSV"),
    (rb"\xd0\xcf\x11\xe0", "an old Word or Excel file. Save it as text or as CSV"),
    (rb"%PDF-", "a PDF. Save the pattern as text, or the picture as PNG"),
    (rb"(?s:....)ftyp(?:hei|mif1|avif)", "a HEIC or AVIF photo. Export it as JPEG or PNG"),
    (rb"\{\\rtf", "rich text (RTF). Save it as plain text"),
    (rb"(?i)\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--[^>]*+>\s*+)?<(?:!doctype )?svg", "an SVG. Export it as PNG"),
    (rb"[^\0]{0,1023}+\0", "neither UTF-8 text nor an image. If it is text in UTF-16, save it as UTF-8"),
)
_OTHER_TEXTS = (
    (r"@(?:RULE|TABLE|TREE)\b", "a rule, not a pattern. Give it as the rule of a pattern"),
    (r"version https://git-lfs", "a Git LFS pointer. Fetch the file that it stands for"),
    (r"https?://", "a web address. Download the file, and give that"),
    (r"\[\s*+[{\[\"\]]|\{\s*+[\"}]", "JSON, but holds no grid and no list of cells such as [[1, 0], [2, 1]]"),
    (
        r"#!/|import \w|from \S++ import|local \w|def \w",
        "a program. Run it, and give the pattern that it makes",
    ),
)


def refuse_other_file(data: bytes) -> None:
    """Refuse a file that starts as another program's files do."""
    for signature, what in _OTHER_FILES:
        if re.match(signature, data):
            raise ParseError(f"It is {what}.")


def refuse_web_page(text: str) -> None:
    """Refuse a whole web page, or a piece of one that does not hold RLE."""
    is_page = re.match(r"\s*+<(?:!doctype|html|head|body|\?xml|!--)", text, re.IGNORECASE)
    if is_page or (re.match(r"\s*+<[a-z][a-z0-9]*+[ >]", text) and "</" in text and not find_header(text)):
        raise ParseError("It is a web page, not a pattern. Download the raw file.")


def no_pattern(text: str) -> ParseError:
    """Return the error for text in which no reader found cells."""
    start = end_of_comments(text)
    for signature, what in _OTHER_TEXTS:
        if any(re.match(rf"\s*+(?:{signature})", part, re.IGNORECASE) for part in (text, text[start:])):
            return ParseError(f"It is {what}.")
    first = text[start : start + 200].partition("\n")[0]
    if not first.strip():
        return ParseError("It holds only comments, and no cells.")
    seems = "prose" if len(re.findall(r"[^\W\d]{2,}", first)) > 1 else "no pattern"
    return ParseError(
        f"{excerpt(first)} seems to be {seems}, and no cells follow it. A pattern is RLE or another "
        "Life format, rows drawn with two symbols, or a list of x, y pairs.",
        line_at(text, start),
    )
