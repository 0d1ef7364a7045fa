"""The `render` command."""

import json
from dataclasses import asdict
from typing import Any

import click

from lifeanim.animation import animate, animation_of
from lifeanim.cli import console
from lifeanim.cli.default_output import default_output
from lifeanim.cli.options import SOURCES_HELP, given, option_flags, sources_argument, trust_option
from lifeanim.cli.usage import GroupedCommand
from lifeanim.errors import UsageError
from lifeanim.export.encoding import Saved
from lifeanim.export.formats import FORMATS
from lifeanim.export.target import Target
from lifeanim.opening import open_panels
from lifeanim.sources.files import content_of
from lifeanim.sweep import open_sweep


@click.command(
    cls=GroupedCommand,
    epilog=f"""{SOURCES_HELP}

\b
Examples:
  lifeanim gosper-gun
  lifeanim render soup:200x200 --seed 1 --frames 300 --cell 4 -o soup.gif -o soup.mp4
  lifeanim render acorn --until settled --duration 30 --camera fit --preset 4k -o acorn.mp4
  lifeanim render glider lwss copperhead --columns 3 --title '{{name}}' -o ships.gif
  lifeanim render traffic --sweep density=0.1,0.2,0.4 -o compared.gif
  lifeanim render film.toml -o film.mp4""",
)
@sources_argument
@click.option(
    "-o", "--output", "outputs", multiple=True, metavar="FILE",
    type=click.Path(readable=False),
    help=f"A file to write: {' '.join(FORMATS)}, or name-%04d.png. Give it again for more. "
    "Default: NAME.gif, or the next free number.",
)  # fmt: skip
@click.option(
    "--columns",
    metavar="N",
    help="With several sources or a sweep: the panels in a row. Default: what fits best.",
)
@click.option(
    "--sweep", multiple=True, metavar="NAME=VALUES",
    help="A panel for each value of a parameter or an option: a,b,c or A..B, or A..B/N for N values. "
    "Two names give rows and columns.",
)  # fmt: skip
@trust_option
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
@click.option("--quiet", is_flag=True, help="Print no progress and no summary.")
@option_flags()
def render(
    sources: tuple[str, ...],
    outputs: tuple[str, ...],
    columns: str | None,
    sweep: tuple[str, ...],
    trust: bool,
    as_json: bool,
    quiet: bool,
    **options: Any,
) -> None:
    """Write a GIF, a video or pictures of SOURCE, of several side by side, or of a film file."""
    if sweep and len(sources) > 1:
        raise UsageError("--sweep compares runs of one source. Give one, or use `lifeanim batch`.")
    for output in outputs:  # before a large source is read
        Target.checked(output)
    with console.progress_bar(
        "Rendering", quiet or console.is_typed_in(sources), before="Planning"
    ) as progress:
        read = [(source == "-" and content_of(source)) or source for source in sources]
        if sweep:
            animation = animation_of(open_sweep(read[0], sweep, columns, given(options), trust))
        elif len(sources) > 1 or columns is not None:
            animation = animation_of(open_panels(read, columns, given(options), trust))
        else:
            animation = animate(read[0], trust=trust, **given(options))
        if outputs:
            results = animation.save(*outputs, progress=progress)
        else:
            with default_output(sources, ".png" if options["sheet"] else ".gif") as path:
                results = animation.save(path, progress=progress)
    for saved in results:
        if as_json:
            console.say(json.dumps(asdict(saved), default=str))
        elif not quiet:
            console.say(summary(saved))


def summary(saved: Saved) -> str:
    """Return one line about a file that was written."""
    facts = []
    if saved.size:
        facts += ["{}x{}".format(*saved.size), f"{saved.frames:,} frame{'s' * (saved.frames != 1)}"]
    if saved.seconds is not None:
        facts.append(f"{round(saved.seconds, 2):g} s")
    return f"{saved.path}: {', '.join([*facts, console.in_bytes(saved.bytes)])}"
