"""RLE, the format of LifeWiki, the forums and Golly's clipboard: reading and writing."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.notation import rule_text
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.rule_file import HEADING
from lifeanim.sources.parsing.checks import SEVERAL_PATTERNS, line_at, read_position
from lifeanim.sources.parsing.comments import RULE_COMMENT, Comment, comment, is_odd, without_comments
from lifeanim.sources.parsing.parsed import ParsedSource, tidy_name
from lifeanim.sources.parsing.runs import RLE, decode_runs

_HEADER = re.compile(r"^[^\S\n]*+[xX][^\S\n]*+=(?! *+(?:[\[({]|np\.)).*", re.MULTILINE)  # not `x = [...]`
_FIELDS = re.compile(
    r"\s*+x\s*+=\s*+(-?[0-9]{1,19})[\s,]*+y\s*+=\s*+(-?[0-9]{1,19})[\s,]*+"
    r"(?:(?!rule)[a-z]++\s*+=\s*+[^\s,]++[\s,]*+)*+"  # such as XLife's h = 0, v = 0
    r"(?:rule\s*+[=:]\s*+(?P<rule>.*)|(?P<runs>[0-9bo$.A-X\s]*+!.*))?",
    re.IGNORECASE,
)
# Without a header, only the end of a row or of the pattern tells runs from other text.
BARE_RUNS = re.compile(r"[0-9bo.A-Xp-z\s]++(?:\$|(?<!\s)!)|\$|o*+[0-9b][0-9bo\s]*+(?<=[bo\s])!")
LINE_OF_RUNS = re.compile(r"^[^\S\n]*+(?=[0-9b$]*+o)[0-9bo]++\$[0-9bo$]*+(?:!|[^\S\n]*+$)", re.MULTILINE)
_LINE_LENGTH = 70
_RUNS_AT_A_TIME = 1 << 16


def read(text: str) -> ParsedSource:
    """Read the first pattern of RLE text, with or without a header."""
    warnings = []
    text, definition = _without_definition(text)
    start = end_of_comments(text)
    header = find_header(text)
    if header and header.start() > start:
        if BARE_RUNS.match(text, start, header.start()):
            header = None  # it belongs to a later pattern
        else:
            warnings.append(f"The text above line {line_at(text, header.start())} is not read as cells.")
    comments = text[: header.start() if header else start]
    rule = comment(comments, RULE_COMMENT)
    frame = None
    if header:
        frame, header_rule, start = _read_header(text, header)
        if header_rule:
            rule = Comment(header_rule, line_at(text, start))
    first_line = line_at(text, start)
    rest = text[start:]
    body, end, rest = without_comments(rest).partition("!")
    if not end and not body.strip():
        raise ParseError("No cells follow the header. The file may be cut short.", first_line)
    if not header and not re.search(r"[^0-9$\s]", body):
        raise ParseError(f"{excerpt(body + end)} has no cells, which RLE writes as b and o.", first_line)
    if second := find_header(body):
        raise ParseError(
            "A second header comes before the closing !.", first_line + line_at(body, second.end()) - 1
        )
    if not end:
        warnings.append("There is no closing !, so the file may be cut short.")
    if find_header(rest) or LINE_OF_RUNS.search(rest):
        warnings.append(SEVERAL_PATTERNS)
    position = _position(comments)
    x, y = position or (0, 0)

    def decode() -> Cells:
        """Decode the runs, and move them to the file's position."""
        cells = decode_runs(body, first_line, RLE)
        return cells.moved(x, y) if x or y else cells

    return ParsedSource(
        decode,
        name=tidy_name(comment(comments, r"#N\b").value),
        rule=rule,
        definition=definition,
        odd=is_odd(comment(comments, r"#CXRLE\b.*?Gen *+=").value),
        frame=frame.moved(x, y) if frame else None,
        origin="middle" if position else "free",
        warnings=tuple(warnings),
    )


def _without_definition(text: str) -> tuple[str, str]:
    """Return the text without the rule file that follows its cells or precedes its header, and that file.

    Both keep their line numbers.
    """
    heading = HEADING.search(text) if "@T" in text else None
    if not heading:
        return text, ""
    header = find_header(text[heading.end() :])
    start, end = heading.start(), heading.end() + header.start() if header else len(text)
    rule = text[start:end]
    return text[:start] + "\n" * rule.count("\n") + text[end:], "\n" * text.count("\n", 0, start) + rule


def find_header(text: str) -> re.Match[str] | None:
    """Find the first line that starts with `x =`."""
    return _HEADER.search(text) if "=" in text else None  # the test spares a slow scan


def end_of_comments(text: str) -> int:
    """Return the offset of the first line that is not blank and does not begin with # or !."""
    found = re.search(r"^[^\S\n]*+(?=[^#!\s])", text, re.MULTILINE)
    return found.end() if found else len(text)


