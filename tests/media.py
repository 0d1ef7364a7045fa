"""Decodes what lifeanim wrote, with none of lifeanim's code."""

from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageSequence

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}


def timed_frames(path, mode="RGB"):
    """(pixels, milliseconds) for each stored frame."""
    if Path(path).suffix in (".mp4", ".webm"):
        with Path(path).open("rb") as file, av.open(file) as video:
            delay = float(1000 / video.streams.video[0].average_rate)
            return [(_rgb_by_bt709(frame), delay) for frame in video.decode(video=0)]
    with Image.open(path) as image:
        return [
            (np.asarray(frame.convert(mode)), frame.info.get("duration"))
            for frame in ImageSequence.Iterator(image)
        ]


def frames(path, mode="RGB"):
    return [pixels for pixels, _ in timed_frames(path, mode)]


def frames_at(path, fps, mode="RGB"):
    """What is on screen in the middle of each frame's time: equal frames may have been merged."""
    pictures, delays = zip(*timed_frames(path, mode), strict=True)
    ends = np.cumsum(delays) / 1000
    times = (np.arange(round(ends[-1] * fps)) + 0.5) / fps
    return [pictures[index] for index in np.searchsorted(ends, times)]


def live_cells(pixels, cell=1, left=0, top=0):
    """The cells that are bright at their centres."""
    ys, xs = np.nonzero(pixels[cell // 2 :: cell, cell // 2 :: cell, 1] > 127)
    return set(zip((xs + left).tolist(), (ys + top).tolist(), strict=True))


def cells_of(grid):
    ys, xs = np.nonzero(grid)
    return set(zip(xs.tolist(), ys.tolist(), strict=True))


def normalised(cells):
    left, top = min(x for x, _ in cells), min(y for _, y in cells)
    return {(x - left, y - top) for x, y in cells}


def _rgb_by_bt709(frame):
    planes = frame.to_ndarray(format="yuv420p").astype(float)
    luma = (planes[: frame.height] - 16) * 255 / 219
    chroma = (planes[frame.height :].reshape(2, frame.height // 2, -1) - 128) * 255 / 224
    blue, red = chroma.repeat(2, axis=1).repeat(2, axis=2)
    rgb = np.dstack([luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue])
    return np.clip(np.rint(rgb), 0, 255).astype(np.uint8)
