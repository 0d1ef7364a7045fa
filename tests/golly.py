"""Golly's command-line program as an oracle."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from lifeanim.life.rule.larger import LargerThanLife
from lifeanim.life.rule.lifelike import LifeLike

PATTERNS = Path("/usr/share/golly/Patterns")
RULES = PATTERNS.parent / "Rules"

needs_golly = pytest.mark.skipif(
    not (shutil.which("bgolly") and PATTERNS.is_dir()), reason="needs Debian's golly package (bgolly)"
)


def bgolly(*arguments):
    """What bgolly prints. It reports errors on stdout."""
    done = subprocess.run(["bgolly", *map(str, arguments)], capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run(source, generation, algorithm="QuickLife", rule_file=None):
    """A file (a Path) or RLE text at a generation, as {(x, y): state}, with its box's top-left at (0, 0).

    `rule_file` is the text of a rule that Golly lacks. On a bounded grid, make the header's size the board's.
    """
    with tempfile.TemporaryDirectory() as folder:
        if not isinstance(source, Path):
            text, source = source, Path(folder, "in.rle")
            source.write_text(text)
        result = Path(folder, "out.rle")
        if rule_file:
            Path(folder, rule_file.split()[1] + ".rule").write_text(rule_file)
        rules = f"{folder if rule_file else RULES}/"
        bgolly("-q", "-q", "-a", algorithm, "-s", rules, "-m", generation, "-o", result, source)
        return _cells(result.read_text())


def algorithm_for(rule, macrocell=False):
    """The name of the algorithm of Golly's that runs one of our rules."""
    if isinstance(rule, LargerThanLife):
        return "Larger than Life"
    if not isinstance(rule, LifeLike):
        return "RuleLoader"
    if rule.table[0]:
        return "QuickLife"  # the only one that runs B0
    return "Generations" if rule.states > 2 else "HashLife" if macrocell else "QuickLife"


def cropped(cells):
    """A `lifeanim.life.cells.Cells` in the form that `run` gives."""
    left, top = cells.bounds[:2] if cells.bounds else (0, 0)
    places = zip((cells.xs - left).tolist(), (cells.ys - top).tolist(), strict=True)
    return dict(zip(places, cells.states.tolist(), strict=True))


def _cells(rle):
    body = "".join(line for line in rle.splitlines() if not line.startswith(("#", "x ")))
    cells, x, y = {}, 0, 0
    for digits, prefix, letter in re.findall(r"(\d*)([p-y]?)([bo.A-X$])", body):
        count = int(digits or 1)
        if letter == "$":
            x, y = 0, y + count
            continue
        if letter not in "b.":
            state = 1 if letter == "o" else ord(letter) - 64 + (24 * (ord(prefix) - 111) if prefix else 0)
            cells.update({(x + i, y): state for i in range(count)})
        x += count
    return cells
