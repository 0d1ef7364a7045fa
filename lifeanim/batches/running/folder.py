"""The output folder: one batch at a time has it, and none harms a file of the user's."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from lifeanim.batches.jobs import Job
from lifeanim.batches.names import FRAME_NAME, GALLERY, PRIVATE, SEQUENCE, TABLE, THUMBNAILS
from lifeanim.errors import LifeanimError, UsageError, reason_of
from lifeanim.export.atomic import PARTIAL_GLOB, Staging, check_writable, write_failure

log = logging.getLogger("lifeanim")

_OUR_MARKS = {TABLE: b"name,source,rule,seed,", GALLERY: b'<meta name="generator" content="lifeanim">'}


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """The system frees the lock however its holder ends."""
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
        except (OSError, ValueError) as error:
            raise LifeanimError(f"Cannot use {folder} as the output folder: {reason_of(error)}.") from None
        for report in _OUR_MARKS:
            check_writable(folder / report)
        _remove_staged_files(folder)
        stack.callback(_remove_staged_files, folder)
        yield


def check_sources_are_safe(folder: Path, jobs: Sequence[Job]) -> None:
    sources = {job.source.path: job.source.label for job in jobs if job.source.path}
    if not sources:
        return
    ours = {f"{job.name}.{suffix}".casefold() for job in jobs for suffix in job.series.formats}
    ours |= {THUMBNAILS, TABLE, GALLERY}
    places = {os.path.realpath(entry) for entry in folder.glob("*") if entry.name.casefold() in ours}
    for path, label in sources.items():
        real = Path(os.path.realpath(path))
        if str(real) in places or str(real.parent) in places:
            raise UsageError(f"The batch would write over its own source {label}. Give another out or name.")


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """All or none."""
    path = folder
    try:
        with Staging() as staging:
            for name, content in files.items():
                path = folder / name
                path.parent.mkdir(exist_ok=True)
                staging.open(path).write(content)
            staging.publish()
    except OSError as error:
        raise write_failure(path, error) from None


def remove_surplus_frames(folder: Path, job: Job) -> None:
    """A sequence that has become shorter must not end with the frames of the one before."""
    for media in job.media:
        if media.file.endswith(f".{SEQUENCE}"):
            with suppress(OSError):
                for number in count(media.frames):
                    (folder / media.file / (FRAME_NAME % number)).unlink()


def _check_reports_are_ours(folder: Path) -> None:
    if (folder / PRIVATE).is_dir():
        return
    for name, mark in _OUR_MARKS.items():
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                if mark not in file.read(1000):
                    raise UsageError(f"{folder / name} is not from a batch. Move it, or give another out.")


def _remove_staged_files(folder: Path) -> None:
    """A process that is killed cannot remove its own."""
    for place in ("", f"{THUMBNAILS}/", f"{PRIVATE}/", f"*.{SEQUENCE}/"):
        for path in folder.glob(place + PARTIAL_GLOB):
            with suppress(OSError):
                path.unlink()
