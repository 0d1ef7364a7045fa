"""The `lifeanim render` command that makes a job's files again."""

import shlex
from pathlib import PurePath

from lifeanim.batches.jobs import Job
from lifeanim.batches.names import FRAME_NAME, SEQUENCE
from lifeanim.options import Scene


def remaking_command(job: Job) -> str:
    """For a POSIX shell, in the manifest's folder."""
    label = job.source.label
    outputs = []
    for suffix in job.series.formats:
        file = f"{job.name}-{FRAME_NAME}" if suffix == SEQUENCE else f"{job.name}.{suffix}"
        is_source = job.source.path and PurePath(label).name.casefold() == file.casefold()
        outputs += ["-o", f"new-{file}" if is_source else file]
    if job.source.path and label.startswith("~/"):
        source = "~/" + shlex.quote(label[2:])  # within quotes, a shell would not expand it
    else:
        source = shlex.quote(f"./{label}" if label.startswith("-") else label)
    return f"lifeanim render {source} {shlex.join([*Scene(**job.options).flags(), *outputs])}"
