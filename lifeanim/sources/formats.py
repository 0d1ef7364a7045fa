"""Telling a file's format from its content."""

import io

from lifeanim.sources import arrays, rle
from lifeanim.sources.reading import Reading

PATTERN_SUFFIXES = (".rle", ".npy")


def read(data: bytes, size: tuple[int, int] | None) -> Reading:
    if data.startswith(arrays.NPY_MAGIC):
        return arrays.read_npy(data)
    return rle.read(io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read())
