"""`patterns` and `themes`."""

from itertools import groupby

import click

from lifeanim.cli import console
from lifeanim.cli.films import summary
from lifeanim.export.contact_sheet import save_contact_sheet
from lifeanim.render.colours.theme import DEFAULT_THEME, THEMES
from lifeanim.sources import catalogue


@click.command()
def patterns() -> None:
    """List the built-in patterns."""
    width = max(len(entry.name) for entry in catalogue.entries())
    for kind, entries in groupby(catalogue.entries(), key=lambda entry: entry.kind):
        console.say(kind)
        for entry in entries:
            notes = [entry.rule != "B3/S23" and entry.rule, entry.discoverer, entry.year]
            credit = ", ".join(str(note) for note in notes if note)
            console.say(f"  {entry.name:{width}}  {entry.description}{f' ({credit})' if credit else ''}")


@click.command(epilog="\b\nExamples:\n  lifeanim themes -o themes.png")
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
        console.say(summary(save_contact_sheet(output)))
        return
    width = max(map(len, THEMES))
    for name, theme in THEMES.items():
        console.say(f"{name:{width}}  {theme.description}{' (the default)' * (name == DEFAULT_THEME)}")
    console.say(
        "Any matplotlib colormap is a theme too, and so are your own colours: --theme navy,white,gold"
    )
