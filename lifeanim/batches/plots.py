"""Lays out lifespan against each swept option. The gallery's template draws it as SVG."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from lifeanim.batches.jobs import Job

WIDTH, HEIGHT = 300, 170  # of the area within the axes
MOST_COLUMNS = 12  # more values than this go on a number line, or lose their labels
LABEL_LETTERS = 48  # that fit along the axis
MOST_MARKS = 200
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly, and alike on every run

Value = str | float


@dataclass(frozen=True)
class Plot:
    option: str
    subject: str
    count: int
    dots: list[tuple[int, int]]  # distinct, so that their number is bounded by the area
    marks: list[tuple[int, int, Job]]  # the jobs that `keep` chose
    medians: list[tuple[int, int, int, float]]  # left, right, y and value
    x_ticks: list[tuple[int, str, str]]  # place, label and full text
    y_ticks: list[tuple[int, str]]


def plots_of(jobs: Sequence[Job]) -> Iterator[Plot]:
    for series, members in groupby(jobs, key=lambda job: job.series):
        points = defaultdict(list)
        for job in members:
            if (lifespan := job.facts.settles_at) is not None:
                for option, value in job.swept.items():
                    points[option].append((value, lifespan, job))
        subject = series.sources[0].label if len(series.sources) == 1 else f"{len(series.sources):,} sources"
        for option, found in points.items():
            if len({value for value, _, _ in found}) > 1:
                yield _plot(option, subject, found)


def _plot(option: str, subject: str, points: list[tuple[Value, int, Job]]) -> Plot:
    lifespans = defaultdict(list)
    for value, lifespan, _ in points:
        lifespans[value].append(lifespan)
    longest = max(max(lifespan for _, lifespan, _ in points), 4)
    step = _round_step(longest)
    top = math.ceil(longest / step) * step

    def y_of(lifespan: float) -> int:
        return round(HEIGHT * (1 - lifespan / top))

    numbers = sorted(value for value in lifespans if not isinstance(value, str))
    numeric = len(numbers) == len(lifespans)
    x_of: dict[Value, float]
    if numeric and len(numbers) > MOST_COLUMNS:
        low, high, spread = numbers[0], numbers[-1], 0.0
        x_of = {value: WIDTH * (0.02 + 0.96 * (value - low) / (high - low)) for value in numbers}
        labelled: Sequence[Value] = [numbers[0], numbers[len(numbers) // 2], numbers[-1]]
    else:
        columns: list[Value] = [*(numbers if numeric else lifespans)]
        spread = 0.7 * WIDTH / len(columns) * (len(points) > len(columns))
        x_of = {value: WIDTH * (n + 0.5) / len(columns) for n, value in enumerate(columns)}
        labelled = columns[:: math.ceil(len(columns) / MOST_COLUMNS)]

    spots = [
        (round(x_of[value] + spread * (n * _GOLDEN % 1 - 0.5)), y_of(lifespan), job)
        for n, (value, lifespan, job) in enumerate(points)
    ]
    medians = {value: statistics.median(found) for value, found in lifespans.items()} if spread else {}
    return Plot(
        option,
        subject,
        len(points),
        sorted({(x, y) for x, y, _ in spots}),
        [spot for spot in spots if spot[2].series.keep and spot[2].status == "done"][:MOST_MARKS],
        [(round(x_of[v] - spread / 2), round(x_of[v] + spread / 2), y_of(m), m) for v, m in medians.items()],
        [
            (round(x_of[value]), _cut(str(value), LABEL_LETTERS // len(labelled)), str(value))
            for value in labelled
        ],
        [(y_of(tick), f"{tick:,}") for tick in range(0, top + 1, step)],
    )


def _round_step(span: int) -> int:
    """1, 2 or 5 times a power of ten, of which at most five cover the span."""
    power = 10 ** (len(str(span // 5)) - 1)
    return next(factor * int(power) for factor in (1, 2, 5, 10) if 5 * factor * power >= span)


def _cut(text: str, letters: int) -> str:
    return text if len(text) <= letters else text[: letters - 1] + "\u2026"
