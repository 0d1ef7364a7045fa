"""The one way in: any source, with the user's options, to a Pattern."""

import copy
import os
from collections.abc import Sequence, Set
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from lifeanim import guesses
from lifeanim.errors import LifeanimError, ParseError, UsageError, excerpt, suggestion
from lifeanim.life.notation import is_built_in
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import Rule
from lifeanim.sources import catalogue, images
from lifeanim.sources.depictions import Depiction
from lifeanim.sources.files import PATTERN_SUFFIXES, FileContent, content_of, expanded
from lifeanim.sources.formats import apgcode, arrays
from lifeanim.sources.generators import lettering, soup
from lifeanim.sources.parsing.comments import Comment
from lifeanim.sources.parsing.parsed import ParsedSource, ReadOptions
from lifeanim.sources.placing import Board, Edges, Overrides, place
from lifeanim.sources.rule_files import RuleFinder, is_rule_path, split_suffix

Source = (
    str
    | os.PathLike[str]
    | FileContent
    | BasePattern
    | Depiction
    | NDArray[Any]
    | Sequence[Sequence[float]]
    | Sequence[Sequence[str]]
    | Set[tuple[int, int]]
)


def load(
    source: Source,
    *,
    rule: str | Rule | None = None,
    rules: str | os.PathLike[str] | None = None,
    board: Board | None = None,
    edges: Edges | None = None,
    seed: int | None = None,
    density: float | None = None,
    symmetry: str | None = None,
    alive: str | None = None,
    dither: bool | None = None,
    font: str | None = None,
    light_cells: bool = False,
) -> BasePattern:
    """Return the pattern in `source`, under its own rule and in its own world unless the options differ.

    A source is a catalogue name, a path, `-` for stdin, a file's text, an apgcode, `soup:WxH`, `text:WORDS`,
    a Pattern, a 2-D array or a set of (x, y). The options' values are taken as checked, and a soup needs
    its seed. `light_cells` says that the theme draws live cells lighter than its background.

    `rule` is a name or a notation, the path of a rule file, or its text. `rules` is a folder of rule files.
    """
    source = source.in_theme(light_cells) if isinstance(source, Depiction) else _with_file_read(source)
    overrides = Overrides.of(rule, board, edges, _finder(source, rules))
    options = ReadOptions(
        board=None if board == "infinite" else overrides.size or board,
        states=overrides.states,
        alive=alive,
        dither=dither,
        font=font,
        light_cells=light_cells,
    )
    label, is_soup = _label(source), soup.is_soup(source)
    if is_soup and alive:
        raise UsageError("alive is only for images and grids of two symbols. A soup takes density.")
    for option, value in zip(soup.SOUP_OPTIONS, (seed, density, symmetry), strict=True):
        if value is not None and not is_soup:
            raise UsageError(f"{option} is only for soups, such as soup:64x48. Leave it out for this source.")
    try:
        parsed = soup.read(label, seed, density, symmetry) if is_soup else _read(source, options)
        return place(_checked_against(parsed, options), overrides, label)
    except ParseError as error:
        raise error.within(label) from None


def snapshot(source: Source) -> Source:
    """Return a source that `load` reads as it would read this one now, whatever changes meanwhile."""
    if isinstance(source, str | os.PathLike):
        return _with_file_read(source)
    return copy.deepcopy(source) if _is_in_memory(source) else source


def rule_file_for(
    source: Source, rule: str | None = None, rules: str | os.PathLike[str] | None = None
) -> Path | None:
    """Return the absolute path of the rule file that `load` would read, without decoding any cells.

    It is None if the rule needs no file, and also if `load` would fail to find one or to read the source.
    """
    with suppress(LifeanimError):
        source = _with_file_read(source)
        finder, name = _finder(source, rules), ""
        is_text = isinstance(source, str) and _is_content(source)
        if is_text or (isinstance(source, FileContent) and not images.is_image(source.data)):
            parsed = _read(source, ReadOptions())
            finder, name = replace(finder, definition=parsed.definition), parsed.rule.value
        name = split_suffix(rule or name)[0]
        return expanded(name).absolute() if rule and is_rule_path(name) else finder.file_named(name)
    return None


def _with_file_read(source: Source) -> Source:
    """Return the content of the file that a source names, and any other source as it is."""
    return source if soup.is_soup(source) else content_of(source) or source


def _finder(source: object, rules: str | os.PathLike[str] | None) -> RuleFinder:
    """Return the places in which to look for a source's rule file."""
    path = source.path if isinstance(source, FileContent) else None
    return RuleFinder(beside=path.parent if path else None, folder=rules)


