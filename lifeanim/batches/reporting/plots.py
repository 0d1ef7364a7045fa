"""Lays out a comparison of lifespans. The templates draw it, for the page and as an SVG file."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.reporting.lifespans import Comparison, Sample, lifespan
from lifeanim.batches.wording import listed

# Places and sizes are percentages of a row's strip, which is as wide as there is room for.
MARGIN = 2  # at each end of the axis, so that no dot is cut in half
MOST_DOTS = 100  # in a row: with more runs, they would hide each other, and a histogram is drawn
BIN_WIDTH = 2
MOST_TICKS = 7  # whose labels fit across a phone
MOST_MARKS = 20  # of rendered jobs in a row
COLOURS = ("#3b82e8", "#1fa883", "#c768b0", "#8a7be8", "#2ba3c4", "#8f9e2c")  # legible on white and on dark
_TICK_FACTORS = ((1, 2, 3, 4, 5, 6, 8), (1, 2, 5), (1, 3), (1,))
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly, and alike on every run


@dataclass(frozen=True)
class Scale:
    """A logarithmic axis between two round numbers. It is shifted by one, so that 0 has a place."""

    first: int
    last: int

    @classmethod
    def covering(cls, low: int, high: int) -> "Scale":
        """Return the shortest scale that holds two lifespans."""
        marks = _round_numbers(_TICK_FACTORS[0], 10 * (high + 1))
        first = max(mark for mark in marks if mark <= low)
        return cls(first, min(mark for mark in marks if mark >= high and mark > first))

    def ticks(self) -> list[int]:
        """Return the finest round numbers on the axis that are not too many to label."""
        for factors in _TICK_FACTORS:
            ticks = [mark for mark in _round_numbers(factors, self.last) if mark >= self.first]
            if len(ticks) <= MOST_TICKS:
                break
        return ticks

    def x(self, generations: float) -> float:
        """Return the place of a lifespan."""
        first, last = math.log1p(self.first), math.log1p(self.last)
        return round(MARGIN + (100 - 2 * MARGIN) * (math.log1p(generations) - first) / (last - first), 2)


@dataclass(frozen=True)
class Row:
    """One sample, as shapes and printed numbers."""

    label: str
    sample: Sample
    dots: list[tuple[float, float]]
    bars: list[tuple[float, float, float]]  # left, width and height
    quartiles: tuple[float, float] | None
    median_x: float | None
    median: str
    marks: list[tuple[float, BatchJob]]  # the rendered jobs of a survey


@dataclass(frozen=True)
class Group:
    """The rows that differ only in the last option."""

    heading: str
    colour: str
    rows: list[Row]


@dataclass(frozen=True)
class Plot:
    """A figure of lifespans, ready to be drawn."""

    title: str
    comparison: Comparison
    runs: int
    ticks: list[tuple[float, int]]
    groups: list[Group]

    @property
    def rows(self) -> list[Row]:
        """The rows of all the groups."""
        return [row for group in self.groups for row in group.rows]


def lay_out(comparison: Comparison) -> Plot:
    """Return the figure of a comparison: a row for each sample, on one scale."""
    samples, options = comparison.samples, comparison.options
    ends = [lifespan(sample.settled[end]) for sample in samples if sample.settled for end in (0, -1)]
    scale = Scale.covering(min(ends, default=1), max(ends, default=comparison.limit or 1))
    groups = [
        Group(
            ", ".join(f"{option} {label}" for option, label in zip(options, shared, strict=False)),
            COLOURS[number % len(COLOURS)],
            [_row(sample, scale, comparison.limit) for sample in members],
        )
        for number, (shared, members) in enumerate(groupby(samples, key=lambda sample: sample.labels[:-1]))
    ]
    return Plot(
        f"Lifespan by {listed(options)}" if options else "Lifespans",
        comparison,
        sum(sample.runs for sample in samples),
        [(scale.x(tick), tick) for tick in scale.ticks()],
        groups,
    )


def _round_numbers(factors: tuple[int, ...], most: int) -> list[int]:
    """Return 0, and each factor times each power of ten, up to `most`."""
    numbers = (factor * 10**power for power in range(len(str(most))) for factor in factors)
    return [0, *(number for number in numbers if number <= most)]


def _row(sample: Sample, scale: Scale, limit: int | None) -> Row:
    """Return a sample's row. Where the upper quartile never settled, its line runs off the axis."""
    places = [scale.x(lifespan(job)) for job in sample.settled]
    lower, median, upper = (sample.quantile(share) for share in (0.25, 0.5, 0.75))
    unreached = f"> {sample.followed:,}" if sample.followed else "not reached"
    rendered = [(x, job) for x, job in zip(places, sample.settled, strict=True) if limit and job.media]
    return Row(
        sample.labels[-1] if sample.labels else "All",
        sample,
        dots=_dots(places) if sample.runs <= MOST_DOTS else [],
        bars=_histogram(places) if sample.runs > MOST_DOTS else [],
        quartiles=None if lower is None else (scale.x(lower), 100 if upper is None else scale.x(upper)),
        median_x=None if median is None else scale.x(median),
        median=unreached if median is None else f"{median:,.1f}".removesuffix(".0"),
        marks=rendered[-MOST_MARKS:],
    )


def _dots(places: list[float]) -> list[tuple[float, float]]:
    """Return a dot for each run, spread up and down from the middle."""
    return [(x, round(20 + 60 * ((0.5 + n * _GOLDEN) % 1))) for n, x in enumerate(places)]


def _histogram(places: list[float]) -> list[tuple[float, float, float]]:
    """Return bars whose heights are in proportion to their runs. Even one run is tall enough to see."""
    counts = Counter(int(x / BIN_WIDTH) for x in places)
    tallest = max(counts.values(), default=1)
    return [(n * BIN_WIDTH, BIN_WIDTH, round(max(80 * count / tallest, 5))) for n, count in counts.items()]
