"""The default theme, axes, users' own runs, and the size of default GIFs."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import av

import lifeanim as la
from benchmarks.export import STANDARD_CELLS, check_cells
from benchmarks.harness import (
    BASELINE,
    LIFEANIM,
    Command,
    Row,
    check,
    faster,
    in_turn,
    leaner,
    measure,
    no_slower,
    smaller,
)
from lifeanim.sources import catalogue

OWN_RUN = [sys.executable, "-m", "benchmarks.own_runs"]


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield this group's rows."""
    yield from _looks(folder, repeats)
    yield from _own_runs(folder, repeats)
    yield _default_gifs(folder)


def _looks(folder: Path, repeats: int) -> Iterator[Row]:
    """Compare the standard job in the default theme, and with axes, to the same in mono."""
    gif, mono_gif = folder / "a.gif", folder / "mono.gif"
    render = [*LIFEANIM, "render", *STANDARD_CELLS, "--frames", "300"]
    mono: Command = [*render, "--theme", "mono", "-o", mono_gif]

    job = "Standard job in the default theme"
    ours, theirs = in_turn([*render, "-o", gif], mono, repeats)
    check_cells(gif, mono_gif)
    yield no_slower(f"{job}: time", "The same in mono", ours, theirs, 1.3)
    yield smaller(f"{job}: file", "The same in mono", gif.stat().st_size, mono_gif.stat().st_size, 2)

    ours, theirs = in_turn([*render, "--theme", "mono", "--axes", "-o", gif], mono, repeats)
    check("300 frames" in ours.output, ours.output)
    yield no_slower("Standard job with axes: time", "The same without", ours, theirs, 3)


def _own_runs(folder: Path, repeats: int) -> Iterator[Row]:
    """Compare a recorded run to CellPyLib's film of it, and a long generator's memory to a short one's."""
    gif, their_gif = folder / "a.gif", folder / "b.gif"
    ours = measure([*OWN_RUN, "array", "300", gif], repeats, warm=True)
    theirs = measure([*BASELINE, "cellpylib_gif", their_gif], min(repeats, 3))
    check_cells(gif)
    with av.open(their_gif) as film:
        check([frame.width for frame in film.decode(video=0)] == [800] * 300, "CellPyLib's film differs")
    yield faster("A recorded run of the standard job", "CellPyLib", ours, theirs, 20)

    short, long = (measure([*OWN_RUN, "generator", count, gif], 1) for count in ("300", "3000"))
    yield leaner("3,000 boards from a generator: memory", "Our 300 boards", long, short, 1.2)


def _default_gifs(folder: Path) -> Row:
    """Compare the default GIFs of the whole catalogue to what gifsicle makes of them."""
    check(shutil.which("gifsicle"), "gifsicle is not installed")
    ours = theirs = 0
    entries = catalogue.entries()
    for entry in entries:
        (saved,) = la.animate(entry.name).save(folder / "a.gif")
        ours += saved.bytes
        theirs += len(subprocess.run(["gifsicle", "-O3", saved.path], capture_output=True, check=True).stdout)
    return smaller(
        f"Default GIFs of the catalogue's {len(entries)} patterns", "gifsicle -O3", ours, theirs, 1.02
    )
