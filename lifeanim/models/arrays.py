"""Runs that are held in arrays: in memory, or in a .npy or .npz file."""

import io
import logging
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lifeanim.errors import LifeanimError, ParseError, UsageError, reason_of
from lifeanim.models.board import MAX_FIELDS, ONLY_FIELD, Array, Board
from lifeanim.sources.files import SIGNATURE_REACH, FileContent, signature, unpacked
from lifeanim.sources.formats.arrays import NPY_MAGIC
from lifeanim.sources.parsing.checks import MAX_FILE_BYTES

log = logging.getLogger("lifeanim")

MAX_NPZ_BYTES = 4 * 10**9  # unpacked, since unlike a .npy it has to fit in memory
_REASONS = {  # numpy's words for a fault, and ours
    "[Oo]bject": "it holds Python objects, which could run code. Save only numbers, in boards of one shape",
    "mmap length|EOF|not a zip": "the file is cut short",
    "same shape": "it holds several arrays of different shapes. Save each on its own",
}
_ZIP_MAGIC = b"PK\x03\x04"


class ArrayFile(NamedTuple):
    """The arrays of a file."""

    arrays: Array | dict[str, Array]
    label: str
    path: Path | None


def read_array_file(source: object) -> ArrayFile | None:
    """Return the arrays in a .npy or .npz, or None if a source is neither. A plain .npy is only mapped."""
    file: Any
    if isinstance(source, FileContent):
        file, label, path, start = io.BytesIO(source.data), source.label, source.path, source.data
    elif isinstance(source, str | os.PathLike) and os.path.isfile(file := os.path.expanduser(source)):  # noqa: PTH111, PTH113 (these take any text)
        label, path = os.fsdecode(source), Path(file).absolute()
        try:
            with path.open("rb") as opened:
                start = opened.read(SIGNATURE_REACH)
        except OSError:
            return None  # the reader of patterns reports it
    else:
        return None
    if not (kind := signature(start)).startswith((NPY_MAGIC, _ZIP_MAGIC)):
        return None
    try:
        if not start.startswith(kind):
            with file if isinstance(file, io.BytesIO) else Path(file).open("rb") as packed:
                file = io.BytesIO(unpacked(packed.read(MAX_FILE_BYTES + 1)))
        if kind.startswith(NPY_MAGIC):
            return ArrayFile(_read_npy(file), label, path)
        if arrays := _read_npz(file):
            return ArrayFile(next(iter(arrays.values())) if len(arrays) == 1 else arrays, label, path)
    except ParseError as error:
        raise error.within(label) from None
    except (OSError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        reason = next(
            (ours for theirs, ours in _REASONS.items() if re.search(theirs, str(error))), reason_of(error)
        )
        raise LifeanimError(f"{label}: Cannot read this array: {reason}.") from None
    return None


def boards_in(arrays: Any, time_axis: int | None, label: str) -> Iterator[Board]:
    """Yield the boards of an array, or of a dict of them, in which any 1-D arrays are named values."""
    named = arrays if isinstance(arrays, Mapping) else {ONLY_FIELD: arrays}
    named = {name: np.asanyarray(array) for name, array in named.items()}
    fields = {name: array for name, array in named.items() if array.ndim > 1}
    values = {name: array for name, array in named.items() if array.ndim == 1 and array.dtype.kind in "biuf"}
    values.pop("generation", None)
    if not fields:
        raise UsageError(f"{label}: A run has an axis for time and at least one more.")
    if time_axis is None and all(array.ndim == 2 for array in fields.values()):
        are_generations = len(fields) > MAX_FIELDS or all(isinstance(name, int) for name in fields)
        if are_generations:
            yield from map(Board, fields.values())
        else:
            yield Board(fields if len(fields) > 1 else fields.popitem()[1])
        return
    runs = [array.shape for array in fields.values() if array.ndim == 3 and -3 <= (time_axis or 0) < 3]
    board_shapes = [tuple(np.delete(shape, time_axis or 0)) for shape in runs]
    still = {name: array for name, array in fields.items() if array.shape in board_shapes}  # such as a mask
    fields = {name: array for name, array in fields.items() if name not in still}
    for name, array in fields.items():
        if not -array.ndim <= (time_axis or 0) < array.ndim:
            raise UsageError(f"time_axis is {time_axis}, but the array has {array.ndim} axes.")
        if time_axis is None and _has_time_last(array):
            log.warning(
                "%s is taken as %d boards of %dx%d cells, but time looks like its last axis. If it is, give "
                "time_axis=-1; if not, time_axis=0. One colour image goes in a list.",
                label, array.shape[0], array.shape[2], array.shape[1],
            )  # fmt: skip
        fields[name] = np.moveaxis(array, time_axis or 0, 0)
    lengths = {name: len(array) for name, array in fields.items()}
    if len(set(lengths.values())) > 1:
        raise LifeanimError(f"{label}: Its arrays differ in their number of generations: {lengths}.")
    if not (length := max(lengths.values())):
        raise LifeanimError(f"{label} has no boards: its axis of time has length 0.")
    for generation in range(length):
        cells = {name: array[generation] for name, array in fields.items()} | still
        numbers = {name: array[generation] for name, array in values.items() if len(array) == length}
        yield Board(cells if len(cells) > 1 else cells.popitem()[1], values=numbers)


def _read_npy(file: str | io.BytesIO) -> Array:
    """Return the array of a .npy, or its arrays stacked if `np.save` was called again on the open file."""
    with Path(file).open("rb") if isinstance(file, str) else file as opened:
        arrays = [np.load(file, "r" if isinstance(file, str) else None)]
        if isinstance(arrays[0], np.memmap):
            opened.seek(arrays[0].offset + arrays[0].nbytes)
        while opened.read(len(NPY_MAGIC)) == NPY_MAGIC:
            opened.seek(-len(NPY_MAGIC), os.SEEK_CUR)
            arrays.append(np.load(opened))
    return np.stack(arrays) if arrays[1:] else np.asanyarray(arrays[0])


def _read_npz(file: Any) -> dict[str, Array]:
    """Return the arrays of a zip file, without unpacking one that is past the limit."""
    with np.load(file) as archive:
        members = [member for member in archive.zip.infolist() if member.filename.endswith(".npy")]
        if sum(member.file_size for member in members) > MAX_NPZ_BYTES:
            raise ValueError(f"it is past the limit of {MAX_NPZ_BYTES // 10**9} GB. Save it as .npy")
        return {member.filename.removesuffix(".npy"): archive[member.filename] for member in members}


def _has_time_last(array: Array) -> bool:
    """Return whether a 3-D array looks like [y, x, t]: its first two axes are alike, and the last is not."""
    if array.ndim != 3 or min(array.shape) < 3 or array.dtype.kind not in "biuf":
        return False
    first, second, last = array.shape
    if 8 <= first == second != last or (last in (3, 4) and second > 4 * last):
        return True
    middle = np.asarray(
        array[tuple(slice(max(side // 2 - 32, 0), side // 2 + 32) for side in array.shape)], float
    )
    down, across, along = (np.abs(np.diff(middle, axis=axis)).mean() for axis in range(3))
    return (
        min(array.shape) >= 8
        and 0 < 2 * along < min(down, across)
        and max(down, across) < 1.25 * min(down, across)
    )
