"""Gets the outcome of each task: from the records if they have it, and else from the workers."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Protocol

from lifeanim.batches.running.folder import OutputFolder
from lifeanim.batches.running.records import key_of
from lifeanim.batches.tasks import Outcome, Task, digest
from lifeanim.errors import LifeanimError, reason_of
from lifeanim.export.encoding import Progress

log = logging.getLogger("lifeanim")

MOST_NOTICES, MOST_REPEATS = 100, 3
# A survey can take less time than its trip to a worker, so several travel together.
LARGEST_CHUNK, FEWEST_CHUNKS = 50, 100


class Workers(Protocol):
    """Processes that do tasks, and leave their files in the output folder's staging."""

    def run(self, chunks: list[list[Task]]) -> Iterator[tuple[int, list[Outcome]]]:
        """Yield each chunk's number and outcomes, as it finishes."""

    def close(self) -> None:
        """Stop all work."""


class Dispatcher:
    """Hands out tasks, and records and publishes what comes back."""

    def __init__(self, folder: OutputFolder, progress: Progress | None) -> None:
        self.workers: Callable[[], Workers] | None = None  # until there are some, it only looks tasks up
        self._folder = folder
        self._progress = progress or (lambda done, total: None)
        self._digest = cache(digest)
        self._notices = Counter[str]()

    def outcomes(self, tasks: Iterable[Task]) -> Iterator[tuple[int, Outcome, bool]]:
        """Yield each task's number and outcome, and whether an earlier run did the work.

        Tasks with the same key are done once, as are the surveys of jobs that differ only in looks.
        """
        missing: dict[str, Task] = {}
        numbers = defaultdict(list)
        for number, task in enumerate(tasks):
            try:
                key = key_of(task, self._digest)
            except (OSError, ValueError) as error:
                reason = f"{task.inputs[0].source}: Cannot read the file: {reason_of(error)}."
                yield number, self._announce(task, Outcome(error=reason)), False
                continue
            if task.is_repeatable and (outcome := self._folder.reusable(key)):
                yield number, outcome, True
            elif self.workers:
                missing.setdefault(key, task)
                numbers[key].append(number)
        for key, outcome in self._perform(missing):
            for number in numbers.pop(key):
                yield number, outcome, False

    def _perform(self, tasks: dict[str, Task]) -> Iterator[tuple[str, Outcome]]:
        """Yield the key and the outcome of each task, as the workers finish it."""
        if not tasks or not self.workers:
            return
        keys, done = list(tasks), 0
        may_be_slow = any(task.formats or task.inputs[0].model for task in tasks.values())
        size = 1 if may_be_slow else min(max(len(keys) // FEWEST_CHUNKS, 1), LARGEST_CHUNK)
        chunks = [keys[first : first + size] for first in range(0, len(keys), size)]
        self._progress(done, len(keys))
        for number, outcomes in self.workers().run([[tasks[key] for key in chunk] for chunk in chunks]):
            arrived = list(zip(chunks[number], outcomes, strict=True))
            # First, so that no kill leaves a file that the records do not know.
            self._folder.records.add_outcomes(arrived)
            for key, outcome in arrived:
                try:
                    self._folder.publish(outcome.digests or ())
                except LifeanimError as error:
                    outcome = Outcome(error=str(error))
                yield key, self._announce(tasks[key], outcome)
            done += len(arrived)
            self._progress(done, len(keys))

    def _announce(self, task: Task, outcome: Outcome) -> Outcome:
        """Log an outcome's failure or warnings, up to a point, and return it."""
        if outcome.error and task.is_mosaic:
            return outcome  # it has no row in the table, so the batch raises its error in the end
        for notice in [f" failed: {outcome.error}"] if outcome.error else [f": {n}" for n in outcome.notes]:
            if self._notices.total() > MOST_NOTICES or self._notices[notice] > MOST_REPEATS:
                continue
            self._notices[notice] += 1
            if self._notices.total() > MOST_NOTICES:
                log.warning("Further failures and warnings are only in results.csv.")
            elif self._notices[notice] > MOST_REPEATS:
                log.warning("More jobs say the same: see results.csv.")
            else:
                log.warning("%s%s", task.name, notice)
        return outcome
