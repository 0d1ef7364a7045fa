"""GIF. Pillow does the LZW coding; the blocks around it are written here, so that frames can stream."""

import struct
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from PIL import Image

from lifeanim.export.patches import Patch, PatchPlugin
from lifeanim.life.box import Box
from lifeanim.render.frame import Pixels
from lifeanim.render.quantise import quantise

CLEAR = 255  # the index that shows what lies beneath
FULL_TABLE = 0x87  # flags: a table of 256 colours follows
LEAVE, RESTORE_BACKGROUND = 1, 2


class GifPlugin(PatchPlugin):
    """Writes a GIF."""

    ticks_per_second = 100
    shortest_delay = 2
    longest_delay = 65535
    _begun = False

    def begin(self, width: int, height: int) -> None:
        settings = self.settings
        table = b"" if settings.palette is None else settings.palette[:, :3].tobytes()
        screen = struct.pack(
            "<HHBBB", width, height, FULL_TABLE | 0x70, CLEAR if settings.transparent else 0, 0
        )
        self.file.write(b"GIF89a" + screen + table.ljust(768, b"\0"))
        if settings.plays != 1:
            # Browsers count the repeats after the first play.
            self.file.write(
                b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", (settings.plays or 1) - 1, 0)
            )
        if settings.comment:
            comment = settings.comment.encode("ascii")
            pieces = (comment[at : at + 255] for at in range(0, len(comment), 255))
            self.file.write(b"!\xfe" + b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0")

    def changed_box(self, pixels: Pixels, beneath: Pixels) -> Box:
        """Return the box to redraw.

        With transparency that is the whole frame, since a pixel becomes clear again only by a wipe.
        """
        if self.settings.transparent:
            return Box(0, 0, pixels.shape[1], pixels.shape[0])
        return super().changed_box(pixels, beneath)

    def compress(self, patch: Patch) -> bytes:
        """Return the image descriptor's flags, a colour table if it has its own, and the coded pixels."""
        pixels, palette, table = patch.pixels, self.settings.palette, b"\0"
        if palette is None:
            indices, colours = quantise(pixels)
            table = bytes([FULL_TABLE]) + colours[:, :3].tobytes().ljust(768, b"\0")
            if self.settings.transparent:
                indices = np.where(pixels[..., 3] < 128, np.uint8(CLEAR), indices)
        elif self.settings.transparent:
            indices = (
                np.where(palette[:, 3] < 128, CLEAR, np.arange(len(palette))).astype(np.uint8).take(pixels)
            )
        elif patch.beneath is not None and _pays_to_mask(pixels[::13], patch.beneath[::13]):
            indices = _masked(pixels, patch.beneath)
        else:
            indices = pixels
        return table + _coded(indices, Path(self.file.name).parent)

    def put(self, box: Box, compressed: bytes, delay: int) -> None:
        disposal = RESTORE_BACKGROUND if self.settings.transparent else LEAVE
        # Pillow reads a file as RGBA if its first frame has a clear index, so only later ones do.
        has_clear = self.settings.transparent or self._begun
        self._begun = True
        control = b"!\xf9\x04" + struct.pack("<BHBB", disposal << 2 | has_clear, delay, CLEAR, 0)
        self.file.write(control + b"," + struct.pack("<4H", *box) + compressed)

    def end(self) -> None:
        self.file.write(b";")


def _masked(pixels: Pixels, beneath: Pixels) -> Pixels:
    """Return the pixels with those that have not changed made clear."""
    return np.bitwise_or(pixels, -np.equal(pixels, beneath).view(np.uint8))


def _pays_to_mask(pixels: Pixels, beneath: Pixels) -> bool:
    """Return whether clearing unchanged pixels codes smaller. It hides a grid, but breaks up plain runs."""
    return _breaks(_masked(pixels, beneath)) < 0.8 * _breaks(pixels)


def _breaks(pixels: Pixels) -> int:
    """Count the places where the colour changes along a row."""
    return int(np.count_nonzero(pixels[:, 1:] != pixels[:, :-1]))


def _coded(indices: Pixels, folder: Path) -> bytes:
    """Return pixels as LZW, cut from a GIF that Pillow writes."""
    image = Image.fromarray(indices)
    image.putpalette(bytes(768))
    # Pillow lets other threads run only while it encodes to a real file. The output's folder has room.
    with TemporaryFile(dir=folder) as file:
        image.save(file, "GIF", optimize=False, interlace=False)
        file.seek(0)
        still = file.read()
    header, table, descriptor = 13, 3 << (still[10] & 7) + 1, 10
    return still[header + table + descriptor : -1]
