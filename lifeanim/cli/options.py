"""The arguments that commands share: sources, and a flag for each option."""

import sys
from collections.abc import Callable, Collection
from glob import escape, iglob
from typing import Any

import click
from click.shell_completion import CompletionItem

from lifeanim.cli.usage import check_sources
from lifeanim.models.files import built_in_models, names_python_file
from lifeanim.options import OPTIONS
from lifeanim.shell import unescaped
from lifeanim.sources import catalogue

SOURCES_HELP = """\b
A source is one of:
  glider, gosper-gun, ...  a name from `lifeanim patterns`
  FILE, or - for stdin     RLE or another Life format, a grid, a list of cells, an image or a .npy
  FILE.py, FILE.py:NAME    a model of your own, such as `lifeanim new` writes
  old.gif                  a GIF, PNG or video made by lifeanim
  'bo$2bo$3o!', xq4_153    RLE text or an apgcode
  soup:64x48, text:HELLO   random cells, or lettering"""


def option_flags(*groups: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Return a decorator that adds the flags of these groups, or of all. Values arrive as typed."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name, option in reversed(OPTIONS.items()):
            if option.metavar == "FUNCTION" or (groups and option.group not in groups):  # only Python has one
                continue
            flag = name.replace("_", "-")
            spelling = f"--{flag}" if option.metavar else f"--{flag}/--no-{flag}"
            words = getattr(option.parser, "words", ())
            declare = click.option(
                spelling,
                name,
                default=None,
                metavar=option.metavar,
                help=option.help,
                shell_complete=_completer(words),
            )
            command = declare(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Return the options that were typed."""
    typed = {name: value for name, value in options.items() if value is not None}
    return typed | {name: unescaped(typed[name]) for name in ("title", "caption") if name in typed}


def _read_sources(
    ctx: click.Context, parameter: click.Parameter, sources: tuple[str, ...]
) -> tuple[str, ...]:
    """Check the sources, and expand `*` and `?` on Windows, whose shells do not."""
    if not ctx.resilient_parsing:
        check_sources(ctx, sources)
    if sys.platform != "win32":
        return sources
    # click's own expansion would eat the `$` of RLE.
    matches = (sorted(iglob(source.replace("[", "[[]"), recursive=True)) for source in sources)  # noqa: PTH207
    safe = ([name for name in found if not names_python_file(name)] for found in matches)
    return tuple(name for source, found in zip(sources, safe, strict=True) for name in found or [source])


def complete_source(ctx: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Complete a source: as catalogue names where some match and no file does, and else as file names."""
    known = (*(entry.name for entry in catalogue.entries()), *built_in_models())
    names = [name for name in known if typed and name.startswith(typed)]
    if names and not any(iglob(escape(typed) + "*")):  # noqa: PTH207
        return [CompletionItem(name) for name in names]
    return [CompletionItem(typed, type="file")]


sources_argument = click.argument(
    "sources",
    nargs=-1,
    required=True,
    metavar="SOURCE...",
    callback=_read_sources,
    shell_complete=complete_source,
)
trust_option = click.option(
    "--trust", is_flag=True, help="Run the Python files that a film file, a manifest or a table names."
)


def _completer(words: Collection[str]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Return a function that completes one of these words."""
    return lambda ctx, parameter, typed: [word for word in words if word.startswith(typed)]
