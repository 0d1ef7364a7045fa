"""Runs tasks on this machine's cores."""

import logging
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import Empty, LifoQueue, SimpleQueue

from loky import cpu_count

from lifeanim.batches.running.worker_process import WorkerProcess
from lifeanim.batches.tasks import Outcome, Task

log = logging.getLogger("lifeanim")

# A worker holds 9 descriptors, a few more as it starts, and 7 semaphores, which macOS counts with them.
FILES_PER_WORKER = 20
SPARE_FILES = 32  # for the batch itself
WAKE_SECONDS = 0.1  # on Windows before Python 3.14, Ctrl-C cannot interrupt a wait
FEEDER_SECONDS = 1  # the longest wait for a thread that has been told to end


class LocalWorkers:
    """Worker processes on this machine, each of which starts when it is first needed."""

    def __init__(self, count: int | None, folder: Path) -> None:
        cores = cpu_count()
        count = _within_file_limit(count or cores)
        self._folder = folder.absolute()
        self._processes = [WorkerProcess(threads=max(cores // count, 1)) for _ in range(count)]
        # The last used comes first, since it has started and warmed up.
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(count)
        self._earlier_threads = set(threading.enumerate())

    def run(self, chunks: list[list[Task]]) -> Iterator[tuple[int, list[Outcome]]]:
        """Yield each chunk's number and outcomes, as it finishes."""
        numbers = {self._threads.submit(self._run, chunk): number for number, chunk in enumerate(chunks)}
        finished: SimpleQueue[Future[list[Outcome]]] = SimpleQueue()
        for future in numbers:
            future.add_done_callback(finished.put)
        while numbers:
            with suppress(Empty):
                future = finished.get(timeout=WAKE_SECONDS)
                yield numbers.pop(future), future.result()

    def close(self) -> None:
        """End every process, whatever it is doing."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.close()
        self._threads.shutdown()
        # loky leaves these to end alone. One that Python's exit cuts short is reported as a leaked semaphore.
        for thread in set(threading.enumerate()) - self._earlier_threads:
            if thread.name == "QueueFeederThread":
                thread.join(FEEDER_SECONDS)

    def _run(self, chunk: list[Task]) -> list[Outcome]:
        """Run a chunk on a process that is idle."""
        process = self._idle.get()
        try:
            return process.run(chunk, self._folder)
        finally:
            self._idle.put(process)


def _within_file_limit(wanted: int) -> int:
    """Return as many of the wanted workers as the limit on open files allows."""
    if sys.platform == "win32":
        return wanted
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    in_use = sum(1 for _ in Path("/dev/fd").glob("*"))
    most = max((limit - in_use - SPARE_FILES) // FILES_PER_WORKER, 1)
    if limit == resource.RLIM_INFINITY or wanted <= most:
        return wanted
    log.warning(
        "Running %d jobs at once, and not %d: only %d files may be open. Raise that with ulimit -n.",
        *(most, wanted, limit),
    )
    return most
