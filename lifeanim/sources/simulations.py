"""A user's own simulation as a source: a 3-D array, a 3-D .npy, boards one by one, or a step function.

`snapshot` and `load` take every other source too, and hand it on to `loading`.
"""

import io
import logging
import os
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from lifeanim.errors import LifeanimError, UsageError, reason_of
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import Pattern
from lifeanim.life.recording import Board, Recording
from lifeanim.life.rule import MAX_STATES
from lifeanim.life.rule.recorded import Recorded
from lifeanim.life.topology import Topology
from lifeanim.sources import loading
from lifeanim.sources.files import FileContent
from lifeanim.sources.formats.arrays import NPY_MAGIC

log = logging.getLogger("lifeanim")

AnySource = loading.Source | Recording | Iterable[Any]
ValueRange = tuple[float, float]
DEFAULT_RANGE = (0.0, 1.0)
_NOT_FOR_A_RECORDING = ("rule", "board", "edges", "seed", "density", "symmetry", "alive", "dither")


class FileRecording(Recording):
    """A recording that was read from a file."""

    path: Path | None = None


def snapshot(source: AnySource) -> Any:
    """Return a source that `load` reads as it would read this one now, whatever changes meanwhile."""
    if isinstance(source, str | os.PathLike) and (run := _run_in_file(source)):
        return run
    if isinstance(source, str | bytes | os.PathLike | Pattern | FileContent | Recording | Set | Mapping):
        return source if isinstance(source, Recording) else _unless_piped_run(loading.snapshot(source))  # type: ignore[arg-type]
    if _holds_boards(source):
        return _read_to_end(Recording(source, "The run"))
    if isinstance(source, Iterable) and not (
        isinstance(source, list | tuple) or hasattr(source, "__array__")
    ):
        return Recording(source, "The run")
    return loading.snapshot(source)  # type: ignore[arg-type]


def load(source: Any, value_range: ValueRange | None = None, **options: Any) -> Pattern:
    """Return the pattern of a snapshot. The options are `loading.load`'s, but a rule may be a function."""
    step = options.get("rule")
    if isinstance(source, Pattern) and isinstance(source.rule, Recorded) and not step and not value_range:
        _refuse_options(options, _NOT_FOR_A_RECORDING)
        return source
    if isinstance(source, Recording):
        _refuse_options(options, _NOT_FOR_A_RECORDING)
        name = source.path.stem if isinstance(source, FileRecording) and source.path else None
        return _pattern(source, "recorded", name, value_range)
    if callable(step):
        _refuse_options(options, ("edges",))
        first, name = _first_board(source, options | {"rule": None})
        rule_name = f"{getattr(step, '__name__', 'step')}()"
        return _pattern(Recording.of_function(first, step), rule_name, name, value_range)
    if value_range:
        raise UsageError("value_range is only for your own simulation: its boards, or a function as rule.")
    return loading.load(source, **options)


def _holds_boards(source: Any) -> bool:
    """Return whether a source is a 3-D array, or a list of 2-D ones."""
    if not isinstance(source, list | tuple):
        return hasattr(source, "__array__") and np.ndim(source) == 3
    with suppress(ValueError):  # ragged rows, which the reader of one board reports
        return bool(source) and np.ndim(source[0]) == 2
    return False


def _run_in_file(name: str | os.PathLike[str]) -> Recording | None:
    """Return the run in a 3-D .npy file, which is mapped so that any size takes little memory."""
    if not os.path.isfile(name):  # noqa: PTH113 (pathlib raises on text too long to be a name)
        return None
    try:
        with Path(name).open("rb") as file:
            boards = (
                np.load(name, "r", allow_pickle=False) if file.read(len(NPY_MAGIC)) == NPY_MAGIC else None
            )
    except OSError:
        return None  # the reader of patterns reports it
    except ValueError as error:
        raise LifeanimError(f"{name}: Cannot read this array: {reason_of(error)}.") from None
    if boards is None or boards.ndim != 3:
        return None
    recording = FileRecording(boards, os.fsdecode(name))
    recording.path = Path(name).absolute()
    return _read_to_end(recording)


