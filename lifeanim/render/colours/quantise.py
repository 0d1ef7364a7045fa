"""Reduces RGBA pictures to a palette."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.colours.palette import MOST_ENTRIES

Bytes = NDArray[np.uint8]

COMMON = 0.005  # a colour that covers this share of a picture stays exact
MOST_CANDIDATES = 2048  # colours that a palette is chosen from
UNSEEN_ERROR = 4  # the distance in RGBA within which another colour will do
_BATCH = 8192  # colours that are matched at a time


class Histogram:
    """The distinct colours of a picture, and where they are."""

    def __init__(self, rgba: Bytes) -> None:
        packed = as_numbers(rgba).ravel()
        run_starts = np.flatnonzero(np.diff(packed, prepend=~packed[:1]))
        self._shape, self._lengths = rgba.shape[:2], np.diff(run_starts, append=len(packed))
        distinct, self._of_run = np.unique(packed[run_starts], return_inverse=True)
        self.colours = distinct.view(np.uint8).reshape(-1, 4)
        self.shares = np.bincount(self._of_run, self._lengths) / len(packed)

    @property
    def fits(self) -> bool:
        """Whether one palette can hold every colour."""
        return len(self.colours) <= MOST_ENTRIES

    def palette(self) -> Bytes:
        """Return the common colours, and then, one by one, the colour that is worst served so far."""
        order = np.argsort(-self.shares, kind="stable")
        if self.fits:
            return self.colours[order]
        head, tail = order[: MOST_CANDIDATES // 2], order[MOST_CANDIDATES // 2 :]
        order = np.concatenate([head, tail[:: len(tail) // len(head) + 1]])
        colours, shares = self.colours[order].astype(np.float32), self.shares[order]
        need = np.where(shares >= COMMON, 1e9, shares**0.5)
        distances, chosen = np.full(len(order), 1e9), [0]
        while len(chosen) < MOST_ENTRIES:
            distances = np.minimum(distances, ((colours - colours[chosen[-1]]) ** 2).sum(axis=1))
            chosen.append(int((distances * need).argmax()))
        return self.colours[order[chosen]]

    def matches(self, palette: Bytes) -> tuple[Bytes, float]:
        """Return the nearest row of a palette for each colour, and the greatest distance to one."""
        rows, worst, entries = [], 0.0, palette.astype(np.float32)
        for first in range(0, len(self.colours), _BATCH):
            colours = self.colours[first : first + _BATCH].astype(np.float32)
            rows.append(((entries**2).sum(axis=1) - 2 * colours @ entries.T).argmin(axis=1))
            worst = max(worst, float(np.linalg.norm(colours - entries[rows[-1]], axis=1).max()))
        return np.concatenate(rows).astype(np.uint8), worst

    def picture_of(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return the picture with a value in place of each colour."""
        return np.repeat(values[self._of_run], self._lengths).reshape(self._shape)

    def quantised(self) -> tuple[Bytes, Bytes]:
        """Return the picture as indices, and their palette."""
        palette = self.palette()
        return self.picture_of(self.matches(palette)[0]), palette


def quantise(rgba: Bytes) -> tuple[Bytes, Bytes]:
    """Return palette indices, and the palette as RGBA rows. They are exact if one palette can be."""
    return Histogram(rgba).quantised()


class SteadyColours:
    """Limits each frame of a film to a palette's worth of colours, in a way that does not flicker.

    One palette serves for as long as it fits, so a colour is always shown as the same one. With
    `leaves_unchanged`, a pixel that does not change stays as it was even when another palette takes over,
    and only the pixels that change are of one palette.
    """

    def __init__(self, leaves_unchanged: bool) -> None:
        self._leaves_unchanged = leaves_unchanged
        self._palette: Bytes | None = None  # None while frames are exact
        self._allowed_error = 0.0
        self._before: tuple[Bytes, Bytes] | None = None  # the last frame, as given and as returned

    def exact(self, rgba: Bytes) -> Bytes:
        """Return, as it is, a frame that has few enough colours."""
        self._palette, self._before = None, (rgba, rgba)
        return rgba

    def limited(self, rgba: Bytes) -> Bytes:
        """Return the next frame as it is to be shown."""
        histogram = Histogram(rgba)
        # A film that hovers about the limit must not go back and forth.
        if histogram.fits and (self._palette is None or len(histogram.colours) < MOST_ENTRIES // 2):
            return self.exact(rgba)
        if self._palette is not None:
            rows, error = histogram.matches(self._palette)
        if self._palette is None or error > self._allowed_error:
            self._palette = histogram.palette()
            rows, error = histogram.matches(self._palette)
            self._allowed_error = 2 * max(error, UNSEEN_ERROR)
        packed = histogram.picture_of(as_numbers(self._palette)[rows])
        if self._before and self._leaves_unchanged:
            given, shown = self._before
            np.copyto(packed, as_numbers(shown), where=as_numbers(rgba) == as_numbers(given))
        self._before = rgba, packed.view(np.uint8).reshape(rgba.shape)
        return self._before[1]


def as_numbers(rgba: Bytes) -> NDArray[Any]:
    """Return each RGBA colour as one number, which is quicker to compare."""
    return np.ascontiguousarray(rgba).view(np.uint32)[..., 0]
