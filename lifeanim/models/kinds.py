"""Tells what kind of model a source is. Each kind is a function that yields its states in turn."""

import dis
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any, Protocol

import numpy as np

from lifeanim import sources
from lifeanim.errors import UsageError
from lifeanim.life.pattern import BasePattern
from lifeanim.models import parameters
from lifeanim.models.arrays import ArrayFile, boards_in, read_array_file
from lifeanim.models.board import ONLY_FIELD, Board, named_arrays
from lifeanim.models.files import ModelFile
from lifeanim.models.model import Model
from lifeanim.models.recording import MAX_BOARDS, RecordedBoard
from lifeanim.models.stepping import argument_count, code_of, step_model, with_rng


class Steppable(Protocol):
    """A model that is an object, such as one of Mesa's."""

    def step(self) -> object:
        """Move on by one generation."""


AnySource = (
    sources.Source | Iterable[Any] | Callable[..., Any] | Mapping[str, Any] | Board | Steppable | ModelFile
)
Given = Mapping[str, Any]  # the options that decide which boards there are, if they were given

# The frames for which the end of a run is awaited, when no length is given and it may have none.
OBJECT_PATIENCE, FUNCTION_PATIENCE, ITERATOR_PATIENCE = 1_000, 10_000, 100_000


def open_model(source: AnySource, given: Given, load_pattern: Callable[[Any], BasePattern]) -> Model | None:
    """Return the model that a source is, or None if it is a pattern under a rule that lifeanim knows.

    `load_pattern` reads a source that is to be the first board of a step function.
    """
    file = read_array_file(source)
    model, usable = _of_any_kind(file.arrays if file else source, file, given, load_pattern)
    if not model:
        return None
    for name in sorted(given.keys() - usable):
        if name in model.params:
            raise UsageError(f"{name} is a parameter of this model. Give it in params, as {name}=VALUE.")
        raise UsageError(f"{name} has no meaning for this kind of model. Leave it out.")
    if observe := given.get("observe"):
        states, taken = model.boards, min(argument_count(observe), 1)
        model = replace(model, boards=lambda: (observe(*[state][:taken]) for state in states()), step=None)
    if file:
        model = replace(model, name=file.path.stem if file.path else None, path=file.path)
    return replace(model, seed=given.get("seed"))


def _of_any_kind(
    source: Any, file: ArrayFile | None, given: Given, load_pattern: Callable[[Any], BasePattern]
) -> tuple[Model | None, set[str]]:
    """Return the model of a source, and the options that its kind takes."""
    for_code = {"seed", "observe"}
    if isinstance(source, ModelFile):
        return _of_file(source, given), {"params", *for_code}
    if callable(step := given.get("rule")):
        step = with_rng(step, given.get("seed"))
        if _is_a_pattern(source) or "board" in given:
            pattern = load_pattern(source)
            if not pattern.topology.board:
                raise UsageError("A step function needs a board of a fixed size. Give board, such as 64x48.")
            usable = given.keys() - {"edges", "time_axis", "params"}
            return step_model(pattern.to_array().astype(int), step, pattern.name), usable
        return step_model(_first_state(source), step), {"rule", *for_code}
    if isinstance(source, RecordedBoard):
        return _rest_of_run(source), set()
    if _is_a_pattern(source):
        return None, set()
    if hasattr(source, "step") and not isinstance(source, type | range):
        name = type(source).__name__
        patience = OBJECT_PATIENCE if hasattr(source, "running") else 0
        return Model(
            f"The model {name}", lambda: _states_in(source), code_of(type(source)), patience, name=name
        ), for_code
    if callable(source):
        return _of_function(source, given), {"params", *for_code}
    label, time_axis = file.label if file else "The run", given.get("time_axis")
    is_array, is_list = hasattr(source, "__array__"), isinstance(source, list | tuple)
    if isinstance(source, Mapping) or (is_array and np.ndim(source) > 2) or time_axis is not None:
        if isinstance(source, Iterator):
            raise UsageError("time_axis is for an array. A generator gives its boards in order of time.")

        def arrays() -> Iterator[object]:
            return (one.cells if "observe" in given else one for one in boards_in(source, time_axis, label))

        return Model(label, arrays, None, MAX_BOARDS), {"time_axis", "observe"}
    if isinstance(source, Board) or (is_list and source and ("observe" in given or _is_board(source[0]))):
        boards: Any = source if is_list else [source]
        return Model(label, lambda: iter(boards), None, MAX_BOARDS), {"observe"}
    if isinstance(source, Iterable) and not (is_array or is_list):
        code = getattr(source, "gi_code", None)
        return Model(label, lambda: iter(source), code, ITERATOR_PATIENCE * _may_end(code)), for_code
    return None, set()


