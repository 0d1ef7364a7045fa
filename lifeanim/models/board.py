"""One generation of a model: what the user may give, and the checked form in which it is kept."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifeanim.errors import LifeanimError
from lifeanim.life.limits import MAX_BOARD_CELLS

Array = NDArray[Any]
MAX_FIELDS = 8
ONLY_FIELD = ""  # the name of the field of a board that is one array
_NO_AGENTS = np.empty((0, 2)), np.empty(0, np.uint8)


@dataclass(frozen=True, eq=False)
class Board:
    """One generation of a model, with more than its cells.

    Parameters
    ----------
    cells
        An array, or a tuple or dict of arrays.
    agents
        An (x, y) for each agent, whole or not. (3, 2) is the middle of that cell, and NaN is nowhere.
    agent_states
        A number or a name for each agent, which picks its colour.
    values
        Numbers by name, for curves, text and tables.

    Examples
    --------
    >>> lifeanim.Board([[0, 1], [1, 0]], agents=[(0.5, 1)], values={"energy": 4.2})
    """

    cells: Any
    agents: ArrayLike | None = None
    agent_states: ArrayLike | Sequence[Any] | None = None
    values: Mapping[str, float] | None = None


class Field(NamedTuple):
    """One array of a board: indexed [x], [y, x], or [y, x, channel] for colours."""

    cells: Array  # whole numbers in a byte if they fit. A wall holds the lowest value.
    walls: NDArray[np.bool_] | None
    dtype: str  # as the user gave it
    was_masked: bool  # else any walls were NaN

    @property
    def has_colours(self) -> bool:
        """Whether its values are red, green and blue."""
        return self.cells.ndim == 3

    def as_given(self) -> Array:
        """Return a new array of the user's own values."""
        cells = self.cells.astype(self.dtype)
        if self.walls is None:
            return cells
        walls = np.broadcast_to(self.walls[..., None] if self.has_colours else self.walls, cells.shape)
        return np.ma.array(cells, mask=walls.copy()) if self.was_masked else np.where(walls, np.nan, cells)


class CheckedBoard(NamedTuple):
    """A board that can be drawn. Its arrays may still be the user's own."""

    fields: dict[str, Field]
    agents: NDArray[np.float64]  # rows of x and y
    agent_states: Array  # a number or a name for each

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each field."""
        return {name: field.cells.shape for name, field in self.fields.items()}

    def cells_as_given(self) -> Any:
        """Return the user's own array, or a dict of them if there are several."""
        arrays = {name: field.as_given() for name, field in self.fields.items()}
        return arrays.get(ONLY_FIELD, arrays)


def read_board(given: object) -> tuple[CheckedBoard, dict[str, float]]:
    """Return a board and its named values, or refuse what cannot be drawn."""
    board = given if isinstance(given, Board) else Board(given)
    arrays, fields = named_arrays(board.cells), {}
    if not 1 <= len(arrays) <= MAX_FIELDS:
        raise LifeanimError(f"A board has from 1 to {MAX_FIELDS} fields, not {len(arrays):,}.")
    for name, array in arrays.items():
        try:
            fields[name] = _read_field(array)
        except LifeanimError as error:
            raise LifeanimError(f"Field {name}: {error}" if name else str(error)) from None
    if board.agents is not None and any(field.cells.ndim == 1 for field in fields.values()):
        raise LifeanimError("Agents need a 2-D board. On a 1-D one, give each as the value of its cell.")
    return CheckedBoard(fields, *_read_agents(board)), _read_values(board.values or {})


def named_arrays(cells: Any) -> dict[str, Any]:
    """Return the fields of a board by name. Those of a plain tuple are numbered from 0."""
    if isinstance(cells, Mapping):
        return {str(name): array for name, array in cells.items()}
    if isinstance(cells, tuple) and cells and all(getattr(array, "ndim", 0) for array in cells):
        return dict(zip(getattr(cells, "_fields", map(str, range(len(cells)))), cells, strict=True))
    return {ONLY_FIELD: cells}


