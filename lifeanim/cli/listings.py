"""`patterns` and `themes`."""

from itertools import groupby

import click

from lifeanim.animation import animate, panels
from lifeanim.cli import console
from lifeanim.cli.films import summary
from lifeanim.cli.usage import GroupedCommand
from lifeanim.errors import LifeanimError
from lifeanim.render.colours.theme import DEFAULT_THEME, THEMES
from lifeanim.sources import catalogue


@click.command(cls=GroupedCommand)
@click.argument("word", default="")
def patterns(word: str) -> None:
    """List the built-in patterns, or those with WORD in their name, kind or description."""
    found = [
        entry
        for entry in catalogue.entries()
        if word.lower().removesuffix("s") in f"{entry.name} {entry.kind} {entry.description}".lower()
    ]
    if not found:
        raise LifeanimError(f"No built-in pattern has the word {word}. `lifeanim patterns` lists them all.")
    width = max(len(entry.name) for entry in found)
    for kind, entries in groupby(found, key=lambda entry: entry.kind):
        console.say(kind)
        for entry in entries:
            notes = [entry.rule != "B3/S23" and entry.rule, entry.discoverer, entry.year]
            credit = ", ".join(str(note) for note in notes if note)
            console.say(f"  {entry.name:{width}}  {entry.description}{f' ({credit})' if credit else ''}")


@click.command(cls=GroupedCommand, epilog="\b\nExamples:\n  lifeanim themes -o themes.png")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Draw a contact sheet, such as themes.png.",
)
def themes(output: str | None) -> None:
    """List the built-in themes."""
    if output:
        samples = (
            animate("soup:32x32", seed=1, start=60, frames=1, cell=7, theme=name, caption=name)
            for name in [*THEMES, "viridis"]  # which stands for all of matplotlib's colormaps
        )
        (saved,) = panels(*samples, columns=4, recipe=False).save(output)
        console.say(summary(saved))
        return
    width = max(map(len, THEMES))
    for name, theme in THEMES.items():
        console.say(f"{name:{width}}  {theme.description}{' (the default)' * (name == DEFAULT_THEME)}")
    console.say(
        "Any matplotlib colormap is a theme too, and so are your own colours: --theme navy,white,gold"
    )
