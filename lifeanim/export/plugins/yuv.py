"""Frames as BT.709 limited-range planes. FFmpeg's own conversion is BT.601 whatever the tags say."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lifeanim.render.frame import Pixels, without_repeated_rows

_LUMA = np.array([0.2126, 0.7152, 0.0722])
_FULL_RANGE = np.array([_LUMA, (np.eye(3)[2] - _LUMA) / 1.8556, (np.eye(3)[0] - _LUMA) / 1.5748])
MATRIX = _FULL_RANGE * np.array([[219], [224], [224]]) / 255
OFFSETS = np.array([16, 128, 128])


def padded_to_even(pixels: Pixels) -> Pixels:
    """Return a frame with even sides: padded with background if it is indexed, and else with its edge."""
    extra = [(0, side % 2) for side in pixels.shape[:2]] + [(0, 0)] * (pixels.ndim - 2)
    if not any(after for _, after in extra):
        return np.ascontiguousarray(pixels)
    return np.pad(pixels, extra, "constant" if pixels.ndim == 2 else "edge")


def planes_of_rgba(pixels: Pixels) -> list[Pixels]:
    """Return the Y, U and V planes of an RGBA frame."""
    matrix = tuple(np.column_stack([MATRIX, OFFSETS]).ravel().tolist())
    luma, *chromas = Image.fromarray(pixels).convert("RGB").convert("RGB", matrix).split()
    return [np.asarray(luma), *(np.asarray(chroma.reduce(2)) for chroma in chromas)]


def full_planes(pixels: Pixels, palette: Pixels | None) -> list[NDArray[np.uint16]]:
    """Return the Y, U, V and alpha planes of an indexed or an RGBA frame, in ten bits and at full size."""
    colours = pixels if palette is None else palette
    yuv = 4 * (colours[..., :3] @ MATRIX.T.astype(np.float32) + OFFSETS.astype(np.float32))
    channels = [*np.moveaxis(yuv, -1, 0), colours[..., 3] * np.float32(1023 / 255)]
    planes = [np.rint(channel).astype("<u2") for channel in channels]
    return planes if palette is None else [plane.take(pixels) for plane in planes]


class PalettePlanes:
    """Makes the Y, U and V planes of indexed frames.

    It looks pixels up two at a time, which also does half of the chroma averaging.
    """

    def __init__(self, palette: NDArray[np.uint8]) -> None:
        self.palette = palette
        yuv = np.zeros((256, 3), np.uint32)
        yuv[: len(palette)] = np.rint(palette[:, :3] @ MATRIX.T + OFFSETS)
        pairs = yuv[np.arange(1 << 16, dtype=np.uint16).view(np.uint8).reshape(-1, 2)]
        self._lumas = pairs[..., 0].astype(np.uint8).view(np.uint16).ravel()
        self._chroma_sums = (pairs[..., 1:].sum(axis=1) + 1).astype(np.uint16).view(np.uint32).ravel()

    def __call__(self, indices: Pixels) -> list[Pixels]:
        """Return the three planes of a frame whose sides are even."""
        distinct, row_of = without_repeated_rows(indices.view(np.uint16))
        distinct = distinct.astype(np.intp)
        luma = self._lumas.take(distinct, mode="wrap").take(row_of, axis=0).view(np.uint8)
        sums = self._chroma_sums.take(distinct, mode="wrap")
        upper, lower = row_of[::2], row_of[1::2]
        fresh = np.diff(upper + lower, prepend=-1) > 0
        means = (sums[upper[fresh]] + sums[lower[fresh]]).view(np.uint16) >> 2
        row_of = np.cumsum(fresh) - 1
        return [luma, *(means[:, plane::2].astype(np.uint8).take(row_of, axis=0) for plane in (0, 1))]
