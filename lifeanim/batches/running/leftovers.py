"""Deals with what earlier batches left in the output folder, and this one no longer wants."""

import csv
import logging
from collections.abc import Sequence, Set
from contextlib import suppress
from itertools import islice
from pathlib import Path

from lifeanim.batches.jobs import BatchJob, Mosaic
from lifeanim.batches.names import GALLERY, SEQUENCE, TABLE, job_of
from lifeanim.batches.running.folder import remove_unaltered
from lifeanim.batches.running.records import Records
from lifeanim.batches.wording import counted, listed

log = logging.getLogger("lifeanim")


def remove_leftovers(
    out: Path, records: Records, jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic], inputs: Set[Path]
) -> None:
    """Remove the files of jobs that are no longer kept, and the frames past a sequence's new end.

    Only a file that the records know, and that is still as it was written, is removed.
    """
    by_name = {job.name: job for job in jobs}
    empty_mosaics = {mosaic.file for mosaic in mosaics if not mosaic.jobs}
    unwanted = {
        file: digests
        for file, digests in records.written().items()
        if file in empty_mosaics or _is_unwanted(file, by_name.get(job_of(file) or ""))
    }
    removed, spared = remove_unaltered(out, unwanted, inputs)
    if removed:
        log.warning("Removed %s of an earlier run that this one does not keep.", counted(removed, "file"))
    if spared:
        log.warning("Not kept by this run, but left since altered or in use: %s.", listed(sorted(spared)))


def warn_of_dropped_jobs(out: Path, jobs: Sequence[BatchJob]) -> None:
    """Name the jobs that the old table lists, and that the new one will not."""
    names = {job.name for job in jobs}
    with suppress(OSError, csv.Error), (out / TABLE).open(encoding="utf-8", errors="replace") as table:
        if dropped := [row[0] for row in islice(csv.reader(table), 1, None) if row and row[0] not in names]:
            log.warning(
                "%s and %s no longer list %s of an earlier batch: %s. Their files stay. To list all, give "
                "every source in one batch.",
                *(TABLE, GALLERY, counted(len(dropped), "job"), listed(dropped)),
            )


def _is_unwanted(file: str, job: BatchJob | None) -> bool:
    """Return whether a file belongs to a job that was rejected, or is a frame that its film has lost."""
    if job and job.film and job.film.digests and SEQUENCE in job.job_set.formats:
        return file.startswith(f"{job.name}.{SEQUENCE}/") and file not in job.film.digests
    return bool(job and job.status == "surveyed")
