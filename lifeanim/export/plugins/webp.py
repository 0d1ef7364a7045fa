"""Lossless animated WebP: Pillow codes each changed box as a still, and they are chunked here."""

import html
import io
import struct

from lifeanim.export.plugins.patches import Patch, PatchPlugin
from lifeanim.life.box import Box

HAS_ANIMATION, HAS_XMP, HAS_ALPHA = 0x02, 0x04, 0x10
REPLACES = 0x02  # a frame is not blended with what lies beneath
XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:source>{}</dc:source>'
    "</rdf:Description></rdf:RDF></x:xmpmeta>"
)


class WebpPlugin(PatchPlugin):
    """Writes an animated WebP."""

    ticks_per_second = 1000
    shortest_delay = 11
    longest_delay = 2**24 - 1
    corner_multiple = 2

    def begin(self, width: int, height: int) -> None:
        settings = self.settings
        flags = HAS_ANIMATION | HAS_XMP * bool(settings.comment) | HAS_ALPHA * settings.transparent
        self.file.write(b"RIFF\0\0\0\0WEBP")
        self._chunk(b"VP8X", struct.pack("<I", flags) + _three_bytes(width - 1, height - 1))
        self._chunk(b"ANIM", struct.pack("<IH", 0, settings.plays or 0))

    def compress(self, patch: Patch) -> bytes:
        still = io.BytesIO()
        image = self.settings.image(patch.pixels).convert("RGBA" if self.settings.transparent else "RGB")
        image.save(still, "WEBP", lossless=True, exact=True, quality=40, method=2)
        return still.getvalue()[12:]  # its one VP8L chunk

    def put(self, box: Box, compressed: bytes, delay: int) -> None:
        place = _three_bytes(box.x // 2, box.y // 2, box.width - 1, box.height - 1, delay)
        self._chunk(b"ANMF", place + bytes([REPLACES]) + compressed)

    def end(self) -> None:
        if self.settings.comment:
            self._chunk(b"XMP ", XMP.format(html.escape(self.settings.comment, quote=False)).encode("ascii"))
        length = self.file.tell() - 8
        if length >= 2**32:
            raise OSError("a WebP file ends at 4 GB")
        self.file.seek(4)
        self.file.write(struct.pack("<I", length))

    def _chunk(self, name: bytes, payload: bytes) -> None:
        """Write a RIFF chunk."""
        self.file.write(name + struct.pack("<I", len(payload)) + payload + bytes(len(payload) % 2))


def _three_bytes(*values: int) -> bytes:
    """Return each value as a 24-bit number."""
    return b"".join(value.to_bytes(3, "little") for value in values)
