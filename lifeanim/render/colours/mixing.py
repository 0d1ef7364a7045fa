"""Single colours: reading one, mixing two, and choosing the one that stands out."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PIL import ImageColor

from lifeanim.errors import UsageError

Colour = tuple[int, ...]  # red, green and blue, 0 to 255
READABLE_CONTRAST = 3  # the least ratio of luminances that the WCAG allows for large type


def colour(given: Any) -> Colour:
    """Parse a colour as CSS or matplotlib spells it. Three numbers run to 1, or else to 255."""
    with suppress(ValueError, TypeError):
        rgb = _css_or_matplotlib(given.strip()) if isinstance(given, str) else _from_numbers(given)
        if 0 <= min(rgb) <= max(rgb) <= 255:
            return rgb
    raise UsageError(
        f"theme: {given!r:.60} is no colour. Use #rrggbb, a name such as teal or tab:blue, "
        "or red, green and blue, each from 0 to 255."
    )


def _css_or_matplotlib(name: str) -> Colour:
    """Return the colour of a name. matplotlib is slow to import, so it is asked last."""
    with suppress(ValueError):
        return ImageColor.getrgb(name)[:3]
    from matplotlib.colors import to_rgb

    return _from_numbers(to_rgb(name))


def _from_numbers(numbers: Sequence[float]) -> Colour:
    """Return the colour of three numbers, without any fourth."""
    if len(numbers) not in (3, 4):
        raise ValueError
    return tuple(round(number * (255 if max(numbers[:3]) <= 1 else 1)) for number in numbers[:3])


def hex_of(rgb: Sequence[int]) -> str:
    """Return a colour as #rrggbb."""
    return "#" + bytes(rgb[:3]).hex()


def is_light(ground: Colour) -> bool:
    """Return whether dark colours stand out on a colour."""
    return sum(ground) > 3 * 128


def ramp(stops: Sequence[Colour], count: int) -> tuple[Colour, ...]:
    """Return `count` colours, evenly spaced from the first stop to the last."""
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, range(len(stops)), channel) for channel in zip(*stops, strict=True)]
    return tuple(tuple(round(value) for value in row) for row in np.transpose(channels).tolist())


def even_ramp(stops: Sequence[Colour], count: int) -> tuple[Colour, ...]:
    """Return `count` colours through the stops, in steps of equal lightness."""
    fine = np.array(ramp(stops, 8 * count))
    knots = np.linspace(0, len(fine) - 1, 4 * len(stops) - 3)  # between which rounding does not count
    changes = np.abs(np.diff([lightness(fine[round(knot)]) for knot in knots])) + 1e-6
    places = np.interp(np.linspace(0, changes.sum(), count), np.cumsum([0, *changes]), knots)
    return tuple(map(tuple, fine[np.rint(places).astype(int)].tolist()))


def fading(first: Colour, background: Colour, count: int) -> tuple[Colour, ...]:
    """Return `count` colours from `first` towards the background: quickly at first, and never reaching it."""
    return tuple(mix(background, first, (1 - n / count) ** 1.5) for n in range(count))


def mix(base: Colour, other: Colour, share: float) -> Colour:
    """Return `share` of `other` over `base`."""
    return tuple(round(a + (b - a) * share) for a, b in zip(base, other, strict=True))


def clearest(inks: Sequence[Colour], ground: Colour, or_else: Colour | None = None) -> Colour:
    """Return the ink that stands out most on a ground. If that is hard to read, `or_else` may beat it."""
    on_ground = partial(contrast, ground)
    best = max(inks, key=on_ground)
    return max(best, or_else, key=on_ground) if or_else and on_ground(best) < READABLE_CONTRAST else best


def contrast(one: Colour, other: Colour) -> float:
    """Return the WCAG's ratio of contrast between two colours."""
    dark, light = sorted(map(_luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def lightness(rgb: Colour) -> float:
    """Return how light a colour looks, from 0 to 1."""
    return (_luminance(rgb) + 0.01) ** (1 / 3)


def _luminance(rgb: Colour) -> float:
    """Return how bright a colour is, from 0 to 1."""
    return float(np.dot((np.array(rgb) / 255) ** 2.2, (0.2126, 0.7152, 0.0722)))
