"""Grids and lists of cells in brackets, as JSON, Python, numpy and C write them. Nothing is evaluated."""

import re
from collections.abc import Iterator

from lifeanim.errors import ParseError
from lifeanim.sources.parsing.checks import MAX_ROWS, SEVERAL_PATTERNS, line_at
from lifeanim.sources.parsing.parsed import ParsedSource
from lifeanim.sources.pasted import layout, tables

_OPEN, _CLOSE = r"[\[({]", r"[\])}]"
_VALUE = (
    r"""(?:[+-]?\.?[0-9]|(?i:true|false)\b|np\.|["']?(?:[xy]|row|col|column)["']?\s*+:|["'][^"'\n]?["'])"""
)
_FIRST_ROW = rf"{_OPEN}\s*+{_VALUE}(?:[^\[\](){{}}]|(?<=[0-9])\([-0-9]++\))*+(?:{_CLOSE}|\Z)"
_NEXT_ROW = rf"[\s,]*+(?:(?:#|//).*+\s*+)?{_OPEN}"
_ROWS_IN_BRACKETS = rf"(?:\[\s*+)?{_OPEN}\s*+(?={_FIRST_ROW}{_NEXT_ROW})"
_LOOSE_ROWS = rf"(?m)^(?:[\w \t]*+[=:])?[ \t]*+(?={_FIRST_ROW}{_NEXT_ROW})"
_ONE_ROW = rf"\A\s*+(?:[\w.]{{0,12}}\()?(?:{_OPEN}\s*+){{0,2}}(?={_FIRST_ROW}[\s,\])}}]*+(?:\Z|dtype))"
_DAMAGED_ROWS = r"\A\s*+[\w.(]{0,12}\[\s*+(?=\[)"  # read all the same, for a message that names the fault
_STARTS = (_ROWS_IN_BRACKETS, _LOOSE_ROWS, _ONE_ROW, _DAMAGED_ROWS)


def find_start(text: str) -> int | None:
    """Return the offset at which rows in brackets start, if the text has any."""
    if not any(bracket in text for bracket in "[({"):
        return None
    return next((found.start() for start in _STARTS if (found := re.search(start, text))), None)


def read(text: str, start: int, alive: str | None) -> ParsedSource:
    """Read the rows in brackets that start at an offset. Brackets end a row, since numpy wraps long ones."""
    first_line = line_at(text, start)
    literal = re.sub(r"[#/](?<=\s.)(?![\"']).*", "", text[start:])  # comments, in Python or C
    literal = re.sub(r"np\.u?int[0-9]{1,2}\(([-0-9]++)\)", r"\1", literal)
    end = _end(literal)
    literal, rest = literal[:end], literal[end:]
    if "..." in literal:
        line = first_line + line_at(literal, literal.index("...")) - 1
        raise ParseError("numpy left out cells at '...'. Save the array with np.save.", line)
    if re.match(r"[^\[]*+(?:\[\s*+){3}", literal):
        raise ParseError("A grid needs two dimensions, rows and columns, but this one has more.")
    around = [line for line in (text[:start] + rest).split("\n") if re.match(r"\s*+[^\s#\[({\])}]", line)]
    if len(around) > max(layout.MOST_TEXT_LINES, literal.count("\n")):
        raise layout.document_error(first_line)
    names = _keys(literal)
    parsed = tables.read(tables.Table.of(_rows(literal, first_line, names)), names, alive)
    return parsed.warning(SEVERAL_PATTERNS) if find_start(rest) is not None else parsed


def _keys(literal: str) -> list[str]:
    """Return the keys of the first row, if it is an object such as {"x": 1, "y": 0}."""
    _, brace, members = re.split(_CLOSE, literal.lower(), maxsplit=1)[0].rpartition("{")
    return re.findall(r"""(?<!\w)(\w++)["']?\s*+:""", members) if brace else []


def _end(literal: str) -> int:
    """Return the offset after the outer brackets, or after the last of rows that have none."""
    depth, is_nested = 0, False
    is_continued = re.compile(rf"[\s,;]*+{_OPEN}").match
    for bracket in re.finditer(r"[\[\](){}]", literal):
        depth += 1 if bracket[0] in "[({" else -1
        is_nested |= depth > 1
        if depth == 0 and (is_nested or not is_continued(literal, bracket.end())):
            return bracket.end()
    raise ParseError("Its brackets do not pair up. The file may be cut short.")


def _rows(literal: str, line: int, names: list[str]) -> Iterator[tables.Row]:
    """Yield what each innermost pair of brackets holds. With `names`, each holds values by those names."""
    offset = 0
    for row in re.finditer(rf"{_OPEN}([^\[\](){{}}]*+){_CLOSE}", literal):
        line, offset = line + literal.count("\n", offset, row.start()), row.start()
        if names:
            values = dict(re.findall(r"""(?<!\w)(\w++)["']?\s*+:\s*+([^\s,]*+)""", row[1].lower()))
            yield line, [values.get(name, "") for name in names]
        else:
            yield line, re.sub(r"""(["']) \1""", '""', row[1]).replace(",", " ").split(None, MAX_ROWS)
