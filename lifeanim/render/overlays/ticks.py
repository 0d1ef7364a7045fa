"""Round numbers along an axis, for graphs and colour bars."""

from dataclasses import replace

from lifeanim.render.overlays.text import SMALLEST_TYPE, TextStyle

QUIET = 0.75  # the opacity of ticks and their numbers
TICK_LENGTH = 0.25  # ems


def small_type(style: TextStyle) -> TextStyle:
    """Return the type for the numbers on an axis, beside text in `style`."""
    return replace(style, size=max(SMALLEST_TYPE, round(style.size * 0.85)))


def round_ticks(low: float, high: float, most: int, whole: bool = False) -> list[tuple[float, str]]:
    """Return round values from `low` to `high`, with at most so many gaps between them, and their labels."""
    from matplotlib.ticker import MaxNLocator

    locator = MaxNLocator(max(most, 2), steps=[1, 2, 2.5, 5, 10], integer=whole)
    slack = (high - low) * 1e-6
    values = [
        one + 0.0 for one in map(float, locator.tick_values(low, high)) if low - slack <= one <= high + slack
    ]
    values = [round(value) if abs(value) < slack else value for value in values] if low < high else [low]
    extent = max(map(abs, values), default=0)
    if extent and not 1e-3 <= extent < 1e9:
        specs = [f".{digits}g" for digits in range(3, 16)]
    else:
        specs = [f",.{decimals}f" for decimals in range(16)]
    exact = (
        spec
        for spec in specs
        if all(abs(float(format(one, spec.lstrip(","))) - one) <= slack for one in values)
    )
    spec = next(exact, ".3g")
    return [(value, format(value, spec).replace("-", "\N{MINUS SIGN}", value < 0)) for value in values]
