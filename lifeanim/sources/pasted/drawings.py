"""Rows drawn with any two symbols, or with one symbol and spaces."""

import re
import textwrap
from dataclasses import replace

from lifeanim.errors import ParseError
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.topology import Topology
from lifeanim.sources.parsing.checks import check_area
from lifeanim.sources.parsing.parsed import ParsedSource
from lifeanim.sources.parsing.rows import first_pattern, places_of
from lifeanim.sources.pasted.layout import Body
from lifeanim.sources.pasted.symbols import choose_alive
from lifeanim.sources.pasted.tables import has_tabs_between_cells, uneven_row

_BLOCKS = frozenset(" \u2588\u2591\u2592\u2593")  # terminals print these twice, to make a cell square


def read(body: Body, alive: str | None) -> ParsedSource:
    """Read a drawing. One in 0 and 1 is a grid on a torus, and any other lies on the plane."""
    top = next(n for n, line in enumerate(body.lines) if line.strip())
    rows, first_line = "\n".join(body.lines[top:]).rstrip().split("\n"), body.first_line + top
    rows, warnings = _one_character_a_cell(rows, first_line, body.symbols)
    drawn = "".join(rows)
    is_digits = " " not in drawn and not drawn.strip("01")
    # Where rows stop at their last live cell, an empty line is a dead row.
    is_trimmed = " " in drawn or ("." in drawn and not any(row.endswith(".") for row in rows))
    if not is_trimmed:
        end, several = first_pattern([len(row.strip()) for row in rows], skips_blank_rows=is_digits)
        rows, drawn, warnings = rows[:end], "".join(rows[:end]), warnings + several
    counts = {symbol: drawn.count(symbol) for symbol in sorted(set(drawn))}
    live, guesses = choose_alive(counts, alive)
    if live is None and not is_digits and "." not in counts:
        raise ParseError(
            f"It holds only {drawn[0]!r}, which stands for dead. Give --alive if it is alive.", first_line
        )
    if is_digits:
        _check_even(rows, first_line)
        rows = [row for row in rows if row]
        check_area(len(rows[0]), len(rows))
    cells = Cells.of(*places_of(rows, live or ""))
    frame = Box(0, 0, max(map(len, rows)), len(rows))
    parsed = ParsedSource(lambda: cells, frame=frame, applied=("alive",)).warning(*warnings, *guesses)
    torus = Topology("T", frame.width, frame.height)
    return replace(parsed, world=torus, is_grid=True) if is_digits else parsed


def _one_character_a_cell(
    rows: list[str], first_line: int, symbols: frozenset[str]
) -> tuple[list[str], list[str]]:
    """Return the rows without indent and separators, and a warning if that took a guess."""
    rows = _without_separator(rows) or rows
    used = symbols.intersection("".join(rows))
    _check_symbols(rows, first_line, used)
    if len(used) > 1 or used == {"0"}:
        rows = _without_spacing(rows, first_line)
    else:
        rows = [row.rstrip() for row in textwrap.dedent("\n".join(rows).expandtabs()).split("\n")]
    drawn = "".join(rows)
    if " " in drawn and len(drawn) > len(rows) and not any(row[1::2].strip() for row in rows):
        return [row[::2] for row in rows], ["Every other column is empty, and is taken as spacing."]
    if used <= _BLOCKS and all(row[::2] == row[1::2] for row in rows) and rows[::2] != rows[1::2]:
        return [row[::2] for row in rows], ["Each pair of blocks is taken as one cell."]
    return rows, []


def _without_separator(rows: list[str]) -> list[str] | None:
    """Return rows of fields, such as a spreadsheet's, as rows of characters. A blank field is a space."""
    for separator in ",;|\t":
        if has_tabs_between_cells(rows) if separator == "\t" else any(separator in row for row in rows):
            table = [[field.strip() or " " for field in row.split(separator)] for row in rows]
            is_even = len({len(fields) for fields, row in zip(table, rows, strict=True) if row.strip()}) == 1
            if (is_even or separator == "\t") and all(len(field) == 1 for row in table for field in row):
                return ["".join(fields) for fields in table]
    return None


def _check_symbols(rows: list[str], first_line: int, symbols: frozenset[str]) -> None:
    """Refuse a character that is neither a space nor one of the drawing's symbols."""
    stray = re.compile(f"[^ \t{re.escape(''.join(symbols))}]")
    for line, row in enumerate(rows, first_line):
        if found := stray.search(row):
            drawn_with = " and ".join(map(repr, sorted(symbols)))
            raise ParseError(
                f"{found[0]!r} is not a cell. The other rows have {drawn_with}; use two symbols at most.",
                line,
            )


def _without_spacing(rows: list[str], first_line: int) -> list[str]:
    """Remove the spaces from a drawing in two symbols, where they part all cells or none."""
    is_spaced = any(len(row.split(None, 1)) > 1 for row in rows)
    for line, row in enumerate(rows, first_line):
        if is_spaced and re.search(r"\S\S", row):
            raise ParseError("Spaces part some cells and not others. Put one between all, or none.", line)
    return ["".join(row.split()) for row in rows]


def _check_even(rows: list[str], first_line: int) -> None:
    """Refuse rows of unequal lengths."""
    for line, row in enumerate(rows, first_line):
        if row and len(row) != len(rows[0]):
            raise uneven_row(len(row), line, len(rows[0]), first_line)
