"""A job's keys as keyword arguments, for editors and mypy. A test holds them to `reading/settings.py`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, SupportsIndex

from lifeanim.options.keywords import Number, Options

Place = str | os.PathLike[str]


class JobSettings(Options, total=False):
    """Every option of an animation, and what only a batch takes."""

    formats: Sequence[str] | None
    name: str | None
    exclude: Sequence[str] | None
    keep: Mapping[str, Any] | None
    top: Number
    by: str | None
    census: bool | None
    mosaic: Place | None
    limit: Number
    timeout: Number
    sweep: Mapping[str, Iterable[Any]] | None
    seeds: Iterable[SupportsIndex | str] | int | None
