"""Finding the rows of the first pattern, among titles, size lines, remarks and further patterns.

Each line is a row, a comment, a blank or other text. A pattern is a run of rows. A line that is nearly a
row counts as one, so that a slip of the hand is refused by the reader and not dropped as a title.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from lifeanim.sources.checks import SEVERAL_PATTERNS, ParseError, excerpt

_ROW, _COMMENT, _BLANK, _TEXT = "r", "#", " ", "t"  # a letter a line, so that an expression can find runs
_SEPARATORS = ",;|"
_NUMBER = re.compile(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:e[+-]?[0-9]++)?|true|false", re.IGNORECASE)
_SIZE_LINE = re.compile(r"[\s,;]*+(?:[0-9]{1,9}+[\s,;x\xd7]*+){1,3}")
_RULED_COMMENT = re.compile(r"[#!] ++([^\s#!])\1{2,}+")
# A bracket around rows of strings counts as a comment. A spreadsheet's #N/A does not.
_COMMENT_LINE = re.compile(r"\s*+(?:!|#(?![A-Z][A-Z/0]++[!?,;\t])|sep=|[\[\]]\s*+$)")
_UNDERLINE = re.compile(r"-{3,}+|={3,}+")
_NEVER_CELLS = frozenset("()[]{}\"'`\ufffd")
_USUAL_LETTERS = frozenset("OoXx01")
_MOST_SIZE_LINES = 3  # such as a height, a width and a count
MOST_TEXT_LINES = 10  # around a small pattern. With more, it is a document that happens to hold such rows.


@dataclass(frozen=True)
class Body:
    """The lines of one pattern. Comments among them are left empty."""

    lines: list[str]
    first_line: int  # its number in the file, from 1
    heading: str  # the nearest line above, which may name the columns
    symbols: frozenset[str] | None  # of a drawing; None for a table of numbers
    warnings: tuple[str, ...]


def find_body(text: str) -> Body | None:
    """Return the first pattern that is drawn in symbols or written as numbers, if the text has one."""
    lines = text.split("\n")
    symbols, kinds = _classified(lines)
    runs = list(re.finditer("r(?:[ r]*r)?" if symbols else "r(?:[ #r]*r)?", kinds))
    long_runs = [run for run in runs if len(run[0]) > 1]
    if not runs:
        return None
    start, end = (long_runs or runs)[0].span()
    start = _after_size_lines(lines, [n for n in range(start, end) if kinds[n] == _ROW])
    rows = [lines[n] for n in range(start, end) if kinds[n] == _ROW]
    if not symbols and (digits := _unspaced_digits(rows)):
        symbols = digits
    has_heading = bool(start and not symbols and _names_columns(lines[start - 1], rows[0]))
    text_lines = kinds.count(_TEXT) + (kinds.count(_COMMENT) if symbols and "#" in symbols else 0)
    is_alone = text_lines <= has_heading
    if not (_is_drawing(rows, symbols, is_alone) if symbols else _is_table(rows, is_alone)):
        return None
    is_plainly_life = len(rows) > 2 and symbols in (frozenset(".O"), frozenset(".*"))
    if text_lines > max(MOST_TEXT_LINES, kinds.count(_ROW)) and not is_plainly_life:
        raise amid_text(start + 1)

    # Lines of tabs above and below are empty rows of a spreadsheet.
    top, bottom = len(kinds[:start].rstrip(_BLANK)), len(kinds) - len(kinds[end:].lstrip(_BLANK))
    body = [line if kinds[n] != _COMMENT else "" for n, line in enumerate(lines[top:bottom], top)]
    left_out = [n for n, kind in enumerate(kinds[:end]) if kind == _TEXT]
    if len(long_runs) < 2:
        left_out += [n for n in range(end, len(kinds)) if kinds[n] in (_TEXT, _ROW)]
    if has_heading:
        left_out = [n for n in left_out if n != start - 1]
    warnings = [
        *left_out_warning([(n + 1, lines[n]) for n in left_out]),
        *[SEVERAL_PATTERNS][: len(long_runs[1:])],
    ]
    return Body(body, top + 1, lines[top - 1] if top else "", symbols, tuple(warnings))


def left_out_warning(lines: list[tuple[int, str]]) -> list[str]:
    """Return a warning that names the numbered lines that were not read, if there are any."""
    if not lines:
        return []
    (number, line), others = lines[0], len(lines) - 1
    subject = f"Line {number}, {excerpt(line)}, " + (f"and {others:,} more are" if others else "is")
    return [f"{subject} taken as text and not as cells."]


def amid_text(line: int) -> ParseError:
    """Return the error for a document in which a few lines could be cells."""
    return ParseError(
        "It seems to be a document or a program. If a pattern starts on this line, save that alone.", line
    )


def first_of_several(body: list[str]) -> int | None:
    """Return the line at which the first pattern ends, if blank lines part the rows into full rectangles."""
    lengths = "".join(_ROW if line.strip() else _BLANK for line in body)
    parts = [part.span() for part in re.finditer("r+", lengths)]
    is_full = (
        end - start > 1 and len({len(row.strip()) for row in body[start:end]}) == 1 for start, end in parts
    )
    return parts[0][1] if len(parts) > 1 and all(is_full) else None


def _classified(lines: list[str]) -> tuple[frozenset[str] | None, str]:
    """Return the symbols of the drawing, or None if more is written in numbers, and each line's kind."""
    in_numbers = _kinds(lines, _is_numbers)
    in_numbers = re.sub("(?<=r)t|t(?=r)", lambda line: _kind_beside_numbers(lines, line), in_numbers)
    numbers = [line for line, kind in zip(lines, in_numbers, strict=True) if kind == _ROW]
    is_separated = any(re.search(r"[\t,;]|\S +\S", line.lstrip()) for line in numbers)
    if is_separated and not in_numbers.strip(_ROW + _BLANK) and "0" in numbers[0]:
        return None, in_numbers  # spares a large table the search for symbols
    symbols, drawn = _likeliest_symbols(lines)
    written = sum(len(line.strip()) for line in numbers)
    # Above numbers, `# 2 3` is a remark and not a row that is drawn with #.
    are_remarks = (
        symbols & set("#!")
        and len(set("".join(numbers)) - symbols - set(" \t,;"))
        and _TEXT not in in_numbers
    )
    if written > drawn or (written == drawn and is_separated) or are_remarks or not symbols:
        return None, in_numbers
    kinds = _kinds(lines, lambda line: _is_drawn_with(line, symbols))
    return symbols, re.sub("(?<=t)r(?=[ r])", lambda row: _kind_under_title(lines, row.start()), kinds)


