"""Draws with matplotlib: the style and the formats of the gallery's plots, and the plot of lifespans."""

import io
import math
import re
import warnings
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from itertools import groupby
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import numpy as np

from lifeanim.batches.reporting.lifespans import Comparison, Sample
from lifeanim.batches.wording import counted, listed, shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COLOURS = ("#3b82e8", "#1fa883", "#c768b0", "#8a7be8", "#2ba3c4", "#8f9e2c")  # legible on white and on dark
INK = "#010101"  # becomes the colour of the page's text
MOST_DOTS = 100  # in a row: with more runs, they would hide each other, and a histogram is drawn
BINS = 48
MOST_RINGS = 20  # of rendered jobs in a row
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly, and alike on every run
# The width of the axes in inches, and where each column of text ends, as a share of that width.
_WIDE = 7, {"Label": -0.02, "Runs": 1.1, "Median": 1.23, "Longest": 1.36, "Unsettled": 1.5}
_NARROW = 2.3, {"Label": -0.04, "Median": 1.33}  # for a phone
_STYLE = {
    **dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "grid.color"), INK),
    **dict.fromkeys(("axes.spines.left", "axes.spines.right", "axes.spines.top", "text.parse_math"), False),
    **{"svg.fonttype": "none", "svg.hashsalt": "lifeanim", "grid.alpha": 0.13, "axes.axisbelow": True},
    **{"ytick.color": INK, "pdf.fonttype": 42},
}


@cache
def load_matplotlib() -> None:
    """Import what drawing needs, which takes longer than the drawing."""
    for module in ("style", "figure", "backends.backend_svg"):
        import_module(f"matplotlib.{module}")


@contextmanager
def new_figure(size: tuple[float, float] | None = None) -> Iterator["Figure"]:
    """Give a figure, in a style that no matplotlibrc changes."""
    from matplotlib import style
    from matplotlib.figure import Figure

    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser finds a font that has it
        yield Figure(size)


def svg_of(figure: "Figure", box: Any = "tight") -> str:
    """Return a figure as SVG with real text, which suits a light page, a dark one and a file."""
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(
        text := io.StringIO(), format="svg", transparent=True, bbox_inches=box, metadata=no_metadata
    )
    svg = text.getvalue()
    svg = svg[svg.index("<svg") :].replace(INK, "currentColor").replace("<a xlink:href", "<a href")
    return re.sub(r"'DejaVu Sans'[^;\"]*", "system-ui, sans-serif", svg)


def pdf_of(figure: "Figure", box: Any) -> str:
    """Return a figure as a PDF with its font, in base 64."""
    no_metadata = dict.fromkeys(("Creator", "Producer", "CreationDate"))
    figure.savefig(data := io.BytesIO(), format="pdf", bbox_inches=box, metadata=no_metadata)
    return b64encode(data.getvalue()).decode()


def address_of(name: str) -> str:
    """Return the link that opens a job in the gallery's viewer."""
    return f"#job-{quote(name)}"


def lifespan_plot(comparison: Comparison) -> dict[str, Any]:
    """Return the figure of a comparison, with the words around it."""
    samples, limit = comparison.samples, comparison.limit
    notes = ["The upright line is the median, and the level line spans the middle half of the runs."]
    if limit and any(sample.films for sample in samples):
        notes.append("A ring is a film that you can open.")
    if any(len(sample.lifespans) < sample.runs for sample in samples):
        notes.append(
            f"An unsettled run went on for {counted(limit, 'generation')}, or grew too large to follow."
            if limit
            else "Without a survey, a run is followed only briefly; give keep to follow it to the limit."
        )
        notes.append("Medians count unsettled runs as longer than all the others.")
    if comparison.omitted:
        notes.append(f"The {comparison.omitted:,} rows with the lowest medians are only in results.csv.")
    return {
        "title": f"Lifespan by {listed(comparison.options)}" if comparison.options else "Lifespans",
        "subject": f"{comparison.subject}, {counted(sum(sample.runs for sample in samples), 'run')}",
        "file": "lifespans",
        "svg": _lifespans_svg(comparison, *_WIDE),
        "narrow_svg": _lifespans_svg(comparison, *_NARROW),
        "note": " ".join(notes),
    }


def _lifespans_svg(comparison: Comparison, width: float, columns: dict[str, float]) -> str:
    """Return the figure of a comparison at one width."""
    with new_figure() as figure:
        _draw_lifespans(figure, comparison, width, columns)
        return svg_of(figure)


