"""Tables of values, as spreadsheets and programs write them: grids, and lists of x and y."""

import math
import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.sources.formats import arrays
from lifeanim.sources.parsing.checks import MAX_ROWS, check_area, check_population
from lifeanim.sources.parsing.parsed import ParsedSource
from lifeanim.sources.parsing.rows import first_pattern
from lifeanim.sources.pasted.layout import Body
from lifeanim.sources.pasted.symbols import choose_alive

_ABSENT, _BLANK = 0, 1  # the codes for a place past the end of a row, and for an empty field
_LARGEST_EXACT = 2**53  # whole numbers below this are exact as floats
_COLUMN_NAMES = {  # what each column of a list of cells may be called
    "x": "x|col|column",
    "y": "y|row",
    "alive": r"(?:is|cell)?[ _]?(?:alive|live|living|on|active|state|status|value)",
    "index": "id|index|n",
}
_WORDS_FOR_STATES = {"true": "1", "false": "0", "alive": "1", "dead": "0", "yes": "1", "no": "0"}

Row = tuple[int, list[str]]  # a line number and the fields


class _Codes(dict[str, int]):
    """A small number for each different value, worked out once for each spelling."""

    def __init__(self) -> None:
        """Start with the codes of no value."""
        self.by_value: dict[float | str | None, int] = {None: _ABSENT, "": _BLANK}
        self.words = ["", ""]

    def __missing__(self, field: str) -> int:
        """Return the code of a spelling that is met for the first time."""
        word = field.strip().strip("\"'").strip()
        self[field] = code = self.by_value.setdefault(_value(word), len(self.words))
        if code == len(self.words):
            self.words.append(word)
        return code


def _value(word: str) -> float | str:
    """Return the number that a field stands for, or else the field."""
    if re.fullmatch(r"0[0-9]+|[0-9]+,[0-9]{3}", word) and word != "0,000":
        return word  # 01 may be two cells, and 1,000 a thousand
    try:
        number = float(_WORDS_FOR_STATES.get(word.lower(), word.replace(",", ".")))
    except ValueError:
        return word
    return number if math.isfinite(number) else word


@dataclass(frozen=True)
class Table:
    """A rectangle of fields, each held as the code of its value."""

    codes: NDArray[np.unsignedinteger]
    lines: NDArray[np.int64]  # the line number of each row
    words: list[str]  # for each code, its first spelling
    numbers: NDArray[np.float64]  # for each code, its value, or NaN if it is no number

    @classmethod
    def of(cls, rows: Iterable[Row]) -> "Table":
        """Gather rows of any lengths."""
        known, flat, width = _Codes(), array("I"), 0
        lines, lengths = array("q"), array("q")
        for line, fields in rows:
            width = max(width, len(fields))
            if width * (len(lines) + 1) > MAX_BOARD_CELLS or max(width, len(lines) + 1) > MAX_ROWS:
                raise ParseError(
                    f"The grid is past the limit of {MAX_BOARD_CELLS:,} cells, or {MAX_ROWS:,} a side.", line
                )
            flat.fromlist(list(map(known.__getitem__, fields)))
            lines.append(line)
            lengths.append(len(fields))
        codes = np.zeros((len(lines), width), np.min_scalar_type(len(known.words)))
        codes[np.arange(width) < np.array(lengths)[:, None]] = np.frombuffer(flat, np.uintc)
        numbers = [value if isinstance(value, float) else np.nan for value in known.by_value]
        return cls(codes, np.array(lines), known.words, np.array(numbers))

    def part(
        self, rows: slice | NDArray[np.bool_] = slice(None), columns: slice | list[int] = slice(None)
    ) -> "Table":
        """Return some of the rows and columns."""
        return replace(self, codes=self.codes[rows][:, columns], lines=self.lines[rows])

    def trimmed(self) -> "Table":
        """Return the table without its empty rows and its empty outer columns."""
        filled = self.codes > _BLANK
        columns = np.flatnonzero(filled.any(axis=0))
        if not len(columns):
            raise ParseError("It holds no cells.")
        return self.part(np.asarray(filled.any(axis=1)), slice(columns[0], columns[-1] + 1))

    def used(self) -> NDArray[np.intp]:
        """Return the codes of the values that occur."""
        occurs = np.zeros(len(self.words), bool)
        occurs[self.codes] = True
        return np.flatnonzero(occurs[_BLANK + 1 :]) + _BLANK + 1

    def refuse(self, is_wrong: NDArray[np.bool_], cause: str) -> None:
        """Refuse the first field whose code `is_wrong` marks, if there is one."""
        if (wrong := is_wrong[self.codes]).any():
            y, x = divmod(int(wrong.argmax()), wrong.shape[1])
            raise ParseError(f"{excerpt(self.words[self.codes[y, x]])} {cause}", int(self.lines[y]))


