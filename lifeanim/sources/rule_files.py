"""Finding the rule that a name, a path or the text of a rule file stands for."""

import logging
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from lifeanim.errors import LifeanimError, ParseError, reason_of
from lifeanim.life.notation import UnknownRule, is_built_in, is_nickname, name_suggestion, parse_rule
from lifeanim.life.rule import Rule
from lifeanim.life.rule.names import plain_name
from lifeanim.life.rule.rule_file import HEADING, MAX_RULE_FILE, RULE_NAME, parse_rule_file
from lifeanim.sources.files import expanded

DEFAULT_FOLDER = "rules"
_SUFFIXES = (".rule", ".table", ".tree")

# Where Golly keeps a user's own rules on Linux, macOS and Windows, and where packages put its supplied ones.
_GOLLY_FOLDERS = (
    "~/.golly/Rules",
    "~/Library/Application Support/Golly/Rules",
    "~/AppData/Roaming/Golly/Rules",
    "/usr/share/golly/Rules",
    "/usr/local/share/golly/Rules",
    "/Applications/Golly/Rules",
)
_NATIVE_TO_GOLLY = ("JvN29", "Nobili32", "Hutton32")  # the rules of its JvN algorithm


def split_suffix(text: str) -> tuple[str, str | None]:
    """Return a rule's name, path or definition, and what follows the colon that gives it a world, if any."""
    if HEADING.search(text):
        rule, colon, suffix = text.partition("\n:")
    elif path := re.fullmatch(r"(.*\.(?:rule|table|tree))\s*(:?)((?<=:).*|)", text.strip(), re.IGNORECASE):
        rule, colon, suffix = path.groups()
    else:
        rule, colon, suffix = text.strip().partition(":")
    return rule, suffix if colon else None


def is_rule_path(text: str) -> bool:
    """Return whether the user's rule is the path of a file."""
    return text.lower().endswith(_SUFFIXES) and not HEADING.search(text)


def located_rule(rule: str, folder: Path) -> str:
    """Return a rule that is written in a file in `folder`, as a full path if the rule's file is there too."""
    text, suffix = split_suffix(rule)
    path = folder / expanded(text) if is_rule_path(text) else RuleFinder(beside=folder).file_named(text)
    is_there = path and path.is_relative_to(folder) and os.path.isfile(path)  # noqa: PTH113
    return (f"{path}:{suffix}" if suffix else str(path)) if is_there else rule


def may_need_a_file(rule: str) -> bool:
    """Return whether a rule without its suffix could be the name or the path of a rule file."""
    return bool(RULE_NAME.fullmatch(rule)) or is_rule_path(rule)


def portable_rule(given: str | None, rule: Rule) -> str | None:
    """Return a value for the `rule` option that needs no file, from the one `given` and the rule found."""
    if not rule.definition:
        return given
    suffix = split_suffix(given or "")[1]
    return rule.definition if suffix is None else f"{rule.definition}:{suffix}"


@dataclass(frozen=True)
class RuleFinder:
    """The places in which to look for a rule, in order."""

    definition: str = ""  # the text of a rule file that came with the pattern
    beside: Path | None = None  # the folder of the pattern's file
    folder: str | os.PathLike[str] | None = None  # the `rules` option

    @property
    def defined_name(self) -> str:
        """The name of the rule that came with the pattern, or an empty text."""
        return heading[1] if (heading := HEADING.search(self.definition)) else ""

    def given(self, text: str) -> Rule:
        """Return the rule that the user gives: by name, by the path of its file, or as that file's text."""
        if HEADING.search(text):
            return _parsed(text, "The rule")
        if is_nickname(text) and os.path.isfile(f"{text}.rule") and not self.file_named(text):  # noqa: PTH113
            logging.getLogger("lifeanim").warning("%s is built in. For the file, give %s.rule.", text, text)
        return _read(expanded(text)) if is_rule_path(text) else self.named(text)

    def named(self, name: str) -> Rule:
        """Return the rule of a name or a notation. A pattern's header may give no more than that."""
        if self.defines(name):
            return parse_rule_file(self.definition)
        if path := self.file_named(name):
            return _read(path)
        try:
            return parse_rule(name)[0]
        except UnknownRule:
            if RULE_NAME.fullmatch(name):
                raise self._not_found(name) from None
            raise

    def file_named(self, name: str) -> Path | None:
        """Return the file that `named` would read, if it would read one.

        A file beats one of our nicknames only beside the pattern or in the user's folder, so that a
        recipe means the same in any current folder.
        """
        if self.defines(name) or not RULE_NAME.fullmatch(name):
            return None
        if is_nickname(name):
            folders = [expanded(folder).absolute() for folder in (self.beside, self.folder) if folder]
        else:
            folders = [] if is_built_in(name) else self._folders()
        paths = (folder / (name + suffix) for folder in folders for suffix in _SUFFIXES)
        return next(filter(os.path.isfile, paths), None)

    def defines(self, name: str) -> bool:
        """Return whether the rule that came with the pattern has this name."""
        return bool(self.defined_name) and plain_name(name) == plain_name(self.defined_name)

    def _folders(self) -> list[Path]:
        """Return the folders to look in. Golly's are left out if they do not exist."""
        gollys = list(map(expanded, _GOLLY_FOLDERS))
        if program := shutil.which("golly"):  # as it is unpacked from its own archive
            gollys.append(Path(program).resolve().with_name("Rules"))
        ours = expanded(self.folder or DEFAULT_FOLDER).absolute()
        return list(dict.fromkeys([self.beside or Path.cwd(), ours, *filter(os.path.isdir, gollys)]))

    def _not_found(self, name: str) -> LifeanimError:
        """Return the error for a rule that is nowhere, which says where it was sought."""
        if name in _NATIVE_TO_GOLLY:
            return LifeanimError(
                f"Cannot run the rule {name!r}: it is part of Golly's own code, and has no rule file."
            )
        folders = self._folders()
        real = list(filter(os.path.isdir, folders))
        places = [str(folder) + " (no such folder)" * (folder not in real) for folder in folders]
        near = [path.stem for folder in real for path in folder.glob("*.rule")]
        near += [self.defined_name] if self.defined_name else []
        return LifeanimError(
            f"Cannot run the rule {name!r}: it is not built in, and there is no {name}.rule in "
            f"{' or '.join(places)}. Put that file there, or give its folder as `rules`."
            + name_suggestion(name, near)
        )


def _read(path: Path) -> Rule:
    """Return the rule in a file. An old .table or .tree file is that one section, without its heading."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MAX_RULE_FILE + 1)
    except (OSError, ValueError) as error:
        raise LifeanimError(f"{path}: Cannot read the rule file: {reason_of(error)}.") from None
    if path.suffix.lower() != ".rule":
        name = path.stem if RULE_NAME.fullmatch(path.stem) else "Rule"
        return _parsed(text, str(path), heading=f"@RULE {name}\n@{path.suffix[1:].upper()}\n")
    return _parsed(text, str(path))


def _parsed(text: str, label: str, heading: str = "") -> Rule:
    """Return the rule in a text, below any `heading` that it lacks. A fault gets the label and its line."""
    try:
        return parse_rule_file(heading + text)
    except ParseError as error:
        error.line = max((error.line or 0) - heading.count("\n"), 1)
        raise error.within(label) from None
