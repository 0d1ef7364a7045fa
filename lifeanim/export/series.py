"""Writes a film's series as a table."""

import csv
import io

from lifeanim.direction.simulation import Series

_FORMULA_STARTS = tuple("=+-@\t\r")  # a spreadsheet would run a heading that begins with one


def series_as_csv(series: Series) -> bytes:
    """Return a column for each series and a row for each generation. A missing value is an empty cell."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow("'" * name.startswith(_FORMULA_STARTS) + name for name in series)
    rows = zip(*(column.tolist() for column in series.values()), strict=True)
    writer.writerows(["" if number != number else number for number in row] for row in rows)
    return text.getvalue().encode()
