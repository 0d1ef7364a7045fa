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
from lifeanim.cli.options import SOURCES_HELP, given, scene_options, sources_argument
from lifeanim.cli.usage import GroupedCommand
from lifeanim.engines import Universe, launch
from lifeanim.errors import LifeanimError
from lifeanim.export.encoding import Progress
from lifeanim.life.notation import rule_text
from lifeanim.options import Scene, check_options
from lifeanim.pattern import Pattern, pattern_of

Facts = dict[str, Any]
_json = click.option("--json", "as_json", is_flag=True, help="One line of JSON for each source.")
_limit = click.option(
    "--limit",
    metavar="N",
    default=str(DEFAULT_LIMIT),
    help=f"Generations to look at. Default: {DEFAULT_LIMIT:,}.",
)


@click.command(
    cls=GroupedCommand, epilog=f"{SOURCES_HELP}\n\n\b\nExamples:\n  lifeanim info acorn --start 1e15"
)
@sources_argument
@click.option("--start", metavar="N", help="The generation to describe. Default: 0.")
@_json
@scene_options("World")
def info(sources: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Give the rule, population and bounding box of each SOURCE."""
    start = Scene(**options).start or 0

    def facts(source: str, progress: Progress | None) -> Facts:
        """Return what is to be said of one source."""
        shot = animation.open_world(source, given(options | {"start": None}))
        pattern = pattern_of(shot)
        now: Pattern | Universe = pattern
        if not shot.simulation.pattern:
            now = pattern.after(start)
        elif start:  # a snapshot of a vast world could not be taken
            (now := launch(pattern, shot.scene.engine)).advance(start)
        return {
            "name": pattern.name,
            "rule": rule_text(pattern.rule, pattern.topology)
            if shot.simulation.pattern
            else shot.simulation.rule_name,
            "generation": start,
            "population": now.population,
            "bbox": now.bounds,
        }

    return _report(sources, facts, None if as_json else _described)


def _described(facts: Facts) -> str:
    """Return the facts of `info` in words."""
    box = facts["bbox"]
    parts = [
        facts["name"],
        f"rule {facts['rule']}",
        f"generation {facts['generation']:,}",
        f"population {facts['population']:,}",
    ]
    parts.append(box and f"{box.width:,} x {box.height:,} cells from ({box.x}, {box.y})")
    return ", ".join(part for part in parts if part and part != facts["source"])


@click.command(
    cls=GroupedCommand, epilog=f"{SOURCES_HELP}\n\n\b\nExamples:\n  lifeanim identify glider r-pentomino"
)
@sources_argument
@_limit
@_json
@scene_options("World")
def identify(sources: tuple[str, ...], limit: str, as_json: bool, **options: Any) -> int:
    """Say what each SOURCE ends as: its kind, period, displacement and settling time."""
    check_options(options)  # wrong usage is one error, not one for each source
    generations = animation.read_limit(limit)

    def facts(source: str, progress: Progress | None) -> Facts:
        """Return the ending of one source."""
        shot = animation.open_world(source, given(options))
        return asdict(shot.simulation.ending(generations, progress))

    return _report(sources, facts, None if as_json else partial(_identified, limit=generations))


def _identified(facts: Facts, limit: int) -> str:
    """Return an ending in words."""
    if facts["kind"] == "unknown":
        return f"unknown: it does not settle within {limit:,} generations, or grows too large to tell"
    parts = [facts["kind"]]
    if facts["period"] > 1:
        parts.append(f"period {facts['period']:,}")
    if any(facts["displacement"]):
        parts.append(f"moves {facts['displacement']}")
    return ", ".join([*parts, f"from generation {facts['settles_at']:,}"])


@click.command(
    cls=GroupedCommand, epilog=f"{SOURCES_HELP}\n\n\b\nExamples:\n  lifeanim census r-pentomino acorn"
)
@sources_argument
@_limit
@_json
@scene_options("World")
def census(sources: tuple[str, ...], limit: str, as_json: bool, **options: Any) -> int:
    """Count the objects that each SOURCE ends as, by name or apgcode."""
    check_options(options)  # wrong usage is one error, not one for each source
    generations = animation.read_limit(limit)

    def facts(source: str, progress: Progress | None) -> Facts:
        """Return the objects of one source."""
        shot = animation.open_world(source, given(options))
        return {"objects": animation.census_of(generations, shot, progress)}

    return _report(sources, facts, None if as_json else _counted)


def _counted(facts: Facts) -> str:
    """Return a census in words."""
    return ", ".join(f"{count:,} {name}" for name, count in facts["objects"].items()) or "nothing"


def _report(
    sources: tuple[str, ...],
    facts: Callable[[str, Progress | None], Facts],
    wording: Callable[[Facts], str] | None,
) -> int:
    """Print the facts of each source, and return the exit status. One that fails does not stop the others."""
    failed = False
    for source in sources:
        try:
            with console.progress_bar("Generations", quiet=console.is_typed_in([source])) as progress:
                found = {"source": source} | facts(source, progress)
        except LifeanimError as error:
            failed, found = True, {"source": source, "error": str(error)}
        if not wording:
            console.say(json.dumps(found))
        elif "error" in found:
            console.complain(found["error"])
        else:
            console.say(f"{source}: {wording(found)}")
    return int(failed)