def _unless_piped_run(source: loading.Source) -> Any:
    """Return the run in a 3-D .npy that came through a pipe, and any other source as it is."""
    if isinstance(source, FileContent) and source.data.startswith(NPY_MAGIC):
        with suppress(ValueError, EOFError):  # the reader of patterns reports it
            if (boards := np.load(io.BytesIO(source.data), allow_pickle=False)).ndim == 3:
                return _read_to_end(Recording(boards, source.label))
    return source


def _read_to_end(recording: Recording) -> Recording:
    """Take all the boards now, since their owner may change them."""
    count, (height, width) = recording.count(), recording.shape
    if width in (3, 4) and height > 4 * width:
        log.warning(
            "%s is taken as %d boards of %dx%d cells. If it is a colour image, or has time as its last axis, "
            "index it [generation, y, x].", recording.label, count, width, height,
        )  # fmt: skip
    return recording


def _first_board(source: Any, options: dict[str, Any]) -> tuple[Board, str | None]:
    """Return the board that a step function starts from, and its name. An array is kept as it is."""
    if isinstance(source, FileContent) and source.data.startswith(NPY_MAGIC):
        source = np.load(io.BytesIO(source.data), allow_pickle=False)
    if (isinstance(source, list | tuple) or hasattr(source, "__array__")) and not options.get("board"):
        _refuse_options(options, _NOT_FOR_A_RECORDING)
        try:
            return np.asarray(source), None
        except ValueError:
            raise LifeanimError("The array: Its rows differ in length.") from None
    if isinstance(source, Pattern) and isinstance(source.rule, Recorded):
        return source.to_array(), source.name
    pattern = loading.load(source, **options)
    if not pattern.topology.board:
        raise UsageError("A step function needs a board of a fixed size. Give board, such as 64x48.")
    return pattern.to_array().astype(int), pattern.name


def _pattern(
    recording: Recording, rule_name: str, name: str | None, value_range: ValueRange | None
) -> Pattern:
    """Return a run's first board, under a rule that says how its values are drawn."""
    recording.has(1)  # floats often start as a field of exact zeros and ones
    low, high = recording.lowest, recording.highest
    if value_range or not recording.whole:
        rule = Recorded(
            recording, rule_name, MAX_STATES, aged=False, value_range=value_range or DEFAULT_RANGE
        )
        if not value_range and (low < DEFAULT_RANGE[0] or high > DEFAULT_RANGE[1]):
            log.warning(
                "Values run from %g to %g, but the colormap ends at 0 and 1. Give value_range.", low, high
            )
    elif max(high, 0) - min(low, 0) >= MAX_STATES:
        raise LifeanimError(
            f"{recording.label} has whole numbers from {low:,.0f} to {high:,.0f}, too many to tell apart. "
            f"Give value_range={low:.0f},{high:.0f} to use a colormap."
        )
    else:
        binary, complete = low >= 0 and high <= 1, recording.length is not None
        # Boards yet to come may hold other numbers, so room is left for them on both sides of 0.
        lowest = 0 if low >= 0 else int(min(low, max(high - MAX_STATES + 1, -MAX_STATES // 2)))
        states = max(int(high) + 1, 2) if complete and low >= 0 else MAX_STATES
        rule = Recorded(recording, rule_name, states, aged=binary, lowest=lowest)
    height, width = recording.shape
    cells = Cells.from_grid(rule.states_of(recording.board(0)))
    return Pattern(cells, rule, Topology("P", width, height), name)


def _refuse_options(options: Mapping[str, Any], names: Iterable[str]) -> None:
    """Refuse the options that cannot change the user's own simulation."""
    for name in names:
        if options.get(name) is not None:
            raise UsageError(
                f"{name} has no meaning here, since your own simulation decides it. Leave it out."
            )
