"""The base of the GIF, APNG and WebP writers, which store a frame as the box that changed."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from imageio.core.request import Request
from numpy.typing import NDArray

from lifeanim.export.plugins.base import EncodeSettings, WriterPlugin
from lifeanim.life.box import Box
from lifeanim.render.colours.quantise import as_numbers
from lifeanim.render.frame import Pixels

_SAMPLED_ROWS = slice(None, None, 31)  # a prime, so that the sample does not keep to grid lines


@dataclass(frozen=True)
class Patch:
    """The part of a frame that differs from the one before."""

    box: Box
    pixels: Pixels
    beneath: Pixels | None  # what it covers, if anything


class PatchPlugin(WriterPlugin):
    """Merges equal frames, keeps the time, and compresses on threads a few frames ahead of the file."""

    ticks_per_second: int
    shortest_delay: int  # browsers slow down anything quicker
    longest_delay: int
    corner_multiple = 1

    def __init__(self, request: Request, settings: EncodeSettings) -> None:
        super().__init__(request, settings)
        self._threads = ThreadPoolExecutor(settings.threads)
        self._queue: deque[tuple[int, Future[tuple[Box, bytes]]]] = deque()  # each with its first tick
        self._shown: Pixels | None = None
        self._skipped: Pixels | None = None
        self._frames = 0

    def begin(self, width: int, height: int) -> None:
        """Write what comes before the first frame."""
        raise NotImplementedError

    def compress(self, patch: Patch) -> bytes:
        """Return a patch as the format codes it. This runs on any thread."""
        raise NotImplementedError

    def put(self, box: Box, compressed: bytes, delay: int) -> None:
        """Write a compressed patch that stays for `delay` ticks."""
        raise NotImplementedError

    def end(self) -> None:
        """Write what comes after the last frame."""
        raise NotImplementedError

    def box_to_redraw(self, pixels: Pixels, beneath: Pixels) -> Box:
        """Return the part of a frame to store, given the different one before it."""
        box = changed_box(pixels, beneath)
        assert box
        left, top = (side - side % self.corner_multiple for side in (box.x, box.y))
        return Box.between(left, top, box.right, box.bottom)

    def write(self, ndimage: Any) -> None:
        tick = self._tick(self.settings.timing.start_of(self._frames))
        self._frames += 1
        self._skipped = None
        if self._shown is None:
            self.begin(ndimage.shape[1], ndimage.shape[0])
        elif _same(ndimage, self._shown):
            return
        elif tick - self._queue[-1][0] < self.shortest_delay:
            self._skipped = ndimage
            self.dropped += 1
            return
        self._show(ndimage, tick)
        while len(self._queue) > self.settings.threads + 2:
            self._put_oldest(self._queue[1][0])

    def finish(self) -> None:
        end = self._tick(self.settings.timing.end_of(self._frames - 1))
        last = self._shown if self._skipped is None else self._skipped
        assert last is not None
        # The last frame is always shown, in place of those that leave it too little time.
        tick = self._queue[-1][0] + (0 if self._skipped is None else self.shortest_delay)
        if end - tick < self.shortest_delay and len(self._queue) > 1:
            for _ in range(2):
                if end - tick < self.shortest_delay and len(self._queue) > 1:
                    tick = self._queue.pop()[0]
                    self.dropped += 1
            self._shown = None
        if self._shown is not last:
            self.dropped -= 1
            self._show(last, tick)
        while len(self._queue) > 1:
            self._put_oldest(self._queue[1][0])
        self._put_oldest(max(end, self._queue[0][0] + self.shortest_delay))
        self.end()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        super().close()

    def _tick(self, seconds: Fraction) -> int:
        """Return the tick nearest to a time. The running total is rounded, so errors do not add up."""
        return int(seconds * self.ticks_per_second + Fraction(1, 2))

    def _show(self, pixels: Pixels, tick: int) -> None:
        """Queue a frame to appear at a tick."""
        self._queue.append((tick, self._threads.submit(self._compressed_change, pixels, self._shown)))
        self._shown = pixels

    def _compressed_change(self, pixels: Pixels, beneath: Pixels | None) -> tuple[Box, bytes]:
        """Return the box that changed, and its compressed pixels."""
        whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
        if beneath is None:
            return whole, self.compress(Patch(whole, pixels, None))
        box = self.box_to_redraw(pixels, beneath)
        part = box.slices_in(whole)
        return box, self.compress(Patch(box, pixels[part], beneath[part]))

    def _put_oldest(self, until: int) -> None:
        """Write the oldest queued frame, repeated if it stays longer than one delay can say."""
        since, compressing = self._queue.popleft()
        box, compressed = compressing.result()
        pieces = -((since - until) // self.longest_delay)
        for piece in range(pieces):
            self.put(box, compressed, (until - since + piece) // pieces)


def plane_of(pixels: Pixels) -> NDArray[Any]:
    """Return a frame as one number a pixel: its index, or its RGBA."""
    return pixels if pixels.ndim == 2 else as_numbers(pixels)


def changed_box(pixels: Pixels, beneath: Pixels) -> Box | None:
    """Return the box around the pixels that differ between two frames, if any do."""
    changed = plane_of(pixels) != plane_of(beneath)
    rows = np.flatnonzero(changed.any(axis=1))
    if not len(rows):
        return None
    columns = np.flatnonzero(changed[rows[0] : rows[-1] + 1].any(axis=0))
    return Box.between(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


def _same(one: Pixels, other: Pixels) -> bool:
    """Return whether two frames are equal. Those that differ nearly always do so on a sample of rows."""
    return np.array_equal(one[_SAMPLED_ROWS], other[_SAMPLED_ROWS]) and np.array_equal(one, other)
