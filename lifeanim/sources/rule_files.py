"""Finding the rule that a name, a path or the text of a rule file stands for."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from lifeanim.errors import LifeanimError, reason_of
from lifeanim.life.notation import UnknownRule, name_suggestion, parse_rule
from lifeanim.life.rule import Rule
from lifeanim.life.rule.names import plain_name
from lifeanim.life.rule.rule_file import MAX_RULE_FILE, RULE_NAME, parse_rule_file
from lifeanim.life.rule.sections import RuleFileError
from lifeanim.sources.parsing.checks import ParseError

DEFAULT_FOLDER = "rules"

HEADING = re.compile(r"^[^\S\n]*+@RULE\b[^\S\n]*+(\S*+)", re.MULTILINE)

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
    elif path := re.fullmatch(r"(.*\.rule)\s*(:?)((?<=:).*|)", text.strip(), re.IGNORECASE):
        rule, colon, suffix = path.groups()
    else:
        rule, colon, suffix = text.strip().partition(":")
    return rule, suffix if colon else None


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
    pattern_file: Path | None = None  # without one, the current folder stands for the folder beside it
    folder: str | os.PathLike[str] | None = None  # the `rules` option

    @property
    def defined_name(self) -> str:
        """The name of the rule that came with the pattern, or an empty text."""
        return heading[1] if (heading := HEADING.search(self.definition)) else ""

    def given(self, text: str) -> Rule:
        """Return the rule that the user gives: by name, by the path of its file, or as that file's text."""
        if HEADING.search(text):
            return _parsed(text, "The rule")
        return _read(_path(text)) if is_rule_path(text) else self.named(text)

    def named(self, name: str) -> Rule:
        """Return the rule of a name or a notation. A pattern's header may give no more than that."""
        if self.defines(name):
            try:
                return parse_rule_file(self.definition)
            except RuleFileError as error:
                raise ParseError(str(error), error.line) from None
        try:
            return parse_rule(name)[0]
        except LifeanimError as error:
            if path := self._search(name):
                return _read(path)
            if isinstance(error, UnknownRule) and RULE_NAME.fullmatch(name):
                raise self._not_found(name) from None
            raise

    def file_for(self, text: str, from_user: bool) -> Path | None:
        """Return the file that `given`, or else `named`, would read for a rule, if it would read one."""
        if from_user and is_rule_path(text):
            return _path(text).absolute()
        try:
            parse_rule(text)
        except LifeanimError:
            return None if self.defines(text) else self._search(text)
        return None

    def defines(self, name: str) -> bool:
        """Return whether the rule that came with the pattern has this name."""
        return bool(self.defined_name) and plain_name(name) == plain_name(self.defined_name)

    def _folders(self) -> list[Path]:
        """Return the folders to look in. Golly's are left out if they do not exist."""
        beside = self.pattern_file.parent if self.pattern_file else Path.cwd()
        gollys = [_path(folder) for folder in _GOLLY_FOLDERS]
        if program := shutil.which("golly"):  # as it is unpacked from its own archive
            gollys.append(Path(program).resolve().with_name("Rules"))
        ours = _path(self.folder or DEFAULT_FOLDER).absolute()
        return list(dict.fromkeys([beside, ours, *filter(os.path.isdir, gollys)]))

    def _search(self, name: str) -> Path | None:
        """Return the first file that is named after a rule."""
        paths = [folder / f"{name}.rule" for folder in self._folders()] if RULE_NAME.fullmatch(name) else []
        return next(filter(os.path.isfile, paths), None)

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


def _path(text: str | os.PathLike[str]) -> Path:
    """Return a path with its ~ expanded. Unlike pathlib, os.path leaves one that it cannot expand."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def is_rule_path(text: str) -> bool:
    """Return whether the user's rule is the path of a file."""
    return text.lower().endswith(".rule") and not HEADING.search(text)


def _read(path: Path) -> Rule:
    """Return the rule in a file."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return _parsed(file.read(MAX_RULE_FILE + 1), str(path))
    except (OSError, ValueError) as error:
        raise LifeanimError(f"{path}: Cannot read the rule file: {reason_of(error)}.") from None


def _parsed(text: str, label: str) -> Rule:
    """Return the rule in a text. A fault gets the label and its line."""
    try:
        return parse_rule_file(text)
    except RuleFileError as error:
        raise LifeanimError(f"{label}, line {error.line}: {error}") from None
