"""Parses a sweep: the names that vary, and the values that each takes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from lifeanim.errors import UsageError
from lifeanim.options import parsers

_RANGE = re.compile(r"([-+]?[\d.][\de.+-]*?)\s*\.\.\s*([^/]*?)\s*(?:/\s*(.*))?", re.IGNORECASE)
_VALUES = "a list, a rising range of whole numbers such as 0..99, or N values from A to B, such as 0.1..0.5/9"
_end = parsers.number(-1e30, 1e30)


def read_sweep(value: object) -> dict[str, Any]:
    """Parse a table, or one or more texts such as `growth=0.1,0.2,size=10..12`. The values stay as given."""
    entries: list[tuple[str, Any]] = []
    for one in map(parsers.structured, value if isinstance(value, list | tuple) else [value]):
        if isinstance(one, Mapping):
            entries += one.items()
        elif isinstance(one, str) and re.match(r"\s*[\w-]+\s*=", one):
            pairs = (entry.partition("=") for entry in re.split(r",\s*(?=[a-zA-Z_][\w-]*\s*=)", one))
            entries += ((name.strip().replace("-", "_"), text) for name, _, text in pairs)
        else:
            raise ValueError('NAME=VALUES, such as density=0.1,0.2, or a table, such as { seed = "0..99" }')
    names = [name for name, _ in entries]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"sweep: {twice[0]} is there twice. Give all its values at once.")
    return dict(entries)


def sweep_values(given: object, most: int) -> list[Any]:
    """Parse a list, or text such as `mint,ember`, `0..9,20` or `0.1..0.5/9`. Values may still be text."""
    given = parsers.structured(given)
    if isinstance(given, str):
        given = chain.from_iterable(_values_in(part.strip()) for part in given.split(","))
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise ValueError(_VALUES)
    values = list(islice(given, most + 1))
    if not 0 < len(values) <= most:
        raise UsageError(f"It has more values than the limit of {most:,}." if values else "It has no values.")
    return values


def _values_in(text: str) -> Iterator[int | str]:
    """Yield the values of `A..B` or `A..B/N`, or else the text itself."""
    if not text:
        raise ValueError(_VALUES)
    if not (found := _RANGE.fullmatch(text)):
        yield text
        return
    try:
        first, last = _end(found[1]), _end(found[2])
        count = None if found[3] is None else parsers.whole(2, 10**30)(found[3])
    except ValueError:
        raise ValueError(_VALUES) from None
    if count:
        for number in range(count):
            value = first + (last - first) * number / (count - 1)
            yield int(value) if value.denominator == 1 else f"{float(value):.12g}"
    elif first.denominator == last.denominator == 1 and first <= last:
        yield from range(int(first), int(last) + 1)
    else:
        raise ValueError(_VALUES)
