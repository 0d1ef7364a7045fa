"""Times whole processes, and states each result as a ratio to its baseline."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

LIFEANIM = [sys.executable, "-m", "lifeanim"]


@dataclass(frozen=True)
class Run:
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
        return self.ratio <= self.goal if self.at_most else self.ratio >= self.goal


def faster(job: str, baseline: str, ours: Run, theirs: Run, goal: float) -> Row:
    return Row(
        job, baseline, f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s", theirs.seconds / ours.seconds, goal
    )


def measure(command: Sequence[str | Path], repeats: int) -> Run:
    """The medians of several runs. Run a command once before, to warm its caches and check its output."""
    runs = [_run(command) for _ in range(repeats)]
    seconds, megabytes = (
        statistics.median(getattr(run, name) for run in runs) for name in ("seconds", "megabytes")
    )
    return Run(seconds, megabytes, runs[-1].output)


def _run(command: Sequence[str | Path]) -> Run:
    with TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{printed}")
    return Run(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024), printed)
