"""Makes index.html: one page that needs nothing but the files beside it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lifeanim.batches import wording
from lifeanim.batches.jobs import Job
from lifeanim.batches.names import FRAME_NAME, GALLERY, SEQUENCE, TABLE, thumbnail_file
from lifeanim.batches.reporting.command import remaking_command
from lifeanim.batches.reporting.lifespans import comparisons
from lifeanim.batches.reporting.plots import lay_out
from lifeanim.batches.result import JobResult
from lifeanim.batches.running.folder import write_files
from lifeanim.batches.tasks import Media

MOST_FAILURES = 1000
MOST_PLOTS = 24
_PLAYERS = {
    **dict.fromkeys(("gif", "webp", "apng", "png", "svg", SEQUENCE), "img"),
    **dict.fromkeys(("mp4", "webm"), "video"),
}


@dataclass(frozen=True)
class _File:
    """A link to one of a job's files."""

    href: str
    format: str
    player: str  # the element that shows it, if any does
    moves: bool
    media: Media


@dataclass(frozen=True)
class _Entry:
    """A job as its card and the viewer show it."""

    job: Job
    result: JobResult
    heading: list[str]
    title: str
    summary: list[str]
    fields: dict[str, str]  # what the search box and the sort know by name
    thumbnail: str
    files: list[_File]
    command: str


def write_gallery(folder: Path, title: str, jobs: Sequence[Job], results: Sequence[JobResult]) -> None:
    """Write the page of a batch: its figures, a card for each rendered job, and its failures."""
    rankings = {job.series.keep.by for job in jobs if job.series.keep and job.chosen}
    entries = [_entry(job, result) for job, result in zip(jobs, results, strict=True) if job.status == "done"]
    ranking = rankings.pop() if len(rankings) == 1 and all(e.job.series.keep for e in entries) else None
    failures = [(job, result) for job, result in zip(jobs, results, strict=True) if job.status == "failed"]
    page = (
        _templates()
        .get_template("gallery.html")
        .render(
            title=title,
            table=TABLE,
            entries=entries,
            kinds=Counter(entry.result.kind for entry in entries).most_common(),
            ranking=ranking,
            surveyed=sum(bool(job.survey and not job.survey.error) for job in jobs),
            plots=[lay_out(comparison) for comparison in islice(comparisons(jobs), MOST_PLOTS)],
            failed=len(failures),
            failures=[(result, remaking_command(job)) for job, result in failures[:MOST_FAILURES]],
        )
    )
    write_files(folder, {GALLERY: page.encode(errors="backslashreplace")})


def _templates() -> Environment:
    """Return the templates, which escape every value that they are given."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"commas": "{:,}".format, "shown": wording.shown, "counted": wording.counted}
    return environment


def _entry(job: Job, result: JobResult) -> _Entry:
    """Return all that the page says of a job."""
    known = ("rule", "seed", "density", "kind", "period", "settles_at", "population")
    fields = job.swept | {name: value for name in known if (value := getattr(result, name)) is not None}
    return _Entry(
        job,
        result,
        wording.heading(job),
        wording.title(job),
        wording.summary(job),
        {name: wording.shown(value) for name, value in fields.items()},
        thumbnail_file(job.name),
        [_file(media) for media in job.media],
        remaking_command(job),
    )


def _file(media: Media) -> _File:
    """Return the link to a file. That of a sequence leads to its first picture."""
    suffix = media.file.rpartition(".")[2]
    href = f"{media.file}/{FRAME_NAME % 0}" if suffix == SEQUENCE else media.file
    player = _PLAYERS.get(suffix, "")
    return _File(href, suffix, player, bool(player) and media.seconds is not None, media)