def _read_header(text: str, header: re.Match[str]) -> tuple[Box, str | None, int]:
    """Return the header's box, its rule, and the offset of the runs.

    They start on the same line if a paste lost its line breaks.
    """
    fields = _FIELDS.fullmatch(header[0])
    if not fields:
        raise ParseError(
            f"The header {excerpt(header[0])} should look like 'x = 3, y = 3, rule = B3/S23'.",
            line_at(text, header.start()),
        )
    rule, end = fields["rule"] or "", fields.start("runs") if fields["runs"] else len(header[0])
    if "!" in rule and len(words := rule.split(maxsplit=1)) == 2:
        rule, end = words[0], end - len(words[1])
    rule = re.split(r",\s*+(?:[a-z]++\s*+=|$)", rule.strip())[0]
    return Box(0, 0, int(fields[1]), int(fields[2])), rule, header.start() + end


def _position(comments: str) -> tuple[int, int] | None:
    """Return the position that #CXRLE, #P or #R gives, if any does."""
    gap, number = r"[^\S\n]", r"([+-]?[0-9]++)"
    found = re.search(
        rf"^{gap}*+#CXRLE\b.*?Pos{gap}*+={gap}*+(?:{number}{gap}*+,{gap}*+{number})?", comments, re.MULTILINE
    ) or re.search(rf"^{gap}*+#[PR]{gap}++{number}{gap}++{number}{gap}*+$", comments, re.MULTILINE)
    if not found:
        return None
    line = line_at(comments, found.start())
    if not found[1]:
        raise ParseError("The position should look like 'Pos=-5,12'.", line)
    return read_position(found[1], found[2], line)


def dumps(pattern: BasePattern) -> str:
    """Return RLE that Golly and `load` read back with the same cells, position, name, rule and world.

    A rule that came from a file follows the cells, so that `load` needs no file.
    """
    cells, world = pattern.cells.expanded(), pattern.topology
    box = cells.bounds or Box(0, 0, 0, 0)
    lines = []
    if box.x or box.y or not world.is_plane or pattern.rule.odd:
        position = f"Pos={box.x - world.width // 2},{box.y - world.height // 2}"
        lines.append(f"#CXRLE {position}" + " Gen=1" * pattern.rule.odd)
    if name := tidy_name(pattern.name or ""):
        lines.append(f"#N {name}")
    lines.append(f"x = {box.width}, y = {box.height}, rule = {rule_text(pattern.rule, world)}")
    body = "".join(_encoded(cells, box, pattern.rule.states)) + "!"
    lines += re.findall(rf".{{0,{_LINE_LENGTH - 1}}}[^0-9p-y]", body)
    return "\n".join(lines) + "\n" + (pattern.rule.definition or "")


def _encoded(cells: Cells, box: Box, states: int) -> Iterator[str]:
    """Yield the text of the runs, a piece at a time."""
    if not cells.population:
        return
    symbols = _symbols(states)
    continues = (np.diff(cells.xs) == 1) & (np.diff(cells.ys) == 0) & (np.diff(cells.states) == 0)
    edges = np.flatnonzero(np.concatenate(([True], ~continues, [True])))
    x, y = box.x, box.y
    for first in range(0, len(edges) - 1, _RUNS_AT_A_TIME):
        part = edges[first : first + _RUNS_AT_A_TIME + 1]
        starts, lengths = part[:-1], np.diff(part)
        lefts, ys = cells.xs[starts], cells.ys[starts]
        rights = lefts + lengths
        drops = np.diff(ys, prepend=y)
        gaps = lefts - np.where(drops > 0, box.x, np.concatenate(([x], rights[:-1])))
        counts = np.stack((drops, gaps, lengths), axis=1).ravel()
        kinds = np.stack((np.full(len(starts), states), np.zeros_like(starts), cells.states[starts]), axis=1)
        used = np.flatnonzero(counts)
        yield _runs_as_text(counts[used], symbols[kinds.ravel()[used]])
        x, y = int(rights[-1]), int(ys[-1])


def _symbols(states: int) -> NDArray[np.uint8]:
    """Return two characters, padded with 0, for each state and then for the end of a row."""
    letters = [prefix + chr(ord("A") + n) for prefix in "\0" + RLE.prefixes for n in range(24)]
    names = ["\0b", "\0o"] if states == 2 else ["\0.", *letters[: states - 1]]
    return np.frombuffer("".join([*names, "\0$"]).encode(), np.uint8).reshape(-1, 2)


def _runs_as_text(counts: NDArray[np.int64], symbols: NDArray[np.uint8]) -> str:
    """Return runs as text, by laying each out at a fixed width and then dropping the padding."""
    width = len(str(counts.max()))
    rows = np.zeros((len(counts), width + 2), np.uint8)
    rows[:, width:] = symbols
    left = np.where(counts > 1, counts, 0)
    for column in reversed(range(width)):
        rows[:, column] = np.where(left > 0, left % 10 + ord("0"), 0)
        left //= 10
    return bytes(rows[rows != 0]).decode()
