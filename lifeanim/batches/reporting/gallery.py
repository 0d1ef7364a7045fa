"""Makes index.html: one page that needs nothing but the files beside it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from lifeanim.batches import wording
from lifeanim.batches.jobs import BatchJob, Mosaic
from lifeanim.batches.names import FRAME_NAME, SEQUENCE, TABLE, thumbnail_file
from lifeanim.batches.reporting.census import censuses
from lifeanim.batches.reporting.command import remaking_command
from lifeanim.batches.reporting.lifespans import comparisons
from lifeanim.batches.reporting.plots import lay_out
from lifeanim.batches.tasks import Media

MOST_FAILURES = 1000
MOST_FIGURES = 24  # of lifespans, and of objects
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

    job: BatchJob
    heading: list[str]
    title: str
    summary: list[str]
    fields: dict[str, str]  # what the search box and the sort know by name
    thumbnail: str
    files: list[_File]
    command: str | None


def gallery_page(title: str, out: Path, jobs: Sequence[BatchJob], mosaics: Sequence[Mosaic]) -> bytes:
    """Return the page of a batch: its mosaics, figures and failures, and a card for each rendered job."""
    folder = out.resolve()
    rendered = [job for job in jobs if job.status == "done"]
    failed = [job for job in jobs if job.status == "failed"]
    counted = list(islice(censuses(jobs), MOST_FIGURES))
    # A run that an object links to can be opened in the viewer, though it has no film and no card.
    examples = {t.example.name: t for one in counted for t in (*one.commonest, *one.rarest)}.values()
    template = _templates().get_template("gallery.html")
    page = template.render(
        title=title,
        table=TABLE,
        entries=[_entry(job, folder) for job in rendered],
        examples=[(_entry(t.example, folder), t.picture) for t in examples if not t.example.media],
        kinds=Counter(job.facts.kind for job in rendered).most_common(),
        ranking=_ranking(rendered),
        surveyed=sum(bool(job.survey and not job.survey.error) for job in jobs),
        mosaics=[(one, _file(one.outcome.media[0])) for one in mosaics if one.outcome and one.outcome.media],
        plots=[lay_out(comparison) for comparison in islice(comparisons(jobs), MOST_FIGURES)],
        censuses=counted,
        failed=len(failed),
        failures=[(job, remaking_command(job, folder)) for job in failed[:MOST_FAILURES]],
        heading_of=wording.heading,
    )
    return page.encode(errors="backslashreplace")


def _templates() -> Environment:
    """Return the templates, which escape every value that they are given."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "commas": "{:,}".format,
        "shown": wording.shown,
        "counted": wording.counted,
        "percent": lambda share: np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%",
    }
    return environment


def _ranking(rendered: list[BatchJob]) -> str | None:
    """Return the fact that the cards are first sorted by: the one that ranked them all, if there is one."""
    rankings = {keep.by if (keep := job.job_set.keep) and keep.top else None for job in rendered}
    return rankings.pop() if len(rankings) == 1 else None


def _entry(job: BatchJob, folder: Path) -> _Entry:
    """Return all that the page says of a job."""
    facts = {name: getattr(job.facts, name) for name in ("kind", "period", "settles_at", "population")}
    fields = {"rule": job.rule, "seed": job.seed, "density": job.density} | job.swept | facts
    return _Entry(
        job,
        wording.heading(job),
        wording.title(job),
        wording.summary(job),
        {name: wording.shown(value) for name, value in fields.items() if value is not None},
        thumbnail_file(job.name),
        [_file(media) for media in job.media],
        remaking_command(job, folder),
    )


def _file(media: Media) -> _File:
    """Return the link to a file. That of a sequence leads to its first picture."""
    suffix = media.file.rpartition(".")[2]
    href = f"{media.file}/{FRAME_NAME % 0}" if suffix == SEQUENCE else media.file
    player = _PLAYERS.get(suffix, "")
    return _File(
        href, suffix, player, bool(player) and suffix != SEQUENCE and media.seconds is not None, media
    )