def _checked_against(parsed: ParsedSource, options: ReadOptions) -> ParsedSource:
    """Refuse, or warn of, the options that mean nothing for this kind of source."""
    if options.board and None in options.board and "board" not in parsed.applied:
        raise UsageError("A board with one side is only for images and text:. Give both, such as 160x90.")
    # These are not errors, so that one batch can hold images and patterns.
    unused = [
        f"{name} is ignored, since it is only for {kinds}."
        for name, kinds in (("alive", "images and grids of two symbols"), ("dither", "images"))
        if getattr(options, name) and name not in parsed.applied
    ]
    return parsed.warning(*unused)


def _label(source: object) -> str:
    """Return what messages call a source."""
    if isinstance(source, str):
        entry = catalogue.find(source)
        return entry.name if entry else source if soup.is_soup(source) else excerpt(source)
    if isinstance(source, FileContent):
        return source.label
    if isinstance(source, BasePattern):
        return source.name or "The pattern"
    return "The set" if isinstance(source, Set) else "The list" if _as_drawing(source) else "The array"


def _read(source: object, options: ReadOptions) -> ParsedSource:
    """Read a source that is not a soup or a path."""
    if isinstance(source, BasePattern):
        return _parsed_from(source)
    if isinstance(source, FileContent):
        return _read_content(source.data, options)
    if isinstance(source, str):
        return _read_text(source, options)
    if isinstance(source, Set):
        return arrays.read_set(source)
    if drawing := _as_drawing(source):
        return _read_content(drawing.encode(errors="replace"), options)
    if _is_in_memory(source):
        return arrays.read(source, options)
    raise UsageError(
        f"A source is text, a path, a Pattern, a 2-D array or a set of (x, y), not {type(source).__name__}."
    )


def _read_text(source: str, options: ReadOptions) -> ParsedSource:
    """Read text that does not name a file."""
    if source.lower().startswith(lettering.PREFIX):
        return lettering.read(source, options)
    if entry := catalogue.find(source):
        return catalogue.read(entry)
    if apgcode.is_apgcode(source):
        return apgcode.read(source)
    if _is_content(source):
        return _read_content(source.encode(errors="replace"), options)
    raise _not_found(source)


def _read_content(data: bytes, options: ReadOptions) -> ParsedSource:
    """Read a file's content. Its many readers are imported late, since a name or a soup needs none."""
    from lifeanim.sources import detection

    return detection.read(data, options)


def _is_in_memory(source: object) -> bool:
    """Return whether a source is an array, a nested list or a set."""
    return isinstance(source, list | tuple | Set) or hasattr(source, "__array__")


def _as_drawing(source: object) -> str | None:
    """Return the text of a list whose rows are strings, or lists of single characters."""
    if not isinstance(source, list | tuple) or not all(isinstance(row, str | list | tuple) for row in source):
        return None
    drawn = all(isinstance(cell, str) and len(cell) == 1 for row in source for cell in row)
    return "".join("".join(row) + "\n" for row in source) if drawn and any(source) else None


def _is_content(source: str) -> bool:
    """Return whether text is a pattern itself, and not the name of a file that is missing."""
    if "\n" in source or "\r" in source:
        return True
    is_list = source.startswith(("[", "(", "{")) and source.endswith(("]", ")", "}"))
    is_runs = any(mark in source for mark in "$!") and not source.lower().endswith(PATTERN_SUFFIXES)
    return is_list or is_runs


def _not_found(source: str) -> LifeanimError:
    """Return the error for text that names nothing."""
    if not source.strip():
        return UsageError("The source is empty. Give a file or a name, such as glider.")
    if os.path.isdir(expanded(source)):  # noqa: PTH112
        return LifeanimError(f"{source}: It is a folder. Give a pattern file.")
    shown = source if source.isprintable() and len(source) < 300 else excerpt(source)
    names = [name for entry in catalogue.entries() for name in (entry.name, *entry.aliases)]
    hint = guesses.answer(shown) or suggestion(shown.lower(), names)
    if is_built_in(source):
        hint = f" It is a rule, and needs cells to run on: lifeanim soup:64x48 --rule {shown}"
    hint = hint or " `lifeanim patterns` lists the names."
    return LifeanimError(f"{shown}: There is no such file, and no such pattern in the catalogue.{hint}")


def _parsed_from(pattern: BasePattern) -> ParsedSource:
    """Return a Pattern as a source, so that it can take another rule or board."""
    return ParsedSource(
        lambda: pattern.cells,
        name=pattern.name,
        rule=Comment(pattern.rule.name),
        definition=pattern.rule.definition or "",
        odd=pattern.rule.odd,
        world=pattern.topology,
        frame=pattern.topology.board,
        origin="corner",
    )