def _read_field(given: Any) -> Field:
    """Check one array, and find its walls."""
    try:
        cells = np.asarray(given)
        if cells.dtype == object and cells.ndim:
            cells = np.reshape(
                [one.value if isinstance(one, Enum) else one for one in cells.flat], cells.shape
            )
    except ValueError:
        raise LifeanimError(
            "The rows of the board differ in length. If it is more than a board, observe can pick that out."
        ) from None
    if not cells.ndim or not cells.size or cells.dtype.kind not in "biuf":
        found = f"an array of shape {cells.shape} and type {cells.dtype}" if cells.ndim else repr(given)
        raise LifeanimError(f"A board is an array of numbers, not {found:.80}. observe can make one of it.")
    if cells.ndim > 3 or (cells.ndim == 3 and cells.shape[2] not in (1, 3, 4)):
        raise LifeanimError(
            f"A board is [x], [y, x], or [y, x, 3 or 4] for colours, but this one has shape {cells.shape}. "
            "Give several fields as a tuple or a dict of arrays."
        )
    if math.prod(cells.shape[:2]) > MAX_BOARD_CELLS:
        raise LifeanimError(f"The board has more cells than the limit of {MAX_BOARD_CELLS:,}.")
    dtype, was_masked = cells.dtype.char, isinstance(given, np.ma.MaskedArray)
    walls = np.ma.getmaskarray(given) if was_masked else None
    if cells.dtype.kind == "f" and not np.isfinite(cells).all():
        walls = np.isnan(cells) if walls is None else np.isnan(cells) | walls
        if len(infinite := np.argwhere(np.isinf(cells) & ~walls)):
            raise LifeanimError(
                f"The cell at {infinite[0].tolist()} is infinite. If the model diverges, shorten its step."
            )
    if walls is not None:
        if walls.all():
            raise LifeanimError("Every cell is masked or NaN. If the model diverges, shorten its time step.")
        cells = np.where(walls, cells[~walls].min(), cells)
        walls = np.any(walls, axis=(2,) * (walls.ndim == 3)) if walls.any() else None
    if cells.ndim == 3 and cells.shape[2] == 1:
        cells = cells[..., 0]
    return Field(cells if cells.ndim == 3 else _in_a_byte(cells), walls, dtype, was_masked)


def _in_a_byte(cells: Array) -> Array:
    """Return whole numbers as bytes if they fit, which are quicker to count and smaller to keep."""
    if cells.dtype == np.uint8 or (cells.dtype == np.int8 and cells.min() < 0):
        return cells
    if cells.dtype.kind == "f" and not float(cells.flat[cells.size // 2]).is_integer():
        return cells
    lowest, highest = cells.min().item(), cells.max().item()
    if not (0 <= lowest <= highest < 256 or -128 <= lowest <= highest < 128) or lowest % 1 or highest % 1:
        return cells
    small = cells.astype(np.int8 if lowest < 0 else np.uint8, copy=False)
    return small if cells.dtype.kind != "f" or (small == cells).all() else cells


def _read_agents(board: Board) -> tuple[NDArray[np.float64], Array]:
    """Return the place and the state of each agent."""
    if board.agents is None and board.agent_states is None:
        return _NO_AGENTS
    try:
        places = np.array([] if board.agents is None else board.agents, float)
    except (ValueError, TypeError):
        places = np.ones(1)
    if places.size and places.shape[1:] != (2,):
        raise LifeanimError(
            "agents is an array of shape (n, 2), an (x, y) for each. np.column_stack([xs, ys]) makes one."
        )
    places = places.reshape(-1, 2)
    if board.agent_states is None:
        return places, np.zeros(len(places), np.uint8)
    given: Any = board.agent_states
    if isinstance(given, list | tuple):
        given = [state.name if isinstance(state, Enum) else state for state in given]
    states = np.asarray(given)
    if states.shape != places.shape[:1]:
        raise LifeanimError(f"There are {len(places):,} agents, but agent_states has shape {states.shape}.")
    if states.dtype.kind not in "biuf":
        return places, states.astype(str)
    if not np.isfinite(states).all():
        raise LifeanimError("agent_states holds NaN or infinity. Give each agent a number or a name.")
    return places, states.astype(float)


def _read_values(values: Any) -> dict[str, float]:
    """Return a board's named numbers, as Python's own."""
    if not isinstance(values, Mapping):
        raise LifeanimError(f"values is a dict of numbers, such as {{'flow': 0.3}}, not {values!r:.60}.")
    numbers = {str(name): _read_number(name, value) for name, value in values.items()}
    if "generation" in numbers:
        raise LifeanimError("values: generation is the number of the board. Give this value another name.")
    return numbers


def _read_number(name: object, value: Any) -> float:
    """Return one of a board's values."""
    if isinstance(value, float):
        return float(value)
    if (number := np.asarray(value)).ndim or number.dtype.kind not in "biuf":
        raise LifeanimError(f"values: {name} must be one number, not {value!r:.60}.")
    return number.item()
