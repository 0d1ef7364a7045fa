"""Times whole processes, and states each result as a ratio to its baseline."""

import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

LIFEANIM = [sys.executable, "-m", "lifeanim"]
BASELINE = [sys.executable, "-m", "benchmarks.baselines"]

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    """What one process took, and what it printed."""

    seconds: float
    megabytes: float  # peak resident memory
    output: str


@dataclass(frozen=True)
class Row:
    """`ratio` has to reach `goal`, or with `at_most`, to stay within it."""

    job: str
    baseline: str
    ours: str  # what was measured, with its unit
    theirs: str
    ratio: float
    goal: float
    at_most: bool = False

    @property
    def met(self) -> bool:
        """Whether the ratio meets the goal."""
        return self.ratio <= self.goal if self.at_most else self.ratio >= self.goal


def faster(job: str, baseline: str, ours: Run, theirs: Run, goal: float) -> Row:
    """Return a row that asks for `goal` times the baseline's speed."""
    return Row(
        job, baseline, f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s", theirs.seconds / ours.seconds, goal
    )


def leaner(job: str, baseline: str, ours: Run, theirs: Run, goal: float) -> Row:
    """Return a row that allows at most `goal` times the baseline's memory."""
    sizes = f"{ours.megabytes:.0f} MB", f"{theirs.megabytes:.0f} MB"
    return Row(job, baseline, *sizes, ours.megabytes / theirs.megabytes, goal, at_most=True)


def no_slower(job: str, baseline: str, ours: Run, theirs: Run, goal: float) -> Row:
    """Return a row that allows at most `goal` times the baseline's time."""
    times = f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s"
    return Row(job, baseline, *times, ours.seconds / theirs.seconds, goal, at_most=True)


def smaller(job: str, baseline: str, ours: int, theirs: int, goal: float) -> Row:
    """Return a row that allows at most `goal` times the baseline's bytes."""
    return Row(
        job, baseline, f"{ours / 1e6:.2f} MB", f"{theirs / 1e6:.2f} MB", ours / theirs, goal, at_most=True
    )


def check(holds: object, otherwise: str) -> None:
    """Stop the benchmark unless an output is right."""
    if not holds:
        raise SystemExit(f"The output is wrong, so its time means nothing: {otherwise}")


def measure(command: Command, repeats: int, warm: bool = False) -> Run:
    """Return the medians of several runs, with `warm` after one that is not counted."""
    return _median([_run(command) for _ in range(warm + repeats)][warm:])


def in_turn(ours: Command, theirs: Command, repeats: int) -> tuple[Run, Run]:
    """Measure two commands alternately, so that a busy spell slows both. The first pair warms the caches."""
    pairs = [(_run(ours), _run(theirs)) for _ in range(1 + repeats)][1:]
    return _median([a for a, _ in pairs]), _median([b for _, b in pairs])


def _median(runs: list[Run]) -> Run:
    """Return the median time and memory, with the last run's output."""
    seconds, megabytes = (
        statistics.median(getattr(run, name) for run in runs) for name in ("seconds", "megabytes")
    )
    return Run(seconds, megabytes, runs[-1].output)


def _run(command: Command) -> Run:
    """Run a command through a small launcher, since a process's peak memory starts from its parent's."""
    launcher: Command = [sys.executable, "-S", Path(__file__).with_name("launcher.py")]
    done = subprocess.run([*launcher, *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout}")
    printed, seconds, megabytes = done.stdout.rsplit("\t", 2)
    return Run(float(seconds), float(megabytes), printed)
