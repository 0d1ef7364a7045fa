"""Single colours: reading one, mixing two, and choosing the one that stands out."""

from collections.abc import Sequence

import numpy as np
from PIL import ImageColor

from lifeanim.errors import UsageError

Colour = tuple[int, ...]  # red, green and blue, 0 to 255
READABLE_CONTRAST = 3  # the least ratio of luminances that the WCAG allows for large type


def colour(text: object) -> Colour:
    """Parse #rrggbb or a CSS name."""
    try:
        return ImageColor.getrgb(str(text).strip())[:3]
    except ValueError:
        raise UsageError(f"theme: {text!r} is no colour. Use #rrggbb or a CSS name.") from None


def ramp(stops: Sequence[Colour], count: int) -> tuple[Colour, ...]:
    """Return `count` colours, evenly spaced from the first stop to the last."""
    places = np.linspace(0, len(stops) - 1, count)
    channels = [np.interp(places, range(len(stops)), channel) for channel in zip(*stops, strict=True)]
    return tuple(tuple(round(value) for value in row) for row in np.transpose(channels).tolist())


def fading(first: Colour, background: Colour, count: int) -> tuple[Colour, ...]:
    """Return `count` colours from `first` towards the background: quickly at first, and never reaching it."""
    return tuple(mix(background, first, (1 - n / count) ** 1.5) for n in range(count))


def mix(base: Colour, other: Colour, share: float) -> Colour:
    """Return `share` of `other` over `base`."""
    return tuple(round(a + (b - a) * share) for a, b in zip(base, other, strict=True))


def clearest(inks: Sequence[Colour], ground: Colour, or_else: Colour | None = None) -> Colour:
    """Return the ink that stands out most on a ground. If that is hard to read, `or_else` may beat it."""

    def contrast(ink: Colour) -> float:
        """Return the WCAG's ratio of contrast with the ground."""
        dark, light = sorted(map(_luminance, (ink, ground)))
        return (light + 0.05) / (dark + 0.05)

    best = max(inks, key=contrast)
    return max(best, or_else, key=contrast) if or_else and contrast(best) < READABLE_CONTRAST else best


def _luminance(rgb: Colour) -> float:
    """Return how bright a colour is, from 0 to 1."""
    return float(np.dot((np.array(rgb) / 255) ** 2.2, (0.2126, 0.7152, 0.0722)))
