"""What every kind of model comes down to: a way to get its boards, one by one."""

import traceback
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lifeanim.errors import LifeanimError

StepFunction = Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Model:
    """An automaton that the user wrote, or the boards that one gave."""

    label: str  # what an error calls it
    boards: Callable[[], Iterator[object]]  # starts the run
    identity: Hashable = None  # the same for all runs of one model, whose panels then share a scale
    patience: int = 0  # frames for which its end is awaited when no length is given: 0 if it has none
    repeatable: bool = False  # `boards` gives the same run each time, so not every board need be kept
    step: StepFunction | None = None  # makes the next board from any board, so that one can be edited
    seed: int | None = None
    params: Mapping[str, Any] = field(default_factory=dict)  # every parameter, given or not
    name: str | None = None
    rule_name: str = "recorded"
    path: Path | None = None  # the file that it came from


def users_error(label: str, doing: str, error: BaseException) -> LifeanimError:
    """Return the error for an exception that was caught from the user's code, with their file and line."""
    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = (frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent)
    message = f"{label} raised {type(error).__name__} {doing}: {error}"
    if not frames:
        return LifeanimError(message)
    last = next(frame for frame in reversed(frames) if frame.filename == frames[0].filename)
    line = f": {last.line}" if last.line else ""
    return LifeanimError(f"{message}\n  {Path(last.filename).name}, line {last.lineno}{line}")
