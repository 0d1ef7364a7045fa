"""Finding the rows of the first pattern, among titles, size lines, remarks and further patterns."""

import re
from dataclasses import dataclass
from itertools import pairwise

from lifeanim.errors import ParseError, excerpt
from lifeanim.sources.parsing.checks import SEVERAL_PATTERNS
from lifeanim.sources.pasted.lines import BLANK, COMMENT, NUMBER, ROW, TEXT, classify, split_fields

_SIZE_LINE = re.compile(r"[\s,;]*+(?:[0-9]{1,9}+[\s,;x\xd7]*+){1,3}")
_USUAL_LETTERS = frozenset("OoXx01")
_MOST_SIZES = 6  # numbers above the rows, such as a height, a width, a number of rounds and a count
MOST_TEXT_LINES = 10  # around a small pattern. With more, it is a document that happens to hold such rows.


@dataclass(frozen=True)
class Body:
    """The lines of one pattern. Comments among them are left empty."""

    lines: list[str]
    first_line: int  # its number in the file, from 1
    heading: str  # the nearest line above, which may name the columns
    symbols: frozenset[str]  # of a drawing; empty for a table of numbers
    warnings: tuple[str, ...]


def find_body(text: str) -> Body | None:
    """Return the first pattern that is drawn in symbols or written as numbers, if the text has one."""
    lines = text.split("\n")
    symbols, kinds = classify(lines)
    runs = list(re.finditer("r(?:[ r]*r)?" if symbols else "r(?:[ #r]*r)?", kinds))
    long_runs = [run for run in runs if len(run[0]) > 1]
    if not runs:
        return None
    first_run = (long_runs or runs)[0]
    end = first_run.end()
    start = _after_size_lines(lines, [n for n in range(first_run.start(), end) if kinds[n] == ROW])
    rows = [lines[n] for n in range(start, end) if kinds[n] == ROW]
    if not symbols and (digits := _unspaced_digits(rows)):
        symbols = digits
    has_heading = bool(start and not symbols and _names_columns(lines[start - 1], rows[0]))
    text_lines = kinds.count(TEXT) + (kinds.count(COMMENT) if symbols and "#" in symbols else 0)
    is_alone = text_lines <= has_heading
    if not (_is_drawing(rows, symbols, is_alone) if symbols else _is_table(rows, is_alone)):
        return None
    is_plainly_life = len(rows) > 2 and symbols in (frozenset(".O"), frozenset(".*"))
    if text_lines > max(MOST_TEXT_LINES, kinds.count(ROW)) and not is_plainly_life:
        raise document_error(start + 1)

    # Lines of tabs above and below are empty rows of a spreadsheet.
    top, bottom = len(kinds[:start].rstrip(BLANK)), len(kinds) - len(kinds[end:].lstrip(BLANK))
    body = [line if kinds[n] != COMMENT else "" for n, line in enumerate(lines[top:bottom], top)]
    above = range(first_run.start() - (has_heading and start == first_run.start()))
    below = range(end, len(lines)) if len(long_runs) < 2 else ()
    warnings = left_out_warning([(n + 1, lines[n]) for n in (*above, *below) if kinds[n] in (TEXT, ROW)])
    if len(long_runs) > 1:
        warnings.append(SEVERAL_PATTERNS)
    return Body(body, top + 1, lines[top - 1] if top else "", symbols or frozenset(), tuple(warnings))


def left_out_warning(lines: list[tuple[int, str]]) -> list[str]:
    """Return a warning that names the numbered lines that were not read, if there are any."""
    if not lines:
        return []
    (number, line), others = lines[0], len(lines) - 1
    subject = f"Line {number}, {excerpt(line)}, " + (f"and {others:,} more are" if others else "is")
    return [f"{subject} taken as text and not as cells."]


def document_error(line: int) -> ParseError:
    """Return the error for a document in which a few lines could be cells."""
    return ParseError(
        "It seems to be a document or a program. If a pattern starts on this line, save that alone.", line
    )


def _names_columns(heading: str, row: str) -> bool:
    """Return whether a line has a name for each value of a row, or for each but the index."""
    if "," in row:
        return heading.count(",") == row.count(",") and ",," not in heading
    return len(names := split_fields(heading)) > 1 and len(split_fields(row)) - len(names) in (0, 1)


def _after_size_lines(lines: list[str], rows: list[int]) -> int:
    """Return the first of the rows that is not a size or a count, which must agree with the rest."""
    stated: list[int] = []
    for count, (above, below) in enumerate(pairwise(rows), 1):
        if not (_SIZE_LINE.fullmatch(lines[above]) and split_fields(lines[below])):
            break
        stated += map(int, re.findall("[0-9]+", lines[above]))
        if len(stated) > _MOST_SIZES:
            break
        rest = len(rows) - count
        starts_rows = _shape(lines[above]) != _shape(lines[below]) == _shape(lines[rows[-1]])
        # A size has the shape of a row if the grid has two columns.
        starts_rows |= {*stated} == {rest, 2} and not "".join(lines[n] for n in rows[count:]).strip("01, ")
        if rest > 1 and rest in stated and starts_rows:
            return below
    return rows[0]


def _shape(row: str) -> tuple[int, int]:
    """Return the number of values in a row, and the length of the value if there is only one."""
    fields = split_fields(row)
    return len(fields), len(fields[0]) if len(fields) == 1 else 0


def _unspaced_digits(rows: list[str]) -> frozenset[str] | None:
    """Return the one or two digits that the rows are made of, if nothing parts them."""
    found = frozenset().union(*(row.strip() for row in rows))
    return found if len(found) <= 2 and all(map(str.isdigit, found)) else None


def _is_table(rows: list[str], is_alone: bool) -> bool:
    """Tell rows of numbers from the odd number in prose."""
    if is_alone:
        return (
            len(rows) > 1
            or not set(split_fields(rows[0])).isdisjoint({"0", "1"})
            or _is_numbers_only(rows[0])
        )
    return len(rows) > 1 and any(len(split_fields(row)) > 1 for row in rows)


def _is_numbers_only(row: str) -> bool:
    """Return whether a row has several values, and all are numbers."""
    fields = split_fields(row)
    return len(fields) > 1 and all(map(NUMBER.fullmatch, fields))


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
