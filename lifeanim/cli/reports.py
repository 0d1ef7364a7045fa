"""`info`, `identify` and `census`: one answer for each source."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import click

from lifeanim import animation
from lifeanim.analysis import DEFAULT_LIMIT
from lifeanim.cli import console
from lifeanim.cli.options import SOURCES_HELP, given, option_flags, sources_argument
from lifeanim.cli.usage import GroupedCommand
from lifeanim.clips import Shot
from lifeanim.engines import Universe, launch
from lifeanim.errors import LifeanimError
from lifeanim.export.encoding import Progress
from lifeanim.life.notation import rule_text
from lifeanim.options import check_options, merge
from lifeanim.pattern import Pattern, pattern_of

Facts = dict[str, Any]
_limit = click.option(
    "--limit",
    metavar="N",
    default=str(DEFAULT_LIMIT),
    help=f"Generations to look at. Default: {DEFAULT_LIMIT:,}.",
)


def _command(example: str) -> Callable[[Callable[..., int]], click.Command]:
    """Return a decorator that makes a command of SOURCE..., `--json` and the World options."""
    command = click.command(cls=GroupedCommand, epilog=f"{SOURCES_HELP}\n\n\b\nExamples:\n  {example}")
    as_json = click.option("--json", "as_json", is_flag=True, help="One line of JSON for each source.")
    return lambda function: command(sources_argument(as_json(option_flags("World")(function))))


@_command("lifeanim info acorn --start 1e15")
@click.option("--start", metavar="N", help="The generation to describe. Default: 0.")
def info(start: str | None, **arguments: Any) -> int:
    """Give the rule, population and bounding box of each SOURCE."""
    return _report(partial(_facts_at, merge({"start": start}).start or 0), _described, **arguments)


@_command("lifeanim identify glider r-pentomino")
@_limit
def identify(limit: str, **arguments: Any) -> int:
    """Say what each SOURCE ends as: its kind, period, displacement and settling time."""
    generations = animation.read_limit(limit)
    return _report(
        lambda shot, progress: asdict(shot.simulation.ending(generations, progress)),
        partial(_identified, limit=generations),
        **arguments,
    )


@_command("lifeanim census r-pentomino acorn")
@_limit
def census(limit: str, **arguments: Any) -> int:
    """Count the objects that each SOURCE ends as, by name or apgcode."""
    generations = animation.read_limit(limit)
    return _report(
        lambda shot, progress: {"objects": animation.census_of(generations, shot, progress)},
        _counted,
        **arguments,
    )


def _report(
    facts: Callable[[Shot, Progress | None], Facts],
    wording: Callable[[Facts], str],
    sources: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> int:
    """Print the facts of each source, and return the exit status. One that fails does not stop the others."""
    check_options(options)  # wrong usage is one error, not one for each source
    failed = False
    for source in sources:
        try:
            with console.progress_bar("Generations", quiet=console.is_typed_in([source])) as progress:
                found = {"source": source} | facts(animation.open_world(source, given(options)), progress)
        except LifeanimError as error:
            failed, found = True, {"source": source, "error": str(error)}
        if as_json:
            console.say(json.dumps(found))
        elif "error" in found:
            console.complain(found["error"])
        else:
            console.say(f"{source}: {wording(found)}")
    return int(failed)


def _facts_at(generation: int, shot: Shot, progress: Progress | None) -> Facts:
    """Return what `info` says of a shot's world at a generation."""
    pattern, is_model = pattern_of(shot), shot.simulation.pattern is None
    now: Pattern | Universe = pattern
    if is_model:
        now = pattern.after(generation)
    elif generation:  # a snapshot of a vast world could not be taken
        (now := launch(pattern, shot.options.engine)).advance(generation)
    return {
        "name": pattern.name,
        "rule": shot.simulation.about.rule_name if is_model else rule_text(pattern.rule, pattern.topology),
        "generation": generation,
        "population": now.population,
        "bbox": now.bounds,
    }


def _described(facts: Facts) -> str:
    """Return the facts of `info` in words."""
    box = facts["bbox"]
    parts = [
        facts["name"],
        f"rule {facts['rule']}",
        f"generation {facts['generation']:,}",
        f"population {facts['population']:,}",
        box and f"{box.width:,} x {box.height:,} cells from ({box.x}, {box.y})",
    ]
    return ", ".join(part for part in parts if part and part != facts["source"])


def _identified(facts: Facts, limit: int) -> str:
    """Return an ending in words."""
    if facts["kind"] == "unknown":
        return f"unknown: it ends, grows too large to tell, or does not settle within {limit:,} generations"
    parts = [facts["kind"]]
    if facts["period"] > 1:
        parts.append(f"period {facts['period']:,}")
    if any(facts["displacement"]):
        parts.append(f"moves {facts['displacement']}")
    return ", ".join([*parts, f"from generation {facts['settles_at']:,}"])


def _counted(facts: Facts) -> str:
    """Return a census in words."""
    return ", ".join(f"{count:,} {name}" for name, count in facts["objects"].items()) or "nothing"
