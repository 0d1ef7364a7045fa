"""The `order` option: a film's frames backwards, or there and back.

A world cannot run backwards, so the frames wait in a temporary file, and memory stays flat.
"""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from tempfile import TemporaryFile, gettempdir
from typing import IO, NamedTuple

import numpy as np

from lifeanim.clips.clip import Clip, Info, Subtitle
from lifeanim.clips.timing import Timing
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.errors import LifeanimError, reason_of
from lifeanim.options import Options
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, Subject, subject_of, without_repeated_rows
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size


def in_order(clip: Clip) -> Clip:
    """Return a clip as it is played: with its frames in the order that its options ask for."""
    return _Reordered(clip) if clip.options.order in ("reverse", "bounce") else clip


class _Reordered(WrappedClip):
    """A clip backwards, or there and back with neither end shown twice."""

    follows_from_options = True

    def wrapping(self, inner: Clip) -> Clip:
        return in_order(inner)

    @cached_property
    def options(self) -> Options:
        return replace(self.inner.options, order=None)

    @property
    def timing(self) -> Timing:
        return self.inner.timing._replace(frame_count=sum(map(len, self._passes)))

    @cached_property
    def info(self) -> Info:
        info, there = self.inner.info, self._passes[0]
        ends = [*(chapter.frame for chapter in info.chapters[1:]), self.inner.timing.frame_count]
        chapters = [
            chapter._replace(frame=span[0])
            for chapter, end in zip(info.chapters, ends, strict=False)
            if (span := self._on_the_way_back(chapter.frame, end - 1))
        ]
        subtitles = [
            Subtitle(span[0], span[-1], one.text)
            for one in info.subtitles
            if (span := self._on_the_way_back(one.first, one.last))
        ]
        return replace(
            info,
            loops=info.loops or bool(there),
            chapters=(*(info.chapters if there else ()), *chapters[::-1]),
            subtitles=(*(info.subtitles if there else ()), *subtitles[::-1]),
        )

    def frames(self, first: int = 0) -> Iterator[Frame]:
        return islice(_backwards(self.inner.frames(), bounce=bool(self._passes[0])), first, None)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        there, back = self._passes
        return self.inner.pictures([at if at in there else back[at - len(there)] for at in numbers])

    def fitted(self, size: Size) -> Clip:
        return self.rewrapped(self.inner.fitted(size))

    def still(self, beside_film: bool) -> Clip:
        return self.inner.with_options({"order": None}).still(beside_film)

    @property
    def _passes(self) -> tuple[range, range]:
        """The inner clip's frames that are shown forwards, and those that are then shown backwards."""
        frames = range(self.inner.timing.frame_count)
        return (frames, frames[-2:0:-1]) if self.inner.options.order == "bounce" else (range(0), frames[::-1])

    def _on_the_way_back(self, first: int, last: int) -> range:
        """Return the frames that show some of the inner clip's backwards."""
        there, back = self._passes
        turn = len(there) + back.start
        return range(max(turn - last, len(there)), min(turn - first + 1, len(there) + len(back)))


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
