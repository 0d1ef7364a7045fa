"""Keeps boards in a temporary file, so that memory stays flat however long a run is."""

import pickle
import weakref
from array import array
from hashlib import blake2b
from tempfile import SpooledTemporaryFile, gettempdir

import numpy as np

from lifeanim.errors import LifeanimError, reason_of
from lifeanim.models.board import Array, CheckedBoard

MAX_STORED_BYTES = 16 * 10**9
IN_MEMORY_BYTES = 4_000_000  # a shorter run needs no file


class BoardStore:
    """The boards of some generations. One that is the same as the last takes no room."""

    def __init__(self) -> None:
        self.size = self.distinct_count = 0  # bytes, and boards
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (closed when this is collected)
        weakref.finalize(self, self._file.close)
        self._starts, self._lengths = array("q"), array("q")  # by generation; a length of 0 is no board
        self._last_written = b""

    def __contains__(self, generation: int) -> bool:
        return generation < len(self._lengths) and self._lengths[generation] > 0

    def put(self, generation: int, board: CheckedBoard) -> None:
        """Store a board. That copies it, so the model may reuse its arrays."""
        fields = {name: field._replace(cells=_packed(field.cells)) for name, field in board.fields.items()}
        data = pickle.dumps((board._replace(fields=fields), board.shapes))
        if data != self._last_written:
            self._append(data)
        for column, entry in ((self._starts, self.size - len(data)), (self._lengths, len(data))):
            column.extend([0] * (generation + 1 - len(column)))
            column[generation] = entry

    def get(self, generation: int) -> CheckedBoard:
        """Return a board that was stored."""
        board, shapes = pickle.loads(self._read(generation))
        for name, field in board.fields.items():
            if field.cells.ndim == 0:
                bits = np.unpackbits(np.frombuffer(field.cells.data, np.uint8), count=np.prod(shapes[name]))
                board.fields[name] = field._replace(cells=bits.reshape(shapes[name]))
        return board

    def digest(self, generation: int) -> bytes:
        """Return a fingerprint that equal boards share, whatever types they were given in."""
        board, digest = self.get(generation), blake2b(digest_size=16)
        for part in (*(field.cells for field in board.fields.values()), board.agents, board.agent_states):
            digest.update(part.tobytes())
        return digest.digest()

    def _append(self, data: bytes) -> None:
        """Write at the end of the file."""
        if self.size + len(data) > MAX_STORED_BYTES:
            raise LifeanimError(
                f"The run is past the limit of {MAX_STORED_BYTES // 10**9} GB of boards. "
                "Give a shorter length, such as frames=300."
            )
        try:
            self._file.seek(self.size)
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise LifeanimError(
                f"Cannot keep the boards in {gettempdir()}: {reason_of(error)}. Set TMPDIR to another folder."
            ) from None
        self.size, self._last_written = self.size + len(data), data
        self.distinct_count += 1

    def _read(self, generation: int) -> bytes:
        """Return what was written for a generation."""
        self._file.seek(self._starts[generation])
        return self._file.read(self._lengths[generation])


def _packed(cells: Array) -> Array:
    """Return zeros and ones at eight to a byte, as an array of no dimensions, and other cells as they are."""
    is_binary = cells.dtype == np.uint8 and cells.max() <= 1
    return np.array(np.void(np.packbits(cells).tobytes())) if is_binary else cells