def _draw_lifespans(
    figure: "Figure", comparison: Comparison, width: float, columns: dict[str, float]
) -> None:
    """Draw a row for each sample on one logarithmic axis, between its label and its numbers."""
    from matplotlib.ticker import StrMethodFormatter, SymmetricalLogLocator

    samples, options = comparison.samples, comparison.options
    ax = figure.add_axes((0, 0, 1, 1))
    ends = [sample.lifespans[end] for sample in samples if sample.lifespans for end in (0, -1)]
    low, high = min(ends, default=1) / 1.3 - 0.3, 1.3 * max(ends, default=comparison.limit or 1) + 1
    ax.set_xscale("symlog", linthresh=1, linscale=0.3)  # so that 0 has a place
    ax.set(xlim=(low, high), yticks=[], xlabel="Generations until it settles (log scale)")
    if (span := high / max(low, 1)) > 4:
        factors = (1, 2, 5) if span < 2.3**width else (1, 3) if span < 3.7**width else (1,)
        ax.xaxis.set_major_locator(SymmetricalLogLocator(base=10, linthresh=1, subs=factors))
    else:
        ax.set_xticks(np.unique(np.linspace(max(low, 0), high, int(width) + 3)[1:-1].round()))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.grid(axis="x")

    def write(y: float, texts: Mapping[str, str], **style: Any) -> None:
        for name, x in columns.items():
            ax.text(x, y, texts[name], transform=ax.get_yaxis_transform(), ha="right", va="center", **style)

    y = 0
    for number, (shared, members) in enumerate(groupby(samples, key=lambda sample: sample.labels[:-1])):
        if shared:
            words = ", ".join(f"{option} {label}" for option, label in zip(options, shared, strict=False))
            ax.text(low, y + 0.1, shortened(words), va="center", fontweight="bold")
            y += 1
        for sample in members:
            _draw_sample(ax, y, sample, COLOURS[number % len(COLOURS)], with_rings=bool(comparison.limit))
            write(y, _texts(sample))
            y += 1
    ax.set_ylim(y - 0.5, -0.5)
    figure.set_size_inches(width, height := max(0.3 * y, 0.9))
    headings = {name: name for name in columns} | {"Label": options[-1].capitalize() if options else ""}
    write(-0.5 - 0.12 * y / height, headings, alpha=0.65)


def _draw_sample(ax: "Axes", y: int, sample: Sample, colour: str, with_rings: bool) -> None:
    """Draw one row. Where the upper quartile never settled, its line runs off the axis."""
    spans, high = sample.lifespans, ax.get_xlim()[1]
    if sample.runs <= MOST_DOTS:
        heights = y + 0.6 * ((0.5 + _GOLDEN * np.arange(len(spans))) % 1 - 0.5)
        ax.plot(spans, heights, "o", color=colour, markersize=4, markeredgewidth=0, alpha=0.75)
    elif spans:
        # A bin holds whole generations, and so may be wider than the others. Its area shows its runs.
        edges = np.unique(np.geomspace(spans[0] + 1, spans[-1] + 2, BINS + 1).round()) - 1.5
        density = np.histogram(spans, edges)[0] / np.diff(np.log(edges + 1))
        half = np.where(density, np.maximum(0.4 * density / density.max(), 0.025), 0)
        ax.stairs(y + half, edges, baseline=y - half, fill=True, color=colour, alpha=0.75, linewidth=0)
    lower, median, upper = (sample.quantile(share) for share in (0.25, 0.5, 0.75))
    if lower is not None:
        ax.plot([lower, high if upper is None else upper], [y, y], color=INK, linewidth=1)
    if median is not None:
        ax.plot([median, median], [y - 0.38, y + 0.38], color=INK, linewidth=2)
    for span, name in sample.films[-MOST_RINGS:] if with_rings else ():
        ring: dict[str, Any] = {"markerfacecolor": "white", "markeredgewidth": 1.5, "markersize": 8}
        ax.plot(span, y, "o", color=COLOURS[1], url=address_of(name), **ring)


def _texts(sample: Sample) -> dict[str, str]:
    """Return a row's label and numbers, by column."""
    median, unreached = sample.quantile(0.5), f"> {sample.followed:,}" if sample.followed else "not reached"
    return {
        "Label": shortened(sample.labels[-1]) if sample.labels else "All",
        "Runs": f"{sample.runs:,}",
        "Median": unreached if median is None else f"{median:,.1f}".removesuffix(".0"),
        "Longest": f"{sample.lifespans[-1]:,}" if sample.lifespans else "\u2013",
        "Unsettled": f"{sample.runs - len(sample.lifespans):,}",
    }
