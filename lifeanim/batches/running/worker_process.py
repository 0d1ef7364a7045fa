"""One worker process that does one thing at a time, so that a crash or an overrun has one culprit."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError, Future
from multiprocessing import Pipe
from pathlib import Path
from pickle import PicklingError
from typing import Any

from loky import ProcessPoolExecutor

from lifeanim.batches.running.work import perform, prepare
from lifeanim.batches.tasks import Outcome, Task
from lifeanim.errors import LifeanimError

_INSTALLED_IN = Path(__file__).parents[3].resolve()
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # a large job after a small one is no leak
}


class WorkerProcess:
    """A process that is started when needed, and again after it dies. If idle, it ends after `idle_timeout`.

    `run` serves one thread, and `close` may come from another.
    """

    def __init__(self, threads: int, idle_timeout: float | None = None) -> None:
        self._threads, self._idle_timeout = threads, idle_timeout
        self._executor: ProcessPoolExecutor | None = None
        self._lock, self._closed = threading.Lock(), False
        self._parent_pipe = Pipe(duplex=False)

    def run(self, tasks: list[Task], folder: Path) -> list[Outcome]:
        """Return the outcome of each task. Several share the time limit of one, or else each gets its own."""
        self._wait_until_ready()
        timeout = min(task.timeout for task in tasks)
        try:
            return self._submit(perform, tasks, folder, self._threads).result(timeout)
        except TimeoutError:
            reason = f"It ran past its time limit of {timeout:g} s. Raise timeout, or ask for less."
        except PicklingError:
            reason = "Its rule or a parameter cannot be sent to a worker: it holds an open file or a lock."
        except BrokenExecutor:
            reason = "Its worker process died: it was killed, crashed or ran out of memory."
        self._stop()
        if len(tasks) == 1:
            return [Outcome(error=reason)]
        return [outcome for task in tasks for outcome in self.run([task], folder)]

    def close(self) -> None:
        """End the process for good."""
        self._closed = True
        self._stop()
        for end in self._parent_pipe:
            end.close()

    def _wait_until_ready(self) -> None:
        """Wait until the process answers, so that no job is charged for its start or its death while idle."""
        for _ in range(3):
            try:
                self._submit(prepare).result()
                return
            except BrokenExecutor:
                self._stop()
        raise LifeanimError("Worker processes die as they start. Check that there is memory for them.")

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> "Future[Any]":
        """Call a function in the process, and start that if need be."""
        with self._lock:
            if self._closed:
                raise CancelledError
            try:
                self._executor = self._executor or self._new_pool()
                return self._executor.submit(function, *arguments)
            except OSError as error:
                raise LifeanimError(f"Cannot start a worker: {error.strerror}. Try fewer jobs.") from None

    def _new_pool(self) -> ProcessPoolExecutor:
        """Return a new pool of one process."""

        # Being nested, this is sent by value, and so takes effect before the slow import of the package.
        def begin(parent_pipe: Any, import_path: list[str]) -> None:
            def end_with_parent() -> None:
                try:
                    parent_pipe.recv()  # nothing is ever sent, but the pipe closes however the parent ends
                finally:
                    os._exit(1)

            signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C for all
            threading.Thread(target=end_with_parent, daemon=True).start()
            # A file in the current folder would win over a catalogue name. Paths come absolute.
            os.chdir(os.sep)
            sys.path[:] = import_path

        arguments = (self._parent_pipe[0], _import_path())
        return ProcessPoolExecutor(
            1, timeout=self._idle_timeout, initializer=begin, initargs=arguments, env=_ENVIRONMENT
        )

    def _stop(self) -> None:
        """Kill the process, if there is one."""
        with self._lock:
            if self._executor:
                self._executor.shutdown(kill_workers=True)
            self._executor = None


def _import_path() -> list[str]:
    """Return a `sys.path` that leads to this very lifeanim from any folder."""
    path = [str(Path(entry).resolve()) for entry in sys.path]
    # The entry that found lifeanim may be relative to a folder that this process has since left.
    return path if str(_INSTALLED_IN) in path else [str(_INSTALLED_IN), *path]
