"""GIF. Pillow does the LZW coding; the blocks around it are written here, so that frames can stream."""

import struct
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from imageio.core.request import Request
from PIL import Image, ImageFile

from lifeanim.export.plugins.base import EncodeSettings
from lifeanim.export.plugins.patches import Patch, PatchPlugin, plane_of
from lifeanim.life.box import Box
from lifeanim.render.colours.quantise import Histogram, SteadyColours
from lifeanim.render.frame import Frame, Pixels, RgbaFrame

HAS_TABLE, EIGHT_BITS_A_CHANNEL = 0x80, 0x70  # flags
LEAVE, RESTORE_BACKGROUND = 1, 2  # what becomes of a frame when the next is drawn
HALF_OPAQUE = 128  # a GIF has no partial alpha, so any fainter colour is clear
FEWEST_BITS = 2  # that LZW codes a pixel in
SAMPLED_ROWS = slice(None, None, 13)
CLEARING_MUST_SAVE = 0.95  # breaks with unchanged pixels cleared, over those without


class GifPlugin(PatchPlugin):
    """Writes a GIF. Each frame is coded in as few bits as its highest index needs."""

    ticks_per_second = 100
    shortest_delay = 2
    longest_delay = 65535
    _begun = False

    def __init__(self, request: Request, settings: EncodeSettings) -> None:
        super().__init__(request, settings)
        self._colours = SteadyColours(leaves_unchanged=not settings.transparent)

    def write_frame(self, frame: Frame) -> None:
        if self.settings.palette is None and not isinstance(frame, RgbaFrame):
            super().write(self._colours.exact(frame.rgba()))
        else:
            super().write_frame(frame)

    def write(self, ndimage: Any) -> None:
        super().write(ndimage if ndimage.ndim == 2 else self._colours.limited(ndimage))

    def begin(self, width: int, height: int) -> None:
        settings = self.settings
        flags, table = _colour_table(
            np.zeros((1, 4), np.uint8) if settings.palette is None else settings.palette
        )
        self.file.write(
            b"GIF89a" + struct.pack("<HHBBB", width, height, flags | EIGHT_BITS_A_CHANNEL, 0, 0) + table
        )
        if settings.plays != 1:
            repeats = (settings.plays or 1) - 1  # browsers count those after the first play, and 0 is forever
            self.file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", repeats, 0))
        if settings.comment:
            comment = settings.comment.encode("ascii")
            pieces = (comment[at : at + 255] for at in range(0, len(comment), 255))
            self.file.write(b"!\xfe" + b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0")

    def box_to_redraw(self, pixels: Pixels, beneath: Pixels) -> Box:
        """Return the box to redraw.

        With transparency that is the whole frame, since a pixel becomes clear again only by a wipe.
        """
        if self.settings.transparent:
            return Box(0, 0, pixels.shape[1], pixels.shape[0])
        return super().box_to_redraw(pixels, beneath)

    def compress(self, patch: Patch) -> bytes:
        """Return the clear index, the image's flags, any colour table of its own, and the coded pixels."""
        indices, palette, flags, table = patch.pixels, self.settings.palette, 0, b""
        unchanged = None
        if palette is None:
            histogram = Histogram(patch.pixels)
            if not histogram.fits and patch.beneath is not None:  # some are left from an earlier palette
                unchanged = plane_of(patch.pixels) == plane_of(patch.beneath)
                filler = patch.pixels[np.unravel_index(unchanged.argmin(), unchanged.shape)]
                histogram = Histogram(np.where(unchanged[..., None], filler, patch.pixels))
            indices, palette = histogram.quantised()
            flags, table = _colour_table(palette)
        clear = int(indices.max()) + 1  # the index that shows what lies beneath
        if self.settings.transparent:
            indices = (
                np.where(palette[:, 3] < HALF_OPAQUE, clear, np.arange(len(palette)))
                .astype(np.uint8)
                .take(indices)
            )
        elif unchanged is not None:
            indices[unchanged] = clear
        elif patch.beneath is not None:
            indices = _smaller_of(indices, patch.pixels, patch.beneath, clear)
        return bytes([clear, flags]) + table + _coded(indices, Path(self.file.name).parent)

    def put(self, box: Box, compressed: bytes, delay: int) -> None:
        disposal = RESTORE_BACKGROUND if self.settings.transparent else LEAVE
        # Pillow reads a file as RGBA if its first frame has a clear index, so only later ones do.
        has_clear = self.settings.transparent or self._begun
        self._begun = True
        control = b"!\xf9\x04" + struct.pack("<BHBB", disposal << 2 | has_clear, delay, compressed[0], 0)
        self.file.write(control + b"," + struct.pack("<4H", *box) + compressed[1:])

    def end(self) -> None:
        self.file.write(b";")


def _colour_table(palette: Pixels) -> tuple[int, bytes]:
    """Return the flags and the bytes of a table that holds a palette and a clear index."""
    bits = max(len(palette).bit_length(), FEWEST_BITS)
    return HAS_TABLE | bits - 1, palette[:, :3].tobytes().ljust(3 << bits, b"\0")


def _smaller_of(indices: Pixels, pixels: Pixels, beneath: Pixels, clear: int) -> Pixels:
    """Return the indices of some pixels, with the unchanged ones clear if that codes smaller.

    Clearing them hides a grid and whatever is still, but it breaks up plain runs.
    """

    def cleared(rows: slice) -> Pixels:
        # In place: fresh memory for each step would cost more than the steps.
        result = (plane_of(pixels[rows]) == plane_of(beneath[rows])).view(np.uint8)
        result *= clear
        return np.maximum(result, indices[rows], out=result)

    pays = _breaks(cleared(SAMPLED_ROWS)) < CLEARING_MUST_SAVE * _breaks(indices[SAMPLED_ROWS])
    return cleared(slice(None)) if pays else indices


def _breaks(pixels: Pixels) -> int:
    """Count the places where the colour changes along a row."""
    return int(np.count_nonzero(pixels[:, 1:] != pixels[:, :-1]))


def _coded(indices: Pixels, folder: Path) -> bytes:
    """Return pixels as LZW, between their code size and the block that ends them."""
    image, bits = Image.fromarray(indices), max(int(indices.max()).bit_length(), FEWEST_BITS)
    # Pillow lets other threads run only while it encodes to a real file. The output's folder has room.
    with TemporaryFile(dir=folder) as file:
        # These are what Pillow's manual gives to plugins. Its own GIF writer always takes eight bits.
        ImageFile._save(image, file, [ImageFile._Tile("gif", (0, 0, *image.size), 0, ("L", bits, 0))])
        file.seek(0)
        return bytes([bits]) + file.read() + b"\0"
