"""Runs every pattern file in Debian's `golly` package, and compares the cells with bgolly's.

Usage: python scripts/check_golly.py [GENERATIONS]
"""

import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import lifeanim as la
from lifeanim.engines import launch, obstacle
from lifeanim.engines.compiled.forest import BIT_LEAF_LEVEL, BYTE_LEAF_LEVEL
from lifeanim.engines.hashlife.store import Store
from lifeanim.engines.hashlife.trees import root_of
from lifeanim.engines.universe import MEMORY_CAP
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.larger import LargerThanLife
from lifeanim.life.rule.lifelike import LifeLike

GOLLY = Path("/usr/share/golly")
BUILT_INTO_GOLLY = re.compile(r"Cannot run the rule '(JvN29|Nobili32|Hutton32)'")
LARGEST_FOR_EVERY_ENGINE = 4_000_000  # cells in the bounding box, or in a list


def algorithm_for(pattern: BasePattern) -> str:
    """Return the name of an algorithm of Golly's that runs a pattern."""
    rule = pattern.rule
    if not isinstance(rule, LifeLike):
        return "Larger than Life" if isinstance(rule, LargerThanLife) else "RuleLoader"
    return "QuickLife" if rule.table[0] else "Generations" if rule.states > 2 else "HashLife"


def gollys_result(path: Path, pattern: BasePattern, generations: int) -> BasePattern:
    """Return what bgolly makes of a file. Its count of generations starts from the file's own."""
    data = path.read_bytes()
    saved_at = re.search(
        rb"#(?:CXRLE.*Gen=|G )(\d+)", gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    )
    algorithm, last = algorithm_for(pattern), generations + (int(saved_at[1]) if saved_at else 0)
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "out.rle" if algorithm in ("QuickLife", "Larger than Life") else "out.mc")
        command = ["bgolly", "-q", "-q", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(last)]
        subprocess.run([*command, "-o", result, path], check=True, capture_output=True)
        return la.load(result, board="infinite")


def same_cells(a: BasePattern, b: BasePattern) -> bool:
    """Return whether two patterns have the same cells, wherever they lie."""
    cells = [one.moved(-one.bounds.x, -one.bounds.y) if one.bounds else one for one in (a.cells, b.cells)]
    if max(one.population for one in cells) < LARGEST_FOR_EVERY_ENGINE:
        return cells[0].expanded() == cells[1].expanded()
    # HashLife trims equal cells to equal roots, and in one store those are one node.
    store = Store(MEMORY_CAP, BIT_LEAF_LEVEL if a.rule.states == 2 else BYTE_LEAF_LEVEL, 0xFF)
    trees = [launch(BasePattern(one, a.rule), "hashlife").snapshot().cells for one in cells]
    return root_of(store, trees[0]) == root_of(store, trees[1])


def verdict(path: Path, generations: int) -> str:
    """Return whether a file agrees with bgolly on every engine that suits it, or else what went wrong."""
    try:
        pattern = la.load(path)
    except la.LifeanimError as error:
        return "needs Golly's JvN algorithm" if BUILT_INTO_GOLLY.search(str(error)) else f"FAILED: {error}"
    expected = gollys_result(path, pattern, generations)
    is_small = not pattern.bounds or pattern.bounds.area <= LARGEST_FOR_EVERY_ENGINE
    for engine in ("auto", "padded", "tiles", "hashlife") if is_small else ("auto",):
        if not obstacle(engine, pattern):
            universe = launch(pattern, engine)
            universe.advance(generations)
            if not same_cells(universe.snapshot(), expected):
                return f"FAILED: {engine} differs"
    return "agrees"


def main() -> int:
    """Print each file that does not agree, and then the number with each verdict."""
    generations, verdicts = int(sys.argv[1]) if len(sys.argv) > 1 else 100, []
    for path in sorted(GOLLY.glob("Patterns/**/*")):
        if path.is_file() and path.suffix not in (".zip", ".lua", ".py"):
            verdicts.append(verdict(path, generations))
            if verdicts[-1] != "agrees":
                print(f"{path.relative_to(GOLLY)}: {verdicts[-1]}", flush=True)
    for found in sorted(set(verdicts)):
        print(f"{verdicts.count(found)} {found}")
    return any(found.startswith("FAILED") for found in verdicts)


if __name__ == "__main__":
    sys.exit(main())
