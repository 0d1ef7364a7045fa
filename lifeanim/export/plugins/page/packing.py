"""Packs frames as the patches that `film.js` paints.

A group is a colour table and a run of patches, deflated together. Its first patch covers the whole picture,
so a seek reads one group.

A patch is the box that changed, without the rows and columns that repeat the one before. It holds, all
little-endian, and padded to a multiple of four bytes:

    HEADER        its frame, its generation or -1, its box, its rows and columns, and whether it is an XOR
    uint16[rows]  how many rows of the picture each row stands for, and then the same for the columns
    pixels        palette indices or RGBA, which replace those beneath or are XORed with them
"""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.life.box import Box

HEADER = struct.Struct("<Iq8H")
XOR_MUST_SAVE = 0.6  # of the changes of colour along rows, since those of an XOR compress less well
SAMPLED_ROWS = slice(None, None, 13)

Plane = NDArray[Any]  # one number for each pixel


def colour_table(palette: NDArray[np.uint8] | None) -> bytes:
    """Return what a group begins with: the number of colours and their RGBA, or 0 if its pixels are RGBA."""
    return bytes(4) if palette is None else struct.pack("<I", len(palette)) + palette.tobytes()


def packed(frame: int, generation: int | None, box: Box, pixels: Plane, beneath: Plane | None) -> bytes:
    """Return the patch of a box's pixels, and of those that they cover unless it begins a group."""
    is_xor = beneath is not None and _xor_pays(pixels[SAMPLED_ROWS], beneath[SAMPLED_ROWS])
    if is_xor:
        pixels = pixels ^ beneath
    rows = _starts_of_runs((pixels[1:] != pixels[:-1]).any(axis=1))
    pixels = pixels[rows]
    columns = _starts_of_runs((pixels[:, 1:] != pixels[:, :-1]).any(axis=0))
    lengths = np.concatenate([np.diff(rows, append=box.height), np.diff(columns, append=box.width)])
    return b"".join(
        [
            _header(frame, generation, box, len(rows), len(columns), is_xor),
            _padded(lengths.astype("<u2").tobytes()),
            _padded(pixels.take(columns, axis=1).tobytes()),
        ]
    )


def unchanged(frame: int, generation: int | None) -> bytes:
    """Return the patch of a frame in which only the generation changes."""
    return _header(frame, generation, Box(0, 0, 0, 0), 0, 0, False)


def _header(frame: int, generation: int | None, box: Box, rows: int, columns: int, is_xor: bool) -> bytes:
    """Return what a patch begins with."""
    return HEADER.pack(frame, -1 if generation is None else generation, *box, rows, columns, is_xor, 0)


def _xor_pays(pixels: Plane, beneath: Plane) -> bool:
    """Return whether so much is still, such as a grid or ash, that the changes alone are simpler."""
    plain, changes = (np.count_nonzero(one[:, 1:] != one[:, :-1]) for one in (pixels, pixels ^ beneath))
    return bool(changes < XOR_MUST_SAVE * plain)


def _starts_of_runs(differs_from_previous: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Return the numbers of the first line, and of each that differs from the one before."""
    return np.concatenate([[0], np.flatnonzero(differs_from_previous) + 1])


def _padded(data: bytes) -> bytes:
    """Return data at a length that keeps JavaScript's typed arrays aligned."""
    return data + bytes(-len(data) % 4)
