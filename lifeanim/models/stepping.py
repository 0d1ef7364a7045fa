"""Runs a step function as its author would: on lists or arrays, in place, or on variables of its own."""

import copy
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, wraps
from typing import Any

import numpy as np

from lifeanim.errors import UsageError
from lifeanim.models.board import ONLY_FIELD, named_arrays
from lifeanim.models.model import Model, StepFunction
from lifeanim.models.parameters import RNG, describe


def step_model(first: Any, step: StepFunction, name: str | None = None) -> Model:
    """Return the endless model that a step function makes of a first state."""
    function_name, arguments = getattr(step, "__name__", "step"), argument_count(step)
    if arguments > 1 and not (isinstance(first, tuple | list) and len(first) == arguments):
        raise UsageError(
            f"rule: {describe(step)} needs {arguments} arguments, but a step function gets only the board, "
            "or each array of a tuple. Give the others defaults, or fill them in with a lambda."
        )
    if arguments:  # else it changes the user's own array
        first = copy.deepcopy(first)
    first_step = _on_lists_or_array(step) if arguments == 1 and _is_a_grid_of_lists(first) else step

    def states() -> Iterator[object]:
        state, function = copy.deepcopy(first) if arguments else first, first_step
        while True:
            yield state
            if not arguments:
                state = _after_own_step(step, state)
            else:
                result = function(*(state if arguments > 1 and isinstance(state, tuple | list) else [state]))
                state, function = state if result is None else result, step

    return Model(
        f"The function {function_name}", states, code_of(step),
        step=first_step if arguments == 1 else None, name=name, rule_name=f"{function_name}()",
    )  # fmt: skip


def with_rng(step: StepFunction, seed: int | None) -> StepFunction:
    """Return a step function with a seeded generator, if it needs one as `rng` after its board."""
    with suppress(ValueError):  # some functions written in C have no signature
        others = list(inspect.signature(step).parameters.values())[1:]
        if any(one.name == RNG and one.default in (one.empty, None) for one in others):
            seeded = partial(step, rng=np.random.default_rng(seed))
            seeded.__name__ = getattr(step, "__name__", "step")  # type: ignore[attr-defined]
            return seeded
    return step


def argument_count(function: Callable[..., Any]) -> int:
    """Return how many arguments to give a step function: those that it needs, or else one if it takes any."""
    try:
        taken = inspect.signature(function).parameters.values()
    except ValueError:  # some functions written in C have no signature
        return 1
    positional = [one for one in taken if one.kind < one.KEYWORD_ONLY]
    needed = [one for one in positional if one.default is one.empty and one.kind != one.VAR_POSITIONAL]
    return len(needed) or min(len(positional), 1)


def code_of(function: Any) -> Any:
    """Return what closures and partials of one function share."""
    function = inspect.unwrap(getattr(function, "func", function))
    return getattr(function, "__code__", function if isinstance(function, type) else type(function))


def _is_a_grid_of_lists(state: object) -> bool:
    """Return whether a state is a list, or a list of lists, that numpy can hold as numbers."""
    if isinstance(state, list | tuple) and ONLY_FIELD in named_arrays(state):
        with suppress(ValueError):  # ragged rows
            return np.array(state).dtype.kind in "biuf"
    return False


def _on_lists_or_array(step: StepFunction) -> StepFunction:
    """Return a function that gives `step` lists, or an array if it does not make lists of them.

    Code that was written for lists would go wrong on an array in silence: there, `row[:]` is no copy.
    """

    @wraps(step)
    def either(board: Any) -> Any:
        rows = board.tolist() if isinstance(board, np.ndarray) else copy.deepcopy(board)
        with suppress(Exception):  # a true fault is raised again below
            result = rows if (result := step(rows)) is None else result
            if isinstance(result, list | tuple) and len(result) == len(board):
                return result
        return array if (result := step(array := np.array(board))) is None else result

    return either


def _after_own_step(step: StepFunction, state: Any) -> Any:
    """Call a function that takes no board, and return what the variable that held the state now holds."""
    before = _variables(step)
    if (result := step()) is not None:
        return result
    after = _variables(step)
    moved = {
        id(old): after[name]
        for name, old in before.items()
        if after.get(name, old) is not old and isinstance(old, np.ndarray | list | tuple | dict | set)
    }
    if id(state) in moved or type(state) not in (tuple, dict):
        return moved.get(id(state), state)
    if isinstance(state, tuple):  # of fields, each in a variable of its own
        return tuple(moved.get(id(field), field) for field in state)
    fields = {name: moved[id(field)] for name, field in state.items() if id(field) in moved}
    return state | fields if fields else state


def _variables(function: StepFunction) -> dict[object, object]:
    """Return what a function may assign to: its globals, its closure, and the attributes of its object."""
    function = inspect.unwrap(getattr(function, "func", function))
    found = getattr(function, "__globals__", {}) | getattr(
        getattr(function, "__self__", None), "__dict__", {}
    )
    for number, cell in enumerate(getattr(function, "__closure__", None) or ()):
        with suppress(ValueError):  # it has no value yet
            found[number] = cell.cell_contents
    return found
