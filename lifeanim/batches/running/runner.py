"""Runs a batch: name, check, survey, choose, render and report, doing only what the records lack."""

import heapq
import logging
import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cache, partial

from lifeanim.batches.jobs import BatchJob, count_absent_states, expand, mosaics_of, ranking_groups
from lifeanim.batches.names import GALLERY, PRIVATE, SEQUENCE, TABLE, job_of, thumbnail_file
from lifeanim.batches.reading.request import Request
from lifeanim.batches.reporting.gallery import gallery_page
from lifeanim.batches.reporting.listing import clear_listing, list_batch, results_table
from lifeanim.batches.reporting.plots import load_matplotlib
from lifeanim.batches.result import JobResult
from lifeanim.batches.running.dispatcher import Dispatcher, Workers
from lifeanim.batches.running.folder import OutputFolder, open_folder
from lifeanim.batches.running.naming import Naming, path_forms
from lifeanim.batches.running.planning import choose_panels, film_task, mosaic_task, survey_task
from lifeanim.batches.tasks import short_hash
from lifeanim.batches.wording import counted, listed
from lifeanim.errors import LifeanimError, UsageError, naming
from lifeanim.export.encoding import Progress
from lifeanim.options import parsers
from lifeanim.sources import draw_seed

log = logging.getLogger("lifeanim")

MAX_WORKERS = 4096


def run(
    request: Request,
    at_once: object,
    scheduler: object,
    progress: Progress | None,
    *,
    force: bool,
    prune: bool,
    dry_run: bool,
) -> list[JobResult]:
    """Do a batch, and return each job's result. The arguments are those of `batch`."""
    count = None if at_once is None else parsers.parse("jobs", parsers.whole(1, MAX_WORKERS), at_once)
    if not (scheduler is None or (isinstance(scheduler, str) and scheduler.strip())):
        raise UsageError(f"scheduler must be an address, such as tcp://host:8786, not {scheduler!r:.70}.")
    out = request.out
    with ExitStack() as stack:
        if not dry_run:
            _check_new_folder(request, force)
        folder = stack.enter_context(open_folder(out, force, writable=not dry_run))
        batch = _Batch(request, folder, progress)
        batch.survey()  # from the records alone, to learn which jobs may write files
        batch.check()
        if not dry_run:
            batch.begin()
            batch.dispatcher.workers = cache(
                lambda: stack.enter_context(closing(_workers(scheduler, count, folder)))
            )
            batch.survey()
        batch.render()
        if prune:
            batch.prune(dry_run)
        if not dry_run:
            batch.report()
        return [job.result(out) for job in batch.jobs]


def _check_new_folder(request: Request, force: bool) -> None:
    """Check a folder that has no records before any are made there, so that a refusal leaves no trace."""
    has_records = partial(os.path.isdir, request.out / PRIVATE)
    if not has_records() and (request.out_is_elsewhere or os.path.lexists(request.out)):
        with open_folder(request.out, force, writable=False) as folder:
            try:
                _Batch(request, folder, None).check()
            except UsageError:
                if not has_records():  # or else the files in the way may be from a batch that has just begun
                    raise


def _workers(scheduler: str | None, count: int | None, folder: OutputFolder) -> Workers:
    """Start the workers, on a cluster or on this machine."""
    if scheduler:
        from lifeanim.batches.running.cluster import ClusterWorkers

        return ClusterWorkers(scheduler, count, folder)
    from lifeanim.batches.running.local import LocalWorkers

    return LocalWorkers(count, folder.staging)


