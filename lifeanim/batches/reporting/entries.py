"""Describes jobs and batches as JSON data, which the records keep and the templates show."""

import json
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from lifeanim.batches.jobs import BatchJob
from lifeanim.batches.names import OWN_COLUMNS
from lifeanim.batches.reading.request import DEFAULT_TITLE, Request
from lifeanim.batches.reporting.census import censuses
from lifeanim.batches.reporting.command import remaking_command
from lifeanim.batches.reporting.lifespans import Comparison, comparisons
from lifeanim.batches.reporting.plots import lifespan_plot
from lifeanim.batches.reporting.studies import Study, studies
from lifeanim.batches.reporting.study_plots import study_plot
from lifeanim.batches.tasks import Facts, Outcome, short_hash
from lifeanim.batches.wording import heading, subject_of, summary, title
from lifeanim.life.rule import LIFE
from lifeanim.version import __version__

MOST_FIGURES = 24  # of lifespans, and of objects


class GalleryEntry(NamedTuple):
    """What the gallery shows of a job or a mosaic."""

    name: str
    kind: Literal["film", "failure", "mosaic"]
    data: dict[str, Any]


def job_row(job: BatchJob) -> dict[str, Any]:
    """Return a job's cells in results.csv, by column."""
    facts, outcome, job_set = job.facts, job.outcome or Outcome(), job.job_set
    row: dict[str, Any] = {
        "name": job.name, "source": job.source.public, "title": facts.title, "status": job.status,
        "rule": job.rule, "seed": job.seed, "density": job.density, "kind": facts.kind,
        "period": facts.period, "settles_at": facts.settles_at, "population": facts.population,
        "dx": facts.dx, "dy": facts.dy, "error": outcome.error, "warnings": " ".join(outcome.notes),
        "files": ";".join([media.file for media in job.media]),
        "command": remaking_command(job) if job.chosen or job.source.model else None,
    }  # fmt: skip
    for name in (*job_set.varied, *job.variant.swept):
        if name not in ("rule", "seed", "density"):
            row[name] = job.variant.labels.get(name)
    if job_set.census:
        row["objects"] = None if facts.objects is None else json.dumps(facts.objects)
    return row | number_cells(job) if facts.numbers else row


def number_cells(job: BatchJob) -> dict[str, float | None]:
    """Return a model's numbers by column. One whose name is taken gets `_` after it."""
    taken = {*OWN_COLUMNS, *job.variant.parameters, *job.variant.swept}
    return {name + "_" * (name in taken): number for name, number in (job.facts.numbers or {}).items()}


def job_entry(job: BatchJob) -> GalleryEntry:
    """Return the card of a job, or its failure."""
    row = job_row(job)
    if job.status == "failed":
        return GalleryEntry(job.name, "failure", {"row": row})
    entry = film_entry(row, job.outcome or Outcome(), job.facts)
    entry.data.update(
        heading=heading(job),
        title=title(job),
        swept=job.swept,
        params=job.variant.parameters,
        numbers=number_cells(job),
        transparent=bool(job.variant.options.get("transparent")),
        command=row["command"] or remaking_command(job),
        runs_beside_page=not job.files,
    )
    return entry


def film_entry(row: Mapping[str, Any], outcome: Outcome, facts: Facts) -> GalleryEntry:
    """Return as much of a card as a row and an outcome can tell, which is all that old records hold."""
    data = {
        "row": dict.fromkeys(("source", "rule", "seed", "density")) | dict(row),
        "heading": [row["name"]],
        "title": row["name"],
        "summary": summary(facts),
        "facts": facts._asdict(),
        "media": [media._asdict() for media in outcome.media],
        "notes": outcome.notes,
        "backdrop": outcome.backdrop,
        "swept": {},
        "transparent": False,
        "command": row.get("command"),
        "runs_beside_page": False,
    }
    return GalleryEntry(row["name"], "film", data)


def mosaic_entry(name: str, outcome: Outcome, panels: int | None) -> GalleryEntry:
    """Return the figure of a mosaic."""
    return GalleryEntry(name, "mosaic", {"media": [outcome.media[0]._asdict()], "panels": panels})


def batch_summary(
    request: Request, jobs: Sequence[BatchJob], filmed: Container[str], last: Mapping[str, Any]
) -> dict[str, Any]:
    """Return what tells a batch from the others, and its figures.

    `filmed` names the jobs that have a card. `last` is the last batch's summary, whose plots may serve again.
    """
    drawn = {plot.get("key"): plot for plot in (*last.get("plots", ()), *last.get("studies", ()))}

    def plot(draw: Callable[[Any], dict[str, Any]], data: Comparison | Study) -> dict[str, Any]:
        key = short_hash([__version__, repr(data)])
        return drawn.get(key) or draw(data) | {"key": key}

    subject, are_models = subject_of(jobs), all(job.source.model for job in jobs)
    if len(rules := {job.rule for job in jobs}) == 1 and rules - {None, LIFE.name} and not are_models:
        subject += f" in {rules.pop()}"
    if manifest := request.origin.document:
        subject = manifest.name if request.title == DEFAULT_TITLE else request.title
    counted = list(islice(censuses(jobs), MOST_FIGURES))
    found = list(islice(studies(jobs), MOST_FIGURES))
    # A run that a point or an object links to can be opened in the viewer, though it has no film and no card.
    icons = {tally["example"]: tally["icon"] for one in counted for tally in one["commonest"] + one["rarest"]}
    icons |= dict.fromkeys(run.name for study in found for run in study.linked)
    return {
        "title": request.title if request.title != DEFAULT_TITLE else None,
        "models": subject_of(jobs) if are_models else None,
        "subject": subject,
        "plots": [plot(lifespan_plot, one) for one in islice(comparisons(jobs), MOST_FIGURES)],
        "studies": [plot(study_plot, study) for study in found],
        "censuses": counted,
        "examples": [
            (job_entry(j).data, icons[j.name]) for j in jobs if j.name in icons and j.name not in filmed
        ],
    }
