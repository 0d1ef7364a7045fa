"""Handles the options that may name a file: `rule`, `rules` and `font`.

A path starts from its manifest, but a worker runs in another folder or on another machine. So each is made
absolute as it is read, and a task then lists the files apart from its options, to go by their content.
"""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lifeanim.batches.reading.finding import SettingsOrigin, Source, located
from lifeanim.life.rule.rule_file import HEADING
from lifeanim.sources import rule_file_for
from lifeanim.sources.rule_files import RuleFinder, is_rule_path, split_suffix

FILE_OPTIONS = ("rule", "rules", "font")


def with_absolute_path(name: str, value: object, origin: SettingsOrigin) -> object:
    """Return an option's value with any path made absolute, and tell `origin` how it was written."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    if name not in FILE_OPTIONS or not isinstance(text, str) or "\0" in text:
        return value
    if name == "rule" and origin.document:
        text = _rule_beside(text, origin.folder) or text
    path = _rule_path(text) if name == "rule" else text
    if not path or (name == "font" and not os.path.isfile(located(path, origin.folder))):  # noqa: PTH113
        return value
    origin.public_paths[os.path.realpath(located(path, origin.folder))] = Path(origin.public_path(path))
    return str(located(text, origin.folder))


def path_in(name: str, value: object) -> tuple[Path, str] | None:
    """Return the path in a parsed value, if it has one, and what follows it, such as `:T30,20`."""
    if name not in FILE_OPTIONS or not isinstance(value, str):
        return None
    path = _rule_path(value) if name == "rule" else value
    return (Path(path), value.removeprefix(path)) if path and Path(path).is_absolute() else None


def short_name(name: str, value: object) -> str | None:
    """Return what to call a value that is a path or a rule file's text, and None for any other."""
    if found := path_in(name, value):
        return found[0].stem + found[1]
    heading = HEADING.search(value) if name == "rule" and isinstance(value, str) else None
    return heading[1] if heading else None


def files_of(source: Source, options: Mapping[str, Any]) -> dict[str, Path]:
    """Return the files that a job reads, by option. That of `rules` is the one file that is looked up."""
    files = {name: found[0] for name in ("rule", "font") if (found := path_in(name, options.get(name)))}
    rule = options.get("rule")
    sought = not ("rule" in files or callable(rule) or source.model)
    if sought and (path := rule_file_for(source.path or source.label, rule, options.get("rules"))):
        files["rules"] = path
    return files | {"source": source.path} if source.path else files


def without_paths(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return options that are the same on any machine: of a path, only what follows it is left."""
    if options.keys().isdisjoint(FILE_OPTIONS):
        return dict(options)
    kept = {name: value for name, value in options.items() if name != "rules"}
    return kept | {name: found[1] for name in FILE_OPTIONS if (found := path_in(name, kept.get(name)))}


def with_paths(options: Mapping[str, Any], paths: Mapping[str, Path]) -> dict[str, Any]:
    """Return what `without_paths` gave, with the paths of `files_of`, or of copies of those files."""
    named = {name: f"{paths[name]}{options[name]}" for name in ("rule", "font") if name in paths}
    return {**options, **named, **({"rules": str(paths["rules"].parent)} if "rules" in paths else {})}


def _rule_beside(rule: str, folder: Path) -> str | None:
    """Return a rule's name as the name of its file, if that is in `folder`."""
    name, suffix = split_suffix(rule)
    file = RuleFinder(beside=folder).file_named(name)
    return file.name + (f":{suffix}" if suffix else "") if file and file.parent == folder else None


def _rule_path(rule: str) -> str | None:
    """Return the path in a value of `rule`, if it is the path of a rule file."""
    path = split_suffix(rule)[0]
    return path if is_rule_path(path) else None