class _Batch:
    """The named jobs and mosaics of a request, and the stages that they go through."""

    def __init__(self, request: Request, folder: OutputFolder, progress: Progress | None) -> None:
        self._request, self._folder, records = request, folder, folder.records
        self._new_seed: int | None = None
        self.dispatcher = Dispatcher(folder, progress)
        self.jobs = list(expand(request.job_sets, self._seed))
        self._mosaics = mosaics_of(self.jobs)
        self._undecided = [group for group in ranking_groups(self.jobs) if group[0].job_set.keep]
        manifest = request.origin.document
        has_run_here = Naming(records, folder.path).assign(self.jobs, self._mosaics, manifest)
        for key in map(short_hash, path_forms({"manifest": manifest}, folder.path)) if manifest else ():
            has_run_here |= bool(records.note(key))
            records.set_note(key, True)
        if request.out_is_elsewhere and not has_run_here:
            raise UsageError(
                f"{manifest}: out is outside the manifest's folder. To write there, give --out {folder.path}."
            )

    def check(self) -> None:
        """Refuse the batch if any file that it may write is in the way."""
        kept = self._maybe_kept()
        outputs = [GALLERY, TABLE, *(mosaic.file for mosaic in self._mosaics if mosaic.name in kept)]
        for job in self.jobs:
            if job.name in kept:
                outputs += [f"{job.name}.{suffix}" for suffix in job.job_set.formats]
                outputs.append(thumbnail_file(job.name))
        inputs = {*self._request.documents, *(path for job in self.jobs for path in job.files.values())}
        self._folder.check(outputs, inputs)

    def begin(self) -> None:
        """Make the names and the drawn seed last."""
        self._folder.begin()
        if self._new_seed is not None:
            log.warning("Drew seed %d. Give it as the seed to get this again.", self._new_seed)

    def survey(self) -> None:
        """Find out what each job ends as, and choose among those of each group that is then complete."""
        jobs = [job for job in self.jobs if job.job_set.is_survey and not job.survey]
        for number, outcome, reused in self.dispatcher.outcomes(survey_task(job, len(jobs)) for job in jobs):
            if not reused and len(jobs) > 1:
                load_matplotlib()  # while the workers are busy, and not after them
            jobs[number].survey = outcome
            jobs[number].reused &= reused
        count_absent_states(self.jobs)
        groups, self._undecided = self._undecided, []
        for group in groups:
            if all(job.survey for job in group):
                _choose(group)
            else:
                self._undecided.append(group)

    def render(self) -> None:
        """Write the files of each chosen job whose survey has not failed, and then the mosaics."""
        jobs = [job for job in self.jobs if job.chosen and job.status != "failed"]
        for number, outcome, reused in self.dispatcher.outcomes(map(film_task, jobs)):
            jobs[number].film = outcome
            jobs[number].reused &= reused
        count_absent_states(self.jobs)
        if not self.dispatcher.workers:
            return
        for job in jobs:
            if job.film and job.film.digests and SEQUENCE in job.job_set.formats:  # it may have been longer
                frames = self._folder.frames(f"{job.name}.{SEQUENCE}")
                self._folder.remove([frame for frame in frames if frame not in job.film.digests])
        shown = [mosaic for mosaic in self._mosaics if choose_panels(mosaic)]
        for number, outcome, _ in self.dispatcher.outcomes(map(mosaic_task, shown)):
            shown[number].outcome = outcome

    def prune(self, dry_run: bool) -> None:
        """Remove our files of every job that the batch does not keep, and the listing of earlier batches."""
        if all(job.status == "failed" for job in self.jobs):  # a mistyped source should not empty the folder
            log.warning("Nothing is pruned, since every job failed.")
            return
        folder, kept = self._folder, self._maybe_kept() | {j.name for j in self.jobs if j.status == "failed"}
        files = [x for x in folder.records.files() if x not in (GALLERY, TABLE)]
        unwanted = [file for file in files if job_of(file) not in kept]
        if dry_run:
            unsure = {job.name for group in self._undecided for job in group} & kept
            for file in folder.removable(unwanted):
                log.warning("Would remove %s", folder.path / file)
            for file in folder.removable(file for file in files if job_of(file) in unsure):
                log.warning("Would remove %s, unless the survey keeps its job", folder.path / file)
            return
        removed = folder.remove(unwanted)
        left = [file for file in unwanted if os.path.lexists(folder.path / file)]
        names = {job.name for job in self.jobs} | {mosaic.name for mosaic in self._mosaics}
        folder.records.forget({*unwanted} - {*left}, but_names=names)
        clear_listing(folder.records, kept)
        if removed:
            log.warning("Removed %s that this batch does not keep.", counted(len(removed), "file"))
        if left:
            log.warning("Not kept by this batch, but left since altered or in use: %s.", listed(left))

    def report(self) -> None:
        """Write the page and the table. Then raise one error for all that is no job and was not written."""
        folder, records = self._folder, self._folder.records
        failures = [
            f"Cannot make {m.file}: {m.outcome.error}" for m in self._mosaics if m.outcome and m.outcome.error
        ]
        list_batch(records, self._request, self.jobs, self._mosaics, redraw=folder.force)
        reports = {GALLERY: gallery_page(records, folder.path), TABLE: results_table(records)}
        for file, content in reports.items():
            try:
                folder.write(file, content)
            except LifeanimError as error:
                failures.append(str(error))
        if failures:
            raise LifeanimError(f"{' '.join(failures)} All else is written. Run the batch again to finish.")

    def _seed(self) -> int:
        """Return the seed for soups that have none. It is drawn once, so that a soup resumes as itself."""
        if (seed := self._folder.records.note("seed")) is None:
            seed = self._new_seed = draw_seed()
            self._folder.records.set_note("seed", seed)
        return int(seed)

    def _maybe_kept(self) -> set[str]:
        """Return the names of the jobs and mosaics that are kept, or that a survey may yet keep."""
        kept = {job.name for job in self.jobs if job.chosen}
        for group in self._undecided:
            kept.update(job.name for job in group if (keep := job.job_set.keep) and keep.top != 0)
        return kept | {x.name for x in self._mosaics if any(job.name in kept for job in x.jobs)}


def _choose(group: Sequence[BatchJob]) -> None:
    """Choose the jobs that `keep` asks for. Of equals, the earlier wins."""
    job_set = group[0].job_set
    if not (keep := job_set.keep) or keep.top == 0:
        return
    if numbers := {name: None for job in group for name in job.facts.numbers or ()}:
        with naming(job_set.where):
            keep.check_names(numbers, has_patterns=not all(job.source.model for job in group))
    admitted = [job for job in group if keep.admits(job.facts)]
    for job in heapq.nlargest(keep.top or len(admitted), admitted, key=lambda job: keep.rank(job.facts)):
        job.chosen = True
    unsettled = [job.facts for job in group if job.facts.kind == "unknown" and not keep.admits(job.facts)]
    stopped = sum((facts.gave_up_at or 0) < job_set.limit for facts in unsettled)
    of_all = f"of {counted(len(group), 'job')}"
    if stopped:
        log.warning(
            "%s %s ended or grew too large before settling, and cannot be kept.", f"{stopped:,}", of_all
        )
    if others := len(unsettled) - stopped:
        log.warning(
            "%s %s did not settle within %s, and cannot be kept. Try a higher limit.",
            *(f"{others:,}", of_all, counted(job_set.limit, "generation")),
        )
    if keep.where and not admitted:
        log.warning("None of %s meets keep.where, so none is rendered.", counted(len(group), "job"))
