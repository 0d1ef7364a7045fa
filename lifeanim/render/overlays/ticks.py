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

    low, high, slack = float(low), float(high), float(high - low) * 1e-6
    found = MaxNLocator(max(most, 2), steps=[1, 2, 2.5, 5, 10], integer=whole).tick_values(low, high)
    values = [0 if abs(one) < slack else float(one) for one in found if low - slack <= one <= high + slack]
    values = values if low < high and values else [low]
    is_plain = 1e-3 <= (max(map(abs, values)) or 1) < 1e9
    specs = (f".{digits}f" if is_plain else f".{digits + 3}g" for digits in range(15))
    spec = next((one for one in specs if all(abs(float(format(v, one)) - v) <= slack for v in values)), ".3g")
    return [(value, format(value, "," + spec).replace("-", "\N{MINUS SIGN}", value < 0)) for value in values]
