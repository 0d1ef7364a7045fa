"""The output folder: one batch at a time has it, and none harms a file of the user's.

Every file is written in a private folder first, and then moved into place. So what a killed batch leaves
half-written lies where nothing else does, and can be cleared without a doubt as to whose it is.
"""

import errno
import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.names import GALLERY, PRIVATE, TABLE, THUMBNAILS
from lifeanim.batches.tasks import digest
from lifeanim.errors import LifeanimError, UsageError, reason_of
from lifeanim.export.atomic import check_replaceable

log = logging.getLogger("lifeanim")

_OUR_MARKS = {TABLE: b"name,source,rule,seed,", GALLERY: b'<meta name="generator" content="lifeanim">'}

Identity = tuple[int, int]  # device and inode: one file may have many names


def staging_of(folder: Path) -> Path:
    """Return the private folder in which files are written before they are published."""
    return folder / PRIVATE / "partial"


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Lock the folder, and give it an empty staging. The system frees the lock however its holder ends."""
    with ExitStack() as stack:
        try:
            _check_reports_are_ours(folder)
            (folder / PRIVATE).mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder / PRIVATE / "lock")
            try:
                stack.enter_context(lock.acquire(blocking=False))
            except Timeout:
                log.warning("Another batch is using %s. Waiting for it to end.", folder)
                stack.enter_context(lock.acquire())
            shutil.rmtree(staging_of(folder), ignore_errors=True)
            staging_of(folder).mkdir(exist_ok=True)
        except (OSError, ValueError) as error:
            raise LifeanimError(f"Cannot use {folder} as the output folder: {reason_of(error)}.") from None
        stack.callback(shutil.rmtree, staging_of(folder), ignore_errors=True)
        yield


def check_inputs_are_safe(folder: Path, jobs: Sequence[BatchJob], inputs: Set[Path]) -> None:
    """Refuse a batch that would write over a file that it reads."""
    if not inputs:
        return
    ours = {f"{job.name}.{suffix}" for job in jobs for suffix in job.job_set.formats}
    ours |= {THUMBNAILS, TABLE, GALLERY, *(job.job_set.mosaic for job in jobs if job.job_set.mosaic)}
    places = identities(folder / name for name in ours)
    for path in inputs:
        if places & identities([path, Path(os.path.realpath(path)).parent]):
            raise UsageError(f"The batch would write over its own source {path}. Give another out or name.")


def identities(paths: Iterable[Path]) -> set[Identity]:
    """Return the identity of each file that exists."""
    found = set()
    for path in paths:
        with suppress(OSError, ValueError):
            status = path.stat()
            found.add((status.st_dev, status.st_ino))
    return found


def stage(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files into the staging, by their paths within the output folder."""
    for name, content in files.items():
        with _writing(folder / name):
            path = staging_of(folder) / name
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)


def publish(folder: Path, names: Iterable[str]) -> None:
    """Move staged files into place. None is moved if any is seen to be in the way."""
    names = list(names)
    for name in names:
        with _writing(folder / name):
            check_replaceable(folder / name)
    for name in names:
        with _writing(folder / name):
            (folder / name).parent.mkdir(exist_ok=True)
            _move(staging_of(folder) / name, Path(os.path.realpath(folder / name)))  # a link stays a link


def write_file(folder: Path, name: str, content: bytes) -> None:
    """Write one file, whole or not at all."""
    stage(folder, {name: content})
    publish(folder, [name])


def remove_unaltered(folder: Path, files: Mapping[str, Set[str]], inputs: Set[Path]) -> tuple[int, list[str]]:
    """Remove each file that still has one of its recorded digests, unless it is among the `inputs`.

    Return how many were removed, and the names of those that were spared.
    """
    removed, spared, needed = 0, [], identities(inputs if files else ())
    for name, digests in files.items():
        path = folder / name
        with suppress(FileNotFoundError):
            try:
                if path.is_symlink() or digest(path) not in digests or identities([path]) & needed:
                    spared.append(name)
                    continue
                path.unlink()
            except (PermissionError, IsADirectoryError, NotADirectoryError):
                spared.append(name)
                continue
            removed += 1
            if path.parent != folder:
                with suppress(OSError):  # unless this was its last file
                    path.parent.rmdir()
    return removed, spared


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Turn an error of the disk into one that names the file."""
    try:
        yield
    except OSError as error:
        hint = " Close it if another program has it open." if isinstance(error, PermissionError) else ""
        raise LifeanimError(f"Cannot write {path}: {reason_of(error)}.{hint}") from None


def _move(staged: Path, destination: Path) -> None:
    """Replace a file, and keep its permissions."""
    if destination.exists():
        shutil.copymode(destination, staged)
    try:
        staged.replace(destination)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        shutil.copyfile(staged, destination)  # a link has led to another disk


def _check_reports_are_ours(folder: Path) -> None:
    """Refuse a folder that no batch has used, if it has a table or a page of the user's."""
    if (folder / PRIVATE).is_dir():
        return
    for name, mark in _OUR_MARKS.items():
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                if mark not in file.read(1000):
                    raise UsageError(f"{folder / name} is not from a batch. Move it, or give another out.")
