"""One palette for pictures that each have their own."""

from collections.abc import Iterable

import numpy as np

from lifeanim.render.colours.palette import MOST_ENTRIES
from lifeanim.render.frame import Frame, Pixels


def merged_palette(palettes: Iterable[Pixels | None]) -> Pixels | None:
    """Return the first palette and whatever the others add to it, or None if no one palette can hold them."""
    colours: list[int] = []
    for palette in palettes:
        if palette is None:
            return None
        own = _packed(palette)
        colours += [colour for colour in dict.fromkeys(own) if colour not in colours] if colours else own
        if len(colours) > MOST_ENTRIES:
            return None
    return np.array(colours, np.uint32).view(np.uint8).reshape(-1, 4)


def indices_in(palette: Pixels, frame: Frame) -> Pixels:
    """Return a frame as indices into a palette that has all of its colours."""
    if np.array_equal(palette[: len(frame.palette)], frame.palette):
        return frame.indices
    index_of = {colour: index for index, colour in enumerate(_packed(palette))}
    table = bytes(index_of[colour] for colour in _packed(frame.palette)).ljust(256)
    return np.frombuffer(frame.indices.tobytes().translate(table), np.uint8).reshape(frame.indices.shape)


def _packed(palette: Pixels) -> list[int]:
    """Return each colour as one number."""
    return np.ascontiguousarray(palette).view(np.uint32).ravel().tolist()
