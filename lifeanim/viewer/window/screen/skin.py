"""The colours of the window's own parts, which follow the theme, and the scale at which they are drawn."""

from dataclasses import dataclass
from functools import lru_cache

from lifeanim.render.colours.mixing import Colour, mix
from lifeanim.render.colours.theme import Theme
from lifeanim.render.overlays.text import TextStyle

TYPE, SMALL_TYPE, HEADING_TYPE = 12, 10.5, 14  # units to the em
BUTTON, GAP, PADDING, RADIUS = 30, 2, 8, 6  # units
WARNING = (240, 84, 84)


@dataclass(frozen=True, eq=False)  # `skin_for` gives the same one again, and identity is quick to hash
class Skin:
    """Lengths in the window's layout are in units, which are pixels at a scale of 1."""

    scale: float
    background: Colour  # of the picture
    surface: Colour  # of a bar
    raised: Colour  # of what floats over the picture
    line: Colour
    text: Colour
    dim: Colour
    faint: Colour  # of what is disabled
    accent: Colour

    def pixels(self, units: float) -> int:
        """Return a length in whole pixels."""
        return round(units * self.scale)

    def type(self, size: float = TYPE, bold: bool = False) -> TextStyle:
        """Return the window's font at a size in units."""
        return TextStyle(max(self.pixels(size), 6), bold=bold)


@lru_cache(maxsize=4)
def skin_for(theme: Theme, scale: float) -> Skin:
    """Return the skin that goes with a theme."""
    background = theme.background
    # A user's own text colour may be too near the background to read small type in.
    far = (0, 0, 0) if _lightness(background) > 128 else (255, 255, 255)
    is_readable = abs(_lightness(theme.text) - _lightness(background)) > 130
    text = theme.text if is_readable else mix(background, far, 0.9)
    stands_out = [shade for shade in theme.alive if abs(_lightness(shade) - _lightness(background)) > 80]
    accent = max(stands_out, key=lambda shade: max(shade) - min(shade), default=text)
    surface, raised, line, faint, dim = (mix(background, text, t) for t in (0.06, 0.1, 0.18, 0.32, 0.68))
    return Skin(scale, background, surface, raised, line, text, dim, faint, accent)


def _lightness(colour: Colour) -> float:
    """Return how light a colour looks, from 0 to 255."""
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]
