"""Run-length encoded cells, as RLE and MCell files hold them, decoded without a loop over runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.sources.faults import Fault, check_population, line_at, too_far

_CHUNK = 1 << 17  # characters decoded at a time, which bounds the working arrays
_WIDEST = 2 * MAX_COORDINATE + 1
_MOST_DIGITS = len(str(_WIDEST))
_BLANKS = " \t\n\f\v\xa0\x1a"
_ROW_END = -1


class Dialect(NamedTuple):
    dead: str
    alive: str  # besides A
    prefixes: str  # the first adds 24 to the state after it, the second 48, ...


RLE = Dialect(dead="b.", alive="oxyz", prefixes="pqrstuvwxy")
MCELL = Dialect(dead=".", alive="", prefixes="abcdefghij")


class _Runs(NamedTuple):
    xs: NDArray[np.int64]
    ys: NDArray[np.int64]
    lengths: NDArray[np.int64]
    states: NDArray[np.uint8]


def decode_runs(body: str, first_line: int, dialect: Dialect) -> Cells:
    """The cells of `body`, which holds only runs and blanks and starts on line `first_line` of its file."""
    _check_characters(body, first_line, dialect)
    data = body.encode("latin-1").translate(None, _BLANKS.encode("latin-1")).rstrip(b"0123456789")
    # Count first, so that a pattern past the limit is refused before it takes any memory.
    population = 0.0
    for runs in _runs(data, dialect):
        population += runs.lengths.sum(dtype=np.float64)
        check_population(population)
    size, done = int(population), 0
    xs, ys, states = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint8)
    for runs in _runs(data, dialect):
        count = int(runs.lengths.sum())
        part = slice(done, done + count)
        xs[part] = np.repeat(runs.xs - (np.cumsum(runs.lengths) - runs.lengths), runs.lengths)
        xs[part] += np.arange(count)
        ys[part] = np.repeat(runs.ys, runs.lengths)
        states[part] = np.repeat(runs.states, runs.lengths)
        done += count
    return Cells(xs, ys, states)


def _check_characters(body: str, first_line: int, dialect: Dialect) -> None:
    only_prefixes = "".join(sorted(set(dialect.prefixes) - set(dialect.alive)))
    stray = re.search(f"[^0-9$A-X{dialect.dead}{dialect.alive}{dialect.prefixes}{_BLANKS}]", body)
    if not stray and any(prefix in body for prefix in dialect.prefixes):
        past_255 = f"{dialect.prefixes[-1]}[{_BLANKS}]*+[P-X]"
        stray = re.search(f"[{only_prefixes}](?![{_BLANKS}]*+[A-X])|{past_255}", body)
    if stray:
        raise Fault(
            f"{stray[0][:9]!r} is not a count, a cell or the end of a row ($).",
            first_line + line_at(body, stray.start()) - 1,
        )


def _runs(data: bytes, dialect: Dialect) -> Iterator[_Runs]:
    """The runs of cells that are not dead, a chunk at a time."""
    chunk_end = re.compile(f"[^0-9{dialect.prefixes}]|[{dialect.prefixes}](?![A-X])".encode())
    x = y = start = 0
    while start < len(data):
        last = chunk_end.search(data, start + _CHUNK)
        end = last.end() if last else len(data)
        if end - start > _CHUNK + _MOST_DIGITS + 2:
            raise too_far()
        counts, states = _tokens(np.frombuffer(data, np.uint8, end - start, start), dialect)
        row_ends = states == _ROW_END
        steps = np.where(row_ends, 0, counts)
        # The running total may wrap around. Differences within a row are right up to the first too wide.
        travelled = np.cumsum(steps)
        row_starts = np.concatenate(([-x], travelled[row_ends]))
        rows = np.cumsum(row_ends)
        rights = travelled - row_starts[rows]
        ys = y + np.cumsum(counts - steps)
        if max(rights.max(), ys.max()) > _WIDEST:
            raise too_far()
        live = np.flatnonzero(states > 0)
        yield _Runs(rights[live] - counts[live], ys[live], counts[live], states[live].astype(np.uint8))
        x, y, start = int(rights[-1]), int(ys[-1]), end


def _tokens(codes: NDArray[np.uint8], dialect: Dialect) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """The count and the state (or _ROW_END) of each run."""
    places = np.flatnonzero((codes < ord("0")) | (codes > ord("9")))
    digits = np.diff(places, prepend=-1) - 1
    if digits.max() > _MOST_DIGITS:
        raise too_far()
    values = np.zeros(len(places), np.uint64)
    for power in range(int(digits.max())):
        having = np.flatnonzero(digits > power)
        values[having] += (codes[places[having] - 1 - power] - ord("0")) * np.uint64(10**power)
    if values.max() > _WIDEST:
        raise too_far()
    counts = np.maximum(values.astype(np.int64), 1)  # Golly too reads a count of 0 as 1

    symbols = codes[places]
    meanings, offsets = np.zeros(256, np.int16), np.zeros(256, np.int16)
    meanings[ord("A") : ord("X") + 1] = range(1, 25)
    meanings[list(dialect.alive.encode())] = 1
    meanings[ord("$")] = _ROW_END
    offsets[list(dialect.prefixes.encode())] = range(24, 241, 24)
    states = meanings[symbols]
    letters = (symbols >= ord("A")) & (symbols <= ord("X"))
    prefixes = np.flatnonzero((offsets[symbols[:-1]] > 0) & letters[1:] & (digits[1:] == 0))
    if len(prefixes):
        states[prefixes] = offsets[symbols[prefixes]] + states[prefixes + 1]
        return np.delete(counts, prefixes + 1), np.delete(states, prefixes + 1)
    return counts, states
