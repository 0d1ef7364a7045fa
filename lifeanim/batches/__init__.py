"""Many jobs at once:

manifest, CSV or sources -> JobSets -> BatchJobs -> Tasks -> workers -> Records -> results.csv, index.html
`------------ reading ------------'    `--------------- running --------------'    `----- reporting -----'
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, SupportsIndex, Unpack

from lifeanim.batches.result import JobResult
from lifeanim.export.encoding import Progress
from lifeanim.options.keywords import Keywords, Number, documented

__all__ = ["JobResult", "batch"]

Place = str | os.PathLike[str]
BatchSource = Place | Mapping[str, Any] | Callable[..., Any]


class JobSettings(Keywords, total=False):
    """A job's keys, for editors and mypy. A test holds them to `reading/settings.py`."""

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
    sweep: Mapping[str, Iterable[Any]] | str | None
    seeds: Iterable[SupportsIndex | str] | int | None


@documented(others=JobSettings.__annotations__)
def batch(
    *sources: BatchSource | Iterable[BatchSource],
    out: Place | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    prune: bool = False,
    dry_run: bool = False,
    trust: bool = False,
    progress: Progress | None = None,
    **settings: Unpack[JobSettings],
) -> list[JobResult]:
    """Add many jobs to a folder, its table and its gallery, and return a `JobResult` for each.

    A job that fails raises nothing: its result has the status `failed`, and the reason.

    Parameters
    ----------
    sources
        One TOML manifest; or names, files, folders, globs, models, CSV files of jobs, and dicts with a
        job's keys.
    out
        The output folder. Default: the manifest's, else "renders".
    jobs
        How many run at once. Default: one for each core.
    scheduler
        The address of a Dask cluster to run on.
    force
        Redo what is already done, and replace files that are in the way.
    prune
        Remove the unaltered files of every job in the folder that this batch does not keep.
    dry_run
        Only list the jobs, and log the files that `prune` would remove.
    trust
        Run the Python files that a manifest or a CSV file names.
    progress
        Called with the jobs done and the jobs to do, for the survey and then for the rendering.
    settings
        The keys of a manifest's job, which beat a job's own: `formats`, `name`, `sweep`, `seeds`, `exclude`,
        `keep`, `top`, `by`, `census`, `mosaic`, `limit`, `timeout`, and the options below.

    Examples
    --------
    >>> lifeanim.batch("glider", {"source": "pulsar", "theme": "paper"}, out="gallery")
    >>> lifeanim.batch("soup:16x16", seeds=range(100), keep={"where": {"contains": "toad"}})
    >>> lifeanim.batch("traffic", sweep={"density": "0.1..0.5/3"}, until=50, top=0, out="study")
    """
    from lifeanim.batches.reading.request import read_request
    from lifeanim.batches.running.runner import run

    return run(
        read_request(sources, out, settings, trust),
        jobs,
        scheduler,
        progress,
        force=force,
        prune=prune,
        dry_run=dry_run,
    )
