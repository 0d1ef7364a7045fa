"""Writes out the `lifeanim render` command that makes a job's files again."""

import os
from contextlib import suppress
from pathlib import Path, PurePath

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.names import FRAME_NAME, SEQUENCE
from lifeanim.batches.option_files import FILE_OPTIONS, with_paths, without_paths
from lifeanim.options import Scene
from lifeanim.shell import command_line

_HOME = () if os.name == "nt" else ("~/",)  # how a path from the home folder starts, if the shell knows one


def remaking_command(job: BatchJob, folder: Path) -> str | None:
    """Return a command for this system's shell to run in `folder`, or None if the rule is a function."""
    if callable(job.options.get("rule")):
        return None
    paths = {name: _seen_from(folder, path) for name, path in job.files.items()}
    source = job.source.label
    if job.source.path:
        if job.files.get("rules", Path()).parent == job.source.path.parent:
            del paths["rules"]  # it is found beside the pattern
        if not (source.startswith(_HOME) or PurePath(source).is_absolute()):
            source = paths["source"].as_posix()
    options = with_paths(without_paths(job.options), paths)
    # A Scene would look for these files, and from another folder.
    arguments = [word for name in FILE_OPTIONS if name in paths for word in (f"--{name}", options.pop(name))]
    arguments += Scene(**options).flags()
    for suffix in job.job_set.formats:
        file = f"{job.name}-{FRAME_NAME}" if suffix == SEQUENCE else f"{job.name}.{suffix}"
        is_source = job.source.path and PurePath(source).name.casefold() == file.casefold()
        arguments += ["-o", f"new-{file}" if is_source else file]
    source = f"./{source}" if source.startswith("-") else source
    home = "~/" if job.source.path and source.startswith(_HOME) else ""  # within quotes it is not expanded
    return f"lifeanim render {home}{command_line([source.removeprefix(home), *arguments])}"


def _seen_from(folder: Path, path: Path) -> Path:
    """Return the relative path to a file from a folder whose links are resolved."""
    with suppress(ValueError):  # on Windows, there is none to another drive
        return Path(os.path.relpath(path, folder))
    return path
