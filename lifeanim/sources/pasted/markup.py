"""Taking away the marks that mail, Markdown and forums put around a pattern."""

import re
from collections.abc import Iterator

_QUOTE_MARGIN = re.compile(r"^(?:[ \t]*+>)++ ?", re.MULTILINE)
_QUOTE_TAG = re.compile(r"\[/?(?:quote|b|i|spoiler)(?:=[^\]\n]{0,200})?\]", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"""^[ \t]*+(["'`])([^"'`\n]++)\1,?[ \t]*+$""", re.MULTILINE)
_CODE_MARK = r"`{3,}+(?:[\w+-]*+(?=[ \t]*+\n))?|\[/?(?i:code|pre|tt)(?:=[^\]\n]{0,200})?\]"
_TILDE_FENCE = r"(?m:^~~~[\w+-]*+$)"
# What word processors and chat programs make of spaces, dots and emoji.
_PLAIN_CHARACTERS = {"\xa0": " ", "\u3000": " ", "\u2026": "...", "\ufe0f": "", "\ufe0e": "", "\u200b": ""}


def blocks(text: str) -> Iterator[tuple[str, int]]:
    """Yield each block of code and the text around it, unquoted, with the number of lines above it."""
    text = _unquoted(text)
    has_tilde_fence = text.count("~") == 2 * len("~~~")  # with more, tildes are cells
    marks = _CODE_MARK + f"|{_TILDE_FENCE}" * has_tilde_fence
    parts = re.split(marks, text) if any(sign in text for sign in "`[~") else [text]
    lines_before = 0
    for number, part in enumerate(parts):
        is_code = number % 2 or len(parts) == 1
        if is_code or "\n" in part.strip() or "$" in part:  # between blocks, *** and OK! are not patterns
            yield part, lines_before
        lines_before += part.count("\n")


def _unquoted(text: str) -> str:
    """Remove > from the margin, quotation tags, and quotation marks around whole lines."""
    for fancy, plain in _PLAIN_CHARACTERS.items():
        text = text.replace(fancy, plain)
    if ">" in text and not re.search(r"[^\s>]>++[^\s>]?>|^[^\w\s>]++>++[^\w\s>]*+$", text, re.MULTILINE):
        text = _QUOTE_MARGIN.sub("", text)  # unless > is also in the middle of rows, as a cell
    if any(mark in text for mark in "\"'`"):
        text = _QUOTED_LINE.sub(r"\2", text)
    return _QUOTE_TAG.sub("", text)
