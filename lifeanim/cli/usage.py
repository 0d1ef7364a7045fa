"""Commands that choose `render` by default, group their help, and say what a mistyped line should be."""

import os
from collections.abc import Sequence
from difflib import get_close_matches

import click

from lifeanim import guesses
from lifeanim.errors import UsageError
from lifeanim.export.formats import FORMATS
from lifeanim.models.files import built_in_model, built_in_models
from lifeanim.options import OPTIONS
from lifeanim.sources import PATTERN_SUFFIXES, catalogue

DEFAULT_COMMAND = "render"
_GROUPS_OWN_FLAGS = ("-h", "--help", "--version")


class Commands(click.Group):
    """A group that gives a line with no command to the default one."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, *_GROUPS_OWN_FLAGS):
            close = get_close_matches(args[0].lower(), self.commands, n=1, cutoff=0.8)
            if close and args[0].isalpha() and _names_nothing(args[0]):
                raise UsageError(f"There is no command {args[0]}. Did you mean {close[0]}?")
            args = [DEFAULT_COMMAND, *args]
        return super().parse_args(ctx, args)


class GroupedCommand(click.Command):
    """A command whose help lists its options by group, and which answers a wrong guess by its meaning."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        typed = list(args)
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            # click reads -size as -s -i -z -e.
            word = next((word for word in typed if word.startswith(error.option_name)), error.option_name)
            name = error.option_name if word.startswith("--") else word.partition("=")[0]
            raise UsageError(self._refusal(ctx, name)) from None

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                declared = OPTIONS.get(parameter.name or "")
                groups.setdefault(declared.group if declared else "Options", []).append(record)
        for title, records in groups.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def _refusal(self, ctx: click.Context, name: str) -> str:
        """Return what to say of a flag that this command does not have."""
        if name in ("-o", "--output") and "--out" in _flags(self):
            return f"{self.name} has no {name}. Use --out for its folder."
        if not (hint := self.name == DEFAULT_COMMAND and guesses.answer(name, as_flags=True)):
            others = [other for other, command in _commands(ctx).items() if name in _flags(command)]
            if others:
                return f"{name} is not an option of {self.name}, but of {', '.join(others)}."
            hint = guesses.hint(name, [flag for flag in _flags(self) if len(flag) > 2], as_flags=True)
        hint = hint or f" `{ctx.command_path} --help` lists them. A model's parameters go in --params."
        return f"Unknown option {name}.{hint}"


def check_sources(ctx: click.Context, sources: Sequence[str]) -> None:
    """Refuse a source that names nothing, if it was plainly meant as another part of the command."""
    for place, word in enumerate(sources):
        if not _names_nothing(word):
            continue
        name, equals, value = word.partition("=")
        suffix = os.path.splitext(word)[1].lower()  # noqa: PTH122
        if word in _commands(ctx):
            advice = f" The command comes first: lifeanim {word} ..."
        elif equals and name in OPTIONS:
            advice = f" Write {guesses.flag(name)} {value}."
        elif equals and place and name.isidentifier() and not guesses.answer(name):
            advice = f" For a model's parameter, write --params {word}."
        elif place and suffix in FORMATS.keys() - PATTERN_SUFFIXES and ctx.command.name == DEFAULT_COMMAND:
            advice = f" To write it, give -o {word}."
        elif place and word.lower() in ("true", "false", "yes", "no", "on", "off"):
            advice = " A switch takes no value: --grid turns it on, and --no-grid off."
        elif word.isdigit():
            advice = " A number follows an option, as in --until 100."
        elif len(sources) > 1 and (entry := catalogue.find(" ".join(sources))):
            advice = f" Did you mean {entry.name}?"
        elif models := get_close_matches(word.lower(), built_in_models(), n=1, cutoff=0.7):
            advice = f" Did you mean {models[0]}?"
        else:
            advice = guesses.answer(name, as_flags=True)
        if advice:
            raise UsageError(f"{word}: There is no such file or pattern.{advice}")


def _names_nothing(word: str) -> bool:
    """Return whether a word is no file and no name in the catalogue. It may still be a pattern's text."""
    is_text = any(mark in word for mark in ":$!\n")
    is_built_in = catalogue.find(word) or built_in_model(word)
    return not (is_text or is_built_in or os.path.lexists(os.path.expanduser(word)))  # noqa: PTH111


def _commands(ctx: click.Context) -> dict[str, click.Command]:
    """Return every command, by name."""
    return dict(getattr(ctx.find_root().command, "commands", {}))


def _flags(command: click.Command) -> list[str]:
    """Return every flag of a command."""
    return [flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag[0] == "-"]
