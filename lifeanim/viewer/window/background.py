"""Runs slow work on a thread, so that the window can repaint, show progress and be told to stop."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from time import perf_counter
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

POLL_SECONDS = 0.05  # between two turns of the window's event loop, while it waits
NOTICEABLE_SECONDS = 0.6  # shorter waits are not mentioned, or a slow world would flash a notice each frame


class Cancelled(Exception):
    """The user has stopped a job."""


class Job(Generic[Result]):
    """A function running on its own thread. It is passed the job, to report its progress to."""

    def __init__(self, label: str, work: Callable[["Job[Any]"], Result], daemon: bool = True) -> None:
        self.label, self.began = label, perf_counter()
        self.progress: float | None = None  # from 0 to 1, if it is known
        self.cancelled = False
        self._future: Future[Result] = Future()
        Thread(target=self._run, args=(work,), daemon=daemon).start()

    def report(self, done: int, total: int) -> None:
        """Note how far the work has come, and end it here if it was cancelled."""
        if self.cancelled:
            raise Cancelled
        self.progress = done / total if done < total else None

    def cancel(self) -> None:
        """Make the work end at its next report."""
        self.cancelled = True

    def wait(self, seconds: float | None) -> bool:
        """Return whether the work has ended, after waiting up to this long for it."""
        return bool(wait([self._future], seconds).done)

    def result(self) -> Result:
        """Return what the work gave, or raise what it raised."""
        return self._future.result()

    def _run(self, work: Callable[["Job[Any]"], Result]) -> None:
        """Do the work, and keep its outcome."""
        try:
            self._future.set_result(work(self))
        except BaseException as error:
            self._future.set_exception(error)


class Waiter:
    """Makes a job look like a plain call, while the window stays alive.

    A compiler cannot be interrupted, so a cancelled job is left to end by itself. The work must therefore
    change nothing that its caller goes on using after `Cancelled`.
    """

    def __init__(self) -> None:
        self.job: Job[Any] | None = None  # the one being waited for
        self.meanwhile: Callable[[], None] = lambda: None  # the window turns its event loop here

    @property
    def slow_job(self) -> Job[Any] | None:
        """The job being waited for, once that has taken long enough to mention."""
        return self.job if self.job and perf_counter() - self.job.began > NOTICEABLE_SECONDS else None

    def run(self, label: str, work: Callable[[Job[Any]], Result]) -> Result:
        """Return what `work` gives, or raise `Cancelled` as soon as the job is cancelled."""
        self.job = job = Job(label, work)
        try:
            while not job.wait(POLL_SECONDS):
                self.meanwhile()
                if job.cancelled:
                    raise Cancelled
            return job.result()
        finally:
            self.job = None
            job.cancel()
