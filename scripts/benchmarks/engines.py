"""The engines beside bgolly, from Debian's `golly` package."""

import json
import re
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from filelock import FileLock

import lifeanim as la
from benchmarks.harness import LIFEANIM, Command, Row, Run, check, faster, in_turn, measure, no_slower
from lifeanim.engines import launch

GOLLY = Path("/usr/share/golly")
GALAXY = GOLLY / "Patterns/HashLife/metapixel-galaxy.mc.gz"
WAFFLE = "R7,C0,M1,S100..200,B75..170,NM"
UNLIKE_FILES = """
    Breeders/spacefiller.rle Breeders/breeder.lif Rakes/basic-rakes.rle Guns/golly-ticker.rle
    Guns/2c5-spaceship-gun-p416.rle Methuselahs/rabbits-relation-17465.rle Miscellaneous/twinprimes.rle
    Oscillators/DRH-oscillators.rle Puffers/line-puffer-unstable.rle Puffers/puffer-train.rle
    Signal-Circuitry/Turing-Machine-3-state.rle Spaceships/diagonal.rle
""".split()  # noqa: SIM905


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield every row of this group."""
    yield from _life_rows(folder, repeats)
    yield from _other_rule_rows(folder, repeats)
    yield _auto_row(min(repeats, 3))
    yield _cold_row(folder, repeats)
    yield _breeder_row(min(repeats, 3))


def _life_rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield the rows for Life on tiles and on HashLife."""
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
        1.1,
    )


def _other_rule_rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield the rows for rule tables and Larger than Life."""
    race = _race(GOLLY / "Patterns/Loops/Evoloop.rle", 10_000, "RuleLoader", repeats)
    yield faster("Evoloop, 10,000 generations", "bgolly RuleLoader", *race, 0.7)
    race = _race(GOLLY / "Patterns/WireWorld/primes.mc", 2**24, "RuleLoader", repeats)
    yield faster("WireWorld's primes, 2^24 generations", "bgolly RuleLoader", *race, 1)
    la.animate("soup:1024x1024", seed=1, density=0.5, rule=WAFFLE).save(soup := folder / "waffle.rle")
    race = _race(soup, 2000, "Larger than Life", repeats)
    yield faster("Range 7 on a 1024x1024 torus, 2,000 generations", "bgolly Larger than Life", *race, 3)


def _auto_row(repeats: int) -> Row:
    """Return the row for the file on which `auto` is furthest behind the best engine.

    Tiles are timed only where they finish before HashLife. The padded engine is never the best here.
    """
    rows = []
    for name in UNLIKE_FILES:
        job = [*LIFEANIM, "info", str(GOLLY / "Patterns/Life" / name), "--start", "100000", "--json"]
        ours, best = in_turn(job, [*job, "--engine", "hashlife"], repeats)
        check(ours.output == best.output, f"{name}: auto and hashlife differ")
        with suppress(subprocess.TimeoutExpired):
            subprocess.run([*job, "--engine", "tiles"], capture_output=True, timeout=best.seconds)
            best = min(best, measure([*job, "--engine", "tiles"], repeats), key=lambda run: run.seconds)
        title = f"`auto` to generation 100,000, worst of {len(UNLIKE_FILES)} files: {Path(name).stem}"
        rows.append(_within(title, "Twice the best engine, plus 1 s", ours.seconds, 2 * best.seconds + 1, 1))
    return max(rows, key=lambda row: row.ratio)


def _cold_row(folder: Path, repeats: int) -> Row:
    """Return the row for a first run, each with an empty cache of compiled code."""
    job, cold, padded = [*LIFEANIM, "identify", "acorn"], [], []
    for number in range(repeats):
        padded.append(measure([*job, "--engine", "padded"], 1))
        cold.append(measure(["env", f"NUMBA_CACHE_DIR={folder}/cache{number}", *job], 1))
        check(cold[-1].output == padded[-1].output, "a first run differs")
        with FileLock(folder / f"cache{number}" / "lifeanim-tiles.lock"):  # wait for the compiling it began
            pass
    ours, theirs = (statistics.median(run.seconds for run in runs) for runs in (cold, padded))
    return _within("`identify acorn`, with nothing compiled", "The padded engine", ours, theirs, 1.3)


def _breeder_row(repeats: int) -> Row:
    """Return the row for planning a breeder's film, beside the search for an ending that it cuts short."""
    path = GOLLY / "Patterns/Life/Breeders/p100-H-channel-breeder.rle"
    program = "import sys, lifeanim; print(next(lifeanim.animate(sys.argv[1]).frames()).population)"
    search: Command = [*LIFEANIM, "identify", path, "--limit", "17000"]
    ours, theirs = in_turn([sys.executable, "-c", program, path], search, repeats)
    check(
        int(ours.output) == la.load(path).population, "the breeder's first frame is not its first generation"
    )
    return no_slower("A large breeder's first frame", "`identify` to generation 17,000", ours, theirs, 0.25)


def _within(job: str, baseline: str, ours: float, theirs: float, goal: float) -> Row:
    """Return a row for a time that may be at most `goal` times its baseline's."""
    return Row(job, baseline, f"{ours:.2f} s", f"{theirs:.2f} s", ours / theirs, goal, at_most=True)


def _race(path: Path, generations: int, algorithm: str, repeats: int) -> tuple[Run, Run]:
    """Return our run and bgolly's. It takes the whole distance in one step, which is its quickest way."""
    golly = [
        "bgolly",
        "-a",
        algorithm,
        "-s",
        f"{GOLLY}/Rules/",
        "-m",
        str(generations),
        "-i",
        str(generations),
    ]
    ours, theirs = in_turn(
        [*LIFEANIM, "info", path, "--start", str(generations), "--json"], [*golly, path], repeats
    )
    population = re.findall(rf"{generations:,}: ([\d,]+)", theirs.output)[-1].replace(",", "")
    check(json.loads(ours.output)["population"] == int(population), f"{path}: the populations differ")
    return ours, theirs


def _stepping(path: Path, generations: int) -> float:
    """Return the seconds that the tiles engine takes, without start-up and loading."""
    universe = launch(la.load(path), "tiles")
    universe.copy().advance(1)  # loads the compiled code
    began = perf_counter()
    universe.advance(generations)
    return perf_counter() - began
