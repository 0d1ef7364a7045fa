"""The boards of a user's own simulation, kept on disk so that any of them can be shown again.

A generator can be read only once, and a step function may be random or slow. Planning, size budgets and the
window all go over a run more than once, so each board is asked for once and then read back from a file.
"""

import threading
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.errors import LifeanimError, reason_of
from lifeanim.life.limits import MAX_BOARD_CELLS

Board = NDArray[Any]  # the user's values, indexed [y, x]
StepFunction = Callable[[Any], Any]

MAX_RECORDING_BYTES = 16 * 10**9
MAX_BOARDS = 10_000_000
IN_MEMORY_BYTES = 4_000_000  # a shorter recording needs no file


class RunEnded(LifeanimError):
    """A generation past the last board was asked for."""


class Recording:
    """Takes boards from an iterator as they are needed, and checks and stores each. Threads may share it."""

    def __init__(self, boards: Iterable[object], label: str, step: StepFunction | None = None) -> None:
        """Take the first board. `label` names the run in errors, and `step` is any function that makes it."""
        self.label, self.step = label, step
        self.length: int | None = None  # the number of boards, once they have ended
        self.lowest, self.highest, self.whole = np.inf, -np.inf, True  # of the values so far
        self._boards = iter(boards)
        self._failure: LifeanimError | None = None
        self._file = SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (closed when this is collected)
        weakref.finalize(self, self._file.close)
        self._ends, self._dtypes = array("q", [0]), bytearray()
        self._lock = threading.RLock()
        if not self.has(0):
            raise LifeanimError(
                f"{label} has no boards. A generator can be used only once: if an earlier animation has used "
                "this one up, make a new one."
            )

    @classmethod
    def of_function(cls, first: Board, step: StepFunction) -> "Recording":
        """Return the endless run that `step` makes from a board."""
        return cls(_Stepper(first, step), f"The function {getattr(step, '__name__', 'given as rule')}", step)

    def has(self, generation: int) -> bool:
        """Return whether the run reaches a generation, taking boards up to it if need be."""
        if self.step and generation >= MAX_BOARDS:
            raise LifeanimError(f"A step function is run for at most {MAX_BOARDS:,} generations.")
        with self._lock:
            while len(self._dtypes) <= generation and self.length is None:
                self._take_next()
            return generation < len(self._dtypes)

    def as_given(self, values: Board) -> Board:
        """Return values in the type of the user's first board, if that holds them."""
        as_first = values.astype(self.dtype)
        return as_first if np.array_equal(as_first, values) else values

    def count(self) -> int:
        """Return the number of boards, taking all that are left."""
        self.has(MAX_BOARDS)
        assert self.length is not None
        return self.length

    def board(self, generation: int) -> Board:
        """Return a generation's values, read-only, in the smallest type that holds them exactly."""
        if not self.has(generation):
            raise RunEnded(f"The recorded run ends at generation {self.count() - 1:,}.")
        with self._lock:
            self._file.seek(start := self._ends[generation])
            data = self._file.read(self._ends[generation + 1] - start)
        dtype = np.dtype(chr(self._dtypes[generation]))
        if dtype.kind == "b":
            bits = np.unpackbits(np.frombuffer(data, np.uint8), count=self.shape[0] * self.shape[1])
            return bits.reshape(self.shape)
        return np.frombuffer(data, dtype).reshape(self.shape)

    def _take_next(self) -> None:
        """Store one more board, or note the end. A failure is final, or it would look like the end."""
        if self._failure:
            raise self._failure
        generation = len(self._dtypes)
        try:
            self._store(self._checked(self._next(generation), generation))
        except StopIteration:
            self.length = generation
        except LifeanimError as error:
            self._failure = error
            raise
        except BaseException:
            self._failure = LifeanimError(f"{self.label} was interrupted. Make the animation anew.")
            raise

    def _next(self, generation: int) -> object:
        """Return what the user's code gives next. Its exception stays attached, for its traceback."""
        try:
            return next(self._boards)
        except Exception as error:
            if isinstance(error, StopIteration) and not self.step:
                raise
            raise LifeanimError(
                f"{self.label} raised {type(error).__name__} while making generation {generation:,}: {error}"
            ) from error

    def _checked(self, given: object, generation: int) -> Board:
        """Return a board as an array, and refuse anything that cannot be drawn as this run's next."""
        where = f"{self.label}, generation {generation:,}"
        try:
            board = np.asarray(given)
        except ValueError:
            raise LifeanimError(f"{where}: The rows of the board differ in length.") from None
        if board.ndim != 2 or board.dtype.kind not in "biuf" or not board.size:
            found = f"an array of shape {board.shape} and type {board.dtype}" if board.ndim else repr(given)
            hint = " A step function must return the next board." if self.step and given is None else ""
            raise LifeanimError(f"{where}: A board is a 2-D array of numbers, not {found:.80}.{hint}")
        if board.size > MAX_BOARD_CELLS:
            raise LifeanimError(f"{where}: The board has more cells than the limit of {MAX_BOARD_CELLS:,}.")
        if not generation:
            self.shape, self.dtype = board.shape, board.dtype
        elif board.shape != self.shape:
            raise LifeanimError(
                f"{where}: The board has shape {board.shape}, but the first had {self.shape}. "
                "Pad or crop them all to one shape."
            )
        if board.dtype.kind == "f" and not np.isfinite(board).all():
            y, x = np.argwhere(~np.isfinite(board))[0]
            value = "NaN" if np.isnan(board[y, x]) else "infinite"
            raise LifeanimError(f"{where}: The cell at x={x}, y={y} is {value}. np.nan_to_num replaces such.")
        return board

    def _store(self, board: Board) -> None:
        """Append a board to the file. That copies it, so the caller may reuse the buffer."""
        lowest, highest = board.min().item(), board.max().item()
        whole = board.dtype.kind != "f" or bool((board == np.rint(board)).all())
        self.lowest, self.highest = min(self.lowest, lowest), max(self.highest, highest)
        self.whole &= whole
        if whole and lowest >= 0 and highest <= 255:
            board = board.astype(bool if highest <= 1 else np.uint8)
        board = board.astype(board.dtype.char, copy=False)  # in this machine's byte order
        data = (np.packbits(board) if board.dtype.kind == "b" else board).tobytes()
        if self._ends[-1] + len(data) > MAX_RECORDING_BYTES or len(self._dtypes) >= MAX_BOARDS:
            raise LifeanimError(
                f"{self.label} goes on past the limit of {MAX_BOARDS:,} boards or "
                f"{MAX_RECORDING_BYTES // 10**9} GB. Give a shorter length, such as frames=300."
            )
        try:
            self._file.seek(self._ends[-1])
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise LifeanimError(
                f"Cannot keep the boards in {gettempdir()}: {reason_of(error)}. Set TMPDIR to another folder."
            ) from None
        self._ends.append(self._ends[-1] + len(data))
        self._dtypes.append(ord(board.dtype.char))


class _Stepper(Iterator[object]):
    """Yields a board, and then what a step function makes of each in turn."""

    def __init__(self, first: Board, step: StepFunction) -> None:
        self._board, self._step, self._begun = np.array(first), step, False

    def __next__(self) -> object:
        if self._begun:
            self._board = self._step(self._board)
        self._begun = True
        return self._board