def _kinds(lines: list[str], is_row: Callable[[str], bool]) -> str:
    """Return a letter for the kind of each line."""

    def kind(line: str) -> str:
        """Return the letter for one line."""
        if not line.strip():
            return _BLANK
        return _ROW if is_row(line) else _COMMENT if _COMMENT_LINE.match(line) else _TEXT

    return "".join(map(kind, lines))


def _kind_beside_numbers(lines: list[str], found: re.Match[str]) -> str:
    """Tell a title from a damaged row, which has a number and as many separators as the row beside it."""
    n, kinds = found.start(), found.string
    line, row = lines[n], lines[n + 1 if kinds[n + 1 : n + 2] == _ROW else n - 1]
    is_alike = any(line.count(mark) == row.count(mark) > 0 for mark in ",;\t")
    is_between = kinds[n - 1 : n + 2] == "rtr" and len(_fields(line)) == len(_fields(row)) > 1
    has_number = any(
        _NUMBER.fullmatch(field.strip()) for field in re.split("[,;\t]" if is_alike else " ", line)
    )
    return _ROW if (is_alike or is_between) and has_number else _TEXT


def _kind_under_title(lines: list[str], n: int) -> str:
    """Tell a title's underline from a first row of dashes, which is as long as the second."""
    is_underline = _UNDERLINE.fullmatch(lines[n].strip()) and len(lines[n].strip()) != len(
        lines[n + 1].strip()
    )
    return _TEXT if is_underline else _ROW


