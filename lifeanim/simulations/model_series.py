"""The numbers of a model's run, which its text, its graph and its tables show."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction.simulation import Series
from lifeanim.models.recording import Recording
from lifeanim.options import Options
from lifeanim.render.colours.run_scale import RunValues


class ModelSeries(NamedTuple):
    """Every series of some generations of a run."""

    columns: Series
    # The names of the columns of each kind:
    counts: list[str]  # of the cells and agents in a named state
    values: list[str]  # that the boards came with
    means: list[str]  # of a field, which only text and graphs show

    def row(self, number: int) -> dict[str, Any]:
        """Return the numbers of one generation, counted from the first."""
        return {name: column[number] for name, column in self.columns.items()}

    def extreme_rows(self) -> list[dict[str, Any]]:
        """Return rows among which each column has the number that is longest as text."""
        known = {name: column for name, column in self.columns.items() if not np.isnan(column).all()}
        unknown = dict.fromkeys(self.columns, np.nan)
        return [
            unknown | {name: column.dtype.type(pick(column)) for name, column in known.items()}
            for pick in (np.nanmax, np.nanmin, _nearest_to_zero, np.median)
        ]


def model_series(
    recording: Recording,
    generations: range,
    options: Options,
    shown: RunValues,
    background: tuple[str, float],
) -> ModelSeries:
    """Return the series of what is `shown`. `background` is a field and its empty value."""
    counted, empty = recording.fields[background[0]], background[1]
    named = recording.agent_numbers if shown.agent_states else counted
    counts = {name: named.counts(value, generations) for value, name in (options.states or {}).items()}
    for name in shown.agent_names:
        counts[name] = counts.get(name, 0) + recording.agent_names.column(name, generations).astype(np.int64)
    values, means = _board_values(recording, generations), {}
    for field in shown.fields:
        name = f"mean_{field}" if len(shown.fields) > 1 else "mean"
        if name not in counts and name not in values:
            means[name] = recording.fields[field].means(generations)
    columns = {
        "generation": np.array(generations) + (options.count_from or 0),
        "population": counted.populations(empty, generations),
    }
    return ModelSeries(columns | counts | values | means, list(counts), list(values), list(means))


def _board_values(recording: Recording, generations: range) -> Series:
    """Return the numbers that the boards came with."""
    columns = {}
    for name in list(recording.values.columns):
        column = recording.values.column(name, generations)
        is_whole = name not in recording.fractional_values and np.abs(column).max() < 2**53
        columns[name] = column.astype(np.int64) if is_whole else column
    return columns


def _nearest_to_zero(column: NDArray[Any]) -> Any:
    """Return the number that has the most digits after its point. A zero counts as a one."""
    return column[np.nanargmin(np.abs(column) + (column == 0))]
