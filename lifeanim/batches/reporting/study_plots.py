"""Draws each number of a study against the swept parameter, for the page and for print."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from lifeanim.batches.names import safe_name
from lifeanim.batches.reporting.lifespans import Value
from lifeanim.batches.reporting.plots import COLOURS, address_of, new_figure, pdf_of, svg_of
from lifeanim.batches.reporting.studies import MOST_LINES, Line, Study, are_numbers, example_of
from lifeanim.batches.wording import counted, listed, shortened, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NUMBERS = 50  # that are plotted
SIZE = 6.2, 3.9  # inches: the width of a page of text
_MARKERS = "osD^vP"  # tell lines apart in grey, too


def study_plot(study: Study) -> dict[str, Any]:
    """Return a drawing of each number of a study, with the words around them."""
    runs = study.runs
    names = list(dict.fromkeys(name for run in runs for name in run.facts.numbers or ()))
    has_ends = len({run.facts.named("generation") for run in runs}) > 1
    names = [name for name in names[1:] if len(names) == 3 or not name.startswith("population")]
    names = sorted(names, key=lambda name: not name.endswith("_mean")) + ["generation"] * has_ends
    fewest, most = min(map(len, study.points)), max(map(len, study.points))
    seeds = f"{fewest:,} to " * (fewest < most) + counted(most, "seed")
    spread = "band" if study.is_continuous else "bar"
    notes = [
        f"A point is the mean of {seeds}, and the {spread} spans one standard deviation each way."
        * (most > 1),
        "A small dot is one run." * study.has_dots,
        "Click a point for its film or its command.",
        f"The lines after the first {MOST_LINES} are only in results.csv." * bool(study.omitted),
        f"The numbers after the first {MOST_NUMBERS} are only in results.csv." * (len(names) > MOST_NUMBERS),
    ]
    return {
        "title": f"by {listed([name.replace('_', ' ') for name in (study.along, *study.between)])}",
        "subject": f"{shortened(study.source)}, {counted(len(runs), 'run')}",
        "note": " ".join(filter(None, notes)),
        "drawings": list(_drawings(study, names[:MOST_NUMBERS])),
    }


def _drawings(study: Study, names: list[str]) -> Iterator[dict[str, str]]:
    """Yield the plot of each number in both formats. They share their axes, which are slow to make."""
    with new_figure(SIZE) as figure:
        ax = figure.add_axes((0.12, 0.12, 0.86, 0.85))
        ax.spines.left.set_visible(True)
        ax.ticklabel_format(axis="y", useOffset=False, scilimits=(-4, 6))
        ax.grid(linewidth=0.5)
        places = _set_up_axis(ax, study)
        styles = [_style(number, study) for number in range(len(study.lines))]
        if study.between:
            _add_legend(ax, study, styles)
        for name in names:
            for artist in (*ax.lines, *ax.collections):
                artist.remove()
            ax.relim()
            for number, (line, style) in enumerate(zip(study.lines.values(), styles, strict=True)):
                aside = 0 if study.is_continuous else 0.5 * ((number + 0.5) / len(styles) - 0.5)
                _draw_line(ax, [places[x] + aside for x in line], line, name, study, style)
            ax.set_ylabel(_axis_label(study, name))
            box = figure.get_tightbbox().padded(0.05)
            file = safe_name(f"{study.stem}-{name}-by-{study.along}")
            yield {"name": name, "file": file, "svg": svg_of(figure, box), "pdf": pdf_of(figure, box)}


def _add_legend(ax: "Axes", study: Study, styles: list[dict[str, Any]]) -> None:
    """Name the lines beside the axes, where nothing can be under the names."""
    from matplotlib.lines import Line2D

    ax.legend(
        [Line2D([], [], linewidth=1.3, markersize=4.5, markeredgewidth=0, **style) for style in styles],
        [shortened(", ".join(map(shown, key))) for key in study.lines],
        title=", ".join(study.between).replace("_", " "),
        alignment="left",
        loc="upper left",
        bbox_to_anchor=(1.01, 1),
        frameon=False,
        ncols=1 + len(styles) // 13,
    )


def _set_up_axis(ax: "Axes", study: Study) -> dict[Value, float]:
    """Label the horizontal axis, and return where each value lies on it."""
    from matplotlib.ticker import MaxNLocator

    values = study.values
    ax.set_xlabel(study.along.replace("_", " "))
    if not are_numbers(values):
        labels = [shortened(shown(value)) for value in values]
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len("".join(labels)) > 45 else {}
        ax.set_xticks(range(len(values)), labels, **slant)
        ax.set_xlim(-0.5, len(values) - 0.5)
        return {value: place for place, value in enumerate(values)}
    rising = np.array(values, float)
    if rising[0] > 0 and rising[-1] >= 30 * rising[0] and _gap(np.log(rising)) < _gap(rising):
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
    elif (rising % 1 == 0).all():
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return {value: float(value) for value in values}


def _gap(rising: Any) -> float:
    """Return the share of an axis that lies between the two neighbours that are furthest apart."""
    return float(np.diff(rising).max() / np.ptp(rising))


def _draw_line(ax: "Axes", xs: list[float], line: Line, name: str, study: Study, style: Any) -> None:
    """Draw the mean at each point, the spread of its runs, and the links to them."""
    points = line.values()
    ys = [np.array([run.facts.named(name) for run in runs], float) for runs in points]  # None is NaN
    known = [y[~np.isnan(y)] for y in ys]
    means = np.array([y.mean() if len(y) else np.nan for y in known])
    spreads = np.array([y.std(ddof=1) if len(y) > 1 else 0 for y in known])
    colour = style["color"]
    if study.is_continuous:
        ax.fill_between(xs, means - spreads, means + spreads, color=colour, alpha=0.18, linewidth=0)
        ax.plot(xs, means, color=colour, linewidth=1.3)
    else:
        ax.vlines(xs, means - spreads, means + spreads, color=colour, linewidth=1.3)
    if study.has_dots:
        dots = ax.scatter(
            np.repeat(xs, list(map(len, ys))), np.concatenate(ys), 6, color=colour, alpha=0.5, lw=0
        )
        dots.set_urls([address_of(run.name) for runs in points for run in runs])
    marks = ax.scatter(xs, means, 22 if len(xs) <= 40 else 6, linewidths=0, zorder=3, **style)
    marks.set_urls([address_of(example_of(runs).name) for runs in points])


def _style(number: int, study: Study) -> dict[str, Any]:
    """Return a line's colour and marker. The colours of many lines run from cold to warm."""
    from matplotlib import colormaps

    count = len(study.lines)
    colour = COLOURS[number] if count <= len(COLOURS) else colormaps["plasma"](0.2 + 0.68 * number / count)
    return {"color": colour, "marker": _MARKERS[number % len(_MARKERS)]}


def _axis_label(study: Study, name: str) -> str:
    """Return a number's name, with the generations that it is of."""
    if name == "generation":
        return "last generation"
    facts = [run.facts for run in study.runs]
    firsts, lasts = {one.first_generation for one in facts}, {one.named("generation") for one in facts}
    plain = name.removesuffix("_mean")
    if plain == name or not any(plain in (one.numbers or ()) for one in facts):
        plain, when = name, f"at generation {lasts.pop():,}" if len(lasts) == 1 else "at the end"
    elif len(firsts) == len(lasts) == 1:
        when = f"mean of generations {firsts.pop():,} to {lasts.pop():,}"
    else:
        when = "mean over the run"
    return shortened(plain).replace("_", " ") + ("\n" if len(plain + when) > 40 else " ") + f"({when})"
