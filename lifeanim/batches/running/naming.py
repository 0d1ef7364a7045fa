"""Gives each job its name in the output folder: the one that it had, or else a free one.

A job is known by its identities, which are hashes. One is of its source, its world and the name that it asks
for. If a manifest gave that name, another is of the name and the manifest. Each is taken with absolute paths
and with paths from the output folder, so that the folder may move, alone or with its sources.
"""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

from lifeanim.batches.jobs import BatchJob, Mosaic, grouped
from lifeanim.batches.names import GALLERY, TABLE, Names, safe_name
from lifeanim.batches.option_files import without_paths
from lifeanim.batches.reading.job_sets import SOUP_DEFAULTS
from lifeanim.batches.running.migration import old_identities, old_mosaic_identity
from lifeanim.batches.running.records import Records
from lifeanim.batches.tasks import short_hash
from lifeanim.options import WORLD_OPTIONS
from lifeanim.sources import catalogue, is_soup
from lifeanim.sources.placing import Overrides

log = logging.getLogger("lifeanim")

_REPORTS = dict(file.split(".") for file in (GALLERY, TABLE))


class Naming:
    """The names that earlier batches gave in a folder, and those that this batch gives."""

    def __init__(self, records: Records, out: Path) -> None:
        self._records, self._out = records, out
        self._stored = records.names()  # by identity
        self._names = Names(self._stored.values())
        self._repeats: dict[str, int] = {}

    def assign(self, jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic], manifest: Path | None) -> bool:
        """Rename each job and mosaic, and record that. Return whether any job is known from older records."""
        by_world = list(self._world_identities(jobs))
        by_name = [self._name_identities(job.name, job.job_set.named_in) for job in jobs]
        by_old_records = old_identities(jobs, mosaics, self._records)
        # Each kind has its own pass, lest a weaker claim take the name of a later job with a stronger one.
        new = list(range(len(jobs)))
        for kind in (by_world, by_name, by_old_records):
            unknown, new = new, [number for number in new if not self._restore(jobs[number], kind[number])]
        has_old_jobs = len(new) < len(unknown)

        given: dict[str, str] = {}
        world_of = {id(job): own[0] for job, own in zip(jobs, by_world, strict=True)} if mosaics else {}
        for name, formats in grouped(mosaics, lambda mosaic: mosaic.name).items():
            worlds = sorted(world_of[id(job)] for mosaic in formats for job in mosaic.jobs)
            own = self._identities([name, worlds], [{}]) + self._name_identities(name, manifest, "mosaic")
            old = [old_mosaic_identity(name)] if has_old_jobs and not new else []
            given |= dict.fromkeys(own, self._name_mosaic(formats, own + old))
        for job in (jobs[number] for number in new):
            name = self._names.claim(job.name)
            job.name = self._names.claim(job.name) if _clashes_with_report(job, name) else name
        for job, own, named in zip(jobs, by_world, by_name, strict=True):
            given |= dict.fromkeys(own + named, job.name)
        others = {identity: name for identity, name in self._stored.items() if name not in self._names}
        self._records.change_names(self._stored, others | given)
        return has_old_jobs

    def _name_mosaic(self, formats: Sequence[Mosaic], identities: Sequence[str]) -> str:
        """Give one name to a mosaic in all its formats, and return it."""
        wanted = formats[0].name
        name = formats[0].name if self._restore(formats[0], identities) else self._names.claim(wanted)
        for mosaic in formats:
            mosaic.name = name
            if name != wanted:
                log.warning("The mosaic is %s, since an earlier batch has the name %s.", mosaic.file, wanted)
        return name

    def _restore(self, owner: BatchJob | Mosaic, identities: Sequence[str]) -> bool:
        """Give back the first stored name of some identities that is still free. Return whether one is."""
        for name in filter(None, map(self._stored.get, identities)):
            is_safe = name == owner.name or name == safe_name(name)
            if is_safe and not _clashes_with_report(owner, name) and self._names.reclaim(name):
                owner.name = name
                return True
        return False

    def _world_identities(self, jobs: Sequence[BatchJob]) -> Iterator[list[str]]:
        """Yield the identities that each job has by its source, its world and the name that it asks for."""
        for _, group in groupby(jobs, lambda job: (id(job.source), id(job.variant))):
            seeds = list(group)
            world, places = _world(seeds[0]), path_forms(_world_files(seeds[0]), self._out)
            for job in seeds:
                seeded = world if job.seed is None else world | {"seed": job.seed}
                yield self._identities([job.name.casefold(), seeded], places)

    def _name_identities(self, name: str, document: Path | None, role: str = "") -> list[str]:
        """Return the identities of a name that a manifest or a spreadsheet gave, if one did."""
        return self._identities(name, path_forms({role: document}, self._out)) if document else []

    def _identities(self, facts: object, places: Iterable[Mapping[str, str]]) -> list[str]:
        """Return a hash for each form of some paths. Jobs that differ only in looks go by their order."""
        found = []
        for one in {short_hash([facts, paths]): None for paths in places}:
            self._repeats[one] = number = self._repeats.get(one, 0) + 1
            found.append(f"{one}-{number}")
        return found


def path_forms(files: Mapping[str, Path], out: Path) -> list[dict[str, str]]:
    """Return the paths of some files as absolute ones, and then as they are seen from the output folder."""
    absolute = {name: os.path.realpath(path) for name, path in files.items()}
    with suppress(ValueError):  # on Windows, no relative path leads to another drive
        start = os.path.realpath(out)
        relative = {name: Path(os.path.relpath(x, start)).as_posix() for name, x in absolute.items()}
        return [absolute, relative] if files else [absolute]
    return [absolute]


def _world(job: BatchJob) -> dict[str, Any]:
    """Return all but the files that decides which cells a job has, the same however it was spelled."""
    label, options = job.source.label, without_paths(job.variant.options)
    if model := job.source.model:
        return {"model": model.code.member if job.source.path else label, "params": job.variant.parameters}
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


def _clashes_with_report(owner: BatchJob | Mosaic, name: str) -> bool:
    """Return whether a file of this name would be the table or the gallery."""
    suffix = _REPORTS.get(name.casefold())
    return bool(suffix) and isinstance(owner, BatchJob) and suffix in owner.job_set.formats
