"""Writes out the `lifeanim render` command that makes a job's files again. It shows only public paths."""

import os
from pathlib import Path

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.names import FRAME_NAME, SEQUENCE
from lifeanim.batches.option_files import FILE_OPTIONS, with_paths, without_paths
from lifeanim.batches.tasks import literal
from lifeanim.models.files import split_name
from lifeanim.options import Options
from lifeanim.options.flags import as_flags
from lifeanim.shell import command_line


def _remaking_call(job: BatchJob) -> str:
    """Return the Python that makes the film of a function."""
    options = job.options | {name: Path(path).as_posix() for name, path in _public_paths(job).items()}
    arguments = [job.source.label, *(f"{name}={literal(x) or '...'}" for name, x in options.items())]
    return f"lifeanim.animate({', '.join(arguments)}).save({job.name + '.gif'!r})"


def remaking_command(job: BatchJob) -> str | None:
    """Return the command that makes a job's files, or None if an option cannot be typed."""
    if (model := job.source.model) and model.code.pickled:
        return _remaking_call(job)
    params = {
        name: x if isinstance(x, str) else literal(x) for name, x in job.options.get("params", {}).items()
    }
    if None in params.values() or any(map(callable, job.options.values())):
        return None
    paths = _public_paths(job)
    source = paths["source"].as_posix() if job.source.path else job.source.label
    source += model.code.member if model else ""
    options = with_paths(without_paths(job.options), paths)
    options["params"] = params or None
    # Parsing them would look for these files, and from another folder.
    arguments = [word for name in FILE_OPTIONS if name in paths for word in (f"--{name}", options.pop(name))]
    arguments += as_flags(Options(**options))
    for suffix in job.job_set.formats:
        file = f"{job.name}-{FRAME_NAME}" if suffix == SEQUENCE else f"{job.name}.{suffix}"
        is_source = job.source.path and job.source.path.name.casefold() == file.casefold()
        arguments += ["-o", f"new-{file}" if is_source else file]
    return command_line(
        ["lifeanim", "render", f"./{source}" if source.startswith("-") else source, *arguments]
    )


def _public_paths(job: BatchJob) -> dict[str, Path]:
    """Return the files that a command must name, by their public paths."""
    written = job.job_set.public_paths
    paths = {name: written.get(os.path.realpath(path), Path(path.name)) for name, path in job.files.items()}
    if rules := job.files.get("rules"):
        folder = rules.parent.resolve()
        paths["rules"] = written.get(str(folder), Path(folder.name)) / rules.name
        if folder == (job.source.path.parent if job.source.path else Path()).resolve():
            del paths["rules"]  # it is found there without being named
    return paths | {"source": Path(split_name(job.source.public)[0])} if job.source.path else paths
