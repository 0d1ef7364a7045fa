"""GIF, MP4, memory and start-up."""

import sys
from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from benchmarks import baselines
from benchmarks.harness import BASELINE, LIFEANIM, Row, check, faster, in_turn, leaner, measure

STANDARD = [
    "soup:200x200",
    "--seed",
    "1",
    "--density",
    "0.35",
    "--cell",
    "4",
    "--theme",
    "mono",
    "--fps",
    "20",
]
ACORN = [
    "acorn",
    "--until",
    "5206",
    "--duration",
    "30",
    "--fps",
    "60",
    "--size",
    "1920x1080",
    "--camera",
    "fit",
]


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    gif, mp4, their_gif, their_mp4 = (folder / name for name in ("a.gif", "a.mp4", "b.gif", "b.mp4"))
    render = [*LIFEANIM, "render", *STANDARD, "--frames"]

    job = "Standard job to GIF"
    ours, tuned = in_turn([*render, "300", "-o", gif], [*BASELINE, "pillow_gif", their_gif], repeats)
    _check_cells(gif, their_gif)
    yield faster(job, "Hand-tuned Pillow", ours, tuned, 1.2)
    yield leaner(f"{job}: memory", "Hand-tuned Pillow", ours, tuned, 0.5)
    yield _smaller(f"{job}: file", "Hand-tuned Pillow", gif, their_gif, 1.03)
    for name, baseline, goal in (
        ("tutorial_gif", "The tutorial way", 25),
        ("imageio_gif", "imageio.imwrite", 8),
    ):
        theirs = measure([*BASELINE, name, their_gif], min(repeats, 3))
        _check_cells(their_gif)
        yield faster(job, baseline, ours, theirs, goal)
    yield leaner(
        "3,000 frames: memory", "Our 300 frames", measure([*render, "3000", "-o", gif], 1), ours, 1.2
    )

    job = "Standard job to MP4"
    ours, theirs = in_turn([*render, "300", "-o", mp4], [*BASELINE, "imageio_mp4", their_mp4], repeats)
    _check_cells(mp4, their_mp4)
    yield faster(job, "imageio-ffmpeg's default", ours, theirs, 1.8)
    yield _smaller(f"{job}: file", "imageio-ffmpeg's default", mp4, their_mp4, 1.3)

    film = measure([*LIFEANIM, "render", *ACORN, "-o", mp4], min(repeats, 3))
    check("1920x1080, 1,800 frames, 30 s" in film.output, film.output)
    yield Row(
        "Acorn, 1080p at 60 fps", "Its own length", f"{film.seconds:.1f} s", "30 s", 30 / film.seconds, 1
    )

    imports = [sys.executable, "-c", "import numpy, imageio.v3, PIL.Image"]
    ours, theirs = in_turn([*LIFEANIM, "render", "glider", "-o", gif], imports, 3 * repeats)
    times = f"{ours.seconds:.2f} s", f"{theirs.seconds:.2f} s"
    yield Row(
        "A glider's GIF: time",
        "Importing numpy, imageio, Pillow",
        *times,
        ours.seconds / theirs.seconds,
        2.5,
        True,
    )


def _smaller(job: str, baseline: str, ours: Path, theirs: Path, goal: float) -> Row:
    a, b = ours.stat().st_size, theirs.stat().st_size
    return Row(job, baseline, f"{a / 1e6:.2f} MB", f"{b / 1e6:.2f} MB", a / b, goal, at_most=True)


def _check_cells(*paths: Path) -> None:
    """Every cell of every frame can be read."""
    for path in paths:
        with av.open(path) as film:
            for frame, board in zip(film.decode(video=0), baselines.boards(), strict=True):
                centres = frame.to_ndarray(format="gray")[2 :: baselines.CELL, 2 :: baselines.CELL]
                check(np.array_equal(centres > 127, board), f"{path} shows the wrong cells")
