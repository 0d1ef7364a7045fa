"""`patterns` and `themes`."""

from itertools import groupby

import click

from lifeanim.animation import animate, panels
from lifeanim.cli import console
from lifeanim.cli.films import summary
from lifeanim.cli.usage import GroupedCommand
from lifeanim.errors import LifeanimError
from lifeanim.models.files import built_in_models
from lifeanim.render.colours.theme import DEFAULT_THEME, THEMES
from lifeanim.sources import catalogue


@click.command(cls=GroupedCommand)
@click.argument("word", default="")
def patterns(word: str) -> None:
    """List the built-in patterns and models, or those with WORD in their name, kind or description."""
    every = [(entry.kind, entry.name, entry.description + _credit(entry)) for entry in catalogue.entries()]
    every += [("model", name, description) for name, description in built_in_models().items()]
    found = [row for row in every if word.lower().removesuffix("s") in " ".join(row).lower()]
    if not found:
        raise LifeanimError(f"No built-in pattern has the word {word}. `lifeanim patterns` lists them all.")
    width = max(len(name) for _, name, _ in found)
    for kind, rows in groupby(found, key=lambda row: row[0]):
        console.say(kind)
        for _, name, description in rows:
            console.say(f"  {name:{width}}  {description}")


def _credit(entry: catalogue.Entry) -> str:
    """Return a pattern's rule, discoverer and year in brackets, or nothing if it has none to show."""
    notes = [entry.rule != "B3/S23" and entry.rule, entry.discoverer, entry.year]
    return f" ({', '.join(str(note) for note in notes if note)})" if any(notes) else ""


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
