"""Puts the shots of several jobs side by side."""

from collections.abc import Sequence

from lifeanim.clips import Clip, Shot
from lifeanim.clips.composites.panels import Panels
from lifeanim.export.formats import FORMATS
from lifeanim.options import Options

NARROWEST_PANEL = 96  # pixels: room for a label such as "seed 1234"
MOST_PIXELS = 3840 * 2160  # of all the panels together
_OF_THE_FILE = ("plays", "quality", "max_size", "recipe")  # the mosaic has these if all its jobs do


def mosaic_of(shots: Sequence[Shot], format_name: str) -> Clip:
    """Return shots as panels, less the options that a mosaic in this format cannot follow."""
    dropped = ["axes"]
    if not FORMATS[f".{format_name}"].can_be_transparent:
        dropped.append("transparent")
    if not _given_sizes_suit(shots):
        dropped += ["size", "cell"]
    shared = {name: getattr(shots[0].options, name) for name in _OF_THE_FILE}
    shared = {name: x for name, x in shared.items() if all(getattr(s.options, name) == x for s in shots)}
    return Panels(tuple(_without(shot, dropped) for shot in shots), Options(**shared))


def _given_sizes_suit(shots: Sequence[Shot]) -> bool:
    """Return whether any `size` or `cell` leaves room for a label, and gives a film that a screen holds."""
    sizes = [_without(shot, ["title"]).size for shot in shots if shot.options.size or shot.options.cell]
    if not sizes:
        return True
    widths, heights = zip(*sizes, strict=True)
    return bool(min(widths) >= NARROWEST_PANEL and len(shots) * max(widths) * max(heights) <= MOST_PIXELS)


def _without(shot: Shot, names: Sequence[str]) -> Shot:
    """Return a shot without some options, even if its preset gave them."""
    return shot.with_options(shot.options.given() | dict.fromkeys((*names, "preset")))
