"""GIF. Pillow does the LZW coding; the blocks around it are written here, so that frames can stream."""

import struct
from tempfile import TemporaryFile

import numpy as np
from PIL import Image

from lifeanim.export.patches import Patch, PatchPlugin
from lifeanim.export.plugin import Pixels
from lifeanim.life.box import Box

CLEAR = 255  # the index that shows what lies beneath
FULL_TABLE = 0x87  # flags: a table of 256 colours follows
LEAVE, RESTORE_BACKGROUND = 1, 2


class GifPlugin(PatchPlugin):
    ticks_per_second = 100
    shortest_delay = 2
    longest_delay = 65535
    _begun = False

    def begin(self, width: int, height: int) -> None:
        film = self.film
        table = b"" if film.palette is None else film.palette[:, :3].tobytes()
        screen = struct.pack("<HHBBB", width, height, FULL_TABLE | 0x70, CLEAR if film.transparent else 0, 0)
        self.file.write(b"GIF89a" + screen + table.ljust(768, b"\0"))
        if film.plays != 1:
            # Browsers count the repeats after the first play.
            self.file.write(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", (film.plays or 1) - 1, 0))
        if film.recipe:
            comment = film.recipe.encode("ascii")
            pieces = (comment[at : at + 255] for at in range(0, len(comment), 255))
            self.file.write(b"!\xfe" + b"".join(bytes([len(piece)]) + piece for piece in pieces) + b"\0")

    def changed_box(self, pixels: Pixels, beneath: Pixels) -> Box:
        """A pixel can only become transparent again if the whole frame is wiped and redrawn."""
        if self.film.transparent:
            return Box(0, 0, pixels.shape[1], pixels.shape[0])
        return super().changed_box(pixels, beneath)

    def compress(self, patch: Patch) -> bytes:
        """The image descriptor's flags, a colour table if it has its own, and the coded pixels."""
        pixels, palette, table = patch.pixels, self.film.palette, b"\0"
        if palette is None:
            indices, colours = _quantised(pixels)
            table = bytes([FULL_TABLE]) + colours.ljust(768, b"\0")
            if self.film.transparent:
                indices = np.where(pixels[..., 3] < 128, np.uint8(CLEAR), indices)
        elif self.film.transparent:
            indices = (
                np.where(palette[:, 3] < 128, CLEAR, np.arange(len(palette))).astype(np.uint8).take(pixels)
            )
        elif patch.beneath is not None and _pays_to_mask(pixels[::13], patch.beneath[::13]):
            indices = _masked(pixels, patch.beneath)
        else:
            indices = pixels
        return table + _coded(indices)

    def put(self, box: Box, compressed: bytes, delay: int) -> None:
        disposal = RESTORE_BACKGROUND if self.film.transparent else LEAVE
        # Pillow reads a file as RGBA if its first frame has a clear index, so only later ones do.
        has_clear = self.film.transparent or self._begun
        self._begun = True
        control = b"!\xf9\x04" + struct.pack("<BHBB", disposal << 2 | has_clear, delay, CLEAR, 0)
        self.file.write(control + b"," + struct.pack("<4H", *box) + compressed)

    def end(self) -> None:
        self.file.write(b";")


def _masked(pixels: Pixels, beneath: Pixels) -> Pixels:
    return np.bitwise_or(pixels, -np.equal(pixels, beneath).view(np.uint8))


def _pays_to_mask(pixels: Pixels, beneath: Pixels) -> bool:
    """Clearing unchanged pixels hides a grid, but breaks up plain runs. Fewer breaks code smaller."""
    return _breaks(_masked(pixels, beneath)) < 0.8 * _breaks(pixels)


def _breaks(pixels: Pixels) -> int:
    return int(np.count_nonzero(pixels[:, 1:] != pixels[:, :-1]))


def _coded(indices: Pixels) -> bytes:
    image = Image.fromarray(indices)
    image.putpalette(bytes(768))
    # Pillow lets other threads run only while it encodes to a real file.
    with TemporaryFile() as file:
        image.save(file, "GIF", optimize=False, interlace=False)
        file.seek(0)
        still = file.read()
    header, table, descriptor = 13, 3 << (still[10] & 7) + 1, 10
    return still[header + table + descriptor : -1]


def _quantised(rgba: Pixels) -> tuple[Pixels, bytes]:
    """The 255 commonest colours stay exact, and any other takes the nearest of them."""
    packed = np.ascontiguousarray(rgba).view(np.uint32).ravel()
    run_starts = np.flatnonzero(np.diff(packed, prepend=~packed[:1]))
    lengths = np.diff(run_starts, append=len(packed))
    distinct, of_run = np.unique(packed[run_starts], return_inverse=True)
    if len(distinct) > 16 * CLEAR:  # a photograph or a gradient, whose commonest colours say little
        image = Image.fromarray(rgba).convert("RGB").quantize(CLEAR, dither=Image.Dither.NONE)
        return np.asarray(image), bytes(image.getpalette() or ())
    colours = distinct.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)
    kept = colours[np.argsort(-np.bincount(of_run, lengths), kind="stable")[:CLEAR]]
    nearest = ((colours[:, None] - kept) ** 2).sum(axis=2).argmin(axis=1).astype(np.uint8)
    return np.repeat(nearest[of_run], lengths).reshape(rgba.shape[:2]), kept.astype(np.uint8).tobytes()