def _of_function(function: Callable[..., Any], given: Given) -> Model:
    """Return the model of a function that starts a run: a generator function, or a class with `step`."""
    params, code = parameters.bind(function, given.get("params", {})), code_of(function)
    name = getattr(getattr(function, "func", function), "__name__", "model")

    def states() -> Iterator[object]:
        rng = {parameters.RNG: np.random.default_rng(given.get("seed"))}
        return _states_in(function(**params, **(rng if parameters.takes_rng(function) else {})))

    patience = OBJECT_PATIENCE if isinstance(function, type) else FUNCTION_PATIENCE * _may_end(code)
    return Model(
        f"The model {name}", states, code, patience, repeatable=True, params=params, name=name,
        rule_name=f"{name}()",
    )  # fmt: skip


def _of_file(file: ModelFile, given: Given) -> Model:
    """Return the model in a Python file, which each run loads for itself, under its seed."""

    def states() -> Iterator[object]:
        run, end = None, object()
        while True:
            with file.importing_neighbours():
                run = run or _of_function(file.function_for_a_run(), given).boards()
                state = next(run, end)
            if state is end:
                return
            yield state

    model = _of_function(file.function, given)
    name = file.built_in or model.name
    return replace(
        model, label=f"The model {name}", boards=states, identity=(file.data, name), name=name, path=file.path
    )


def _states_in(run: Any) -> Iterator[object]:
    """Yield the items of an iterable, or an object after each call of its `step`, while it is `running`."""
    if not hasattr(run, "step"):
        yield from run
        return
    yield run
    while getattr(run, "running", True):
        run.step()
        yield run


def _rest_of_run(first: RecordedBoard) -> Model:
    """Return the model that goes on from one generation of a recording."""

    def boards() -> Iterator[Board]:
        for generation in count(first.generation):
            if first.recording.reach(generation) < generation:
                return
            board = first.recording.board(generation)
            values = {name: column[generation] for name, column in first.recording.values.columns.items()}
            yield Board(
                board.cells_as_given(),
                board.agents if len(board.agents) else None,
                board.agent_states,
                values,
            )

    return replace(first.recording.model, boards=boards, repeatable=False)


def _first_state(source: Any) -> Any:
    """Return what a step function starts from."""
    if isinstance(source, RecordedBoard):
        return source.recording.board(source.generation).cells_as_given()
    return np.array(source) if isinstance(source, np.memmap) else source


def _is_a_pattern(source: object) -> bool:
    """Return whether a source is one that only the readers of patterns take."""
    is_pattern = isinstance(source, BasePattern) and not isinstance(source, RecordedBoard)
    return (
        is_pattern
        or isinstance(source, str | bytes | sources.FileContent | Set)
        or hasattr(source, "__fspath__")
    )


def _is_board(item: Any) -> bool:
    """Return whether the first item of a list is a whole board, and not a row of one."""
    if isinstance(item, Board | Mapping) or ONLY_FIELD not in named_arrays(item):
        return True
    with suppress(ValueError):  # ragged rows, which the reader of patterns reports
        return np.ndim(item) >= 2
    return False


@lru_cache  # a study opens one model for each of its runs
def _may_end(code: Any) -> bool:
    """Return whether a generator can end. Python compiles no return after a `while True` with no way out."""
    if not (inspect.iscode(code) and code.co_flags & inspect.CO_GENERATOR):
        return True
    return any(one.opname in ("RETURN_VALUE", "RETURN_CONST") for one in dis.get_instructions(code))
