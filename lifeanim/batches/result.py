"""What a batch says of each job."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class JobResult:
    """A row of results.csv. Only a dry run gives the status `pending`."""

    name: str
    source: str
    status: Literal["done", "surveyed", "failed", "pending"]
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
