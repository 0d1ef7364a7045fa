"""Grids and lists of cells in brackets, as JSON, Python, numpy and C write them. Nothing is evaluated."""

import re
from collections.abc import Iterator

from lifeanim.sources.checks import MAX_ROWS, SEVERAL_PATTERNS, ParseError, line_at
from lifeanim.sources.parsed import ParsedSource
from lifeanim.sources.pasted import drawings, layout, tables

_OPEN, _CLOSE = r"[\[({]", r"[\])}]"
_VALUE = (
    r"""(?:[+-]?\.?[0-9]|(?i:true|false)\b|np\.|["']?(?:[xy]|row|col|column)["']?\s*+:|["'][^"'\n]?["'])"""
)
_FIRST_ROW = rf"{_OPEN}\s*+{_VALUE}(?:[^\[\](){{}}]|(?<=[0-9])\([-0-9]++\))*+(?:{_CLOSE}|\Z)"
_NEXT_ROW = rf"[\s,]*+(?:(?:#|//).*+\s*+)?{_OPEN}"
_STRING = r"""["']([^"'\n]{2,}+)["']"""
_STARTS = (
    re.compile(rf"(?:\[\s*+)?{_OPEN}\s*+(?={_FIRST_ROW}{_NEXT_ROW})"),  # rows in outer brackets, anywhere
    re.compile(rf"^(?:[\w \t]*+[=:])?[ \t]*+(?={_FIRST_ROW}{_NEXT_ROW})", re.MULTILINE),  # rows without them
    re.compile(
        rf"\A\s*+(?:[\w.]{{0,12}}\()?(?:{_OPEN}\s*+){{0,2}}(?={_FIRST_ROW}[\s,\])}}]*+(?:\Z|dtype))"
    ),  # one
    re.compile(r"\A\s*+[\w.(]{0,12}\[\s*+(?=\[)"),  # damaged
)
_STRINGS = re.compile(rf"{_OPEN}(?:\s*+{_STRING}\s*+,?){{2,}}+\s*+{_CLOSE}")


def find_start(text: str) -> int | None:
    """Return the offset at which rows in brackets start, if the text has any."""
    if not any(bracket in text for bracket in "[({"):
        return None
    found = next(filter(None, (start.search(text) for start in _STARTS)), None) or _STRINGS.search(text)
    if found and found.re is _STRINGS and len(set("".join(re.findall(_STRING, found[0])))) > 2:
        return None
    return found.start() if found else None


def read(text: str, start: int, alive: str | None) -> ParsedSource:
    """Read the rows in brackets that start at an offset. Brackets end a row, since numpy wraps long ones."""
    first_line = line_at(text, start)
    if strings := _STRINGS.match(text, start):
        rows = re.findall(_STRING, strings[0])
        return drawings.read(rows, first_line, frozenset("".join(rows)) - {" "}, alive)
    literal = re.sub(r"(?<=\s)(?:#|//)(?![\"']).*", "", text[start:])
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
        raise layout.amid_text(first_line)
    names = sorted(
        re.findall(r"(\w++)[\"']?\s*+:", re.split(_CLOSE, literal, maxsplit=1)[0].rpartition("{")[2])
    )
    names = names if "{" in literal else []
    parsed = tables.read(tables.Table.of(_rows(literal, first_line, names)), names, alive)
    return parsed.warning(SEVERAL_PATTERNS) if find_start(rest) is not None else parsed


def _end(literal: str) -> int:
    """Return the offset after the outer brackets, or after the last of rows that have none."""
    depth, is_nested = 0, False
    is_continued = re.compile(rf"[\s,;]*+{_OPEN}").match
    for bracket in re.finditer(f"({_OPEN})|{_CLOSE}", literal):
        depth += 1 if bracket[1] else -1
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
            values = dict(re.findall(r"""(?<!\w)(\w++)["']?\s*+:\s*+([^\s,]*+)""", row[1]))
            yield line, [values.get(name, "") for name in names]
        else:
            yield line, re.sub(r"""(["']) \1""", '""', row[1]).replace(",", " ").split(None, MAX_ROWS)
