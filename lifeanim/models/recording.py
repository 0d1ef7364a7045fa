"""A model's run, kept so that any generation can be shown again without running the model again.

A generator can be read only once, and a step function may be random or slow, but planning, size budgets,
other themes and the window all go over a run many times.
"""

import copy
import threading
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np

from lifeanim.errors import LifeanimError
from lifeanim.models.board import CheckedBoard, read_board
from lifeanim.models.model import Model, users_error
from lifeanim.models.seeding import RandomStates
from lifeanim.models.statistics import Columns, FieldStatistics, count_values
from lifeanim.models.store import BoardStore

MAX_BOARDS = 10_000_000
KEPT_ANYWAY = 16_000_000  # bytes of boards: so little is not worth running a model again for


class Recording:
    """Takes boards from a model as they are needed, and measures and stores them. Threads may share it."""

    def __init__(self, model: Model) -> None:
        """Take the first board."""
        self.model = model
        self.count = 0  # of the boards so far
        self.has_ended = False
        self.fields: dict[str, FieldStatistics] = defaultdict(FieldStatistics)
        self.agent_numbers, self.agent_names = FieldStatistics(), Columns()
        self.values = Columns(missing=np.nan)
        self.fractional_values = set[str]()  # the names of those that have not always been integers
        self._store, self._lock = BoardStore(), threading.RLock()
        self._first_states = RandomStates(model.seed)
        self._run = _Pass(model, None if model.seed is None else copy.copy(self._first_states))
        self._rerun: _Pass | None = None
        self._failure: LifeanimError | None = None
        if self.reach(0) < 0:
            raise LifeanimError(
                f"{model.label} has no boards. A generator can be used only once: if an earlier animation "
                "has used this one up, make a new one."
            )

    def reach(self, generation: int, shown: Container[int] | None = None) -> int:
        """Record as far as a generation and return it, or return the last one if the run ends sooner.

        If the model can be repeated, boards that are not `shown` may be measured and dropped.
        """
        with self._lock:
            if self.count <= generation and not self.has_ended:
                if generation >= MAX_BOARDS and not self.model.patience:
                    raise _too_long(self.model)
                with self._run.seeded():
                    while self.count <= generation and not self.has_ended:
                        self._record_next(shown)
            return min(generation, self.count - 1)

    @property
    def stored_bytes(self) -> int:
        """The size of the boards that are kept."""
        return self._store.size

    @property
    def has_changed(self) -> bool:
        """Whether any board so far differs from the first, or may do."""
        return self._store.distinct_count > 1 or not all(map(self._store.__contains__, range(self.count)))

    def board(self, generation: int) -> CheckedBoard:
        """Return the board of a generation that has been reached."""
        with self._lock:
            self._make_sure_of(generation)
            return self._store.get(generation)

    def digest(self, generation: int) -> bytes:
        """Return a fingerprint that equal boards share."""
        with self._lock:
            self._make_sure_of(generation)
            return self._store.digest(generation)

    def _record_next(self, shown: Container[int] | None) -> None:
        """Record one more board, or note the end. A failure is final, or it would look like the end."""
        if self._failure:
            raise self._failure
        try:
            if not (taken := self._run.next_board()):
                self.has_ended = True
            elif self.count == MAX_BOARDS:
                raise _too_long(self.model)
            else:
                self._note(*taken)
                has_room = bool(shown) and self.stored_bytes < KEPT_ANYWAY
                if shown is None or self.count in shown or has_room or not self.model.repeatable:
                    self._store.put(self.count, taken[0])
                self.count += 1
        except BaseException as error:
            interrupted = LifeanimError(f"{self.model.label} was interrupted. Make the animation anew.")
            self._failure = error if isinstance(error, LifeanimError) else interrupted
            raise

    def _note(self, board: CheckedBoard, values: dict[str, float]) -> None:
        """Measure the next board, and refuse one that is not of the first one's shape."""
        if not self.count:
            self.shapes = board.shapes
        if board.shapes != self.shapes:
            now, first = (shapes.get("", shapes) for shapes in (board.shapes, self.shapes))
            raise LifeanimError(
                f"{self.model.label}, generation {self.count:,}: The board has shape {now}, but the first "
                f"had {first}. Pad or crop them all to one shape."
            )
        for name, field in board.fields.items():
            self.fields[name].add_field(field)
        if len(states := board.agent_states):
            states = states[np.isfinite(board.agents).all(axis=1)]
        are_names = states.dtype.kind == "U"
        self.agent_names.append(count_values(states) if are_names else {})
        self.agent_numbers.add(states[:0] if are_names else states)
        self.values.append(values)
        self.fractional_values.update(name for name, value in values.items() if isinstance(value, float))

    def _make_sure_of(self, generation: int) -> None:
        """Store a board that was dropped, by running the model again from its seed."""
        if generation in self._store:
            return
        rerun, self._rerun = self._rerun, None  # one that fails is not used again
        if not rerun or rerun.generation > generation:
            rerun = _Pass(self.model, copy.copy(self._first_states))
        with rerun.seeded():
            taken = rerun.next_board()
            while taken and rerun.generation <= generation:
                taken = rerun.next_board()
        if not (taken and self._is_as_recorded(taken[0], generation)):
            raise LifeanimError(
                f"{self.model.label} gave other boards when it was run again for generation {generation:,}. "
                "Give it a parameter named rng, and take all its random numbers from that."
            )
        self._store.put(generation, taken[0])
        self._rerun = rerun

    def _is_as_recorded(self, board: CheckedBoard, generation: int) -> bool:
        """Return whether a board has the means that were recorded for a generation."""
        for name, field in board.fields.items():
            (again := FieldStatistics()).add_field(field)
            if not np.allclose(
                again.means(range(1)), self.fields[name].means(range(generation, generation + 1)), 1e-9, 0
            ):
                return False
        return True


@dataclass(frozen=True, eq=False)
class RecordedBoard:
    """One generation of a recording. As a source, it gives the run from there on."""

    recording: Recording
    generation: int


class _Pass:
    """One pass through a model's boards."""

    def __init__(self, model: Model, states: RandomStates | None) -> None:
        self.generation = 0  # of the next board
        self._model, self._states = model, states
        self._boards: Iterator[object] | None = None

    def seeded(self) -> AbstractContextManager[None]:
        """Return the context in which to ask for boards."""
        return self._states.in_use() if self._states else nullcontext()

    def next_board(self) -> tuple[CheckedBoard, dict[str, float]] | None:
        """Return the next board and its values, or None at the end. The user's exception stays attached."""
        label, end = self._model.label, object()
        try:
            self._boards = self._boards or self._model.boards()
            given = next(self._boards, end)
        except LifeanimError:
            raise
        except (Exception, SystemExit) as error:
            raise users_error(label, f"while making generation {self.generation:,}", error) from error
        if given is end:
            return None
        try:
            taken = read_board(given)
        except LifeanimError as error:  # `naming` would cost a tenth of a small model's step
            raise LifeanimError(f"{label}, generation {self.generation:,}: {error}") from None
        self.generation += 1
        return taken


def _too_long(model: Model) -> LifeanimError:
    """Return the error for a run with too many boards."""
    return LifeanimError(
        f"{model.label} would go on past the limit of {MAX_BOARDS:,} boards. Give a shorter length."
    )
