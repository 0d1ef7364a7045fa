"""Runs a batch: survey, choose, render and report, doing only what the records lack."""

import heapq
import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, Protocol

from lifeanim.batches.jobs import Job, spell_out
from lifeanim.batches.reading.manifest import Request
from lifeanim.batches.reporting.gallery import write_gallery
from lifeanim.batches.reporting.table import write_table
from lifeanim.batches.result import JobResult
from lifeanim.batches.running import folder as output_folder
from lifeanim.batches.running.records import Records, key_of
from lifeanim.batches.tasks import Outcome, Task, digest
from lifeanim.errors import UsageError, reason_of
from lifeanim.export.encoding import Progress
from lifeanim.options import WORLD_OPTIONS, parsers
from lifeanim.sources import is_soup

log = logging.getLogger("lifeanim")

MAX_WORKERS = 4096
MOST_NOTICES = 100
# A survey can take less time than its trip to a worker, so several travel together.
LARGEST_CHUNK, FEWEST_CHUNKS = 50, 100
MANY_SOUPS = 100  # from here on the compiled engine is sure to repay its loading

Stage = Literal["survey", "film"]


class Workers(Protocol):
    def run(self, chunks: list[list[Task]]) -> Iterator[tuple[int, list[Outcome]]]: ...

    def close(self) -> None: ...


def run(
    request: Request,
    at_once: object,
    scheduler: object,
    force: bool,
    dry_run: bool,
    progress: Progress | None,
) -> list[JobResult]:
    count = None if at_once is None else parsers.parse("jobs", parsers.whole(1, MAX_WORKERS), at_once)
    if not (scheduler is None or (isinstance(scheduler, str) and scheduler.strip())):
        raise UsageError(f"scheduler must be an address, such as tcp://host:8786, not {scheduler!r:.70}.")
    out = request.out
    with ExitStack() as stack:
        if not dry_run:
            stack.enter_context(output_folder.holding(out))
        records = Records(out, writable=not dry_run)
        jobs = list(spell_out(request.series, records.seed))
        output_folder.check_sources_are_safe(out, jobs)

        workers = cache(lambda: stack.enter_context(closing(_workers(scheduler, count, out))))
        batch = _Batch(out, records, None if dry_run else workers, force, progress)
        batch.do("survey", [job for job in jobs if job.series.keep])
        for _, rivals in groupby(jobs, key=lambda job: job.series):
            _choose(list(rivals))
        batch.do("film", [job for job in jobs if job.chosen])

        results = [job.result(out) for job in jobs]
        if not dry_run:
            records.tidy()
            write_table(out, jobs, results)
            write_gallery(out, request.title, jobs, results)
        return results


def _workers(scheduler: str | None, count: int | None, out: Path) -> Workers:
    if scheduler:
        from lifeanim.batches.running.cluster import ClusterWorkers

        return ClusterWorkers(scheduler, count, out)
    from lifeanim.batches.running.local import LocalWorkers

    return LocalWorkers(count, out)


def _choose(rivals: list[Job]) -> None:
    """The best of one series. Of equals, the earlier wins."""
    series = rivals[0].series
    if not (keep := series.keep) or not all(job.survey for job in rivals):
        return
    ranked = [job for job in rivals if getattr(job.facts, keep.by) is not None]
    for job in heapq.nlargest(keep.top, ranked, key=lambda job: getattr(job.facts, keep.by)):
        job.chosen = True
    if keep.top and (unsettled := sum(job.facts.kind == "unknown" for job in rivals)):
        log.warning(
            "%s of %s jobs did not settle within %s generations, and are not ranked. Try a higher limit.",
            *(f"{number:,}" for number in (unsettled, len(rivals), series.limit)),
        )


class _Batch:
    """Gives jobs their outcomes: from the records, or else from the workers, if there are any."""

    def __init__(
        self,
        out: Path,
        records: Records,
        workers: Callable[[], Workers] | None,
        force: bool,
        progress: Progress | None,
    ) -> None:
        self._out, self._records, self._workers, self._force = out, records, workers, force
        self._progress = progress or (lambda done, total: None)
        self._digest = cache(digest)
        self._notices = 0

    def do(self, stage: Stage, jobs: Sequence[Job]) -> None:
        tasks, askers = self._missing(stage, jobs)
        if not tasks or not self._workers:
            return
        keys = list(tasks)
        size = min(max(len(keys) // FEWEST_CHUNKS, 1), LARGEST_CHUNK) if stage == "survey" else 1
        chunks = [keys[first : first + size] for first in range(0, len(keys), size)]
        done = 0
        self._progress(done, len(keys))
        for number, outcomes in self._workers().run([[tasks[key] for key in chunk] for chunk in chunks]):
            arrived = list(zip(chunks[number], outcomes, strict=True))
            for key, outcome in arrived:
                for job in askers[key]:
                    self._settle(stage, job, outcome)
            self._records.add(arrived)
            done += len(arrived)
            self._progress(done, len(keys))

    def _missing(self, stage: Stage, jobs: Sequence[Job]) -> tuple[dict[str, Task], dict[str, list[Job]]]:
        """The tasks to do, and the jobs that await each. Jobs that differ only in looks share a survey."""
        tasks: dict[str, Task] = {}
        askers = defaultdict(list)
        for job in jobs:
            task = _task(stage, job)
            try:
                key = key_of(task, self._digest(task.path) if task.path else None)
            except (OSError, ValueError) as error:
                self._settle(
                    stage, job, Outcome(error=f"{task.source}: Cannot read the file: {reason_of(error)}.")
                )
                continue
            if not self._force and (outcome := self._records.find(key)):
                setattr(job, stage, outcome)
            else:
                tasks.setdefault(key, task)
                askers[key].append(job)
        return tasks, askers

    def _settle(self, stage: Stage, job: Job, outcome: Outcome) -> None:
        setattr(job, stage, outcome)
        job.reused = False
        output_folder.remove_surplus_frames(self._out, job)
        for notice in [f"{job.name} failed: {outcome.error}"] if outcome.error else outcome.notes:
            self._notices += 1
            if self._notices <= MOST_NOTICES:
                log.warning("%s", notice if outcome.error else f"{job.name}: {notice}")
            elif self._notices == MOST_NOTICES + 1:
                log.warning("Further failures and warnings are only in results.csv.")


def _task(stage: Stage, job: Job) -> Task:
    series, source, options = job.series, job.source, job.options
    if stage == "film":
        limit = None if job.survey else series.limit
        return Task(job.name, source.label, source.path, options, series.formats, limit, series.timeout)
    world = {name: value for name, value in options.items() if name in (*WORLD_OPTIONS, "engine")}
    if series.count >= MANY_SOUPS and is_soup(source.label):
        world.setdefault("engine", "tiles")
    return Task(job.name, source.label, source.path, world, (), series.limit, series.timeout)
