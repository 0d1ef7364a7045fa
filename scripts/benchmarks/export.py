"""GIF, MP4, HTML, memory and start-up."""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from benchmarks import baselines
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
from benchmarks.seeking import slowest_seek

STANDARD_CELLS = shlex.split("soup:200x200 --seed 1 --density 0.35 --cell 4 --fps 20")
STANDARD = [*STANDARD_CELLS, "--theme", "mono"]
ACORN = shlex.split("acorn --until 5206 --duration 30 --fps 60 --size 1920x1080 --camera fit")


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield this group's rows."""
    gif, mp4, their_gif, their_mp4 = (folder / name for name in ("a.gif", "a.mp4", "b.gif", "b.mp4"))
    render = [*LIFEANIM, "render", *STANDARD, "--frames"]

    job = "Standard job to GIF"
    ours, tuned = in_turn([*render, "300", "-o", gif], [*BASELINE, "pillow_gif", their_gif], repeats)
    check_cells(gif, their_gif)
    yield faster(job, "Hand-tuned Pillow", ours, tuned, 2)
    yield leaner(f"{job}: memory", "Hand-tuned Pillow", ours, tuned, 0.5)
    yield smaller(f"{job}: file", "Hand-tuned Pillow", gif.stat().st_size, their_gif.stat().st_size, 1.03)
    for name, baseline, goal in (
        ("tutorial_gif", "The tutorial way", 25),
        ("imageio_gif", "imageio.imwrite", 8),
    ):
        theirs = measure([*BASELINE, name, their_gif], min(repeats, 3))
        check_cells(their_gif)
        yield faster(job, baseline, ours, theirs, goal)
    yield leaner(
        "3,000 frames: memory", "Our 300 frames", measure([*render, "3000", "-o", gif], 1), ours, 1.2
    )

    job, page = "Standard job to HTML", folder / "a.html"
    ours, theirs = in_turn([*render, "300", "-o", page], [*render, "300", "-o", gif], repeats)
    slowest = slowest_seek(page)
    yield no_slower(f"{job}: time", "Our GIF", ours, theirs, 2)
    yield smaller(f"{job}: file", "Our GIF", page.stat().st_size, gif.stat().st_size, 1)
    yield Row(
        f"{job}: slowest seek", "A limit", f"{slowest:.0f} ms", "100 ms", slowest / 100, 1, at_most=True
    )

    job = "Standard job to MP4"
    ours, theirs = in_turn([*render, "300", "-o", mp4], [*BASELINE, "imageio_mp4", their_mp4], repeats)
    check_cells(mp4, their_mp4)
    yield faster(job, "imageio-ffmpeg's default", ours, theirs, 1.8)
    yield smaller(
        f"{job}: file", "imageio-ffmpeg's default", mp4.stat().st_size, their_mp4.stat().st_size, 1.3
    )

    job, baseline = "300 float boards to MP4", "A table piped to imageio-ffmpeg"
    floats: Command = [sys.executable, "-m", "benchmarks.own_runs", "floats", "300", mp4]
    ours, theirs = in_turn(floats, [*BASELINE, "imageio_mp4", their_mp4, "floats"], min(repeats, 3))
    check_colours(mp4)
    yield faster(job, baseline, ours, theirs, 2)
    yield smaller(f"{job}: file", baseline, mp4.stat().st_size, their_mp4.stat().st_size, 1.3)

    film = measure([*LIFEANIM, "render", *ACORN, "-o", mp4], min(repeats, 3))
    check("1920x1080, 1,800 frames, 30 s" in film.output, film.output)
    yield Row(
        "Acorn, 1080p at 60 fps", "Its own length", f"{film.seconds:.1f} s", "30 s", 30 / film.seconds, 1
    )

    imports = [sys.executable, "-c", "import numpy, imageio.v3, PIL.Image"]
    ours, theirs = in_turn([*LIFEANIM, "render", "glider", "-o", gif], imports, 3 * repeats)
    yield no_slower("A glider's GIF: time", "Importing numpy, imageio, Pillow", ours, theirs, 2.5)


def check_cells(*paths: Path) -> None:
    """Check every cell of every frame of the standard job."""
    for path in paths:
        with av.open(path) as film:
            for frame, board in zip(film.decode(video=0), baselines.boards(), strict=True):
                centres = frame.to_ndarray(format="gray")[2 :: baselines.CELL, 2 :: baselines.CELL]
                check(np.array_equal(centres > 127, board), f"{path} shows the wrong cells")


def check_colours(path: Path) -> None:
    """Check that every frame of the float boards has nearly the colours that the table gives."""
    with av.open(path) as film:
        for frame, expected in zip(film.decode(video=0), baselines.float_frames(), strict=True):
            shown = frame.to_ndarray(format="rgb24", src_colorspace="ITU709")
            check(
                np.abs(shown[::8, ::8].astype(int) - expected[::8, ::8]).mean() < 4,
                f"{path} has other colours",
            )
