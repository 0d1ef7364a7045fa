"""`batch`."""

from collections import Counter
from typing import Any

import click

from lifeanim.batches import JobResult
from lifeanim.batches.names import FORMAT_NAMES, GALLERY
from lifeanim.cli import console
from lifeanim.cli.options import SOURCES_HELP, GroupedCommand, complete_source, given, scene_options


@click.command(
    cls=GroupedCommand,
    epilog=f"""{SOURCES_HELP.replace("FILE, or - for stdin    ", "FILE, FOLDER or 'GLOB'  ")}

\b
Examples:
  lifeanim batch my-patterns --out gallery --formats gif,mp4
  lifeanim batch soup:64x64 --seeds 0..99 --frames 200
  lifeanim batch survey.toml --dry-run""",
)
@click.argument(
    "sources", nargs=-1, required=True, metavar="MANIFEST.toml | SOURCE...", shell_complete=complete_source
)
@click.option("--out", metavar="DIR", help="The output folder. Default: the manifest's, else renders.")
@click.option("--formats", metavar="LIST", help=f"Any of {','.join(FORMAT_NAMES)}. Default: gif.")
@click.option("--seeds", metavar="RANGE", help="A job for each seed of a soup, such as 0..99 or 1,5,9.")
@click.option("--jobs", metavar="N", help="How many run at once. Default: one for each core.")
@click.option("--timeout", metavar="SECONDS", help="A job that takes longer fails. Default: 600.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
@click.option("--force", is_flag=True, help="Redo the jobs that are already done.")
@click.option("--dry-run", is_flag=True, help="List the jobs, and write nothing.")
@scene_options()
def batch(
    sources: tuple[str, ...],
    out: str | None,
    jobs: str | None,
    scheduler: str | None,
    force: bool,
    dry_run: bool,
    **settings: Any,
) -> int:
    """Render many sources or seeds, with a table and a gallery. Run it again to resume."""
    from lifeanim.batches.reading.manifest import read_request
    from lifeanim.batches.running.runner import run

    request = read_request(sources, out, given(settings))
    with console.progress_bar("Jobs") as progress:
        results = run(request, jobs, scheduler, force, dry_run, progress)
    if dry_run:
        for result in results:
            console.say(f"{result.name}\t{result.status}\t{' '.join(result.source.split())}")
        console.say(f"{_tally(results)}. Nothing was written.", err=True)
    else:
        console.say(f"{request.out / GALLERY}: {_tally(results)}")
    return int(any(result.status == "failed" for result in results))


def _tally(results: list[JobResult]) -> str:
    counts = ", ".join(f"{n:,} {status}" for status, n in sorted(Counter(r.status for r in results).items()))
    reused = sum(result.reused for result in results)
    earlier = f" ({reused:,} from an earlier run)" if reused else ""
    return f"{len(results):,} job{'s' * (len(results) != 1)}: {counts}{earlier}"
