"""Run-length encoded cells, as RLE and MCell files hold them, decoded without a loop over runs."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import ParseError
from lifeanim.life.cells import Cells
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.sources.parsing.checks import check_population, first_stray, line_at, too_far

_CHUNK = 1 << 15  # characters decoded at a time, which bounds the working arrays
_SHORT_FILE = 1 << 22
_WIDEST = 2 * MAX_COORDINATE + 1
_MOST_DIGITS = len(str(_WIDEST))
_BLANKS = " \t\n\f\v\xa0\x1a"
_ROW_END = -1


class Dialect(NamedTuple):
    """The letters that a format uses for cells, besides A to X."""

    dead: str
    alive: str  # besides A
    prefixes: str  # the first adds 24 to the state after it, the second 48, ...


RLE = Dialect(dead="b.", alive="oxyz", prefixes="pqrstuvwxy")
MCELL = Dialect(dead=".", alive="", prefixes="abcdefghij")


class _Runs(NamedTuple):
    """Where each run of cells starts, how long it is, and its state."""

    xs: NDArray[np.int64]
    ys: NDArray[np.int64]
    lengths: NDArray[np.int64]
    states: NDArray[np.uint8]


def decode_runs(body: str, first_line: int, dialect: Dialect) -> Cells:
    """Return the cells of `body`, which holds only runs and blanks, and starts on line `first_line`."""
    check_population(body.count("o"))  # a quick floor, before any decoding
    _check_characters(body, first_line, dialect)
    data = body.encode("latin-1").translate(None, _BLANKS.encode("latin-1")).rstrip(b"0123456789")
    # Count first, so that a pattern past the limit is refused before it takes much memory.
    # The runs of a short file are kept meanwhile. Those of a long one are decoded again.
    chunks = list(_runs(data, dialect)) if len(data) <= _SHORT_FILE else None
    population = 0.0
    for runs in chunks or _runs(data, dialect):
        population += runs.lengths.sum(dtype=np.float64)
        check_population(population)
    size, done = int(population), 0
    xs, ys, states = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.uint8)
    for runs in chunks or _runs(data, dialect):
        count = int(runs.lengths.sum())
        part = slice(done, done + count)
        xs[part] = np.repeat(runs.xs - (np.cumsum(runs.lengths) - runs.lengths), runs.lengths)
        xs[part] += np.arange(count)
        ys[part] = np.repeat(runs.ys, runs.lengths)
        states[part] = np.repeat(runs.states, runs.lengths)
        done += count
    return Cells(xs, ys, states)


def _check_characters(body: str, first_line: int, dialect: Dialect) -> None:
    """Refuse, with its line, the first character that has no place in runs."""
    only_prefixes = "".join(sorted(set(dialect.prefixes) - set(dialect.alive)))
    allowed = f"0123456789${ascii_uppercase[:24]}{dialect.dead}{dialect.alive}{dialect.prefixes}{_BLANKS}"
    stray = first_stray(body, allowed)
    if not stray and any(prefix in body for prefix in dialect.prefixes):
        past_255 = f"{dialect.prefixes[-1]}[{_BLANKS}]*+[P-X]"
        stray = re.search(f"[{only_prefixes}](?![{_BLANKS}]*+[A-X])|{past_255}", body)
    if stray:
        raise ParseError(
            f"{stray[0][:9]!r} is not a count, a cell or the end of a row ($).",
            first_line + line_at(body, stray.start()) - 1,
        )


def _runs(data: bytes, dialect: Dialect) -> Iterator[_Runs]:
    """Yield the runs of cells that are not dead, a chunk at a time."""
    chunk_end = re.compile(f"[^0-9{dialect.prefixes}]|[{dialect.prefixes}](?![A-X])".encode())
    x = y = start = 0
    while start < len(data):
        last = chunk_end.search(data, start + _CHUNK)
        end = last.end() if last else len(data)
        if end - start > _CHUNK + _MOST_DIGITS + 2:
            raise too_far()
        counts, states = _tokens(np.frombuffer(data, np.uint8, end - start, start), dialect)
        row_ends = states == _ROW_END
        steps = counts * ~row_ends
        # The running total may wrap around. Differences within a row are right up to the first too wide.
        travelled = np.cumsum(steps)
        ends = np.flatnonzero(row_ends)
        row_lengths = np.diff(ends, prepend=0, append=len(steps))
        rights = travelled - np.repeat(np.append(-x, travelled[ends]), row_lengths)
        row_ys = np.cumsum(np.append(y, counts[ends]))
        if max(rights.max(), row_ys.max()) > _WIDEST:
            raise too_far()
        live = np.flatnonzero(states > 0)
        lengths, ys = counts.take(live), np.repeat(row_ys, row_lengths).take(live)
        yield _Runs(rights.take(live) - lengths, ys, lengths, states.take(live).astype(np.uint8))
        x, y, start = int(rights[-1]), int(row_ys[-1]), end


def _tokens(codes: NDArray[np.uint8], dialect: Dialect) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """Return the count and the state (or _ROW_END) of each run."""
    places = np.flatnonzero(codes - ord("0") > 9)  # bytes below "0" wrap around
    counts, symbols = _counts(codes, places), codes.take(places)
    meanings, offsets = _tables(dialect)
    states, added = meanings.take(symbols), offsets.take(symbols)
    if not added.any():
        return counts, states
    before_letters = (symbols[1:] >= ord("A")) & (symbols[1:] <= ord("X")) & (np.diff(places) == 1)
    prefixes = np.flatnonzero((added[:-1] > 0) & before_letters)
    states[prefixes] = added[prefixes] + states[prefixes + 1]
    return np.delete(counts, prefixes + 1), np.delete(states, prefixes + 1)


def _counts(codes: NDArray[np.uint8], places: NDArray[np.intp]) -> NDArray[np.int64]:
    """Return the number before each place. None means 1, and so does 0, as in Golly."""
    digits = np.concatenate((np.full(1, 255, np.uint8), codes - ord("0")))  # digits[n] precedes codes[n]
    units = digits.take(places)
    counts = (units * (units <= 9)).astype(np.uint64)
    longer, power = np.flatnonzero((units <= 9) & (digits.take(places - 1) <= 9)), 1
    while len(longer):
        if power == _MOST_DIGITS:
            raise too_far()
        counts[longer] += digits[places[longer] - power].astype(np.uint64) * np.uint64(10**power)
        power += 1
        longer = longer[digits[places[longer] - power] <= 9]
    if counts.max() > _WIDEST:
        raise too_far()
    return np.maximum(counts.view(np.int64), 1)


@cache
def _tables(dialect: Dialect) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Return, for each byte, its state when alone, and what it adds as a prefix."""
    meanings, offsets = np.zeros(256, np.int16), np.zeros(256, np.int16)
    meanings[ord("A") : ord("X") + 1] = range(1, 25)
    meanings[list(dialect.alive.encode())] = 1
    meanings[ord("$")] = _ROW_END
    offsets[list(dialect.prefixes.encode())] = range(24, 241, 24)
    return meanings, offsets
