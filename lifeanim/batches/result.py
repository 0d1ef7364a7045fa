"""What a batch says of each job."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Status = Literal["done", "surveyed", "failed", "pending"]


@dataclass(frozen=True, slots=True)
class JobResult:
    """What became of one job, as in a row of results.csv. Only a dry run gives the status `pending`.

    The facts are of the pattern's whole life from generation 0, whatever part of it the film shows.

    >>> [(result.name, result.kind) for result in lifeanim.batch("glider", "block")]
    [('glider', 'spaceship'), ('block', 'still life')]
    """

    name: str
    source: str
    status: Status
    rule: str | None = None
    seed: int | None = None
    density: float | None = None
    kind: str | None = None
    period: int | None = None
    settles_at: int | None = None
    population: int | None = None  # at `settles_at`
    files: tuple[Path, ...] = ()
    error: str | None = None
    reused: bool = False  # an earlier run did the work
    objects: Mapping[str, int] | None = field(default=None, hash=False)  # the census, if one was asked for
    params: Mapping[str, Any] | None = field(default=None, hash=False)  # those that were given or swept
    numbers: Mapping[str, float | None] | None = field(default=None, hash=False)  # a model's, by column
