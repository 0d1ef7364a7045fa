"""Many jobs at once:

manifest or sources -> Series -> Jobs -> Tasks -> workers -> Records -> results.csv and index.html
"""

import os
from collections.abc import Iterable
from typing import Any

from lifeanim.batches.result import JobResult
from lifeanim.export.encoding import Progress

__all__ = ["JobResult", "batch"]

Place = str | os.PathLike[str]


def batch(
    *sources: Place | Iterable[Place],
    out: Place | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> list[JobResult]:
    """Renders a TOML manifest, or sources, folders and globs, into the folder `out`.

    `settings` are the keys of a manifest's job, such as `formats`, `seeds`, `sweep`, `keep` and every option
    of `animate`. They beat the manifest's own. `jobs` is how many run at once, by default one for each core.
    `progress` is called with the jobs done and the jobs to do, for the survey and then for the rendering.

    A job that fails raises nothing: its result has the status `failed`, and the reason.
    """
    from lifeanim.batches.reading.manifest import read_request
    from lifeanim.batches.running.runner import run

    return run(read_request(sources, out, settings), jobs, scheduler, force, dry_run, progress)
