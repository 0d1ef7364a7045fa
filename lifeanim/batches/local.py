"""Runs tasks on this machine's cores."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from queue import LifoQueue

from loky import cpu_count

from lifeanim.batches.lane import Lane
from lifeanim.batches.tasks import Outcome, Task


class LocalWorkers:
    def __init__(self, count: int | None, folder: Path) -> None:
        cores = cpu_count()
        count = count or cores
        self._folder = folder.absolute()
        self._lanes = [Lane(threads=max(cores // count, 1)) for _ in range(count)]
        self._idle: LifoQueue[Lane] = LifoQueue()  # the last used is the one that has started and warmed up
        for lane in self._lanes:
            self._idle.put(lane)
        self._threads = ThreadPoolExecutor(count)

    def run(self, parcels: list[list[Task]]) -> Iterator[tuple[int, list[Outcome]]]:
        """Each parcel's number and outcomes, as it finishes."""
        numbers = {self._threads.submit(self._run, parcel): number for number, parcel in enumerate(parcels)}
        for future in as_completed(numbers):
            yield numbers.pop(future), future.result()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for lane in self._lanes:
            lane.close()
        self._threads.shutdown()

    def _run(self, parcel: list[Task]) -> list[Outcome]:
        lane = self._idle.get()
        try:
            return lane.run(parcel, self._folder)
        finally:
            self._idle.put(lane)
