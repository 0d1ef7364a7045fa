"""Gives each job its name in the output folder: the one that it had, or else a free one.

A job is known by its identities, which are hashes. One is of its source, its world and the name that it asks
for. If a manifest gave that name, another is of the name and the manifest. Each is taken with absolute paths
and with paths from the output folder, so that the folder may move, alone or with its sources.
"""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from lifeanim.batches.jobs import BatchJob, Mosaic
from lifeanim.batches.names import GALLERY, TABLE, Names, safe_name
from lifeanim.batches.option_files import without_paths
from lifeanim.batches.reading.job_sets import SOUP_DEFAULTS
from lifeanim.batches.running.migration import old_identities, old_mosaic_identity
from lifeanim.batches.running.records import Records, short_hash
from lifeanim.batches.tasks import literal
from lifeanim.options import WORLD_OPTIONS
from lifeanim.sources import catalogue, is_soup
from lifeanim.sources.placing import Overrides

log = logging.getLogger("lifeanim")


def assign_names(
    jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic], manifest: Path | None, out: Path, records: Records
) -> bool:
    """Rename each job and mosaic, and record that. Return whether any job is known from older records."""
    names, repeats = Names(records.has_name), Counter[str]()

    def identities(facts: object, files: Mapping[str, Path]) -> list[str]:
        """Return the identities of something. Jobs that differ only in looks go by their order."""
        hashes = dict.fromkeys(short_hash([facts, paths]) for paths in spellings(files, out))
        repeats.update(hashes.keys())
        return [f"{one}-{repeats[one]}" for one in hashes]

    def recognise(owner: BatchJob | Mosaic, candidates: Sequence[str]) -> bool:
        """Give back the name that the first of some identities has, if it is still free."""
        for name in filter(None, map(records.name_of, candidates)):
            if name == safe_name(name) and not _hides_a_report(owner, name) and names.reclaim(name):
                owner.name = name
                return True
        return False

    by_world = [
        identities([job.name.casefold(), world], _world_files(job)) for job, world in _with_worlds(jobs)
    ]
    by_name = [identities(job.name, {"": x}) if (x := job.job_set.named_in) else [] for job in jobs]
    by_old_records = old_identities(jobs, mosaics, records)
    # Each kind has a pass of its own, lest a weaker claim take the name of a later job with a stronger one.
    new = list(range(len(jobs)))
    for kind in (by_world, by_name, by_old_records):
        unknown, new = new, [number for number in new if not recognise(jobs[number], kind[number])]
    has_old_jobs = len(new) < len(unknown)

    world_of = {id(job): world[0] for job, world in zip(jobs, by_world, strict=True)} if mosaics else {}
    for wish, same in [
        (wish, [x for x in mosaics if x.name == wish]) for wish in {x.name: 0 for x in mosaics}
    ]:
        own = identities([wish, sorted(world_of[id(job)] for mosaic in same for job in mosaic.jobs)], {})
        own += identities(wish, {"mosaic": manifest}) if manifest else []
        old = [old_mosaic_identity(wish)] if has_old_jobs and not new else []
        name = same[0].name if recognise(same[0], own + old) else names.claim(wish)
        records.set_name(name, own)
        for mosaic in same:  # in several formats
            mosaic.name = name
            if name != wish:
                log.warning("The mosaic is %s, since an earlier batch has the name %s.", mosaic.file, wish)
    for job in (jobs[number] for number in new):
        wish, job.name = job.name, names.claim(job.name)
        if _hides_a_report(job, job.name):
            job.name = names.claim(wish)
    for job, world, named in zip(jobs, by_world, by_name, strict=True):
        records.set_name(job.name, world + named)
    return has_old_jobs


def spellings(files: Mapping[str, Path], out: Path) -> Iterator[dict[str, str]]:
    """Yield the paths of some files as absolute ones, and then as they are seen from the output folder."""
    yield (absolute := {name: os.path.realpath(path) for name, path in files.items()})
    if not files:
        return
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        yield {
            name: Path(os.path.relpath(x, os.path.realpath(out))).as_posix() for name, x in absolute.items()
        }


def _with_worlds(jobs: Sequence[BatchJob]) -> Iterator[tuple[BatchJob, dict[str, Any]]]:
    """Yield each job with its world, which is worked out once for all the seeds of a sweep."""
    for _, same in groupby(jobs, lambda job: (job.source, id(job.variant))):
        world = _world((seeds := list(same))[0])
        yield from ((job, world if job.seed is None else world | {"seed": job.seed}) for job in seeds)


def _world(job: BatchJob) -> dict[str, Any]:
    """Return all but the files that decides which cells a job has, the same however it was spelled."""
    label, options = job.source.label, without_paths(job.options)
    if model := job.source.model:
        params = {name: literal(job.variant.labels[name]) for name in job.variant.parameters}
        return {"model": model.code.member if job.source.path else label, "params": params}
    entry = None if job.source.path else catalogue.find(label)
    world: dict[str, Any] = {"rule": entry.rule} if entry else dict(SOUP_DEFAULTS) if is_soup(label) else {}
    world |= {name: options[name] for name in WORLD_OPTIONS if name in options}
    if callable(rule := world.get("rule")):
        world["rule"] = job.variant.labels["rule"]
    elif rule and "rule" not in job.files:
        parsed = Overrides.of(rule, None, None)
        world["rule"] = rule if parsed.world else getattr(parsed.rule, "name", rule)
    if not _is_lettering(job):
        world.pop("font", None)
    return world | {"density": job.density, "source": entry.name if entry else not job.source.path and label}


def _world_files(job: BatchJob) -> dict[str, Path]:
    """Return the files that decide which cells a job has."""
    return {name: path for name, path in job.files.items() if name != "font" or _is_lettering(job)}


def _is_lettering(job: BatchJob) -> bool:
    """Return whether a job's cells come from its font."""
    return job.source.label.lower().startswith("text:")


def _hides_a_report(owner: BatchJob | Mosaic, name: str) -> bool:
    """Return whether a file of this name would be the table or the gallery."""
    formats = owner.job_set.formats if isinstance(owner, BatchJob) else ()
    return any(f"{name}.{suffix}".casefold() in (GALLERY, TABLE) for suffix in formats)