def read_lines(body: Body, alive: str | None) -> ParsedSource:
    """Read rows that are split by semicolons, commas, tabs or spaces."""
    text = "\n".join(body.lines)
    is_tabbed = has_tabs_between_cells(body.lines)
    separator = ";" if ";" in text else "," if "," in text else "\t" if is_tabbed else None
    widths = [len(line.split(separator, MAX_ROWS)) if line.strip() else 0 for line in body.lines]
    is_grid = max(widths) > 2 and "0" in text  # pairs may come in groups, and rows of ones may be ragged
    end, warnings = first_pattern(widths, skips_blank_rows=True) if is_grid else (len(widths), [])
    rows = (
        (number, line.split(separator, MAX_ROWS))
        for number, line in enumerate(body.lines[:end], body.first_line)
        if line.strip() or (separator and separator in line)
    )
    heading = body.heading.lstrip("#! ").split(separator if separator and separator in body.heading else None)
    names = [name.strip(" \t\"'").lower() for name in heading]
    return read(Table.of(rows), names, alive).warning(*warnings)


def has_tabs_between_cells(lines: list[str]) -> bool:
    """Tell tabs that part a spreadsheet's cells from tabs that indent every row alike."""
    rows = [line for line in lines if line.strip()]
    indents = {len(row) - len(row.lstrip("\t")) for row in rows}
    return any("\t" in row.strip() for row in rows) or (len(indents) > 1 and " " not in "".join(rows))


def read(table: Table, names: list[str], alive: str | None) -> ParsedSource:
    """Read a table as a grid or as a list of cells. `names` are those of its columns, if it has any."""
    columns = [_meaning(name) for name in names]
    if {"x", "y"} <= set(columns) and not {"w", "x", "y"} <= set(names):  # a spreadsheet's letters have X too
        return _read_pairs(table.trimmed(), columns)
    table, names, warnings = _without_headings(table, names)
    inner, values = table.trimmed(), table.numbers[table.used()]
    is_grid = np.isin(values[~np.isnan(values)], (0, 1)).all() or np.isin(values, (0, 255)).all()
    if is_grid or inner.codes.shape[1] != 2:
        return _read_grid(table, alive).warning(*warnings)
    if len(names := [name for name in names if name]) == 2 and not names[0].isdigit():
        warnings.append(f"The columns {' and '.join(map(excerpt, names))} are taken as x and y.")
    return _read_pairs(inner, ["x", "y"]).warning(*warnings)


def _meaning(name: str) -> str:
    """Return what a column's name stands for in a list of cells, or else the name."""
    return next((known for known, names in _COLUMN_NAMES.items() if re.fullmatch(names, name)), name)


def _without_headings(table: Table, names: list[str]) -> tuple[Table, list[str], list[str]]:
    """Return the table and its column names without a header of numbers or an index, and any warning."""
    inner, dropped = table.trimmed(), []
    if _numbers_columns(inner):
        names = [inner.words[code] for code in inner.codes[0] if code != _ABSENT]
        inner, dropped = inner.part(slice(1, None)), ["row"]
    # pandas and R leave the index without a name: its place is blank in a file, and missing in print.
    width, named = inner.codes.shape[1], [name for name in names if name]
    has_corner = len(named) == width - 1 and ((len(names) == width and not names[0]) or bool(dropped))
    if _labels_rows(inner, has_corner):
        inner, names = inner.part(columns=slice(1, None)), names[1 - width :]
        dropped.append("column")
    if not dropped:
        return table, names, []
    warning = f"Its first {' and '.join(dropped)} seem{'s' * (len(dropped) == 1)} to hold labels, not cells."
    return inner, names, [] if has_corner else [warning]


def _numbers_columns(table: Table) -> bool:
    """Return whether the first row counts up. Two numbers are enough above an index that does too."""
    top, below = table.codes[0], table.codes[1:]
    numbers = table.numbers[top[top > _BLANK]]
    if not len(below) or len(numbers) < 2 or not _counts_up(numbers):
        return False
    is_indexed = len(below) > 1 and _counts_up(table.numbers[below[:, 0]]) and (below > _BLANK).all()
    return len(numbers) > 2 or bool(len(top) == 3 and is_indexed)


def _labels_rows(table: Table, has_corner: bool) -> bool:
    """Return whether the first column is an index: all different, and words, a count, or without a name."""
    labels = table.codes[:, 0]
    if table.codes.shape[1] < 3 or labels.min() <= _BLANK or len(np.unique(labels)) < len(labels):
        return False
    numbers = table.numbers[labels]
    are_words = np.isnan(numbers).all() and not np.isin(labels, table.codes[:, 1:]).any()
    is_count = _counts_up(numbers) and not np.isin(numbers, (0, 1)).all()
    return has_corner or (len(labels) > 1 and bool(are_words or is_count))


def _counts_up(values: NDArray[np.float64]) -> bool:
    """Return whether each value is one more than the last."""
    return bool((np.diff(values) == 1).all())


