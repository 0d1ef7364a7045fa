"""The engines beside bgolly, from Debian's `golly` package."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import lifeanim as la
from benchmarks.harness import LIFEANIM, Row, Run, check, faster, in_turn, measure
from lifeanim.engines import launch

GALAXY = Path("/usr/share/golly/Patterns/HashLife/metapixel-galaxy.mc.gz")


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    torus, plane = folder / "torus.rle", folder / "plane.rle"
    la.animate("soup:1024x1024", seed=1).save(torus)
    la.animate("soup:2048x2048", seed=1, board="infinite").save(plane)

    race = _race(torus, 5000, "QuickLife", repeats)
    yield faster("1024x1024 torus, 5,000 generations", "bgolly QuickLife", *race, 8)

    job = "2048x2048 soup on the plane, 20,000 generations"
    ours, theirs = _race(plane, 20_000, "QuickLife", repeats)
    yield faster(job, "bgolly QuickLife", ours, theirs, 0.5)
    loading = measure(["bgolly", "-q", "-q", "-m", "0", plane], repeats)
    stepping = sorted(_stepping(plane, 20_000) for _ in range(repeats))[repeats // 2]
    alone = Run(stepping, 0, ""), Run(theirs.seconds - loading.seconds, 0, "")
    yield faster(f"{job}: stepping", "bgolly QuickLife", *alone, 1)

    yield faster(
        "Metapixel galaxy, 2^20 generations",
        "bgolly HashLife",
        *_race(GALAXY, 2**20, "HashLife", repeats),
        0.5,
    )


def _race(path: Path, generations: int, algorithm: str, repeats: int) -> tuple[Run, Run]:
    """bgolly takes the whole distance in one step, which is its quickest way."""
    golly: list[str | Path] = [
        "bgolly",
        "-a",
        algorithm,
        "-m",
        str(generations),
        "-i",
        str(generations),
        path,
    ]
    ours, theirs = in_turn([*LIFEANIM, "info", path, "--start", str(generations), "--json"], golly, repeats)
    population = re.findall(rf"{generations:,}: ([\d,]+)", theirs.output)[-1].replace(",", "")
    check(json.loads(ours.output)["population"] == int(population), f"{path}: the populations differ")
    return ours, theirs


def _stepping(path: Path, generations: int) -> float:
    universe = launch(la.load(path), "tiles")
    universe.copy().advance(1)  # loads the compiled code
    began = perf_counter()
    universe.advance(generations)
    return perf_counter() - began
