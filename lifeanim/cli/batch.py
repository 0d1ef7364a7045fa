"""The `batch` command."""

import json
from collections import Counter
from dataclasses import asdict
from typing import Any

import click

from lifeanim.batches import JobResult
from lifeanim.batches.names import FORMAT_NAMES, GALLERY
from lifeanim.cli import console
from lifeanim.cli.options import SOURCES_HELP, complete_source, given, option_flags, trust_option
from lifeanim.cli.usage import GroupedCommand


@click.command(
    cls=GroupedCommand,
    epilog=f"""{SOURCES_HELP.replace("FILE, or - for stdin    ", "FILE, FOLDER or 'GLOB'  ")}
  jobs.csv                 a job for each row, if its header has `source`

\b
Examples:
  lifeanim batch my-patterns --out gallery --formats gif,mp4
  lifeanim batch soup:32x32 --seeds 0..999 --top 9 --mosaic best.mp4
  lifeanim batch forest.py --sweep growth=0.002..0.05/13 --seeds 0..9 --until 500 --top 0
  lifeanim batch survey.toml --dry-run""",
)
@click.argument(
    "sources", nargs=-1, required=True, metavar="MANIFEST.toml | SOURCE...", shell_complete=complete_source
)
@click.option("--out", metavar="DIR", help="The output folder. Default: the manifest's, else renders.")
@click.option("--formats", metavar="LIST", help=f"Any of {','.join(FORMAT_NAMES)}. Default: gif.")
@click.option("--seeds", metavar="RANGE", help="A job for each seed, such as 0..99 or 1,5,9.")
@click.option(
    "--sweep",
    metavar="NAME=VALUES",
    multiple=True,
    help="A job for each value of a parameter or an option: a,b,c or A..B, or A..B/N for N values.",
)
@click.option("--exclude", metavar="GLOB", multiple=True, help="Files that a folder or a glob leaves out.")
@click.option("--top", metavar="N", help="Survey every job, and render only the best N.")
@click.option(
    "--by",
    metavar="KEY",
    help="What is best: settles_at (the default), period, population or a model's number.",
)
@click.option("--limit", metavar="N", help="Generations to survey. Default: 50,000.")
@click.option("--census", is_flag=True, default=None, help="Count the objects that each job ends as.")
@click.option("--mosaic", metavar="FILE", help="Also write the rendered jobs as labelled panels of one film.")
@click.option("--jobs", metavar="N", help="How many run at once. Default: one for each core.")
@click.option("--timeout", metavar="SECONDS", help="A job that takes longer fails. Default: 600.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
@click.option("--force", is_flag=True, help="Redo the jobs that are done, and replace files in the way.")
@click.option("--prune", is_flag=True, help="Remove the files of every job that this batch does not keep.")
@trust_option
@click.option("--dry-run", is_flag=True, help="List the jobs and what --prune would remove. Write nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each job.")
@click.option("--quiet", is_flag=True, help="Print no progress and no summary.")
@option_flags()
def batch(
    sources: tuple[str, ...],
    out: str | None,
    exclude: tuple[str, ...],
    sweep: tuple[str, ...],
    trust: bool,
    jobs: str | None,
    scheduler: str | None,
    force: bool,
    prune: bool,
    dry_run: bool,
    as_json: bool,
    quiet: bool,
    **settings: Any,
) -> int:
    """Render many sources or seeds, with a table and a gallery. Run it again to resume."""
    from lifeanim.batches.reading.request import read_request
    from lifeanim.batches.running.runner import run

    request = read_request(
        sources, out, given(settings | {"exclude": exclude or None, "sweep": sweep or None}), trust
    )
    with console.progress_bar("Jobs", quiet) as progress:
        results = run(request, jobs, scheduler, progress, force=force, prune=prune, dry_run=dry_run)
    for result in results:
        if as_json:
            console.say(json.dumps(asdict(result), default=str))
        elif dry_run:
            console.say(f"{result.name}\t{result.status}\t{' '.join(result.source.split())}")
    if dry_run and not quiet:
        console.say(f"{_tally(results)}. Nothing was written.", err=True)
    elif not (quiet or as_json):
        console.say(f"{request.out / GALLERY}: {_tally(results)}")
    return int(any(result.status == "failed" for result in results))


def _tally(results: list[JobResult]) -> str:
    """Return how many jobs have each status."""
    counts = ", ".join(f"{n:,} {status}" for status, n in sorted(Counter(r.status for r in results).items()))
    reused = sum(result.reused for result in results)
    earlier = f" ({reused:,} from an earlier run)" if reused else ""
    return f"{len(results):,} job{'s' * (len(results) != 1)}: {counts}{earlier}"
