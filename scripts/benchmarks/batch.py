"""Surveys, a study, and the use of a second core. Pinning needs Linux's `taskset`."""

import csv
import json
import math
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import BASELINE, LIFEANIM, Row, check, faster, in_turn, leaner, measure


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield this group's rows."""
    repeats = min(repeats, 3)
    ours = measure(_survey(folder, 64, 1000), repeats, warm=True)
    theirs = measure([*BASELINE, "survey", "64", "1000"], 1)
    with (folder / "survey/results.csv").open(encoding="utf-8") as table:
        check(
            [row["settles_at"] for row in csv.DictReader(table)] == theirs.output.split(),
            "the surveys differ",
        )
    yield faster("Survey of 1,000 64x64 soups", "A numpy loop that hashes", ours, theirs, 10)

    counted = measure([*_survey(folder, 64, 1000), "--census", "--json"], repeats)
    jobs = [json.loads(line) for line in counted.output.splitlines()]
    check([str(job["settles_at"]) for job in jobs] == theirs.output.split(), "the surveys differ")
    check(all(bool(job["objects"]) == bool(job["population"]) for job in jobs), "a census is missing")
    yield faster("Survey of 1,000 64x64 soups, with a census", "The same loop, with none", counted, theirs, 4)

    gifs: list[str | Path] = [
        *LIFEANIM,
        "batch",
        "soup:64x64",
        "--seeds",
        "0..199",
        "--frames",
        "100",
        "--force",
    ]
    gifs += ["--cell", "4", "--out", folder / "gifs"]
    two, one = in_turn([*gifs, "--jobs", "2"], ["taskset", "-c", "0", *gifs, "--jobs", "1"], repeats)
    yield faster("200 small GIFs on 2 workers", "Our own, on one core", two, one, 1.7)

    yield from _study_rows(folder / "study")

    few, many = (measure(_survey(folder, 16, count), 1) for count in (10_000, 100_000))
    job, times = "Survey of 100,000 16x16 soups", (f"{many.seconds:.0f} s", f"{few.seconds:.1f} s")
    yield Row(f"{job}: time", "Our 10,000", *times, many.seconds / few.seconds, 11, at_most=True)
    yield Row(
        f"{job}: memory", "A limit", f"{many.megabytes:.0f} MB", "500 MB", many.megabytes / 500, 1, True
    )

    two_jobs: list[str | Path] = [*LIFEANIM, "batch", "glider", "pulsar", "--force", "--out"]
    crowded, alone = in_turn([*two_jobs, folder / "survey"], [*two_jobs, folder / "two"], repeats)
    times = (f"{crowded.seconds:.2f} s", f"{alone.seconds:.2f} s")
    job = "Two jobs into a folder of 100,000"
    yield Row(job, "Into a folder of their own", *times, crowded.seconds / alone.seconds, 1.5, at_most=True)


def _study_rows(out: Path) -> Iterator[Row]:
    """Yield the time of a study of `ising`, and its memory with ten times the runs."""
    study: list[str | Path] = [
        *LIFEANIM,
        "batch",
        "ising",
        "--sweep",
        "temperature=1.5..3.4/20",
        "--top",
        "0",
    ]
    study += ["--jobs", "2", "--force", "--out", out]
    ours = measure([*study, "--seeds", "0..9", "--until", "2000"], 1)
    theirs = measure([*BASELINE, "study", "2000"], 1)
    with (out / "results.csv").open(encoding="utf-8") as table:
        means = [
            float(row[name]) for row in csv.DictReader(table) for name in ("magnetisation_mean", "up_mean")
        ]
    pairs = zip(means, map(float, theirs.output.split()), strict=True)
    check(all(math.isclose(*pair) for pair in pairs), "the studies differ")
    yield faster("Study of 200 runs of `ising`, on 2 workers", "A plain loop", ours, theirs, 1.6)

    few, many = (measure([*study, "--seeds", seeds, "--until", "100"], 1) for seeds in ("0..9", "0..99"))
    yield leaner("Study of 2,000 runs of `ising`: memory", "Our 200", many, few, 1.15)


def _survey(folder: Path, side: int, count: int) -> list[str | Path]:
    """Write the manifest of a survey that keeps no film, and return the command that runs it."""
    manifest = folder / "survey.toml"
    job = f'source = "soup:{side}x{side}"\nseeds = "0..{count - 1}"\nkeep = {{ top = 0 }}'
    manifest.write_text(f'out = "survey"\n[[job]]\n{job}\n', "utf-8")
    return [*LIFEANIM, "batch", manifest, "--force"]