def _symbols_in(line: str) -> frozenset[str] | None:
    """Return the one or two symbols that a line is drawn with, or None if it is not so drawn."""
    line = line.strip()
    found = frozenset(line) - {" ", "\t"}
    for separator in found.intersection(_SEPARATORS):
        if all(len(field.strip()) < 2 for field in line.split(separator)) and len(found) > 2:
            found -= {separator}
    is_drawn = 0 < len(found) <= 2 or (found and found <= set("\u2580\u2584\u2588"))  # half blocks
    return found if is_drawn and not found & _NEVER_CELLS and not _RULED_COMMENT.fullmatch(line) else None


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
    """Tell whether a line is a row of these symbols, or nearly so."""
    others = line.translate(dict.fromkeys(map(ord, [*symbols, *_SEPARATORS, " ", "\t"])))
    if not others:
        return not _RULED_COMMENT.fullmatch(line.strip())
    if (others[0] in "#!" and line.lstrip()[0] == others[0]) or re.search(r"[^\W\d]{3}", others):
        return False  # a comment, or a title such as *** Glider ***
    return sum(map(line.count, symbols)) >= len(others)


def _fields(line: str) -> list[str]:
    """Split a line at every separator that a table may have."""
    for mark in ",;\"'":
        line = line.replace(mark, " ")
    return line.split()


def _is_numbers(line: str) -> bool:
    """Tell whether a line is a row of numbers, or mostly of 0 and 1."""
    if not line.strip("01,; \t"):
        return bool(line.strip())
    if _COMMENT_LINE.match(line):
        return False
    fields = Counter(_fields(line))
    words = sum(count for field, count in fields.items() if not _NUMBER.fullmatch(field))
    cells = sum(fields[cell] for cell in ("0", "1", "0.0", "1.0", "255", "TRUE", "FALSE", "True", "False"))
    is_separated = any(mark in line.strip() for mark in ",;\t") or fields.total() > 2
    is_pair_and_remark = re.match(r"\s*+-?[0-9]++ *+([,;\t]) *+-?[0-9]++ *+\1", line)
    return not words or bool(is_pair_and_remark) or (is_separated and cells >= words)


def _names_columns(heading: str, row: str) -> bool:
    """Tell whether a line has a name for each value of a row, or for each but the index."""
    if "," in row:
        return heading.count(",") == row.count(",") and ",," not in heading
    return len(names := _fields(heading)) > 1 and len(_fields(row)) - len(names) in (0, 1)


def _after_size_lines(lines: list[str], rows: list[int]) -> int:
    """Return the first of the rows that is not a size or a count, which must agree with the rest."""
    stated: set[int] = set()
    for count, (above, below) in enumerate(pairwise(rows[: _MOST_SIZE_LINES + 1]), 1):
        if not _SIZE_LINE.fullmatch(lines[above]):
            break
        stated.update(map(int, re.findall("[0-9]+", lines[above])))
        rest = len(rows) - count
        if (
            rest > 1
            and rest in stated
            and _shape(lines[above]) != _shape(lines[below]) == _shape(lines[rows[-1]])
        ):
            return below
    return rows[0]


def _shape(row: str) -> tuple[int, int]:
    """Return the number of values in a row, and the length of the value if there is only one."""
    fields = _fields(row)
    return len(fields), len(fields[0]) if len(fields) == 1 else 0


def _unspaced_digits(rows: list[str]) -> frozenset[str] | None:
    """Return the one or two digits that the rows are made of, if nothing parts them."""
    found = frozenset().union(*(row.strip() for row in rows))
    return found if len(found) <= 2 and all(map(str.isdigit, found)) else None


def _is_table(rows: list[str], is_alone: bool) -> bool:
    """Tell rows of numbers from the odd number in prose."""
    if is_alone:
        return len(rows) > 1 or not set(_fields(rows[0])).isdisjoint({"0", "1"}) or _is_numbers_only(rows[0])
    return len(rows) > 1 and any(len(_fields(row)) > 1 for row in rows)


def _is_numbers_only(row: str) -> bool:
    """Tell whether a row has several values, and all are numbers."""
    fields = _fields(row)
    return len(fields) > 1 and all(map(_NUMBER.fullmatch, fields))


def _is_drawing(rows: list[str], symbols: frozenset[str], is_alone: bool) -> bool:
    """Tell a drawing from the short words, bullets and rules of prose."""
    if symbols == {"/", "*"}:  # a comment in C
        return False
    widths = {len(row.strip()) for row in rows}
    odd_letters = [symbol for symbol in symbols - _USUAL_LETTERS if symbol.isalnum()]
    if odd_letters:
        is_word = len(widths) > 1 and all(map(str.isalnum, symbols)) and len(symbols) > 1
        return len(rows) > 1 and max(widths) > 2 and not is_word
    return (len(rows) > 1 and max(widths) > 1) or (is_alone and not symbols <= set("!#$"))
