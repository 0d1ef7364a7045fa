"""What is remembered of every generation of a run, whether or not its board is kept."""

from array import array
from collections.abc import Collection, Mapping
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.models.board import Array, Field
from lifeanim.render.colours.values import ValueSet

MOST_COUNTED = 256  # distinct values: a run with more is only measured
FEW = 8  # values, which are quicker to count one by one
# The numbers that describe one generation of a field. `cells` leaves out the walls.
_MEASURES = ("cells", "lowest", "highest", "mean", "at_lowest", "zeros", "has_walls")


class Columns:
    """Numbers by name, with a row for each generation. A name may first appear in any row."""

    def __init__(self, missing: float = 0) -> None:
        self.columns: dict[Any, array[float]] = {}
        self.row_count, self._missing = 0, missing

    def append(self, row: Mapping[Any, float]) -> None:
        """Add the next generation's numbers."""
        for name in row:
            if name not in self.columns:
                self.columns[name] = array("d", [self._missing]) * self.row_count
        for name, column in self.columns.items():
            column.append(row.get(name, self._missing))
        self.row_count += 1

    def column(self, name: object, generations: range) -> NDArray[np.float64]:
        """Return one name's numbers in some generations."""
        if name not in self.columns:
            return np.full(len(generations), self._missing, float)
        return np.array(self.columns[name][generations.start : generations.stop])

    def present(self, generations: range) -> list[Any]:
        """Return the names that are other than 0 in some of these generations, sorted."""
        return sorted(name for name in list(self.columns) if self.column(name, generations).any())


class FieldStatistics:
    """The range, the mean and, while there are few, the count of each value of one field."""

    def __init__(self) -> None:
        self._measures = array("d")  # the _MEASURES of each generation in turn
        self._counts, self._is_counting = Columns(), True
        self._has_colours = False

    def add_field(self, field: Field) -> None:
        """Note the next generation of a board's field. Colours count by their brightest channel."""
        self._has_colours = field.has_colours
        cells = field.cells[..., :3].max(axis=2) if field.has_colours else field.cells
        self.add(cells if field.walls is None else cells[~field.walls], field.walls is not None)

    def add(self, values: Array, has_walls: bool = False) -> None:
        """Note the next generation's values."""
        seen = self._counts.columns.keys()
        counts = count_values(values, seen) if self._is_counting and values.size else {}
        self._is_counting &= counts.keys() <= seen or len(counts.keys() | seen) <= MOST_COUNTED
        if self._is_counting:
            self._counts.append(counts)
        if not (size := values.size):
            self._measures.extend((0, np.inf, -np.inf, np.nan, 0, 0, has_walls))
        elif self._is_counting:
            lowest, mean = min(counts), sum(map(mul, counts, counts.values())) / size
            self._measures.extend(
                (size, lowest, max(counts), mean, counts[lowest], counts.get(0, 0), has_walls)
            )
        else:
            lowest, highest = values.min(), values.max()
            at_lowest = int(np.count_nonzero(values == lowest))
            zeros = int(np.count_nonzero(values == 0)) if lowest < 0 <= highest else at_lowest * (lowest == 0)
            mean = values.sum(dtype=float) / size
            self._measures.extend((size, lowest, highest, mean, at_lowest, zeros, has_walls))

    def _measure(self, name: str, generations: range) -> NDArray[np.float64]:
        """Return one of the _MEASURES in some generations."""
        width, place = len(_MEASURES), _MEASURES.index(name)
        return np.array(self._measures[generations.start * width + place : generations.stop * width : width])

    def value_set(self, generations: range) -> ValueSet:
        """Return what values there are in some generations."""
        measure = self._measure
        are_counted = generations.stop <= self._counts.row_count
        return ValueSet(
            measure("lowest", generations).min(),
            measure("highest", generations).max(),
            tuple(self._counts.present(generations)) if are_counted else None,
            has_zero=bool(measure("zeros", generations).any()),
            has_walls=bool(measure("has_walls", generations).any()),
            are_colours=self._has_colours,
        )

    def means(self, generations: range) -> NDArray[np.float64]:
        """Return the mean value in each generation."""
        return self._measure("mean", generations)

    def counts(self, value: float, generations: range) -> NDArray[np.int64]:
        """Return how many cells have a value. In a run of many values, it must be 0 or the lowest."""
        measure = self._measure
        if generations.stop <= self._counts.row_count:
            return self._counts.column(value, generations).astype(np.int64)
        at_lowest = measure("at_lowest", generations) * (measure("lowest", generations) == value)
        return (at_lowest if value else measure("zeros", generations)).astype(np.int64)

    def populations(self, background: float, generations: range) -> NDArray[np.int64]:
        """Return how many cells are neither background nor wall."""
        cells = self._measure("cells", generations).astype(np.int64)
        return cells - self.counts(background, generations)


def count_values(values: Array, likely: Collection[Any] = ()) -> dict[Any, int]:
    """Return how often each value occurs. That is quick if they are all among a few `likely` ones."""
    is_bytes = values.dtype.itemsize == 1 and values.size
    if is_bytes and len(likely) <= FEW:
        counts = {value: count for value in likely if (count := int(np.count_nonzero(values == value)))}
        if sum(counts.values()) == values.size:
            return counts
    if not is_bytes:
        distinct, numbers = np.unique(values, return_counts=True)
        return dict(zip(distinct.tolist(), numbers.tolist(), strict=True))
    lowest = int(values.min())
    numbers = np.bincount(values.ravel().astype(np.intp) - lowest)
    return {value: count for value, count in enumerate(numbers.tolist(), lowest) if count}
