"""The output folder. Every file that a batch replaces or removes goes through here.

A file is ours only if the records hold its digest. Each is written in a private folder first, and then moved
into place, so what a killed batch leaves half-written can be cleared without a doubt as to whose it is.
"""

import errno
import logging
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lifeanim.batches.names import PRIVATE, SEQUENCE, job_of
from lifeanim.batches.running.migration import VERSION_FILE, VERSION_LINE, migrate
from lifeanim.batches.running.records import Records, open_records
from lifeanim.batches.tasks import Outcome, digest
from lifeanim.batches.wording import listed
from lifeanim.errors import LifeanimError, UsageError, reason_of

log = logging.getLogger("lifeanim")

STAGING = f"{PRIVATE}/partial"


@contextmanager
def open_folder(path: Path, force: bool, writable: bool) -> Iterator["OutputFolder"]:
    """Give a folder with its records. To write, lock it: the system frees the lock however we end."""
    with ExitStack() as stack:
        try:
            if writable:
                _lock(path, stack)
                shutil.rmtree(path / STAGING, ignore_errors=True)
                (path / STAGING).mkdir(exist_ok=True)
                stack.callback(shutil.rmtree, path / STAGING, ignore_errors=True)
            records = stack.enter_context(open_records(path, writable))
            migrate(path, records)
        except (OSError, ValueError) as error:
            raise LifeanimError(f"Cannot use {path} as the output folder: {reason_of(error)}.") from None
        yield OutputFolder(path, records, force)


def _lock(path: Path, stack: ExitStack) -> None:
    """Wait until no other batch has the folder."""
    (path / PRIVATE).mkdir(parents=True, exist_ok=True)
    lock = FileLock(path / PRIVATE / "lock")
    try:
        stack.enter_context(lock.acquire(blocking=False))
    except Timeout:
        log.warning("Another batch is using %s. Waiting for it to end.", path)
        stack.enter_context(lock.acquire())


class OutputFolder:
    """A folder's files, by their paths within it. With `force`, none is reused and any may be replaced."""

    def __init__(self, path: Path, records: Records, force: bool) -> None:
        self.path, self.records, self.force = path, records, force
        self.staging = path / STAGING
        self._inputs: set[tuple[int, int] | None] = set()

    def is_ours(self, file: str) -> bool:
        """Return whether a file is exactly as a batch wrote it."""
        with suppress(OSError, ValueError):
            return (self.path / file).is_file() and self.records.wrote(file, digest(self.path / file))
        return False

    def reusable(self, key: str) -> Outcome | None:
        """Return a task's recorded outcome, but only while its files are as they were written."""
        outcome = None if self.force else self.records.outcome(key)
        return outcome if outcome and outcome.is_intact(self.path) else None

    def check(self, outputs: Iterable[str], inputs: Iterable[Path]) -> None:
        """Refuse to write over a file that the batch reads, or without `force` over any that is not ours."""
        sources = {inode: path for path in inputs if (inode := _inode(path))}
        self._inputs = set(sources)
        in_the_way = []
        for output in outputs:
            for file in self.frames(output) if output.endswith(f".{SEQUENCE}") else [output]:
                if not os.path.lexists(self.path / file):
                    continue
                if (inode := _inode(self.path / file)) and (source := sources.get(inode)):
                    raise UsageError(
                        f"The batch would write over its own source {source}. Give another out or name."
                    )
                if not (self.force or self.is_ours(file)):
                    in_the_way.append(file)
        if in_the_way:
            raise UsageError(
                f"The batch would replace what is not from a batch, or was edited, in {self.path}: "
                f"{listed(in_the_way, most=20)}. Move that away, give another out, or give --force."
            )

    def begin(self) -> None:
        """Commit the records, now that nothing stands in the way of the batch."""
        self.records.database.commit()
        self.stage({"version": VERSION_LINE})
        with _writing(VERSION_FILE):
            (self.staging / "version").replace(self.path / VERSION_FILE)

    def frames(self, sequence: str) -> list[str]:
        """Return the numbered pictures that a sequence's folder holds."""
        return sorted(filter(job_of, (f"{sequence}/{x.name}" for x in (self.path / sequence).glob("*.png"))))

    def stage(self, files: Mapping[str, bytes]) -> None:
        """Write files into the staging folder."""
        for file, content in files.items():
            with _writing(file):
                (self.staging / file).parent.mkdir(exist_ok=True)
                (self.staging / file).write_bytes(content)

    def publish(self, files: Iterable[str]) -> None:
        """Move staged files into place. None is moved if something has come in the way of any."""
        destinations = {}
        for file in files:
            path = self.path / file
            with _writing(file):
                if path.exists() and not (
                    path.is_file() and os.access(path, os.W_OK) and path.stat().st_mode & 0o222
                ):
                    raise LifeanimError(f"Cannot write {file}: it is write-protected, or no ordinary file.")
                if self.is_ours(file):
                    path = Path(os.path.realpath(path))  # a link to our own file stays a link
                elif os.path.lexists(path) and not self.force:
                    raise LifeanimError(f"{file} was changed during the batch. Move it, or give --force.")
            destinations[file] = path
        for file, path in destinations.items():
            with _writing(file):
                path.parent.mkdir(exist_ok=True)
                _move(self.staging / file, path)

    def write(self, file: str, content: bytes) -> None:
        """Write one file, whole or not at all."""
        self.stage({file: content})
        self.records.add_files({file: digest(self.staging / file)})
        self.records.database.commit()
        self.publish([file])

    def removable(self, files: Iterable[str]) -> list[str]:
        """Return those files that are ours, and that are no link and no source of this batch."""
        plain = (file for file in files if not (self.path / file).is_symlink())
        return [file for file in plain if self.is_ours(file) and _inode(self.path / file) not in self._inputs]

    def remove(self, files: Sequence[str]) -> Set[str]:
        """Remove those files that are `removable`, and the subfolders that this empties. Return which."""
        removed = set()
        for file in self.removable(files):
            with suppress(OSError):
                (self.path / file).unlink()
                removed.add(file)
                if "/" in file:
                    (self.path / file).parent.rmdir()
        return removed


def _inode(path: Path) -> tuple[int, int] | None:
    """Return what all the names of one file share, or None if there is no such file."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None


@contextmanager
def _writing(file: str) -> Iterator[None]:
    """Name a file in any error, but not its folder, since the message may go into the table."""
    try:
        yield
    except OSError as error:
        hint = " Close it if another program has it open." if isinstance(error, PermissionError) else ""
        raise LifeanimError(f"Cannot write {file}: {reason_of(error)}.{hint}") from None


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
