"""The one way in: any source, with the user's options, to a Pattern."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from lifeanim.errors import LifeanimError, UsageError, reason_of, suggestion
from lifeanim.life.pattern import Pattern
from lifeanim.sources import apgcode, arrays, catalogue, formats, lettering, soup
from lifeanim.sources.checks import MAX_FILE_BYTES, ParseError, excerpt
from lifeanim.sources.comments import Comment
from lifeanim.sources.parsed import ParsedSource
from lifeanim.sources.placing import Board, Edges, Overrides, place

Source = str | os.PathLike[str] | Pattern | NDArray[Any] | Sequence[Sequence[float]]


def load(
    source: Source,
    *,
    rule: str | None = None,
    board: Board | None = None,
    edges: Edges | None = None,
    seed: int | None = None,
    density: float | None = None,
    symmetry: str | None = None,
) -> Pattern:
    """The pattern in `source`, under its own rule and in its own world unless the options say otherwise.

    A source is a catalogue name, a path, `-` for stdin, RLE text, an apgcode, `soup:WxH`, `text:WORDS`,
    a Pattern, or a 2-D array. `seed`, `density` and `symmetry` are for soups.
    """
    overrides = Overrides.of(rule, board, edges)
    if isinstance(source, str) and soup.is_soup(source):
        return _load(source, lambda: soup.read(source, seed, density, symmetry), overrides)
    for option, value in (("seed", seed), ("density", density), ("symmetry", symmetry)):
        if value is not None:
            raise UsageError(f"{option} is only for soups, such as soup:64x48. Leave it out for this source.")
    return _load(*_reader(source, overrides.size), overrides)


def read_bytes(
    data: bytes, name: str, *, rule: str | None = None, board: Board | None = None, edges: Edges | None = None
) -> Pattern:
    """As `load`, for the content of a file. `name` stands for it in errors and warnings."""
    overrides = Overrides.of(rule, board, edges)
    return _load(name, lambda: formats.read(data, overrides.size), overrides)


def _load(label: str, read: Callable[[], ParsedSource], overrides: Overrides) -> Pattern:
    try:
        return place(read(), overrides, label)
    except ParseError as error:
        where = f"{label}, line {error.line}" if error.line else label
        raise LifeanimError(f"{where}: {error}") from None


def _reader(source: object, size: tuple[int, int] | None) -> tuple[str, Callable[[], ParsedSource]]:
    """What to call the source, and how to read it."""
    if isinstance(source, Pattern):
        return source.name or "The pattern", lambda: _parsed_from(source)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and source != "-" and _is_file(source)):
        path = os.fsdecode(source)
        return path, lambda: formats.read(_file_bytes(path), size)
    if isinstance(source, str):
        return _text_reader(source, size)
    if isinstance(source, list | tuple) or hasattr(source, "__array__"):
        return "The array", lambda: arrays.read(source)
    raise UsageError(f"A source is text, a path, a Pattern or a 2-D array, not {type(source).__name__}.")


def _text_reader(source: str, size: tuple[int, int] | None) -> tuple[str, Callable[[], ParsedSource]]:
    if source == "-":
        return "stdin", lambda: formats.read(_stdin_bytes(), size)
    if source.lower().startswith(lettering.PREFIX):
        return excerpt(source), lambda: lettering.read(source)
    if entry := catalogue.find(source):
        return entry.name, lambda: catalogue.read(entry)
    if apgcode.is_apgcode(source):
        return excerpt(source), lambda: apgcode.read(source)
    if _is_content(source):
        return excerpt(source), lambda: formats.read(source.encode(errors="replace"), size)
    raise _not_found(source)


def _is_file(path: str) -> bool:
    """Pipes count. Unlike pathlib, os.path does not raise on text too long to be a name."""
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112


def _is_content(source: str) -> bool:
    named_like_a_file = source.lower().endswith(formats.PATTERN_SUFFIXES)
    return (
        "\n" in source or "\r" in source or (not named_like_a_file and any(mark in source for mark in "$!"))
    )


def _not_found(source: str) -> LifeanimError:
    if not source.strip():
        return UsageError("The source is empty. Give a file or a name, such as glider.")
    if os.path.isdir(source):  # noqa: PTH112
        return LifeanimError(f"{source}: It is a folder. Give a pattern file.")
    shown = source if source.isprintable() and len(source) < 300 else excerpt(source)
    names = [name for entry in catalogue.entries() for name in (entry.name, *entry.aliases)]
    hint = suggestion(shown.lower(), names) or " `lifeanim patterns` lists the names."
    return LifeanimError(f"{shown}: There is no such file, and no such pattern in the catalogue.{hint}")


def _file_bytes(path: str) -> bytes:
    """At most one byte past the limit, which is enough to refuse the file."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise ParseError(f"Cannot read the file: {reason_of(error)}.") from None


def _stdin_bytes() -> bytes:
    try:
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    except (AttributeError, OSError, ValueError):
        raise ParseError("There is no standard input to read. Give a file instead.") from None


def _parsed_from(pattern: Pattern) -> ParsedSource:
    return ParsedSource(
        lambda: pattern.cells,
        name=pattern.name,
        rule=Comment(pattern.rule.name),
        odd=pattern.rule.odd,
        world=pattern.topology,
        frame=pattern.topology.board,
        origin="corner",
    )
