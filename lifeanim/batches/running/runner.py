"""Runs a batch: survey, choose, render and report, doing only what the records lack."""

import heapq
import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

from lifeanim.batches.jobs import BatchJob, Mosaic, expand, ranking_groups
from lifeanim.batches.names import GALLERY, TABLE
from lifeanim.batches.reading.request import Request
from lifeanim.batches.reporting.gallery import gallery_page
from lifeanim.batches.reporting.table import results_table
from lifeanim.batches.result import JobResult
from lifeanim.batches.running import folder
from lifeanim.batches.running.dispatcher import Dispatcher, Workers
from lifeanim.batches.running.leftovers import remove_leftovers, warn_of_dropped_jobs
from lifeanim.batches.running.planning import film_task, mosaic_task, mosaics_of, survey_task
from lifeanim.batches.running.records import Records
from lifeanim.batches.wording import counted
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.encoding import Progress
from lifeanim.options import parsers

log = logging.getLogger("lifeanim")

MAX_WORKERS = 4096


def run(
    request: Request,
    at_once: object,
    scheduler: object,
    force: bool,
    dry_run: bool,
    progress: Progress | None,
) -> list[JobResult]:
    """Do a batch, and return each job's result. The arguments are those of `batch`."""
    count = None if at_once is None else parsers.parse("jobs", parsers.whole(1, MAX_WORKERS), at_once)
    if not (scheduler is None or (isinstance(scheduler, str) and scheduler.strip())):
        raise UsageError(f"scheduler must be an address, such as tcp://host:8786, not {scheduler!r:.70}.")
    out = request.out
    with ExitStack() as stack:
        if not dry_run:
            stack.enter_context(folder.holding(out))
        records = Records(out, writable=not dry_run)
        jobs = list(expand(request.job_sets, records.seed))
        inputs = {*request.documents, *(path for job in jobs for path in job.files.values())}
        folder.check_inputs_are_safe(out, jobs, inputs)

        workers = cache(lambda: stack.enter_context(closing(_workers(scheduler, count, out))))
        dispatcher = Dispatcher(out, records, None if dry_run else workers, force, progress)
        _survey(dispatcher, [job for job in jobs if job.job_set.is_survey])
        for group in ranking_groups(jobs):
            _choose(group)
        _render(dispatcher, [job for job in jobs if job.chosen])

        if not dry_run:
            mosaics = _make_mosaics(dispatcher, jobs)
            remove_leftovers(out, records, jobs, mosaics, inputs)
            warn_of_dropped_jobs(out, jobs)
            records.tidy()
            _report(request, jobs, mosaics)
        return [job.result(out) for job in jobs]


def _workers(scheduler: str | None, count: int | None, out: Path) -> Workers:
    """Start the workers, on a cluster or on this machine."""
    if scheduler:
        from lifeanim.batches.running.cluster import ClusterWorkers

        return ClusterWorkers(scheduler, count, out)
    from lifeanim.batches.running.local import LocalWorkers

    return LocalWorkers(count, folder.staging_of(out))


def _survey(dispatcher: Dispatcher, jobs: Sequence[BatchJob]) -> None:
    """Find out what each job ends as."""
    for number, outcome, reused in dispatcher.outcomes(survey_task(job, len(jobs)) for job in jobs):
        jobs[number].survey = outcome
        jobs[number].reused &= reused


def _choose(group: list[BatchJob]) -> None:
    """Choose the jobs that `keep` asks for. Of equals, the earlier wins."""
    job_set = group[0].job_set
    if not (keep := job_set.keep) or not all(job.survey for job in group):
        return
    admitted = [job for job in group if keep.admits(job.facts)]
    top = len(admitted) if keep.top is None else keep.top
    for job in heapq.nlargest(top, admitted, key=lambda job: keep.rank(job.facts)):
        job.chosen = True
    if keep.top == 0:
        return
    if unsettled := sum(job.facts.kind == "unknown" and not keep.admits(job.facts) for job in group):
        log.warning(
            "%s of %s did not settle within %s, and cannot be kept. Try a higher limit.",
            *(f"{unsettled:,}", counted(len(group), "job"), counted(job_set.limit, "generation")),
        )
    if keep.where and not admitted:
        log.warning("None of %s meets keep.where, so none is rendered.", counted(len(group), "job"))


def _render(dispatcher: Dispatcher, jobs: Sequence[BatchJob]) -> None:
    """Write the files of each job, unless its survey has failed."""
    jobs = [job for job in jobs if job.status != "failed"]
    for number, outcome, reused in dispatcher.outcomes(map(film_task, jobs)):
        jobs[number].film = outcome
        jobs[number].reused &= reused


def _make_mosaics(dispatcher: Dispatcher, jobs: Sequence[BatchJob]) -> list[Mosaic]:
    """Write each mosaic that has a job to show, and return all that were asked for."""
    mosaics = mosaics_of(jobs)
    filled = [mosaic for mosaic in mosaics if mosaic.jobs]
    for number, outcome, _ in dispatcher.outcomes(map(mosaic_task, filled)):
        filled[number].outcome = outcome
    return mosaics


def _report(request: Request, jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic]) -> None:
    """Write the page and the table. Then raise one error for all that is no job and could not be written."""
    failures = [f"Cannot make {m.file}: {m.outcome.error}" for m in mosaics if m.outcome and m.outcome.error]
    page = gallery_page(request.title, request.out, jobs, mosaics)
    for name, content in ((GALLERY, page), (TABLE, results_table(request.base, jobs))):
        try:
            folder.write_file(request.out, name, content)
        except LifeanimError as error:
            failures.append(str(error))
    if failures:
        raise LifeanimError(f"{' '.join(failures)} All else is written. Run the batch again to finish.")
