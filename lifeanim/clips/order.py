"""The `order` option: a film's frames backwards, or there and back.

A world cannot run backwards, so the frames wait in a temporary file, and memory stays flat.
"""

import pickle
import zlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple

import numpy as np

from lifeanim.errors import LifeanimError, reason_of
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, Subject, subject_of, without_repeated_rows
from lifeanim.render.picture import Picture


def in_order(forward: Callable[[int], Iterator[Frame]], order: str | None, first: int) -> Iterator[Frame]:
    """Yield a film from frame `first`, given a function that runs it forwards from any frame."""
    if order in (None, "forward"):
        return forward(first)
    return islice(_backwards(forward(0), bounce=order == "bounce"), first, None)


def pictures_in_order(
    forward: Callable[[Sequence[int]], Iterable[Picture]],
    order: str | None,
    frames: int | None,
    numbers: Sequence[int],
) -> list[Picture]:
    """Return the pictures of some frames, given a function that takes rising numbers of the forward film.

    A frame past the end is the last one.
    """
    if frames and order in ("reverse", "bounce"):
        last = frames - 1
        numbers = [
            max(last - number, 0) if order == "reverse" else max(last - abs(number - last), 0)
            for number in numbers
        ]
    numbers = [min(number, frames - 1) if frames else number for number in numbers]
    rising = sorted(set(numbers))
    found = list(forward(rising)) or pictures_in_order(forward, None, None, [0])
    return [found[min(bisect_left(rising, number), len(found) - 1)] for number in numbers]


def count_in_order(frames: int | None, order: str | None) -> int | None:
    """Return the length of a film of this many frames. A bounce shows neither end twice."""
    return max(2 * frames - 2, 1) if frames and order == "bounce" else frames


class _Spooled(NamedTuple):
    """All of a frame but its pixels, and where in the file those are."""

    offset: int
    generation: int
    palette: Pixels | None
    subject: Subject | None


def _backwards(frames: Iterator[Frame], bounce: bool) -> Iterator[Frame]:
    """Yield the frames from last to first. A bounce yields them forwards before that."""
    try:
        with TemporaryFile() as file:
            spooled = []
            for frame in frames:
                spooled.append(_write(file, frame))
                if bounce:
                    yield frame
            for one in reversed(spooled[1:-1] if bounce else spooled):
                yield _read(file, one)
    except OSError as error:
        raise LifeanimError(
            f"order: Cannot keep the frames in {gettempdir()}: {reason_of(error)}. "
            "Set TMPDIR to a folder with more room."
        ) from error


def _write(file: IO[bytes], frame: Frame) -> _Spooled:
    """Append a frame. Cells are many pixels wide, so dropping repeated rows and columns leaves little."""
    pixels, palette = (frame.pixels, None) if isinstance(frame, RgbaFrame) else (frame.indices, frame.palette)
    rows, row_of = without_repeated_rows(pixels)
    columns, column_of = without_repeated_rows(np.ascontiguousarray(rows.swapaxes(0, 1)))
    offset = file.tell()
    pickle.dump(zlib.compress(pickle.dumps((columns, column_of, row_of)), 1), file)
    return _Spooled(offset, frame.generation, palette, subject_of(frame))


def _read(file: IO[bytes], spooled: _Spooled) -> Frame:
    """Return a frame that `_write` appended."""
    file.seek(spooled.offset)
    columns, column_of, row_of = pickle.loads(zlib.decompress(pickle.load(file)))
    pixels = np.ascontiguousarray(columns.take(column_of, axis=0).swapaxes(0, 1)).take(row_of, axis=0)
    if spooled.palette is None:
        return RgbaFrame(spooled.generation, pixels, spooled.subject)
    return Frame(spooled.generation, pixels, spooled.palette, spooled.subject)
