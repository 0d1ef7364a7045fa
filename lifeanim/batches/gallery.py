"""index.html: one page that needs nothing but the files beside it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from lifeanim.batches import plots
from lifeanim.batches.command import remaking_command
from lifeanim.batches.folder import write_files
from lifeanim.batches.jobs import Job
from lifeanim.batches.names import FRAME_NAME, GALLERY, SEQUENCE, TABLE, thumbnail_file
from lifeanim.batches.result import JobResult
from lifeanim.batches.tasks import Media

MOST_FAILURES = 1000
MOST_PLOTS = 24
_PLAYERS = {"gif": "img", "webp": "img", "apng": "img", "mp4": "video", "webm": "video", "png": "img"}


@dataclass(frozen=True)
class _File:
    href: str
    format: str
    player: str  # the element that shows it, if any does
    moves: bool
    media: Media


@dataclass(frozen=True)
class _Entry:
    job: Job
    result: JobResult
    title: str
    summary: str
    thumbnail: str
    files: list[_File]
    command: str


def write_gallery(folder: Path, title: str, jobs: Sequence[Job], results: Sequence[JobResult]) -> None:
    rankings = {job.series.keep.by for job in jobs if job.series.keep and job.chosen}
    entries = [_entry(job, result) for job, result in zip(jobs, results, strict=True) if job.status == "done"]
    ranking = rankings.pop() if len(rankings) == 1 and all(e.job.series.keep for e in entries) else None
    failures = [(job, result) for job, result in zip(jobs, results, strict=True) if job.status == "failed"]
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["commas"] = "{:,}".format
    page = environment.get_template("gallery.html").render(
        title=title,
        table=TABLE,
        entries=entries,
        kinds=Counter(entry.result.kind for entry in entries).most_common(),
        ranking=ranking,
        surveyed=sum(bool(job.survey and not job.survey.error) for job in jobs),
        plots=list(plots.plots_of(jobs))[:MOST_PLOTS],
        plot_size=(plots.WIDTH, plots.HEIGHT),
        failed=len(failures),
        failures=[(result, remaking_command(job)) for job, result in failures[:MOST_FAILURES]],
    )
    write_files(folder, {GALLERY: page.encode(errors="backslashreplace")})


def _entry(job: Job, result: JobResult) -> _Entry:
    own_title = job.source.path and not job.source.takes_seed and not job.variant.swept and job.facts.title
    return _Entry(
        job,
        result,
        own_title or job.name,
        _summary(job),
        thumbnail_file(job.name),
        [_file(media) for media in job.media],
        remaking_command(job),
    )


def _file(media: Media) -> _File:
    suffix = media.file.rpartition(".")[2]
    href = f"{media.file}/{FRAME_NAME % 0}" if suffix == SEQUENCE else media.file
    return _File(href, suffix, _PLAYERS.get(suffix, ""), media.seconds is not None, media)


def _summary(job: Job) -> str:
    facts = job.facts
    if facts.period is None or facts.settles_at is None:
        return "no ending found"
    if facts.kind == "empty":
        return f"dies out at {facts.settles_at:,}"
    if facts.settles_at:
        return f"{facts.kind} from {facts.settles_at:,}"
    return f"{facts.kind}, period {facts.period:,}" if facts.period > 1 else str(facts.kind)
