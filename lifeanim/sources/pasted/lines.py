"""Sorting lines into rows of cells, comments, blanks and other text.

A line that is nearly a row counts as one, so that a slip of the hand is refused by the reader and not
dropped as a title.
"""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

ROW, COMMENT, BLANK, TEXT = "r", "#", " ", "t"  # a letter a line, so that an expression can find runs
_SEPARATORS = ",;|"
NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:e[+-]?[0-9]++)?|true|false", re.IGNORECASE)
_RULED_COMMENT = re.compile(r"[#!] ++([^\s#!])\1{2,}+")
# A bracket around rows of strings counts as a comment. A spreadsheet's #N/A does not.
_COMMENT_LINE = re.compile(r"\s*+(?:!|#(?![A-Z][A-Z/0]++[!?,;\t])|sep=|[\[\]]\s*+$)")
_PAIR_AND_REMARK = re.compile(r"\s*+-?[0-9]++ *+([,;\t]) *+-?[0-9]++ *+\1")  # 4,7,the nose
_INDEX_AND_MARKS = re.compile(r"\s*+[0-9]++(?:[,;\t ]++[^\s\d,;]){2,}+[,;\s]*+")  # 3,x,,x
_UNDERLINE = re.compile(r"-{3,}+|={3,}+")
_NEVER_CELLS = frozenset("()[]{}\"'`\ufffd\u2580\u2584")  # the last two are half blocks: two cells each


def classify(lines: list[str]) -> tuple[frozenset[str] | None, str]:
    """Return the symbols of the drawing, or None if more is written in numbers, and each line's kind."""
    in_numbers = _kinds(lines, _is_numbers)
    in_numbers = re.sub("(?<=r)t|t(?=r)", lambda line: _kind_beside_numbers(lines, line), in_numbers)
    numbers = [line for line, kind in zip(lines, in_numbers, strict=True) if kind == ROW]
    is_separated = any(_is_separated(line) for line in numbers)
    if is_separated and not in_numbers.strip(ROW + BLANK) and "0" in numbers[0]:
        return None, in_numbers  # spares a large table the search for symbols
    symbols, drawn = _likeliest_symbols(lines)
    written = sum(len(line.strip()) for line in numbers)
    # Above numbers, `# 2 3` is a remark and not a row that is drawn with #.
    has_other_digits = bool(set("".join(numbers)) - symbols - set(" \t,;"))
    are_remarks = not symbols.isdisjoint("#!") and has_other_digits and TEXT not in in_numbers
    if written > drawn or (written == drawn and is_separated) or are_remarks or not symbols:
        return None, in_numbers
    kinds = _kinds(lines, lambda line: _is_drawn_with(line, symbols))
    return symbols, re.sub("(?<=t)r(?=[ r])", lambda row: _kind_under_title(lines, row.start()), kinds)


def _is_separated(line: str) -> bool:
    """Return whether a line has more than one field."""
    return " " in line.strip() or any(mark in line.lstrip() for mark in ",;\t")


def _kinds(lines: list[str], is_row: Callable[[str], bool]) -> str:
    """Return a letter for the kind of each line."""

    def kind(line: str) -> str:
        """Return the letter for one line."""
        if not line.strip():
            return BLANK
        return ROW if is_row(line) else COMMENT if _COMMENT_LINE.match(line) else TEXT

    return "".join(map(kind, lines))


def _kind_beside_numbers(lines: list[str], found: re.Match[str]) -> str:
    """Tell a title from a damaged row, which has a number and as many separators as the row beside it."""
    n, kinds = found.start(), found.string
    line, row = lines[n], lines[n + 1 if kinds[n + 1 : n + 2] == ROW else n - 1]
    is_alike = any(line.count(mark) == row.count(mark) > 0 for mark in ",;\t")
    is_between = kinds[n - 1 : n + 2] == "rtr" and len(split_fields(line)) == len(split_fields(row)) > 1
    has_number = any(
        NUMBER.fullmatch(field.strip()) for field in re.split("[,;\t]" if is_alike else " ", line)
    )
    return ROW if (is_alike or is_between) and has_number else TEXT


def _kind_under_title(lines: list[str], n: int) -> str:
    """Tell a title's underline from a first row of dashes, which is as long as the second."""
    line, below = lines[n].strip(), lines[n + 1].strip()
    return TEXT if _UNDERLINE.fullmatch(line) and len(line) != len(below) else ROW


def _symbols_in(line: str) -> frozenset[str] | None:
    """Return the one or two symbols that a line is drawn with, or None if it is not so drawn."""
    line = line.strip()
    found = frozenset(line) - {" ", "\t"}
    for separator in found.intersection(_SEPARATORS):
        if len(found) == 3 and all(len(field.strip()) < 2 for field in line.split(separator)):
            found -= {separator}
    is_drawn = 0 < len(found) <= 2 and found.isdisjoint(_NEVER_CELLS)
    return found if is_drawn and not _RULED_COMMENT.fullmatch(line) else None


def _likeliest_symbols(lines: list[str]) -> tuple[frozenset[str], int]:
    """Return the symbols that the most text is drawn with, and how much text that is."""
    drawn = [(_symbols_in(line), len(line.strip())) for line in lines]
    amounts: Counter[frozenset[str]] = Counter()
    for symbols, length in drawn:
        if symbols:
            amounts[symbols] += 1 if symbols in ({"="}, {"-"}) else length  # it may be an underline
    for (upper, length), (lower, next_length) in pairwise(drawn):
        if upper and lower and len(upper | lower) == 2 and (length == next_length or "." in upper | lower):
            amounts[upper | lower] += 0  # stripes, in which no row has both symbols

    def amount(symbols: frozenset[str]) -> int:
        """Count the characters of the lines that use no other symbols."""
        parts = {symbols, *(symbols - {one} for one in symbols), *map(frozenset, symbols)}
        return sum(amounts[part] for part in parts)

    best = max(amounts, key=amount, default=frozenset())
    return best, amount(best)


def _is_drawn_with(line: str, symbols: frozenset[str]) -> bool:
    """Return whether a line is a row of these symbols, or nearly so."""
    others = line.translate(dict.fromkeys(map(ord, [*symbols, *_SEPARATORS, " ", "\t"])))
    if not others:
        return not _RULED_COMMENT.fullmatch(line.strip())
    if (others[0] in "#!" and line.lstrip()[0] == others[0]) or re.search(r"[^\W\d]{3}", others):
        return False  # a comment, or a title such as *** Glider ***
    return sum(map(line.count, symbols)) >= len(others)


def split_fields(line: str) -> list[str]:
    """Split a line at every separator that a table may have."""
    for mark in ",;\"'":
        line = line.replace(mark, " ")
    return line.split()


def _is_numbers(line: str) -> bool:
    """Return whether a line is a row of numbers, or mostly of 0 and 1."""
    if not line.strip("0123456789,; \t"):
        return bool(line.strip())
    if _COMMENT_LINE.match(line):
        return False
    fields = Counter(split_fields(line))
    words = sum(count for field, count in fields.items() if not NUMBER.fullmatch(field))
    cells = sum(fields[cell] for cell in ("0", "1", "0.0", "1.0", "255", "TRUE", "FALSE", "True", "False"))
    is_separated = any(mark in line.strip() for mark in ",;\t") or fields.total() > 2
    starts_as_row = _PAIR_AND_REMARK.match(line) or _INDEX_AND_MARKS.fullmatch(line)
    return not words or bool(starts_as_row) or (is_separated and cells >= words)
