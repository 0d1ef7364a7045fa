"""Runs slow work on a thread, so that the window can repaint, show progress and be told to stop."""

import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from queue import SimpleQueue
from threading import Thread
from time import perf_counter
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

POLL_SECONDS = 0.05  # between two turns of the window's event loop, while it waits
NOTICEABLE_SECONDS = 0.6  # shorter waits are not mentioned, or a slow world would flash a notice each frame


class Cancelled(Exception):
    """The user has stopped a job."""


class Worker:
    """A thread that calls functions in turn. It ends once it is idle and nothing refers to the worker.

    Unlike a ThreadPoolExecutor, it is a daemon, so that quitting need not wait for a compiler.
    """

    def __init__(self) -> None:
        self.calls: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        Thread(target=_call_each, args=(self.calls,), daemon=True).start()
        weakref.finalize(self, self.calls.put, None)


def _call_each(calls: SimpleQueue[Callable[[], None] | None]) -> None:
    """Call each function in a queue, up to a None."""
    while call := calls.get():
        call()
        del call  # it may refer to the worker


class Job(Generic[Result]):
    """A function running on its own thread, or a worker's. It is passed the job, to report progress to."""

    def __init__(
        self,
        label: str,
        work: Callable[["Job[Any]"], Result],
        daemon: bool = True,
        worker: Worker | None = None,
    ) -> None:
        self.label, self.began = label, perf_counter()
        self.progress: float | None = None  # from 0 to 1, if it is known
        self.cancelled = False
        self._future: Future[Result] = Future()
        if worker:
            worker.calls.put(partial(self._run, work))
        else:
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
        self._idle_worker: Worker | None = None  # a new thread for each frame slows play by a twentieth

    @property
    def slow_job(self) -> Job[Any] | None:
        """The job being waited for, once that has taken long enough to mention."""
        return self.job if self.job and perf_counter() - self.job.began > NOTICEABLE_SECONDS else None

    def run(self, label: str, work: Callable[[Job[Any]], Result]) -> Result:
        """Return what `work` gives, or raise `Cancelled` as soon as the job is cancelled."""
        worker, self._idle_worker = self._idle_worker or Worker(), None
        self.job = job = Job(label, work, worker=worker)
        try:
            while not job.wait(POLL_SECONDS):
                self.meanwhile()
                if job.cancelled:
                    raise Cancelled
            self._idle_worker = worker
            return job.result()
        finally:
            self.job = None
            job.cancel()
