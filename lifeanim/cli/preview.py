"""The `preview` command."""

from collections.abc import Mapping
from typing import Any

import click

from lifeanim.cli.options import SOURCES_HELP, complete_source, given, option_flags, trust_option
from lifeanim.cli.usage import GroupedCommand
from lifeanim.options import merge

NO_CELLS = "b!"
BLANK_BOARD, BLANK_CELL = (80, 40), 10


@click.command(
    cls=GroupedCommand,
    epilog=f"""{SOURCES_HELP}

\b
Examples:
  lifeanim preview
  lifeanim preview soup:120x80 --theme ember --fps 30
  lifeanim preview forest-fire""",
)
@click.argument("source", required=False, shell_complete=complete_source)
@option_flags("World", "Time", "Picture")
@trust_option
def preview(source: str | None, trust: bool, **options: Any) -> None:
    """Play SOURCE in a window, where you can edit it and export a clip. Press ? for the keys.

    With no SOURCE it opens on an empty board. A pattern, a model or a film file reloads whenever it is
    saved, and each parameter of a model has a control.
    """
    from lifeanim.viewer import showing  # which imports matplotlib
    from lifeanim.viewer.window.origin import Origin

    options = given(options)
    if source is None:
        source, options = NO_CELLS, merge(_blank_board(options), options).given()
    origin = Origin(source, options, trust)
    showing.show(origin.open(), origin)


def _blank_board(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options of an empty window, which are weaker than the user's."""
    options = merge(keywords)
    if ":" in keywords.get("rule", "") or options.board not in (None, BLANK_BOARD):
        return {}  # the user has chosen a world, and the size of its cells follows from that
    return {"board": BLANK_BOARD, "cell": None if options.camera else BLANK_CELL}