def _read_pairs(table: Table, columns: list[str]) -> ParsedSource:
    """Read a row for each cell. `columns` says which is x, which is y, and which says if it is alive."""
    width, has_corner, columns = table.codes.shape[1], not columns[0], [name for name in columns if name]
    if width == 2 and (first := int((table.codes[:, 1] > _BLANK).argmax())):
        count, found = table.words[table.codes[first - 1, 0]], len(table.lines) - first
        raise ParseError(f"It promises {count:.20} cells, but {found:,} follow.", int(table.lines[first - 1]))
    if width == len(columns) + 1 and _labels_rows(table, has_corner):  # pandas and R name no index
        columns = ["index", *columns]
    wanted = [columns.index(name) for name in ("x", "y", "alive") if name in columns]
    if not max(wanted) < width <= len(columns):
        raise ParseError(f"The heading has {len(columns)} names, but the rows differ.", int(table.lines[0]))
    others = [n for n in range(width) if n not in wanted and columns[n] != "index"]
    for n in others:
        _check_can_be_left_out(table.part(columns=[n]), columns[n])
    table = table.part(columns=wanted)
    _check_full(table)
    numbers = table.numbers
    table.refuse(numbers != np.floor(numbers), "is not a whole number, as x and y must be.")
    table.refuse(abs(numbers) >= _LARGEST_EXACT, "is past the limit of 2^53 for a list. Use Life 1.06.")
    if "alive" in columns:
        states = table.part(columns=[2])
        states.refuse(~np.isin(numbers, (0, 1)), "is not 0 or 1.")
        table = table.part(numbers[states.codes[:, 0]] == 1)
    warnings = [f"The column {excerpt(columns[n])} is left out." for n in others[:1]]
    return arrays.read_pairs(numbers[table.codes[:, :2]]).warning(*warnings)


def _check_can_be_left_out(column: Table, name: str) -> None:
    """Refuse a column that may say which rows count: all but one of a single value, and one of remarks."""
    used = column.used()
    are_remarks = np.isnan(column.numbers[used]).all() and len(used) == (column.codes > _BLANK).sum()
    if len(used) > 1 and not are_remarks:
        raise ParseError(
            f"The column {excerpt(name)} may tell generations apart, or live cells from dead ones. If it "
            "holds 1 for each live cell, name it alive. Otherwise keep the rows that you want, and delete it."
        )


def _read_grid(table: Table, alive: str | None) -> ParsedSource:
    """Read a field for each cell. In a sheet with one value, blanks are dead; with more, they are margins."""
    used = table.used()
    numbers = table.numbers[used]
    is_marked = len(used) == 1 and numbers[0] != 0 and (table.codes == _BLANK).any()
    if not is_marked:
        table = table.trimmed()
    is_binary = np.isin(numbers, (0, 1)).all()
    # Two other values, such as 0 and 255 or "#" and ".", do as well, but not a slip among zeros or ones.
    are_words = np.isnan(numbers).all() and not any(table.words[code][0].isdigit() for code in used)
    are_alike = are_words or (numbers == np.floor(numbers)).all()
    if not is_binary and not (len(used) <= 2 and are_alike and len(table.lines) > 1):
        table.refuse(
            np.isin(np.arange(len(table.words)), used[~np.isin(numbers, (0, 1))]),
            "is not 0 or 1. A grid holds two values, and a list of cells has two columns, x and y.",
        )
    if not is_marked:
        _check_full(table)
    check_area(*table.codes.shape[::-1])
    codes = {_symbol(table, code): code for code in used}
    counts = {symbol: int(np.count_nonzero(table.codes == code)) for symbol, code in codes.items()}
    live, warnings = choose_alive(counts | ({" ": 1} if is_marked else {}), alive)
    grid = (table.codes == codes.get(live or "", -1)).view(np.uint8)
    check_population(int(np.count_nonzero(grid)))
    if not np.isnan(numbers).any() and arrays.could_be_pairs(grid):
        warnings.append(
            "It is read as a grid with two columns. If its rows are cells, put the line x,y above."
        )
    return ParsedSource.of_grid(grid, applied=("alive",)).warning(*warnings)


def _symbol(table: Table, code: int) -> str:
    """Return a value in its plainest spelling, so that 1.0 and TRUE are both 1."""
    return table.words[code] if np.isnan(table.numbers[code]) else str(int(table.numbers[code]))


def _check_full(table: Table) -> None:
    """Refuse a row with a gap, or of another length than the first."""
    filled = table.codes > _BLANK
    lengths = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    has_gap = filled.sum(axis=1) < lengths
    if (wrong := has_gap | (lengths != lengths[0])).any():
        y = int(wrong.argmax())
        if has_gap[y]:
            raise ParseError(f"Value {filled[y].argmin() + 1} of this row is missing.", int(table.lines[y]))
        raise uneven_row(int(lengths[y]), int(table.lines[y]), int(lengths[0]), int(table.lines[0]))


def uneven_row(length: int, line: int, first_length: int, first_line: int) -> ParseError:
    """Return the error for a row that is not as long as the first."""
    return ParseError(
        f"This row has {length} cells, but the row on line {first_line} has {first_length}.", line
    )
