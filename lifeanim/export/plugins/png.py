"""PNG stills and APNG. Pillow's own APNG writer needs every frame at once, so frames are chunked here."""

import struct
import zlib
from fractions import Fraction
from typing import Any

import numpy as np
from PIL.PngImagePlugin import PngInfo, putchunk

from lifeanim.export.plugins.base import WriterPlugin
from lifeanim.export.plugins.patches import Patch, PatchPlugin
from lifeanim.life.box import Box
from lifeanim.recipes.embedded import PNG_KEY, with_checksum

INDEXED, TRUE_COLOUR_WITH_ALPHA = 3, 6


class PngPlugin(WriterPlugin):
    """Writes one PNG."""

    def write(self, ndimage: Any) -> None:
        image, info = self.settings.image(ndimage), PngInfo()
        if self.settings.comment:
            info.add_text(PNG_KEY, with_checksum(self.settings.comment, image))
        image.save(self.file, "PNG", pnginfo=info)


class ApngPlugin(PatchPlugin):
    """Writes an animated PNG."""

    ticks_per_second = 1000
    shortest_delay = 11
    longest_delay = 65535
    _sequence = 0
    _count = 0

    def begin(self, width: int, height: int) -> None:
        palette = self.settings.palette
        self.file.write(b"\x89PNG\r\n\x1a\n")
        kind = TRUE_COLOUR_WITH_ALPHA if palette is None else INDEXED
        putchunk(self.file, b"IHDR", struct.pack(">IIBBBBB", width, height, 8, kind, 0, 0, 0))
        self._control_at = self.file.tell()
        self._put_control()
        if palette is not None:
            putchunk(self.file, b"PLTE", palette[:, :3].tobytes())
            if self.settings.transparent:
                putchunk(self.file, b"tRNS", palette[:, 3].tobytes())
        if self.settings.comment:
            putchunk(self.file, b"tEXt", f"{PNG_KEY}\0{self.settings.comment}".encode("ascii"))

    def compress(self, patch: Patch) -> bytes:
        unfiltered_rows = np.pad(patch.pixels.reshape(patch.box.height, -1), ((0, 0), (1, 0)))
        return zlib.compress(unfiltered_rows.tobytes())

    def put(self, box: Box, compressed: bytes, delay: int) -> None:
        seconds = Fraction(delay, self.ticks_per_second).as_integer_ratio()
        putchunk(
            self.file, b"fcTL", self._numbered(), struct.pack(">4I2H2B", *box[2:], *box[:2], *seconds, 0, 0)
        )
        if self._count:
            putchunk(self.file, b"fdAT", self._numbered(), compressed)
        else:
            putchunk(self.file, b"IDAT", compressed)
        self._count += 1

    def end(self) -> None:
        putchunk(self.file, b"IEND")
        self.file.seek(self._control_at)
        self._put_control()

    def _put_control(self) -> None:
        """Write the number of frames and of plays."""
        putchunk(self.file, b"acTL", struct.pack(">II", self._count, self.settings.plays or 0))

    def _numbered(self) -> bytes:
        """Return the next chunk's sequence number."""
        self._sequence += 1
        return struct.pack(">I", self._sequence - 1)
