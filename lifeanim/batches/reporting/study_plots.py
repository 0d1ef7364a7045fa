"""Draws each number of a study against the swept parameter, for the page and for print."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.names import safe_name
from lifeanim.batches.reporting.lifespans import Value
from lifeanim.batches.reporting.plots import COLOURS, address_of, new_figure, pdf_of, svg_of
from lifeanim.batches.reporting.studies import MOST_LINES, Study, are_numbers, example_of
from lifeanim.batches.wording import counted, listed, shortened, shown

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_NUMBERS = 50  # that are plotted
SIZE = 5.4, 3.5  # inches: a column and a half of a journal
_MARKERS = "osD^vP"  # tell lines apart in grey, too


def study_plot(study: Study) -> dict[str, Any]:
    """Return a drawing of each number of a study, with the words around them."""
    runs = study.runs
    names = list(dict.fromkeys(name for job in runs for name in job.facts.numbers or ()))
    has_ends = len({job.facts.named("generation") for job in runs}) > 1
    names = [name for name in names[1:] if len(names) == 3 or not name.startswith("population")]
    names = sorted(names, key=lambda name: not name.endswith("_mean")) + ["generation"] * has_ends
    fewest, most = min(map(len, study.points)), max(map(len, study.points))
    seeds = f"{fewest:,} to " * (fewest < most) + counted(most, "seed")
    notes = [
        f"A point is the mean of {seeds}, and the band spans one standard deviation each way." * (most > 1),
        "A small dot is one run." * study.has_dots,
        "Click a point for its film or its command.",
        f"The lines after the first {MOST_LINES} are only in results.csv." * bool(study.omitted),
        f"The numbers after the first {MOST_NUMBERS} are only in results.csv." * (len(names) > MOST_NUMBERS),
    ]
    return {
        "title": f"by {listed([name.replace('_', ' ') for name in (study.along, *study.between)])}",
        "subject": f"{shortened(runs[0].source.public)}, {counted(len(runs), 'run')}",
        "note": " ".join(filter(None, notes)),
        "drawings": [_drawing(study, name) for name in names[:MOST_NUMBERS]],
    }


def _drawing(study: Study, name: str) -> dict[str, str]:
    """Return the plot of one number in both formats."""
    with new_figure(SIZE) as figure:
        ax = figure.add_axes((0.14, 0.14, 0.84, 0.83))
        ax.spines.left.set_visible(True)
        places = _set_up_axis(ax, study)
        for number, (key, line) in enumerate(study.lines.items()):
            style = {"color": _colour(study, number), "marker": _MARKERS[number % len(_MARKERS)]}
            label = shortened(", ".join(map(shown, key)))
            _draw_line(ax, [places[x] for x in line], list(line.values()), name, study.has_dots, label, style)
        ax.set_ylabel(_axis_label(study, name))
        ax.ticklabel_format(axis="y", useOffset=False, scilimits=(-4, 6))
        ax.grid()
        if study.between:
            title = ", ".join(study.between).replace("_", " ")
            columns = 1 + len(study.lines) // 13
            ax.legend(title=title, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=columns)
        figure.draw_without_rendering()
        box = figure.get_tightbbox().padded(0.05)
        file = f"{study.runs[0].source.stem}-{name}-by-{study.along}"
        return {"name": name, "file": safe_name(file), "svg": svg_of(figure, box), "pdf": pdf_of(figure, box)}


def _set_up_axis(ax: "Axes", study: Study) -> dict[Value, float]:
    """Label the horizontal axis, and return where each value lies on it."""
    from matplotlib.ticker import MaxNLocator

    values = list(dict.fromkeys(x for line in study.lines.values() for x in line))
    ax.set_xlabel(study.along.replace("_", " "))
    if not are_numbers(values):
        labels = [shortened(shown(value)) for value in values]
        slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if len("".join(labels)) > 45 else {}
        ax.set_xticks(range(len(values)), labels, **slant)
        ax.set_xlim(-0.5, len(values) - 0.5)
        return {value: place for place, value in enumerate(values)}
    rising = np.sort(np.array(values, float))
    if rising[0] > 0 and rising[-1] >= 30 * rising[0] and _gap(np.log(rising)) < _gap(rising):
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter("{x:g}")
    elif (rising % 1 == 0).all():
        ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return {value: float(value) for value in values}


def _gap(rising: Any) -> float:
    """Return the share of an axis that lies between the two neighbours that are furthest apart."""
    return float(np.diff(rising).max() / np.ptp(rising))


def _draw_line(
    ax: "Axes",
    xs: list[float],
    points: list[list[BatchJob]],
    name: str,
    with_dots: bool,
    label: str,
    style: Any,
) -> None:
    """Draw the mean at each point, the spread of its runs, and the links to them."""
    ys = [np.array([job.facts.named(name) for job in runs], float) for runs in points]  # None is NaN
    known = [y[~np.isnan(y)] for y in ys]
    means = np.array([y.mean() if len(y) else np.nan for y in known])
    spreads = np.array([y.std(ddof=1) if len(y) > 1 else 0 for y in known])
    colour = style["color"]
    ax.fill_between(xs, means - spreads, means + spreads, color=colour, alpha=0.18, linewidth=0)
    if with_dots:
        dots = ax.scatter(np.repeat(xs, list(map(len, ys))), np.concatenate(ys), 7, colour, alpha=0.45, lw=0)
        dots.set_urls([address_of(job) for runs in points for job in runs])
    ax.plot(xs, means, color=colour, linewidth=1.4)
    marks = ax.scatter(xs, means, 24 if len(xs) <= 40 else 6, linewidths=0, zorder=3, label=label, **style)
    marks.set_urls([address_of(example_of(runs)) for runs in points])


def _colour(study: Study, number: int) -> Any:
    """Return a line's colour. Those of many lines run from cold to warm."""
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    count = len(study.lines)
    return (
        COLOURS[number] if count <= len(COLOURS) else to_hex(colormaps["plasma"](0.2 + 0.65 * number / count))
    )


def _axis_label(study: Study, name: str) -> str:
    """Return a number's name, with the generations that it is of."""
    if name == "generation":
        return "last generation"
    ends = {job.facts.named("generation") for job in study.runs}
    end = f"generation {ends.pop():,}" if len(ends) == 1 else "the end"
    plain = name.removesuffix("_mean")
    if plain == name or plain not in (study.runs[0].facts.numbers or ()):
        return f"{shortened(name).replace('_', ' ')} at {end}"
    return f"{shortened(plain).replace('_', ' ')}, mean over time"
